"""A CSV file as a grid of text."""

import csv
import re
from io import StringIO
from itertools import islice
from pathlib import Path

from sectiongate.errors import GateError
from sectiongate.sources.numbers import decimal_marks
from sectiongate.sources.workbook.contents import MAX_CELLS


def read_csv(path: Path, content: bytes, encoding: str | None) -> tuple[list[list[str]], str, str | None]:
    """The rows, the delimiter, and the decimal mark if the file leaves no doubt about it."""
    try:
        text = content.decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeError as error:
        remedy = 'Save it as "CSV UTF-8", or give the source an encoding, such as "cp1252" or "utf-16".'
        raise GateError(path, f"this file is not {encoding or 'UTF-8'} text.", remedy) from error
    # Excel obeys this first line and does not show it, so it takes up no row.
    declared = re.match(r"sep=(.)\r?\n", text)
    text = text[declared.end() :] if declared else text
    try:
        delimiter = declared[1] if declared else _delimiter(text)
        if text.count(delimiter) + text.count("\n") > MAX_CELLS:
            raise GateError(path, f"this file is over the limit of {MAX_CELLS:,} cells.", "Split it.")
        rows = list(csv.reader(StringIO(text, newline=None), delimiter=delimiter, strict=True))
    except (csv.Error, ValueError) as error:
        raise GateError(
            path, f"this is not a sound CSV file ({error}).", "Look for a stray quote."
        ) from error
    cells = {cell for row in rows for cell in row}
    marks = decimal_marks(cells)
    if not marks and delimiter == "," and not any(re.search("[0-9],[0-9]", cell) for cell in cells):
        marks = {"."}  # where commas part the cells and no number has one, points are decimal marks
    return rows, delimiter, marks.pop() if len(marks) == 1 else None


def _delimiter(text: str) -> str:
    lines = [re.sub(r'"[^"]*"', "", line) for line in islice(StringIO(text, newline=None), 200)]
    # Commas also turn up in titles and as decimal marks, so they count for half.
    return max(
        "\t;|,",
        key=lambda mark: sum(mark in line for line in lines) * (1 if mark == "," else 2) + (mark == ",") / 2,
    )
