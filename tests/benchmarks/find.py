"""`find` beside the scripts that people would write with openpyxl and ezdxf.

Run with `python -m tests.benchmarks.find`. Each figure is the least processor time of three fresh processes,
start-up and imports included.
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import ezdxf
import openpyxl

SHEETS, ROWS, COLUMNS = 39, 500, 20
DXF_GROUPS = 16_500  # about 10 MB

OPENPYXL = """
import sys, openpyxl
book = openpyxl.load_workbook(sys.argv[2], read_only=True, data_only=True)
cells = (value for sheet in book for row in sheet.iter_rows(values_only=True) for value in row)
assert sum(value == 6000 or isinstance(value, str) and sys.argv[1] in value.lower() for value in cells)
"""
EZDXF = """
import sys, ezdxf
blocks = ezdxf.readfile(sys.argv[2]).blocks
assert sum(sys.argv[1] in text.plain_text() for block in blocks for text in block.query("TEXT MTEXT"))
"""
SECTIONGATE = """
import sys
from sectiongate.cli import cli
assert not cli(["find", *sys.argv[1:]], standalone_mode=False)
"""


def write_workbook(path, chance):
    book = openpyxl.Workbook()
    for number in range(SHEETS):
        sheet = book.create_sheet(f"Section {number}")
        sheet.append(["Mark", *(f"Offset {column} (mm)" for column in range(1, COLUMNS))])
        for row in range(1, ROWS):
            sheet.append(
                [f"P{number}-{row}", *(round(chance.uniform(0, 5000), 2) for _ in range(1, COLUMNS))]
            )
    sheet["A250"], sheet["B250"] = "Bolt spacing", 6000
    book.save(path)


def write_dxf(path, chance):
    document = ezdxf.new("R2018")
    model = document.modelspace()
    for number in range(DXF_GROUPS):
        points = [(chance.uniform(0, 1e5), chance.uniform(0, 1e5)) for _ in range(4)]
        model.add_line(*points[:2])
        model.add_lwpolyline(points)
        if number % 2:
            model.add_arc(points[0], 500, 0, 90)
        elif number % 4:
            model.add_text(f"Bar mark A{number}").set_placement(points[0])
        else:
            model.add_mtext(rf"{{\C1;Panel}} P{number}\Psee detail").set_location(points[0])
    model.add_text("install every 6.0 m")
    document.saveas(path)


def seconds(script, text, path, cache=None):
    timed = f"{script}\nimport time; print(time.process_time())"
    runs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as empty_cache:
            environment = os.environ | {
                "SECTIONGATE_CACHE": str(cache or empty_cache),
                # An installed package has its bytecode, so neither side is timed compiling.
                "PYTHONDONTWRITEBYTECODE": "",
                "PYTHONPYCACHEPREFIX": str(Path(path).with_name("bytecode")),
            }
            runs.append(subprocess.check_output([sys.executable, "-c", timed, text, path], env=environment))
    return min(float(output.split()[-1]) for output in runs)


def main():
    with tempfile.TemporaryDirectory() as folder:
        book, plan, cache = (Path(folder, name) for name in ("book.xlsx", "plan.dxf", "cache"))
        write_workbook(book, random.Random(1))
        write_dxf(plan, random.Random(1))
        cells, megabytes = f"{SHEETS * ROWS * COLUMNS:,} cells", f"{plan.stat().st_size / 1e6:.1f} MB DXF"
        stock_book, stock_plan = seconds(OPENPYXL, "spacing", book), seconds(EZDXF, "6.0 m", plan)
        rows = [
            (f"{cells}, text", seconds(SECTIONGATE, "spacing", book), "openpyxl read-only", stock_book),
            (f"{cells}, number", seconds(SECTIONGATE, "6.0 m", book), "openpyxl read-only", stock_book),
            (f"{megabytes}, first run", seconds(SECTIONGATE, "6.0 m", plan), "ezdxf.readfile", stock_plan),
            (
                f"{megabytes}, next run",
                seconds(SECTIONGATE, "6.0 m", plan, cache),
                "ezdxf.readfile",
                stock_plan,
            ),
        ]
    print("| Search | sectiongate | Peer | Peer's time | Ratio |\n| --- | --- | --- | --- | --- |")
    for task, ours, peer, theirs in rows:
        print(f"| {task} | {ours:.2f} s | {peer} | {theirs:.2f} s | {theirs / ours:.1f}x |")


if __name__ == "__main__":
    main()
