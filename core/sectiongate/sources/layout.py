"""How a sheet is laid out: where its words, figures, headers and tables are."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cache, cached_property, lru_cache, wraps
from itertools import islice
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary, proxy

from sectiongate.contract.addresses import Area, Cell
from sectiongate.sources.numbers import fold, is_chainage, is_number, split_unit, unit_named
from sectiongate.sources.workbook import Sheet
from sectiongate.sources.workbook.cells import show

HEADER_LEVELS = 5
# How far up a column of words its header is looked for.
_MOST_WORDS_ABOVE = 40
# In a table that has both, the symbols b and B are different things.
_LONGEST_SYMBOL = 2
# These stand where a value would, so they are neither labels nor headers.
_FILLERS = {"", "-", "--", "=", ":", "?", "n/a", "na", "none", "tbc", "tbd"}
_GENERAL_HEADER = re.compile(r"(?:all)?(?:value|dimension|size|input|data)s?|값|수치|数值")
_BARE_UNIT = re.compile(r"[ /]+[mc]?m$")
_HEADINGS = dict.fromkeys(("unit", "units", "단위", "单位", "単位"), "unit") | dict.fromkeys(
    ("symbol", "symbols", "sym.", "notation", "기호", "符号", "記号"), "symbol"
)
# On their own these are a ditto, a radius, a mean diameter, the foot of a wall and the inner face.
_SELDOM_UNITS = {'"', "'", "''", "”", "Rad", "Dm", "DM", "Foot", "FOOT", "foot", "In"}


@lru_cache(maxsize=2**12)
def key_of(text: str) -> str:
    """The form in which labels, headers and row keys are compared."""
    return fold(text).lstrip("•・·○●◦▪■□▶※").rstrip(":=*")


def is_general(header: str) -> bool:
    """Whether it stands over values of every kind."""
    return bool(_GENERAL_HEADER.fullmatch(key_of(split_unit(header)[0])))


@lru_cache(maxsize=2**16)
def _kind_of_text(text: str) -> str:
    return "" if fold(text) in _FILLERS else "figure" if is_number(text) or is_chainage(text) else "words"


def _heading(value: object) -> str:
    return _HEADINGS.get(value.strip().lower(), "") if isinstance(value, str) else ""


class Layout:
    """An index of one sheet, so that a look-up does not walk it."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.answers: dict[Hashable, Any] = {}  # of the functions that are `remembered`
        self.header_span = cache(self._header_span)
        self.has_figures = cache(self._has_figures)
        self._word_rows = cache(self._rows_with_words)
        self._headers = cache(self._headers_from)

    @cached_property
    def _cells(self) -> dict[str, list[Cell]]:
        by_text: dict[str, list[Cell]] = defaultdict(list)
        by_key: dict[str, list[Cell]] = defaultdict(list)
        for cell, value in self.sheet.filled():
            by_text[show(value)].append(cell)
        for text, cells in by_text.items():
            for key in {key_of(text), key_of(split_unit(text)[0]), key_of(_BARE_UNIT.sub("", text))}:
                by_key[key] += cells
        return by_key

    def cells_saying(self, text: str) -> list[Cell]:
        """The cells with exactly these words, with or without a unit after them."""
        found = sorted(cell for cell in self._cells.get(key_of(text), ()) if self.sheet.anchor(cell) == cell)
        if len(found) > 1 and text.isalpha() and len(text) <= _LONGEST_SYMBOL:
            return [cell for cell in found if self.sheet.text(cell).startswith(text)] or found
        return found

    def words(self) -> list[str]:
        return [self.sheet.text(cell) for cell, _ in self.sheet.filled() if self.is_words(cell)]

    @cached_property
    def _used_columns(self) -> list[int]:
        return sorted({column for (_, column), _ in self.sheet.filled()})

    def next_right(self, cell: Cell) -> Cell:
        """A column that is empty from top to bottom is only a margin."""
        edge = self.sheet.span(cell).right
        if self.sheet.text((cell[0], edge + 1)):
            return cell[0], edge + 1
        following = bisect_right(self._used_columns, edge)
        return cell[0], self._used_columns[following] if following < len(self._used_columns) else edge + 1

    def is_figure(self, cell: Cell) -> bool:
        value = self.sheet.value(cell)
        return _kind_of_text(value) == "figure" if isinstance(value, str) else type(value) in (int, float)

    def is_words(self, cell: Cell) -> bool:
        return isinstance(value := self.sheet.value(cell), str) and _kind_of_text(value) == "words"

    def unit_in(self, cell: Cell) -> str | None:
        """The unit of a cell that holds nothing else."""
        value = self.sheet.value(cell)
        is_text = isinstance(value, str) and value.strip() not in _SELDOM_UNITS
        return unit_named(str(value)) if is_text else None

    @cached_property
    def heading_columns(self) -> set[int]:
        rows = self.sheet.rows
        return {
            column for row in rows for column, text in enumerate(row) if type(text) is str and _heading(text)
        }

    def heading(self, cell: Cell) -> str:
        """Whether the cell is in a column of "unit"s or of "symbol"s; "" if in neither."""
        if cell[1] not in self.heading_columns:
            return ""
        return next(filter(None, (_heading(self.sheet.value(above)) for above in self.headers(cell))), "")

    @cached_property
    def _captions(self) -> list[Cell]:
        rows = self.sheet.rows
        filled = [len(values) - values.count("") for values in rows]
        alone = (row for row, count in enumerate(filled) if count == 1 and not (row and filled[row - 1]))
        cells = ((row, column) for row in alone for column, value in enumerate(rows[row]) if value != "")
        return list(filter(self.is_words, cells))

    def caption(self, cell: Cell) -> Cell | None:
        """The nearest words above that stand alone in their row, after an empty one."""
        above = bisect_left(self._captions, (cell[0], 0))
        return self._captions[above - 1] if above else None

    def _has_figures(self, row: int) -> bool:
        return any(self.is_figure((row, column)) for column in range(self.sheet.width))

    def _rows_with_words(self, column: int) -> list[int]:
        return [row for row in range(len(self.sheet.rows)) if self.is_words((row, column))]

    def _header_span(self, cell: Cell) -> Area:
        """The columns that a header stands over.

        Neither CSV nor "centre across selection" merges cells, so a header that has lower levels also
        takes in the blank cells to its right that have them.
        """
        span, (row, right) = self.sheet.span(cell), cell

        def has_lower_level(column: int) -> bool:
            below = ((lower, column) for lower in range(row + 1, row + 3))
            return any(
                self.is_words(at) and not self.unit_in(at) and not self.has_figures(at[0]) for at in below
            )

        if span.size > 1 or not has_lower_level(right):
            return span
        while not self.sheet.text((row, right + 1)) and has_lower_level(right + 1):
            right += 1
        return span._replace(right=right)

    def headers(self, cell: Cell) -> tuple[Cell, ...]:
        """The words above a cell, from the bottom up, as far as the top of its table."""
        return self._headers(cell[1], bisect_left(self._word_rows(cell[1]), self.sheet.span(cell).top))

    def _headers_from(self, column: int, words_above: int) -> tuple[Cell, ...]:
        rows, found = self._word_rows(column), []
        for index in islice(reversed(range(words_above)), _MOST_WORDS_ABOVE):
            found.append((rows[index], column))
            if not self.sheet.text((rows[index] - 1, column)) and not self.has_figures(rows[index]):
                break
        for row in range(found[-1][0] - 1, found[-1][0] - HEADER_LEVELS, -1) if found else ():
            upper = next(self.leftwards((row, column + 1)), None)
            if not upper or not self.is_words(upper) or self.header_span(upper).right < column:
                break
            found.append(upper)
        return tuple(dict.fromkeys(map(self.sheet.anchor, found)))

    def leftwards(self, cell: Cell) -> Iterator[Cell]:
        """The cells to the left that hold words or figures, nearest first."""
        for column in reversed(range(self.sheet.span(cell).left)):
            if self.is_figure(other := (cell[0], column)) or self.is_words(other):
                yield self.sheet.anchor(other)


_Question = TypeVar("_Question", bound=Callable[..., Any])


def remembered(question: _Question) -> _Question:
    """For a function of a layout that every frame calls alike. The answers last as long as the sheet does."""

    @wraps(question)
    def answer(layout: Layout, *arguments: Hashable) -> Any:
        if (found := layout.answers.get(key := (question, arguments))) is None:
            found = layout.answers[key] = question(layout, *arguments)
        return found

    return cast(_Question, answer)


_LAYOUTS: WeakKeyDictionary[Sheet, Layout] = WeakKeyDictionary()


def layout_of(sheet: Sheet) -> Layout:
    """The sheet's one layout, which lives as long as the sheet does."""
    if sheet not in _LAYOUTS:
        _LAYOUTS[sheet] = Layout(proxy(sheet))
    return _LAYOUTS[sheet]
