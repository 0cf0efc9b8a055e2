"""Reading a gate's inputs, beside openpyxl fetching the same cells: python -m tests.benchmarks.inputs"""

import os
import tempfile
import time
from functools import partial
from pathlib import Path

import openpyxl

from sectiongate.sources.inputs import read_inputs
from sectiongate.sources.library import Sources
from tests.sources.books import book_of, gate_of

COLUMNS = 10


def seconds(work):
    """The least processor time of three runs, each with an empty cache."""
    times = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as os.environ["SECTIONGATE_CACHE"]:
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return min(times)


def by_sheet(count):
    rows = [[f"Size {row}", 1000.5 + row, "mm"] for row in range(40)]
    parameters = [f'p{row} = {{ cell = "book:{{sheet}}!B{row + 1}", unit = "mm" }}' for row in range(40)]
    return {f"T{number}": rows for number in range(count)}, parameters, 'sheets = "book:T*"'


def by_row(count):
    rows = [[f"S{row}", *(row + column / 4 for column in range(COLUMNS))] for row in range(count)]
    header = ["Name", *(f"Size{column} (m)" for column in range(COLUMNS))]
    parameters = [f'p{column} = {{ column = "Size{column}", unit = "m" }}' for column in range(COLUMNS)]
    return {"S": [header, *rows]}, parameters, 'rows = "book:S"\nkey = "Name"'


def ours(gate):
    read_inputs(gate, Sources(gate))


def peer(path):
    book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    for sheet in book:
        list(sheet.values)
    book.close()


def main():
    print(f"{'frames':<14}{'values':>8}{'sectiongate s':>15}{'openpyxl, values only s':>26}")
    for build, count in ((by_sheet, 33), (by_sheet, 330), (by_row, 200), (by_row, 2000)):
        sheets, parameters, frames = build(count)
        with tempfile.TemporaryDirectory() as name:
            path = Path(name) / "book.xlsx"
            book_of(sheets).save(path)
            gate = gate_of(path.parent, "\n".join(parameters), frames)
            times = seconds(partial(ours, gate)), seconds(partial(peer, path))
        label = f"{count} {build.__name__.removeprefix('by_')}s"
        print(f"{label:<14}{count * len(parameters):>8}{times[0]:>15.3f}{times[1]:>26.3f}")


if __name__ == "__main__":
    main()
