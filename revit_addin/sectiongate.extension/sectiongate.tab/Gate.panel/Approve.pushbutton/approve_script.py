#! python3
from sectiongate_revit.commands import approve
from sectiongate_revit.session import run

run(approve, __revit__)  # type: ignore[name-defined]  # noqa: F821
