"""Reading a gate's inputs, beside an openpyxl script that only fetches the cells, with no unit or hash."""

import tempfile
from pathlib import Path

from tests.benchmarks.timing import cost, print_table
from tests.sources.books import book_of
from tests.support import ROOT

COLUMNS = 10
HEAD = 'schema = 1\nscope = "x"\ngeometry.python = "model.py:build"\nsources.book = "tunnel.xlsx"'
OURS = """
from pathlib import Path
from sectiongate.contract.load import load_gate
from sectiongate.sources.inputs import Sources, read_inputs
gate = load_gate(Path("gate.toml"))
assert read_inputs(gate, Sources(gate)).frames
"""
PEER = """
import openpyxl
assert [list(sheet.values) for sheet in openpyxl.load_workbook("tunnel.xlsx", read_only=True, data_only=True)]
"""


def by_sheet(count):
    rows = [[f"Size {row}", 1000.5 + row, "mm"] for row in range(40)]
    parameters = [f'p{row} = {{ cell = "book:{{sheet}}!B{row + 1}", unit = "mm" }}' for row in range(40)]
    return {f"T{number}": rows for number in range(count)}, parameters, 'sheets = "book:T*"'


def by_row(count):
    rows = [[f"S{row}", *(row + column / 4 for column in range(COLUMNS))] for row in range(count)]
    header = ["Name", *(f"Size{column} (m)" for column in range(COLUMNS))]
    parameters = [f'p{column} = {{ column = "Size{column}", unit = "m" }}' for column in range(COLUMNS)]
    return {"S": [header, *rows]}, parameters, 'rows = "book:S"\nkey = "Name"'


def timed(name, folder):
    ours, peer = (cost("-c", script, folder=folder) for script in (OURS, PEER))
    return name, f"{ours.wall_s:.2f} s", f"{ours.cpu_s:.2f} s", f"{peer.wall_s:.2f} s", f"{peer.cpu_s:.2f} s"


def rows():
    yield timed("`samples/tunnel`", ROOT / "samples/tunnel")
    for build, count in ((by_sheet, 33), (by_sheet, 330), (by_row, 200), (by_row, 2000)):
        sheets, parameters, frames = build(count)
        with tempfile.TemporaryDirectory() as folder:
            book_of(sheets).save(Path(folder, "tunnel.xlsx"))
            contract = "\n".join([HEAD, "[frames]", frames, "[parameters]", *parameters])
            Path(folder, "gate.toml").write_text(contract, encoding="utf-8")
            kind = build.__name__.removeprefix("by_")
            yield timed(f"{count:,} {kind}s, {count * len(parameters):,} values", folder)


def main():
    print_table(["Inputs", "sectiongate", "its CPU", "openpyxl, values only", "its CPU"], rows())


if __name__ == "__main__":
    main()
