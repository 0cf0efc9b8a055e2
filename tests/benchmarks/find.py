"""`find` beside the scripts that people would write with openpyxl and ezdxf."""

import random
import tempfile
from pathlib import Path

import ezdxf
import xlsxwriter

from tests.benchmarks.timing import cost, print_table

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


def write_workbook(path, chance, sheets=SHEETS, worked=False):
    """A `worked` one has a formula, a percentage and a hit on every sheet, and a hidden row."""
    with xlsxwriter.Workbook(path) as book:
        percent = book.add_format({"num_format": "0.0%"})
        for number in range(sheets):
            sheet = book.add_worksheet(f"Section {number}")
            sheet.write_row(0, 0, ["Mark", *(f"Offset {column} (mm)" for column in range(1, COLUMNS))])
            for row in range(1, ROWS):
                sizes = [round(chance.uniform(0, 5000), 2) for _ in range(1, COLUMNS)]
                sheet.write_row(row, 0, [f"P{number}-{row}", *sizes])
                if worked:
                    sheet.write_formula(row, 2, f"=B{row + 1}+1", None, sizes[0] + 1)
                    sheet.write(row, 3, sizes[2] / 1e5, percent)
            sheet.set_row(9, options={"hidden": worked})
            if worked or number == sheets - 1:
                sheet.write_row(249, 0, ["Bolt spacing", 6000])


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


def compared(name, text, path, peer, cache=None):
    ours = cost("-m", "sectiongate", "find", text, path, cache=cache)
    times = (f"{run.wall_s:.2f} s, {run.peak_mb:.0f} MB" for run in (ours, peer))
    return name, *times, f"{peer.wall_s / ours.wall_s:.1f}x", f"{peer.cpu_s / ours.cpu_s:.1f}x"


def rows(folder):
    book, plan = folder / "book.xlsx", folder / "plan.dxf"
    for sheets, worked in ((4, False), (SHEETS, False), (SHEETS, True)):
        write_workbook(book, random.Random(1), sheets, worked)
        name = f"{sheets * ROWS * COLUMNS:,} cells" + " with formulas and formats" * worked
        peer = cost("-c", OPENPYXL, "spacing", book)
        yield compared(f"{name}, text", "spacing", book, peer)
        yield compared(f"{name}, number", "6.0 m", book, peer)
    write_dxf(plan, random.Random(1))
    name, peer = f"{plan.stat().st_size / 1e6:.1f} MB DXF", cost("-c", EZDXF, "6.0 m", plan)
    yield compared(f"{name}, first run", "every 6.0 m", plan, peer)
    yield compared(f"{name}, next run", "every 6.0 m", plan, peer, folder / "cache")


def main():
    with tempfile.TemporaryDirectory() as folder:
        header = ["Search", "sectiongate", "openpyxl read-only, or ezdxf", "Ratio", "By CPU"]
        print_table(header, rows(Path(folder)))


if __name__ == "__main__":
    main()
