#! python3
from sectiongate_revit.commands import export
from sectiongate_revit.session import run

run(export, __revit__)  # type: ignore[name-defined]  # noqa: F821
