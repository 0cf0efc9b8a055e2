"""Times the buttons from Validate to Loft in the stand-in Revit: `python -m tests.benchmarks.revit`.

The figures are CPU time, without the stand-in's regenerations: a real Revit adds its own for each.
Peak memory is the largest process's, over all the buttons.
"""

import json
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import cost, print_table
from tests.revit.revit import SECTION, Revit

FRAME_COUNTS = (3, 66, 660)
PRESSES = (("Validate", (), "AWAITING"), ("Approve", ("Approve as",), "PASSED"), ("Loft", (), "Lofted"))


def frames_of(count):
    return {f"T{n:03}": SECTION | {"station": 5000 * n, "r": 4000 + 7 * (n % 97)} for n in range(count)}


def measure(frame_count, folder):
    figures = []
    with Revit(2026, folder) as revit:
        revit.start(folder, frames=frames_of(frame_count))
        for button, answers, outcome in PRESSES:
            after = revit.press(button, *answers)
            assert after.headline.startswith(outcome), after.text
            figures.append([button, after.regenerations, after.add_in_cpu_s, after.core_cpu_s])
    (folder / "figures.json").write_text(json.dumps(figures), encoding="utf-8")


def rows():
    for frame_count in FRAME_COUNTS:
        with tempfile.TemporaryDirectory() as folder:
            peak_mb = cost("-m", __spec__.name, frame_count, folder, runs=1).peak_mb
            for button, regenerations, *seconds in json.loads(Path(folder, "figures.json").read_bytes()):
                yield frame_count, button, regenerations, *(f"{s:.2f}" for s in seconds), f"{peak_mb:.0f}"


if __name__ == "__main__":
    if sys.argv[1:]:
        measure(int(sys.argv[1]), Path(sys.argv[2]))
    else:
        print_table(["Frames", "Button", "Regenerations", "Add-in s", "Core s", "Peak MB"], rows())
