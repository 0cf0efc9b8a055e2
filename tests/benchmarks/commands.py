"""Each command, through the command line and the Python API, on a run of culverts in three sizes.

python -m tests.benchmarks.commands [SEED]. The figures in the workbook and the DXF are new on every run.
"""

import random
import shutil
import sys
import tempfile
from pathlib import Path

import ezdxf

from tests.benchmarks.timing import cost, print_table
from tests.support import ROOT, copy_writable, edit, write_book

FRAME_COUNTS = (7, 66, 660)
DRAWN = (3.0, 2.4, 300, 350, 200, 600)
MORE_TERMS = """
[frames]
sheets = "book:C*"
station = { cell = "book:{frame}!B8", unit = "m" }
[relations]
closed = { part = "opening", closed = true }
clear = { part = "pipe", inside = "opening" }
[[lofts]]
part = "opening"
"""
RECORDING = "gate.recording.json"
# The command's words, the call that does the same, and whether the cache is kept between runs.
COMMANDS = {
    "check": ("check", "check()", False),
    "check, unchanged": ("check", "check()", True),
    "record": ("record", "record()", False),
    "check --recording": (f"check --recording {RECORDING}", f"check(recording={RECORDING!r})", False),
    "verify": ("verify", "verify()", False),
    "approve": ("approve --by Checker", "approve(by='Checker')", False),
    "find, workbook": ("find bolt culvert.xlsx", "find('bolt', 'culvert.xlsx')", False),
    "find, DXF": ("find bolt notes.dxf", "find('bolt', 'notes.dxf')", False),
    "inspect": ("inspect culvert.xlsx", "inspect('culvert.xlsx')", False),
    "init": ("init culvert.xlsx notes.dxf --to new.toml", None, False),
}


def write_project(folder, frame_count, chance):
    """The demo's culvert, with a sheet of 500 cells and 30 DXF entities for each frame."""
    copy_writable(ROOT / "samples/culvert", folder)
    sheets, notes = {}, ezdxf.new()
    for frame in range(frame_count):
        values = [round(value * chance.uniform(1, 1.1), 3) if frame else value for value in DRAWN]
        cells = {f"B{row}": value for row, value in enumerate([*values, 5 * frame], 2)}
        cells |= {
            f"{column}{row}": chance.randrange(5000) for column in "EFGHIJKLMN" for row in range(12, 62)
        }
        sheets[f"C{frame}"] = cells | {"A10": "Holding-down bolts"}
        for number in range(15):
            points = [(chance.uniform(0, 1e5), chance.uniform(0, 1e5)) for _ in range(4)]
            notes.modelspace().add_lwpolyline(points)
            notes.modelspace().add_text(f"Bolt {frame}.{number}").set_placement(points[0])
    write_book(folder / "culvert.xlsx", sheets)
    notes.saveas(folder / "notes.dxf")
    edit(folder / "gate.toml", "book:Culvert!", "book:{frame}!")
    edit(folder / "gate.toml", "[drawings.section]", f'{MORE_TERMS}[drawings.section]\nframe = "C0"')
    (folder / "gate.lock").unlink(missing_ok=True)


def costs(folder):
    for words, call, keeps_cache in COMMANDS.values():
        options = {
            "folder": folder,
            "cache": folder.with_name("cache") if keeps_cache else None,
            "prepare": lambda: (folder / "new.toml").unlink(missing_ok=True),
            "runs": 2,
        }
        typed = cost("-m", "sectiongate", *words.split(), **options)
        yield typed, call and cost("-c", f"import sectiongate; sectiongate.{call}", **options)
    shutil.rmtree(folder)


def main(seed):
    with tempfile.TemporaryDirectory() as temporary:
        folder, by_size = Path(temporary, "culverts"), []
        for frame_count in FRAME_COUNTS:
            write_project(folder, frame_count, random.Random(seed))
            by_size.append(list(costs(folder)))
    print(f"Seed {seed}. Seconds through the command line / the API, and peak memory.\n")
    rows = []
    for name, sized in zip(COMMANDS, zip(*by_size, strict=True), strict=True):
        cells = [
            f"{typed.wall_s:.2f}{f' / {called.wall_s:.2f}' if called else ''}, {typed.peak_mb:.0f} MB"
            for typed, called in sized
        ]
        (usual, _), (large, _) = sized[-2:]
        rows.append(
            [name, *cells, f"{large.wall_s / usual.wall_s:.1f}x, {large.peak_mb / usual.peak_mb:.1f}x"]
        )
    print_table(
        ["Command", *(f"{count} frames" for count in FRAME_COUNTS), "Ten times the input costs"], rows
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else random.randrange(10_000))
