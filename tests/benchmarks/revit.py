"""Times Validate and the mutation test in the stand-in Revit: `python -m tests.benchmarks.revit`.

The figures are CPU time, without the stand-in's regenerations: a real Revit adds its own for each.
"""

import os
import tempfile
from pathlib import Path

from tests.revit.revit import SECTION, Revit

FRAME_COUNTS = (3, 66, 660)


def frames_of(count):
    return {f"T{n:03}": SECTION | {"station": 5000 * n, "r": 4000 + 7 * (n % 97)} for n in range(count)}


def main():
    print("frames  button    regenerations  add-in s  core s  total s")
    with tempfile.TemporaryDirectory() as name:
        os.environ["SECTIONGATE_CACHE"] = str(Path(name, "cache"))
        with Revit(2026, Path(name)) as revit:
            for count in FRAME_COUNTS:
                for button in ("Validate", "Mutation"):
                    folder = Path(name, f"{button} {count}")
                    folder.mkdir()
                    revit.start(folder, frames=frames_of(count))
                    after = revit.press(button)
                    assert after.headline.startswith("AWAITING APPROVAL"), after.text
                    own_s, core_s = after.add_in_cpu_s, after.core_cpu_s
                    print(
                        f"{count:6}  {button:8}  {after.regenerations:13}  "
                        f"{own_s:8.2f}  {core_s:6.2f}  {own_s + core_s:7.2f}"
                    )


if __name__ == "__main__":
    main()
