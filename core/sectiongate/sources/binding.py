"""Finds the one cell that a binding means. No match and several matches are both errors."""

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
from sectiongate.sources.library import Sources
from sectiongate.sources.regions import Region, Spot
from sectiongate.sources.workbook.cells import show

_NARROW = 'narrow the search to a range, like "book:Sheet!A3:H20"'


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
        self._frames = sources.gate.contract.frames

    def _refusal(self, problem: str, remedy: str) -> GateError:
        frame = f", frame {self.setting.frame}" if self._frames and self.setting.frame else ""
        return GateError(self.sources.gate.place(self.key) + frame, problem, remedy)

    def fill(self, text: str) -> str:
        """Text with its placeholders filled in."""
        if "{" not in text:
            return text
        frame, sheet, row, _ = self.setting
        if row is None and "{row}" in text:
            raise self._refusal(
                "this frame has no {row}.", "Use rows under [frames], or give the frame a row."
            )
        words = {"frame": frame, "sheet": sheet, "row": str((row or 0) + 1)}
        return PLACEHOLDER.sub(lambda match: words.get(match[1], match[0]), text)

    def _sheet_name(self, text: str) -> str:
        # A sheet with several stations gives several frames, and is the sheet of each.
        return (
            self.setting.sheet
            if text == "{frame}" and self._frames and self._frames.sheets
            else self.fill(text)
        )

    def locate(self, binding: Binding) -> Spot:
        try:
            if address := binding.cell or binding.name:
                source, sheet, target = split_address(address)
                sheet, target = self._sheet_name(sheet), self.fill(target)
                if binding.name:
                    return self._named(source, sheet, target)
                book = self.sources.workbook(source)
                return self._shown_at(Region(source, book, book.sheet(sheet)), parse_cell(target))
            regions = self.regions(binding.sheet)
        except ValueError as error:
            raise self._refusal(str(error), "") from error
        if binding.label is None:
            return self._in_table(regions, binding)
        region, span = self.only_span(regions, "label", label := self.fill(binding.label))
        remedy = f"Bind it by row and column, or {_NARROW}."
        has_unit = getattr(binding, "unit", None) not in (None, "none")
        return self._only(
            region.beside(span, below=binding.below, has_unit=has_unit), f'the label "{label}"', remedy
        )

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
            return self._own_regions()
        source, name, area = split_region(
            PLACEHOLDER.sub(lambda match: self.fill("{row}") if match[1] == "row" else match[0], address)
        )
        book, name = self.sources.workbook(source), self._sheet_name(name)
        if area == Area() and not name:
            return [Region(source, book, sheet) for sheet in book.sheets]
        if area == Area() and not book.has_sheet(name):
            for table in book.tables:
                if table.name.casefold() == name.casefold():
                    return [Region(source, book, book.sheet(table.sheet), parse_area(table.range))]
        return [Region(source, book, book.sheet(name), area)]

    def _own_regions(self) -> list[Region]:
        """Where a binding that names no sheet looks: the frame's sheet, or else the only workbook."""
        if self.setting.region:
            return [self.setting.region]
        books = list(filter(self.sources.is_workbook, self.sources.gate.contract.sources))
        if len(books) != 1:
            raise self._refusal("this needs the key sheet.", 'Write it like sheet = "book:Supports".')
        has_own = self._frames and self.sources.workbook(books[0]).has_sheet(self.setting.sheet)
        return self.regions(f"{books[0]}:{{sheet}}" if has_own else books[0])

    def _named(self, source: str, sheet: str, name: str) -> Spot:
        book = self.sources.workbook(source)
        if sheet:
            found = list(filter(None, [book.name_seen_from(book.sheet(sheet).name, name)]))
        else:
            found = [other for other in book.names if other.name.casefold() == name.casefold()]
        if not found:
            problem = f'{source}:{sheet} has no defined name "{name}".'.replace(": ", " ", 1)
            raise self._refusal(problem, suggest(name, (other.name for other in book.names)))
        if len(found) > 1:
            problem = f'"{name}" is defined {len(found)} times: {listed(other.refers_to for other in found)}.'
            raise self._refusal(problem, f'Name the sheet, like "{source}:{{sheet}}!{name}".')
        target = found[0].refers_to
        _, home, cells = split_address(f":{target.removeprefix('=')}")
        # A relative reference means another cell from wherever it is used.
        if book.has_sheet(home) and cells.count("$") == (4 if ":" in cells else 2):
            region, area = Region(source, book, book.sheet(home)), parse_area(cells)
            if area.size == 1 or area == region.sheet.span(area[:2]):
                return self._shown_at(region, area[:2])
        raise self._refusal(f'the name "{name}" is {target}, not one fixed cell.', "Point it at one cell.")

    def _only(self, spots: list[Spot], wanted: str, remedy: str) -> Spot:
        spots = list(dict.fromkeys(spots))
        if len(spots) > 1:
            raise self._refusal(f"{wanted} fits {len(spots)} cells: {listed(map(str, spots), 12)}.", remedy)
        return spots[0]

    def _require(self, regions: list[Region], kind: str, text: str) -> None:
        if not any(
            region.headers([text]) if kind == "header" else region.spans_saying(text) for region in regions
        ):
            place = f"{regions[0].source}:{regions[0].sheet.name}" if len(regions) == 1 else regions[0].source
            words = (word for region in regions for word in region.layout.words())
            raise self._refusal(f'{place} has no {kind} "{text}".', suggest(text, words))

    def only_span(self, regions: list[Region], kind: str, text: str) -> tuple[Region, Area]:
        self._require(regions, kind, text)
        found = [(region, span) for region in regions for span in region.spans_saying(text)]
        self._only(
            [region.spot(span[:2]) for region, span in found],
            f'the {kind} "{text}"',
            f"Rename the others, or {_NARROW}.",
        )
        return found[0]

    def _words(self, key: str | float | tuple[str, ...] | Binding | None) -> list[str]:
        if isinstance(key, Binding):
            spot = self.locate(key)
            if not spot.sheet.text(spot.cell):
                raise spot.refusal(f"this cell is blank, but holds the key for {self.key}.", "Fill it in.")
            return [spot.sheet.text(spot.cell)]
        words = key if isinstance(key, tuple) else () if key is None else (key,)
        return [self.fill(show(word)) for word in words]

    def _in_table(self, regions: list[Region], binding: Binding) -> Spot:
        levels, keys = self._words(binding.column), self._words(binding.row)
        _, _, own_row, own = self.setting
        if not keys and (
            own_row is None or (own and any(region.sheet is not own.sheet for region in regions))
        ):
            raise self._refusal("this needs the key row.", 'Write it like row = "B-2" or row = "{frame}".')
        spots = [
            spot
            for region in regions
            for header in region.headers(levels)
            for spot in region.under(
                header, region.rows_keyed(header, keys, binding.key) if keys else {own_row or 0}
            )
        ]
        wanted = f'row "{" / ".join(keys) or (own_row or 0) + 1}" under "{" / ".join(levels)}"'
        if not spots:
            for kind, words in (("header", [*levels, *filter(None, [binding.key])]), ("row key", keys)):
                for word in words:
                    self._require(regions, kind, word)
            remedy = (
                "Row and column may be the wrong way round. If the keys stand to the right of the values, "
                f'name their header, like key = "Type". If the table has gaps, {_NARROW}.'
            )
            raise self._refusal(f"no table has a {wanted}.", remedy)
        remedy = f'Give every level of the header, like column = ["Spacing", "Longitudinal"], or {_NARROW}.'
        return self._only(spots, wanted, remedy)
