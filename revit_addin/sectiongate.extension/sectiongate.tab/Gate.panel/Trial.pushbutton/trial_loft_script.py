#! python3
from sectiongate_revit.commands import trial_loft
from sectiongate_revit.session import run

run(trial_loft, __revit__)  # type: ignore[name-defined]  # noqa: F821
