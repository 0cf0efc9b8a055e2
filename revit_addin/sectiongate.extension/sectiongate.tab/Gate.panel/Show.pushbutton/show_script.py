#! python3
from sectiongate_revit.commands import show
from sectiongate_revit.session import run

run(show, __revit__)  # type: ignore[name-defined]  # noqa: F821
