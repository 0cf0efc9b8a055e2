"""A CSV file as a grid of text."""

import csv
import re
from io import StringIO
from itertools import islice
from pathlib import Path

from sectiongate.errors import GateError
from sectiongate.sources.numbers import decimal_marks
from sectiongate.sources.workbook.contents import MAX_CELLS

_PLAIN_NUMBER = re.compile("-?[0-9][0-9.,]*")
_PARTED = re.compile(r"[0-9][;\t|]|[;\t|]-?[0-9]")
_DOUBTFUL = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}(?![0-9]).*")
_NUMBERING = re.compile(r"[1-9][0-9]?\.[0-9]{1,2}")
_REVISION = re.compile(r"(?i)rev(?:ision)?\b|ver(?:sion)?\b|issue\b")


def read_csv(path: Path, content: bytes, encoding: str | None) -> tuple[list[list[str]], str, str | None]:
    """The rows, the delimiter, and the decimal mark if the file leaves no doubt about it."""
    try:
        text = content.decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeError as error:
        remedy = 'Save it as "CSV UTF-8", or give the source an encoding, such as "cp1252" or "utf-16".'
        raise GateError(path, f"this file is not {encoding or 'UTF-8'} text.", remedy) from error
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        remedy = "If it is UTF-16, give the source that encoding. Otherwise copy or export it again."
        raise GateError(path, f"line {line} holds a null character, which is no text.", remedy)
    # Excel obeys this first line and does not show it, so it takes up no row.
    declared = re.match(r"sep=(.)\r?\n", text)
    text = text[declared.end() :] if declared else text
    try:
        delimiter = declared[1] if declared else _delimiter(text)
        if text.count(delimiter) + text.count("\n") > MAX_CELLS:
            raise GateError(path, f"this file is over the limit of {MAX_CELLS:,} cells.", "Split it.")
        rows = list(
            csv.reader(StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
        )
    except (csv.Error, ValueError) as error:
        raise GateError(
            path, f"this is not a sound CSV file ({error}).", "Look for a stray quote."
        ) from error
    cells = {cell for row in rows for cell in row}
    marks = decimal_marks(cells if delimiter == "," else _without_numbering(rows))
    if not marks and delimiter == "," and not any(re.search("[0-9],[0-9]", cell) for cell in cells):
        marks = {"."}  # where commas part the cells and no number has one, points are decimal marks
    return rows, delimiter, marks.pop() if len(marks) == 1 else None


def _without_numbering(rows: list[list[str]]) -> set[str]:
    """Items and revisions are numbered 1.1 in any language, which says nothing of what 1.200 means."""
    doubtful = {column for row in rows for column, cell in enumerate(row) if _DOUBTFUL.fullmatch(cell)}
    return {
        cell
        for row in rows
        for column, cell in enumerate(row)
        if not (doubtful and _NUMBERING.fullmatch(cell))
        or (column in doubtful and not _REVISION.match(row[0]))
    }


def _delimiter(text: str) -> str:
    lines = [re.sub(r'"[^"]*"', "", line) for line in islice(StringIO(text, newline=None), 200)]

    def merit(mark: str) -> tuple[int, float]:
        # Where another mark parts the figures, a comma between them is a decimal one.
        parted = [
            line.split(mark) for line in lines if mark in line and not (mark == "," and _PARTED.search(line))
        ]
        numbers = sum(bool(_PLAIN_NUMBER.fullmatch(cell.strip())) for row in parted for cell in row)
        # Commas also turn up in titles and as decimal marks, so they count for half.
        return numbers, (len(parted) + 0.5) / 2 if mark == "," else len(parted)

    return max("\t;|,", key=merit)
