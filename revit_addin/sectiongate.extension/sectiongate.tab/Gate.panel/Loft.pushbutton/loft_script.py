#! python3
from sectiongate_revit.commands import loft
from sectiongate_revit.session import run

run(loft, __revit__)  # type: ignore[name-defined]  # noqa: F821
