"""Finds the one cell that a binding means. No match and several matches are both errors."""

from bisect import bisect_right
from typing import NamedTuple

from sectiongate.contract.addresses import (
    Area,
    Cell,
    cell_name,
    parse_area,
    parse_cell,
    split_address,
    split_region,
)
from sectiongate.contract.parameters import PLACEHOLDER, Binding
from sectiongate.errors import GateError, listed, suggest
from sectiongate.sources.labels import Layout, layout_of
from sectiongate.sources.library import Sources
from sectiongate.sources.workbook import Sheet, Workbook
from sectiongate.sources.workbook.cells import show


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


class Region(NamedTuple):
    """The part of one sheet in which to look."""

    source: str
    book: Workbook
    sheet: Sheet
    area: Area = Area()

    @property
    def layout(self) -> Layout:
        return layout_of(self.sheet)

    def spot(self, cell: Cell) -> Spot:
        return Spot(self.source, self.book, self.sheet, self.sheet.anchor(cell))

    def spans_saying(self, text: str) -> list[Area]:
        return [self.sheet.span(cell) for cell in self.layout.cells_saying(text) if self.area.holds(cell)]


class Setting(NamedTuple):
    """What a frame gives to the bindings that are read for it."""

    frame: str
    sheet: str
    row: int | None = None  # from 0
    region: Region | None = None  # the frame's own sheet or table


class Binder:
    """Resolves the bindings of one key of the contract, for one frame."""

    def __init__(self, sources: Sources, key: str, setting: Setting) -> None:
        self.sources, self.key, self.setting = sources, key, setting

    def refusal(self, problem: str, remedy: str) -> GateError:
        frame = (
            f", frame {self.setting.frame}"
            if self.sources.gate.contract.frames and self.setting.frame
            else ""
        )
        return GateError(self.sources.gate.place(self.key) + frame, problem, remedy)

    def fill(self, text: str) -> str:
        """Text with its placeholders filled in."""
        frame, sheet, row, _ = self.setting
        if row is None and "{row}" in text:
            raise self.refusal(
                "this frame has no {row}.", "Use rows under [frames], or give the frame a row."
            )
        words = {"frame": frame, "sheet": sheet, "row": str((row or 0) + 1)}
        return PLACEHOLDER.sub(lambda match: words.get(match[1], match[0]), text)

    def locate(self, binding: Binding) -> Spot:
        try:
            if binding.cell is not None:
                source, sheet, cell = map(self.fill, split_address(binding.cell))
                book = self.sources.workbook(source)
                return self._shown_at(Region(source, book, book.sheet(sheet)), parse_cell(cell))
            if binding.name is not None:
                return self._named(*map(self.fill, split_address(binding.name)))
            regions = self.regions(binding.sheet)
        except ValueError as error:
            raise self.refusal(str(error), "") from error
        if binding.label is not None:
            return self._beside(regions, self.fill(binding.label), binding.below)
        return self._in_table(regions, binding)

    def _shown_at(self, region: Region, cell: Cell) -> Spot:
        spot = region.spot(cell)
        if spot.cell != cell:
            # Excel, and so the model, reads such a cell as blank or as a value that nobody sees.
            problem = f"this cell is hidden inside the merged range {region.sheet.span(cell)}."
            raise spot._replace(cell=cell).refusal(problem, f"Bind {self.key} to {cell_name(spot.cell)}.")
        return spot

    def regions(self, address: str | None) -> list[Region]:
        """A sheet, a range or an Excel table. A source alone is all of its sheets, hidden ones too."""
        if address is None:
            if self.setting.region:
                return [self.setting.region]
            books = list(filter(self.sources.is_workbook, self.sources.gate.contract.sources))
            if len(books) != 1:
                raise self.refusal("this needs the key sheet.", 'Write it like sheet = "book:Supports".')
            address = books[0]
        source, name, area = split_region(
            address.replace("{row}", self.fill("{row}")) if "{row}" in address else address
        )
        book, name = self.sources.workbook(source), self.fill(name)
        if not name and area == Area():
            return [Region(source, book, sheet) for sheet in book.sheets]
        if area == Area() and not book.has_sheet(name):
            for table in book.tables:
                if table.name.casefold() == name.casefold():
                    return [Region(source, book, book.sheet(table.sheet), parse_area(table.range))]
        return [Region(source, book, book.sheet(name), area)]

    def _named(self, source: str, sheet: str, name: str) -> Spot:
        book = self.sources.workbook(source)
        found = [other for other in book.names if other.name.casefold() == name.casefold()]
        if sheet:
            found = list(filter(None, [book.name_seen_from(book.sheet(sheet).name, name)]))
        if not found:
            problem = f'{book.path.name} has no defined name "{name}"' + (
                f' on sheet "{sheet}".' if sheet else "."
            )
            raise self.refusal(problem, suggest(name, (other.name for other in book.names)))
        if len(found) > 1:
            problem = f'"{name}" is defined {len(found)} times: {listed(other.refers_to for other in found)}.'
            raise self.refusal(problem, f'Name the sheet, like "{source}:{{sheet}}!{name}".')
        target = found[0].refers_to
        _, home, cells = split_address(f":{target.removeprefix('=')}")
        # A relative reference means another cell from wherever it is used.
        if book.has_sheet(home) and cells.count("$") == (4 if ":" in cells else 2):
            region, area = Region(source, book, book.sheet(home)), parse_area(cells)
            if area.size == 1 or area == region.sheet.span(area[:2]):
                return self._shown_at(region, area[:2])
        raise self.refusal(
            f'the name "{name}" is {target}, which is not one fixed cell.', "Point it at one cell."
        )

    def _only(self, spots: list[Spot], wanted: str, remedy: str) -> Spot:
        spots = list(dict.fromkeys(spots))
        if len(spots) > 1:
            raise self.refusal(f"{wanted} fits {len(spots)} cells: {listed(map(str, spots), 12)}.", remedy)
        return spots[0]

    def _require(self, regions: list[Region], kind: str, text: str) -> None:
        if not any(region.spans_saying(text) for region in regions):
            place = f"{regions[0].source}:{regions[0].sheet.name}" if len(regions) == 1 else regions[0].source
            words = (word for region in regions for word in region.layout.words())
            raise self.refusal(f'{place} has no {kind} "{text}".', suggest(text, words))

    def only_span(self, regions: list[Region], kind: str, text: str) -> tuple[Region, Area]:
        self._require(regions, kind, text)
        found = [(region, span) for region in regions for span in region.spans_saying(text)]
        remedy = 'Narrow the search to a range, like "book:Sheet!A1:C20".'
        self._only([region.spot(span[:2]) for region, span in found], f'the {kind} "{text}"', remedy)
        return found[0]

    def _beside(self, regions: list[Region], label: str, below: bool) -> Spot:
        region, span = self.only_span(regions, "label", label)
        sheet, layout = region.sheet, region.layout

        def after(cell: Cell) -> Cell:
            span = sheet.span(cell)
            if below:
                return span.bottom + 1, cell[1]
            # A column that is empty from top to bottom is only a margin.
            return cell[0], min(
                (column for column in layout.used_columns if column > span.right), default=span.right + 1
            )

        starts = (
            [(span.top, column) for column in range(span.left, span.right + 1)]
            if below
            else [(row, span.left) for row in range(span.top, span.bottom + 1)]
        )
        cells = []
        for cell in map(after, starts):
            while sheet.text(cell) in ("=", ":") or (layout.unit_in(cell) and layout.is_figure(after(cell))):
                cell = after(cell)
            cells.append(cell)
            if layout.is_figure(after(cell)) and region.area.holds(after(cell)):
                cells.append(after(cell))
        spots = [region.spot(cell) for cell in [cell for cell in cells if sheet.text(cell)] or cells[:1]]
        return self._only(spots, f'the label "{label}"', "Bind it by row and column instead.")

    def _words(self, key: str | float | tuple[str, ...] | Binding | None) -> list[str]:
        if isinstance(key, Binding):
            spot = self.locate(key)
            if not spot.sheet.text(spot.cell):
                raise spot.refusal(f"this cell is blank, but holds the key for {self.key}.", "Fill it in.")
            return [spot.sheet.text(spot.cell)]
        return [
            self.fill(show(word)) for word in (key if isinstance(key, tuple) else [key]) if word is not None
        ]

    def _in_table(self, regions: list[Region], binding: Binding) -> Spot:
        headers, keys = self._words(binding.column), self._words(binding.row)
        if not keys and self.setting.row is None:
            raise self.refusal(
                "this needs the key row.", "Only frames from table rows have a row of their own."
            )
        if not headers:
            raise self.refusal("column is an empty list.", "Give the column's header.")
        for kind, words in (("header", [*headers, *filter(None, [binding.key])]), ("row key", keys)):
            for word in words:
                self._require(regions, kind, word)
        spots = [
            region.spot((row, column))
            for region in regions
            for header in header_spans(region, headers)
            for column in range(header.left, header.right + 1)
            for row in self._rows(region, header, column, keys, binding.key)
        ]
        wanted = f'row "{" / ".join(keys) or (self.setting.row or 0) + 1}" under "{" / ".join(headers)}"'
        if not spots:
            remedy = 'If the table has gaps, give its range, like sheet = "book:Sheet!A3:H20".'
            raise self.refusal(f"no table has a {wanted}.", remedy)
        remedy = 'Give every level of the header, like column = ["Spacing", "Longitudinal"], or narrow sheet to a range.'
        return self._only(spots, wanted, remedy)

    def _rows(self, region: Region, header: Area, column: int, keys: list[str], key: str | None) -> list[int]:
        """The rows under a header, in its own table, that hold all of the keys."""
        if keys:
            spans = [
                [
                    span
                    for span in region.spans_saying(word)
                    if _is_key(region, span, header, key if word == keys[0] else None)
                ]
                for word in keys
            ]
            rows = set.intersection(
                *({row for span in found for row in range(span.top, span.bottom + 1)} for found in spans)
            )
        else:
            rows = {self.setting.row or 0}
        starts = region.layout.table_starts(column)

        def is_under(row: int) -> bool:
            same_table = bisect_right(starts, header.bottom) == bisect_right(starts, row - 1)
            return row > header.bottom and (same_table or region.area != Area())

        found = sorted(filter(is_under, rows))
        for row in found if region.book.delimiter else ():
            if any(
                region.sheet.rows[row][len(region.sheet.rows[header.top]) :]
                if row < len(region.sheet.rows)
                else ()
            ):
                remedy = "A decimal comma or a comma in text has split a cell. Put it in quotes."
                raise region.spot((row, column)).refusal("this row has more cells than its header.", remedy)
        return found


def header_spans(region: Region, headers: list[str]) -> list[Area]:
    """Each header that says the last of these words and stands under headers that say the others."""
    found = region.spans_saying(headers[0])
    for word in headers[1:]:
        found = [
            span for span in region.spans_saying(word) if any(_covers(region, upper, span) for upper in found)
        ]
    return found


def _covers(region: Region, upper: Area, lower: Area) -> bool:
    sheet = region.sheet
    between = [(row, lower.left) for row in range(upper.bottom + 1, min(lower.top, upper.bottom + 6))]
    if (
        not 0 < lower.top - upper.bottom <= 5
        or lower.left < upper.left
        or any(map(region.layout.is_figure, between))
    ):
        return False
    # A CSV file cannot merge, and neither does "centre across selection": the header runs on over blanks.
    gap = ((upper.top, column) for column in range(upper.right + 1, lower.left + 1))
    return lower.left <= upper.right or (upper.size == 1 and not any(map(sheet.text, gap)))


def _is_key(region: Region, span: Area, header: Area, key_header: str | None) -> bool:
    sheet, layout = region.sheet, region.layout
    if header.left <= span.left <= header.right:
        return False
    if key_header is not None:
        return any(
            above.left <= span.left <= above.right and above.bottom < span.top
            for above in region.spans_saying(key_header)
        )
    # A figure in the body of a table is data, however much it looks like the key.
    if layout.is_figure(span[:2]) and any(map(region.area.holds, layout.leftwards(span[:2]))):
        return False
    # An empty column parts two tables that stand side by side.
    columns = range(min(span.right, header.right) + 1, max(span.left, header.left))
    rows = (span.top, *range(max(header.top - 2, 0), header.bottom + 2))
    return region.area != Area() or all(any(sheet.text((row, column)) for row in rows) for column in columns)
