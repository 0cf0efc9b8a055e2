#! python3
from sectiongate_revit.commands import mutation_test
from sectiongate_revit.session import run

run(mutation_test, __revit__)  # type: ignore[name-defined]  # noqa: F821
