"""Cell addresses as spreadsheet users write them."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

Cell = tuple[int, int]  # row and column, both from 0

MAX_ROWS, MAX_COLUMNS = 2**20, 2**14

_CORNER = re.compile(r"\$?([A-Za-z]{1,3})?\$?([1-9][0-9]{0,6})?")


class Area(NamedTuple):
    """A rectangle of cells, its last row and column included."""

    top: int = 0
    left: int = 0
    bottom: int = MAX_ROWS - 1
    right: int = MAX_COLUMNS - 1

    @property
    def size(self) -> int:
        return max(self.bottom - self.top + 1, 0) * max(self.right - self.left + 1, 0)

    def within(self, other: "Area") -> "Area":
        """The cells that are in both."""
        return Area(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def cells(self) -> Iterator[Cell]:
        return product(range(self.top, self.bottom + 1), range(self.left, self.right + 1))

    def holds(self, cell: Cell) -> bool:
        return self.top <= cell[0] <= self.bottom and self.left <= cell[1] <= self.right

    def __str__(self) -> str:
        return ":".join(dict.fromkeys([cell_name(self[:2]), cell_name(self[2:])]))


@cache
def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def cell_name(cell: Cell) -> str:
    return f"{column_name(cell[1])}{cell[0] + 1}"


def _corner(text: str) -> tuple[int | None, int | None]:
    match = _CORNER.fullmatch(text.strip())
    letters, digits = match.groups("") if match else ("", "")
    column = 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    if column > MAX_COLUMNS or int(digits or 0) > MAX_ROWS:
        return None, None
    return int(digits) - 1 if digits else None, column - 1 if letters else None


def parse_cell(text: str) -> Cell:
    row, column = _corner(text)
    if row is None or column is None:
        raise ValueError(f'"{text}" is not a cell address such as C4.')
    return row, column


def parse_area(text: str) -> Area:
    """Reads "C4", "A3:F20", whole columns ("A:F") and whole rows ("3:20")."""
    first, colon, last = text.partition(":")
    if not colon:
        return Area(*parse_cell(text), *parse_cell(text))
    pairs = list(zip(_corner(first), _corner(last), strict=True))
    rows, columns = (sorted(index for index in pair if index is not None) for pair in pairs)
    if {len(rows), len(columns)} not in ({2}, {0, 2}):
        raise ValueError(f'"{text}" is not a range such as A3:F20.')
    top, bottom = rows or (0, MAX_ROWS - 1)
    left, right = columns or (0, MAX_COLUMNS - 1)
    return Area(top, left, bottom, right)


def unquote(sheet: str) -> str:
    return sheet[1:-1].replace("''", "'") if len(sheet) > 1 and sheet[0] == sheet[-1] == "'" else sheet


def source_of(address: str) -> str:
    return address.partition(":")[0].strip()


def split_address(address: str) -> tuple[str, str, str]:
    """The source, sheet and cell (or name) of "book:'My sheet'!C4". The sheet may be left out."""
    sheet, _, rest = address.partition(":")[2].rpartition("!")
    return source_of(address), unquote(sheet.strip()), rest.strip()


def split_region(address: str) -> tuple[str, str, Area]:
    """The source, sheet and range of "book", "book:Supports" or "book:Supports!A3:F20"."""
    source, sheet, rest = split_address(address)
    if "!" not in address or rest.endswith("'"):
        rest = address.partition(":")[2].strip()
        # No sheet's name has a colon, so this is a range on a CSV file or the only sheet.
        return (source, "", parse_area(rest)) if ":" in rest else (source, unquote(rest), Area())
    return source, sheet, parse_area(rest)
