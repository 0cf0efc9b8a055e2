"""Addresses and contents of cells."""

from functools import cache
from typing import NamedTuple

from sectiongate.contract.addresses import MAX_COLUMNS, MAX_ROWS, cell_name, parse_area, parse_cell


class Error(NamedTuple):
    code: str  # such as "#DIV/0!"


Entry = float | str | bool
Content = Entry | Error | None


class Spot(NamedTuple):
    """One cell. Sheets are counted from 0; rows and columns from 1, as formulas count them."""

    sheet: int
    row: int
    column: int

    @property
    def a1(self) -> str:
        return cell_name((self.row - 1, self.column - 1))

    @property
    def area(self) -> "Area":
        return Area(self.sheet, self.row, self.column, self.row, self.column)


class Area(NamedTuple):
    sheet: int
    top: int = 1
    left: int = 1
    bottom: int = MAX_ROWS
    right: int = MAX_COLUMNS

    @property
    def first(self) -> Spot:
        return Spot(self.sheet, self.top, self.left)

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    @property
    def is_cell(self) -> bool:
        return self.top == self.bottom and self.left == self.right

    def holds(self, spot: Spot) -> bool:
        return spot.sheet == self.sheet and spot.row in self.rows and spot.column in self.columns


@cache
def column_number(letters: str) -> int:
    return parse_cell(f"{letters}1")[1] + 1


def area_of(sheet: int, address: str) -> Area:
    """From "C4", "$A$1:B2", "A:B" or "2:3". Raises ValueError for anything else."""
    return Area(sheet, *(line + 1 for line in parse_area(address)))
