#! python3
from sectiongate_revit.commands import choose_contract
from sectiongate_revit.session import run

run(choose_contract, __revit__)  # type: ignore[name-defined]  # noqa: F821
