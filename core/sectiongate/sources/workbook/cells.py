"""A sheet's cells, whatever the format of the file."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from python_calamine import CellError

from sectiongate.contract.addresses import Area, Cell, cell_name

Moment = datetime.date | datetime.time | datetime.timedelta
CellValue = float | str | bool | Moment | CellError  # a blank is ""

# Stands first in a formula that the file keeps compiled, followed by its tokens in hexadecimal.
COMPILED = "compiled:"
_MOST_GLIMPSES = 30
_MERGE_OVERHANG = 20
PERCENT_FORMATS = {9: "0%", 10: "0.00%"}  # built in, so no file spells them out


def show(value: CellValue) -> str:
    """A value as a person would type it."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, CellError) else str(value)


@dataclass
class Markup:
    """What a sheet says about its cells besides their values."""

    formulas: dict[Cell, str] = field(default_factory=dict)
    spills: dict[Cell, str] = field(default_factory=dict)  # the cells that array formulas fill
    uncalculated: list[Cell] = field(default_factory=list)  # formulas saved without a result
    formats: dict[Cell, str] = field(default_factory=dict)  # only those that may show a unit
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[tuple[int, int]] = field(default_factory=list)  # first and last
    pictures: dict[Cell, int] = field(default_factory=dict)  # in-cell pictures, by metadata number


def may_show_unit(number_format: str) -> bool:
    return any(mark in number_format for mark in '%"\\°')


@dataclass(eq=False)
class Sheet:
    """Reads its values and its markup when they are first asked for."""

    name: str
    state: str  # "visible", "hidden" or "veryHidden"
    read_grid: Callable[[], tuple[list[list[CellValue]], list[Area]]]
    read_markup: Callable[[int | None], Markup] = lambda _: Markup()  # of at least this row, or of all
    _glimpses: dict[int, Markup] = field(default_factory=dict)

    @cached_property
    def _grid(self) -> tuple[list[list[CellValue]], list[Area]]:
        return self.read_grid()

    @cached_property
    def rows(self) -> list[list[CellValue]]:
        """Every value, starting at A1. Rows may differ in length."""
        return self._grid[0]

    @property
    def merged(self) -> list[Area]:
        return self._grid[1]

    @cached_property
    def markup(self) -> Markup:
        return self.read_markup(None)

    def markup_of_row(self, row: int) -> Markup:
        """A search asks about a few rows, and all of the markup takes far longer than the values did."""
        if "markup" in vars(self) or len(self._glimpses) >= _MOST_GLIMPSES:
            return self.markup
        if row not in self._glimpses:
            self._glimpses[row] = self.read_markup(row)
        return self._glimpses[row]

    @cached_property
    def formulas(self) -> dict[Cell, str]:
        """The formula behind each calculated cell, without its "="."""
        return self.markup.spills | self.markup.formulas

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    @cached_property
    def _merges(self) -> dict[Cell, Area]:
        # A range in the last row or column runs on past the last value.
        reach = Area(0, 0, len(self.rows) + _MERGE_OVERHANG, self.width + _MERGE_OVERHANG)
        return {cell: area for area in self.merged for cell in area.within(reach).cells()}

    def cells_in(self, area: Area) -> Iterator[Cell]:
        """The cells of an area, as far as the sheet has values."""
        return area.within(Area(0, 0, len(self.rows) - 1, self.width - 1)).cells()

    def span(self, cell: Cell) -> Area:
        """The merged range that a cell lies in, or the cell alone."""
        return self._merges.get(cell) or Area(*cell, *cell)

    def anchor(self, cell: Cell) -> Cell:
        """The cell that holds what this one shows."""
        return area[:2] if (area := self._merges.get(cell)) else cell

    def value(self, cell: Cell) -> CellValue:
        """What the cell shows, which in a merged range is the value of the whole range."""
        row, column = self.anchor(cell) if self._merges else cell
        try:
            return self.rows[row][column] if row >= 0 and column >= 0 else ""
        except IndexError:
            return ""

    def text(self, cell: Cell) -> str:
        return show(self.value(cell)).strip()

    def filled(self) -> Iterator[tuple[Cell, CellValue]]:
        for row, values in enumerate(self.rows):
            yield from (((row, column), value) for column, value in enumerate(values) if value != "")

    def place(self, cell: Cell) -> str:
        return f"{self.name}!{cell_name(cell)}"
