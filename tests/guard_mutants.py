"""Mutation-tests a copy of the guard with mutmut, against tests/guard: `python -m tests.guard_mutants`."""

import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.support import ROOT

SETTINGS = """
[tool.mutmut]
source_paths = ["sectiongate"]
only_mutate = ["sectiongate/guard/*"]
also_copy = ["samples"]
pytest_add_cli_args_test_selection = ["tests/guard"]

[tool.pytest.ini_options]
pythonpath = ["."]
addopts = "--import-mode=importlib"
"""


def mutmut(folder, *arguments):
    command = [sys.executable, "-m", "mutmut", *arguments]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def main():
    with tempfile.TemporaryDirectory() as folder:
        for source, copy in (("core/sectiongate", "sectiongate"), ("tests",) * 2, ("samples/culvert",) * 2):
            shutil.copytree(ROOT / source, Path(folder, copy))
        Path(folder, "pyproject.toml").write_text(SETTINGS, encoding="utf-8")
        mutmut(folder, "run")
        results = dict(
            line.strip().split(": ") for line in mutmut(folder, "results", "--all", "true").splitlines()
        )
        for name, result in results.items():
            if result == "survived":
                print(mutmut(folder, "show", name))
    counts = Counter(results.values())
    print(f"{counts['killed'] / len(results):.1%} of {len(results)} mutants were killed: {dict(counts)}")
    return counts["killed"] / len(results) >= 0.95


if __name__ == "__main__":
    sys.exit(not main())
