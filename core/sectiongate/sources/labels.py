"""What the words around a cell say about it: its label, its headers and its unit."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

from sectiongate.contract.addresses import Cell, cell_name
from sectiongate.contract.expressions import is_parameter_name
from sectiongate.sources.numbers import fold, is_chainage, is_number, numbers_in, split_unit, unit_named
from sectiongate.sources.workbook import Sheet
from sectiongate.sources.workbook.cells import show
from sectiongate.units import SCALE

# These stand where a value would, so they are neither labels nor headers.
_FILLERS = {"", "-", "--", "=", ":", "?", "x", "n/a", "na", "none", "tbc", "tbd"}
_GENERAL_HEADER = re.compile(r"(?:all)?(?:value|dimension|size|input|data)s?")
_FORMAT_LITERAL = re.compile(r'"([^"]*)"|\\(.)|(°)|_.|\*.|\[[^\]]*\]')


class Hint(NamedTuple):
    """A place that gives a cell's unit."""

    units: tuple[str, ...]  # more than one where it is unclear which belongs to the cell
    said_by: str  # such as 'the header "Width (m)" in C3'
    general: bool = False  # it stands over many kinds of figure, so it speaks only for those of its kind


class Description(NamedTuple):
    label: str  # "" if nothing names the cell
    unit: str | None  # one that a contract may state
    name: str  # a valid parameter name


def key_of(text: str) -> str:
    """The form in which labels, headers and row keys are compared."""
    return fold(text).rstrip(":=*")


def is_percent_format(number_format: str) -> bool:
    """Whether Excel shows the stored value times 100."""
    return "%" in _FORMAT_LITERAL.sub("", number_format)


class Layout:
    """An index of one sheet's words, so that a look-up does not walk the sheet."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._word_rows: dict[int, list[int]] = {}
        self._table_starts: dict[int, list[int]] = {}

    @cached_property
    def _cells(self) -> dict[str, list[Cell]]:
        by_text = defaultdict(list)
        for cell, value in self.sheet.filled():
            by_text[show(value)].append(cell)
        by_key = defaultdict(list)
        for text, cells in by_text.items():
            for key in {key_of(text), key_of(split_unit(text)[0])}:
                by_key[key] += cells
        return by_key

    def cells_saying(self, text: str) -> list[Cell]:
        """The cells with exactly these words, with or without a unit after them."""
        return sorted(cell for cell in self._cells.get(key_of(text), ()) if self.sheet.anchor(cell) == cell)

    def words(self) -> list[str]:
        return [self.sheet.text(cell) for cell, _ in self.sheet.filled() if self.is_words(cell)]

    @cached_property
    def used_columns(self) -> set[int]:
        return {column for (_, column), _ in self.sheet.filled()}

    def is_figure(self, cell: Cell) -> bool:
        value = self.sheet.value(cell)
        return (
            is_number(value) or is_chainage(value) if isinstance(value, str) else type(value) in (int, float)
        )

    def is_words(self, cell: Cell) -> bool:
        value = self.sheet.value(cell)
        return isinstance(value, str) and fold(value) not in _FILLERS and not self.is_figure(cell)

    def has_figures(self, row: int) -> bool:
        return any(self.is_figure((row, column)) for column in range(len(self.sheet.rows[row])))

    def word_rows(self, column: int) -> list[int]:
        if column not in self._word_rows:
            self._word_rows[column] = [
                row for row in range(len(self.sheet.rows)) if self.is_words((row, column))
            ]
        return self._word_rows[column]

    def table_starts(self, column: int) -> list[int]:
        """The rows where a column's figures give way to the header of another table."""
        if column not in self._table_starts:
            starts, after_figure = [], False
            for row in range(len(self.sheet.rows)):
                if self.is_figure((row, column)):
                    after_figure = True
                elif after_figure and self.is_words((row, column)) and not self.has_figures(row):
                    starts.append(row)
                    after_figure = False
            self._table_starts[column] = starts
        return self._table_starts[column]

    def headers(self, cell: Cell) -> list[Cell]:
        """The nearest unbroken run of words above a cell, from the bottom up."""
        rows, found = self.word_rows(cell[1]), []
        for index in reversed(range(bisect_left(rows, self.sheet.span(cell).top))):
            found.append(self.sheet.anchor((rows[index], cell[1])))
            if len(found) > 5 or rows[index - 1] != rows[index] - 1:
                break
        return list(dict.fromkeys(found))

    def leftwards(self, cell: Cell) -> Iterator[Cell]:
        """The cells to the left that hold words or figures, nearest first."""
        for column in reversed(range(self.sheet.span(cell).left)):
            if fold(self.sheet.text((cell[0], column))) not in _FILLERS:
                yield self.sheet.anchor((cell[0], column))

    def unit_in(self, cell: Cell) -> str | None:
        """The unit of a cell that holds nothing else."""
        # A lone quote mark is more often a ditto than an inch.
        return unit_named(self.sheet.text(cell).strip("\"'"))

    def hints(self, cell: Cell) -> list[Hint]:
        """What gives the cell's unit, from the nearest place that does: its format, its row, its column."""
        number_format = (
            self.sheet.markup.formats.get(cell, "") if not isinstance(self.sheet.value(cell), str) else ""
        )
        literal = "".join(
            map("".join, _FORMAT_LITERAL.findall(number_format.partition(";")[0].rpartition("0")[2]))
        )
        if unit := "%" if is_percent_format(number_format) else unit_named(literal):
            return [Hint((unit,), f"its number format {number_format}")]
        return self._row_hints(cell) or self._column_hints(cell)

    def _hint(self, kind: str, cell: Cell, general: bool = False) -> list[Hint]:
        text = self.sheet.text(cell)
        unit = self.unit_in(cell) or split_unit(text)[1]
        return (
            [Hint((unit,), f'the {kind} "{" ".join(text.split())}" in {cell_name(cell)}', general)]
            if unit
            else []
        )

    def _row_hints(self, cell: Cell) -> list[Hint]:
        left, right = self.leftwards(cell), (cell[0], self.sheet.span(cell).right + 1)
        nearest = next(left, None)
        beside = [other for other in (right, nearest) if other and self.unit_in(other)]
        label = next(left, None) if nearest in beside else nearest
        found = self._hint("label", label) if label and self.is_words(label) else []
        if len(beside) == 1 and beside[0] == nearest and label and self.is_figure(label):
            # In "5 | m | 300" the m belongs to the 5.
            return []
        if beside:
            units = tuple(filter(None, map(self.unit_in, beside)))
            found.append(self._hint("unit", beside[0])[0]._replace(units=units))
        return found

    def _column_hints(self, cell: Cell) -> list[Hint]:
        for header in self.headers(cell):
            span, words = self.sheet.span(header), key_of(split_unit(self.sheet.text(header))[0])
            general = span.right > span.left or bool(_GENERAL_HEADER.fullmatch(words))
            if found := self._hint("header", header, general and not self.unit_in(header)):
                return found
        # Sections often run across the sheet, after one label for the whole row.
        left = list(self.leftwards(cell))
        label = next((other for other in left if self.is_words(other)), None)
        if label and not (self.unit_in(label) and any(map(self.is_figure, left[left.index(label) :][:2]))):
            return self._hint("label", label, general=True)
        return []


_LAYOUTS: WeakKeyDictionary[Sheet, Layout] = WeakKeyDictionary()


def layout_of(sheet: Sheet) -> Layout:
    if sheet not in _LAYOUTS:
        _LAYOUTS[sheet] = Layout(proxy(sheet))
    return _LAYOUTS[sheet]


def describe_cell(sheet: Sheet, cell: Cell) -> Description:
    """A suggestion for a person to accept. No check rests on it."""
    layout, cell = layout_of(sheet), sheet.anchor(cell)
    beside = [
        other for other in layout.leftwards(cell) if layout.is_words(other) and not layout.unit_in(other)
    ]
    above = [header for header in layout.headers(cell) if not layout.unit_in(header)]
    in_table = any(layout.is_figure((cell[0], column)) for column in (cell[1] - 1, cell[1] + 1))
    naming = beside[:1] + (above[:1] if in_table or not beside else [])
    label = " ".join(word for other in naming for word in split_unit(sheet.text(other))[0].split()).rstrip(
        " :="
    )
    units = [
        quantity.unit
        for quantity in numbers_in(sheet.text(cell))[-1:]
        if quantity.unit and layout.is_figure(cell)
    ]
    unit = (units or [hint.units[0] for hint in layout.hints(cell)] or [""])[0]
    name = "_".join(map(fold, re.findall(r"[^\W_]+", label)))
    candidates = (name, f"p_{name}" if name else "", cell_name(cell).lower())
    return Description(label, unit if unit in SCALE else None, next(filter(is_parameter_name, candidates)))
