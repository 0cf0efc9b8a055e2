#! python3
from sectiongate_revit.self_check import self_check

self_check(__revit__)  # type: ignore[name-defined]  # noqa: F821
