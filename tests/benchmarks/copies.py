"""Changed, recalculated copies of a workbook: ours against openpyxl followed by formualizer."""

import tempfile
import time
from pathlib import Path

import formualizer
import openpyxl

from sectiongate.models.workbook.editor import WorkbookEditor
from tests.benchmarks.timing import print_table
from tests.models.workbook.books import calamine_value, write_xlsx

SHEETS, CASES = 39, 25


def ours(path, cases, copy):
    editor = WorkbookEditor(path)
    for changes in cases:
        editor.write(changes, copy)


def peer(path, cases, copy):
    book = openpyxl.load_workbook(path)
    for changes in cases:
        for (sheet, cell), value in changes.items():
            book[sheet][cell] = value
        book.save(copy)
        formualizer.recalculate_xlsx_file(str(copy))


def timed():
    for rows in (40, 400):
        cells = {}
        for row in range(1, rows + 1):
            cells |= {f"A{row}": f"label {row}", f"B{row}": row, f"C{row}": "mm"}
            cells[f"D{row}"] = (f"IF(B{row}>0,ROUND(B{row}*2,1),0)", row * 2)
        sheets = {f"T_sec_{number}": cells for number in range(SHEETS)}
        cases = [
            {
                (sheet, f"B{row}"): row + case + 0.5
                for sheet in sheets
                for row in range(1 + case % 5, rows + 1, 5)
            }
            for case in range(CASES)
        ]
        seconds = []
        with tempfile.TemporaryDirectory() as folder:
            path, copy = write_xlsx(Path(folder, "book.xlsx"), sheets), Path(folder, "copy.xlsx")
            for way in (ours, peer):
                start = time.process_time()
                way(path, cases, copy)
                seconds.append(time.process_time() - start)
                assert calamine_value(copy, "T_sec_7", "D5") == 2 * cases[-1]["T_sec_7", "B5"]
        yield f"{SHEETS * len(cells):,} cells, {SHEETS * rows:,} formulas", *(f"{s:.2f} s" for s in seconds)


def main():
    print_table([f"{CASES} changed copies", "sectiongate, CPU", "openpyxl and formualizer, CPU"], timed())


if __name__ == "__main__":
    main()
