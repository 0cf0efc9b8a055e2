"""Places in a workbook source, and the cells that labels, row keys and headers lead to."""

import re
from itertools import dropwhile
from typing import NamedTuple, cast

from sectiongate.contract.addresses import MAX_ROWS, Area, Cell
from sectiongate.errors import GateError
from sectiongate.sources.layout import HEADER_LEVELS, Layout, key_of, layout_of
from sectiongate.sources.tables import is_data, keyed_rows, table_end
from sectiongate.sources.workbook import Sheet, Workbook

_WHOLE_SHEET = Area()
# An x alone also says that there is no value.
_SYMBOL = re.compile(r"(?![xX]$)[^\W\d][\w']?|\w{1,6} ?=")


class Spot(NamedTuple):
    """A cell of a source."""

    source: str
    book: Workbook
    sheet: Sheet
    cell: Cell

    def __str__(self) -> str:
        return f"{self.source}:{self.sheet.place(self.cell)}"

    def refusal(self, problem: str, remedy: str) -> GateError:
        return GateError(f"{self.book.path}, {self.sheet.place(self.cell)}", problem, remedy)

    def refuse_surplus(self, header_cells: int) -> None:
        """In a CSV file, a row that is longer than its header has had its cells moved along."""
        if any(str(value).strip() for value in self.sheet.rows[self.cell[0]][header_cells:]):
            remedy = "A decimal comma or a comma in text has split a cell. Put it in quotes."
            raise self.refusal("this row has more cells than its header, or than most rows.", remedy)


class Region(NamedTuple):
    """The part of one sheet in which to look. Each look-up gives every match, and prefers none."""

    source: str
    book: Workbook
    sheet: Sheet
    area: Area = Area()

    @property
    def layout(self) -> Layout:
        return layout_of(self.sheet)

    @property
    def is_one_table(self) -> bool:
        """A range is taken at its word; a whole sheet may hold several tables."""
        return self.area != _WHOLE_SHEET

    def spot(self, cell: Cell) -> Spot:
        return Spot(self.source, self.book, self.sheet, self.sheet.anchor(cell))

    def spans_saying(self, text: str) -> list[Area]:
        return [self.sheet.span(cell) for cell in self.layout.cells_saying(text) if self.area.holds(cell)]

    def beside(self, label: Area, *, below: bool, has_unit: bool) -> list[Spot]:
        """The values that a label stands before. A blank is a value, and is never stepped over."""
        sheet, layout = self.sheet, self.layout

        def after(cell: Cell) -> Cell:
            return (sheet.span(cell).bottom + 1, cell[1]) if below else layout.next_right(cell)

        def introduces_figure(cell: Cell) -> bool:
            """As the R and the m of "Radius | R | m | 6.5" do. In a row of text, R may be the value."""
            following = after(cell)
            is_symbol = has_unit and layout.is_words(cell) and _SYMBOL.fullmatch(sheet.text(cell))
            if is_symbol and (sheet.text(following) == "=" or layout.unit_in(following)):
                following = after(following)
            return bool(is_symbol or layout.unit_in(cell)) and layout.is_figure(following)

        edge = label._replace(bottom=label.top) if below else label._replace(right=label.left)
        cells = []
        for cell in map(after, sheet.cells_in(edge)):
            while (
                sheet.text(cell) in ("=", ":")
                or introduces_figure(cell)
                or (not below and cell[1] < sheet.width and layout.heading(cell))
            ):
                cell = after(cell)
            rival = sheet.text(cell) and layout.is_figure(after(cell)) and self.area.holds(after(cell))
            cells += [cell, after(cell)] if rival else [cell]
        return list(map(self.spot, list(filter(sheet.text, cells)) or cells[:1]))

    def headers(self, levels: list[str]) -> list[Area]:
        """Each header that says the last of these and stands under headers that say the others."""
        known, question = self.layout.answers, (self.area, tuple(levels))
        if question not in known:
            known[question] = self._headers(levels)
        return cast(list[Area], known[question])

    def _headers(self, levels: list[str]) -> list[Area]:
        found = self._stacked(levels)
        # "Longitudinal spacing" is also "Longitudinal" under "Spacing".
        *upper, last = levels
        words = last.split()
        for cut in range(1, len(words)):
            halves = [" ".join(words[:cut]), " ".join(words[cut:])]
            found += self._stacked([*upper, *halves]) + self._stacked([*upper, *reversed(halves)])
        return found

    def _stacked(self, levels: list[str]) -> list[Area]:
        found = None
        for level in levels:
            cells = (span[:2] for span in self.spans_saying(level))
            spans = [
                self.layout.header_span(cell)
                for cell in cells
                if cell[0] == self.area.top or not is_data(self.layout, cell)
            ]
            found = [span for span in spans if found is None or any(self._covers(up, span) for up in found)]
        return found or []

    def _covers(self, upper: Area, lower: Area) -> bool:
        between = ((row, lower.left) for row in range(upper.bottom + 1, lower.top))
        return (
            0 < lower.top - upper.bottom <= HEADER_LEVELS
            and upper.left <= lower.left <= upper.right
            and not any(map(self.layout.is_figure, between))
        )

    def rows_keyed(self, header: Area, keys: list[str], key_header: str | None) -> set[int]:
        """The rows that hold all of the keys, the first of them under `key_header` if there is one."""
        found = []
        for key in keys:
            spans = [span for span in self.spans_saying(key) if self._is_key(span, header, key_header)]
            found.append(
                {
                    row
                    for span in spans
                    for row in keyed_rows(self.layout, span)
                    if self.area.holds((row, span.left))
                }
            )
            key_header = None
        return set.intersection(*found)

    def _is_key(self, span: Area, header: Area, key_header: str | None) -> bool:
        layout = self.layout
        if header.left <= span.left <= header.right:
            return False
        if key_header is not None:
            if not any(top.left <= span.left <= top.right for top in self.spans_saying(key_header)):
                return False
        elif layout.is_figure(span[:2]) and any(map(self.area.holds, layout.leftwards(span[:2]))):
            return False  # a figure in the body of a table is data, however much it looks like the key
        elif span.left > header.right and any(
            self.area.holds(cell) and layout.is_words(cell)
            for cell in layout.leftwards(header._replace(top=span.top)[:2])
        ):
            return False  # the row has a name of its own, and this is a remark or a cross-reference
        return self.is_one_table or not self._parted(span, header)

    def _parted(self, key: Area, header: Area) -> bool:
        """Whether an empty column, or the key's header over again, puts the two in different tables."""
        sheet = self.sheet
        rows = (key.top, *range(header.top - 2, header.bottom + 2))
        columns = range(min(key.right, header.right) + 1, max(key.left, header.left))
        # Keys alone are no table, so nothing but empty columns is only a margin.
        if len({any(sheet.text((row, column)) for row in rows) for column in columns}) > 1:
            return True
        own = key_of(sheet.text((header.top, key.left)))
        # A header of figures, such as bar sizes, shows only by the key's header standing there again.
        again = self.layout.cells_saying(own) if own else []
        if any(column == key.left and header.bottom + 1 < row < key.top for row, column in again):
            return True
        others = dropwhile(own.__eq__, (key_of(sheet.text((header.top, column))) for column in columns))
        return bool(own) and own in others

    def under(self, header: Area, rows: set[int]) -> list[Spot]:
        """The cells of these rows that lie under a header, in its own table."""
        found = []
        for column in range(header.left, header.right + 1):
            end = MAX_ROWS if self.is_one_table else table_end(self.layout, header, column)
            found += [self.spot((row, column)) for row in sorted(rows) if header.bottom < row < end]
        for spot in found if self.book.delimiter else ():
            if spot.cell[0] < len(self.sheet.rows):
                spot.refuse_surplus(len(self.sheet.rows[header.top]))
        return found
