#! python3
from sectiongate_revit.commands import validate
from sectiongate_revit.session import run

run(validate, __revit__)  # type: ignore[name-defined]  # noqa: F821
