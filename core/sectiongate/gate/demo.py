"""`demo`: the bundled culvert, once sound and once with a constant typed in."""

import shutil
from pathlib import Path
from typing import NamedTuple

from sectiongate.errors import GateError
from sectiongate.evidence.report import Report
from sectiongate.files import bundled, explained, read_text, write_atomically
from sectiongate.gate.check import check

WIRED = 'half_span = p["span"] / 2'
FROZEN = "half_span = 3000 / 2"
_FILES = ("gate.toml", "model.py", "culvert.xlsx", "drawing.png")


class Demo(NamedTuple):
    sound: Report
    frozen: Report


def demo(folder: Path) -> Demo:
    """Leaves both projects, with their results, in `folder`/sound and `folder`/frozen."""
    projects = folder / "sound", folder / "frozen"
    for project in projects:
        if project.exists():
            raise GateError(project, "this is already there.", "Choose a new folder for the demo.")
    for project in projects:
        with explained(project, "write"):
            project.mkdir(parents=True)
            for name in _FILES:
                shutil.copyfile(bundled("samples/culvert") / name, project / name)
    model = projects[1] / "model.py"
    write_atomically(model, read_text(model).replace(WIRED, FROZEN).encode())
    return Demo(*map(check, projects))
