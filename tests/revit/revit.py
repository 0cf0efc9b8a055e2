"""Starts a stand-in Revit with the installed extension, and writes the project that it checks."""

import json
import subprocess
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from sectiongate.hosts.install_revit import install
from tests.hosts import toolchain
from tests.support import write_book

HERE = Path(__file__).parent
SECTION = {"r": 4000, "lining": 400, "tilt": 5, "bolts": 3}
FRAMES = {
    "A": {**SECTION, "station": 0},
    "B": {**SECTION, "station": 10_000, "r": 4500},
    "C": {**SECTION, "station": 30_000, "r": 4500, "bolts": 5},
}
HEAD = """
schema = 1
scope = "Three type sections"
sources.book = "tunnel.xlsx"
geometry.host = "revit"

[frames]
sheets = "book:*"
station = { cell = "book:{frame}!B5", unit = "m" }

[parameters]
r = { cell = "book:{frame}!B1", unit = "m" }
lining = { cell = "book:{frame}!B2", unit = "mm" }
"""
TILT = 'tilt = { cell = "book:{frame}!B3", unit = "deg" }\n'
BOLTS = 'bolts = { cell = "book:{frame}!B4", unit = "none", integer = true }\n'
LINING = """
[parts.lining]
width = "2 * (r + lining)"
center_x = 0
area = "(pi / 2 + 2) * (r + lining)^2 - pi * r^2"
"""
ROAD = '\n[parts.road]\nheight = "2000 * sin(tilt)"\nmin_x = 0\n'
COUNT = '\n[parts.bolts]\ncount = "bolts"\n'
LOFT = '\n[[lofts]]\npart = "lining"\n'
NAMES = '\n[revit]\nparts.road = "Carriageway"\nparameters.r = "Inner Radius"\n'
CONTRACT = HEAD + TILT + BOLTS + LINING + ROAD + COUNT + LOFT + NAMES
GLOBALS = (
    'parameters.r = "Inner Radius"\n',
    'parameters.r = { name = "{frame} Inner Radius", kind = "global" }\n'
    + "".join(f'parameters.{name} = "{{frame}} {name}"\n' for name in ("lining", "tilt", "bolts")),
)


def report_of(gate, folder="gate-results"):
    return json.loads((gate.parent / folder / "report.json").read_bytes())


def codes_of(gate):
    return {finding["code"] for finding in report_of(gate)["findings"] if finding["blocking"]}


def write_project(folder, contract=CONTRACT, frames=FRAMES):
    sheets = {
        name: {
            "B1": v["r"] / 1000,
            "B2": v["lining"],
            "B3": v["tilt"],
            "B4": v["bolts"],
            "B5": v["station"] / 1000,
        }
        for name, v in frames.items()
    }
    write_book(folder / "tunnel.xlsx", sheets)
    (folder / "gate.toml").write_text(contract, encoding="utf-8")
    return folder / "gate.toml"


class Revit:
    """Calls the methods of desk.Desk. 2023 gets the oldest Python and pythonnet, and 2026 the newest."""

    def __init__(self, year, folder):
        sources = [HERE / "standins" / f"{name}.cs" for name in ("Geometry", "Document", "Rig")]
        database = toolchain.compile_csharp("RevitAPI", sources, defines=(f"REVIT{year}",))
        interface = toolchain.compile_csharp("RevitAPIUI", [HERE / "standins" / "UI.cs"], [database])
        [self.extension] = install(folder)
        self._process = subprocess.Popen(
            [toolchain.python(oldest=year == 2023).executable, HERE / "desk.py", self.extension, interface],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=toolchain.environment() | {"LOCALAPPDATA": str(folder)},
            encoding="utf-8",
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()

    def __getattr__(self, method):
        return partial(self._call, method)

    def _call(self, method, *arguments, **options):
        print(json.dumps([method, arguments, options], default=str), file=self._process.stdin, flush=True)
        reply = json.loads(self._process.stdout.readline())
        assert "failure" not in reply, reply["failure"]
        return reply["result"]

    def press(self, button, *answers, picks=None):
        """`answers` are, in turn, words of the choices to take and the paths to give file dialogs."""
        after = SimpleNamespace(**self._call("press", button, answers, picks))
        assert not after.unanswered, after.dialogs
        after.headline, after.text, after.details = after.dialogs[-1][:3] if after.dialogs else ("", "", "")
        assert "Traceback" not in after.details, after.details
        return after

    def start(self, folder, contract=CONTRACT, frames=FRAMES, **scene):
        """Opens a document with everything selected, and chooses its contract."""
        self.open(path=folder / "tunnel.rvt", frames=frames, **scene)
        gate = contract and write_project(folder, contract, frames)
        self.remember(gate)
        return gate
