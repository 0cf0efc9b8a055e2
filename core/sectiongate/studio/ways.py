"""From one clicked cell to the bindings that it may stand for: on like sheets, in a table, or alone."""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from sectiongate.contract.addresses import Cell, cell_name, column_name
from sectiongate.errors import GateError
from sectiongate.gate.drafting.candidates import Place, describe, matched
from sectiongate.gate.drafting.document import Draft
from sectiongate.gate.drafting.frames import guess_frames, homes_of, write_frames
from sectiongate.sources.binding import Setting
from sectiongate.sources.frames import plan_frames
from sectiongate.sources.labels import describe_cell
from sectiongate.sources.layout import layout_of
from sectiongate.sources.numbers import split_unit
from sectiongate.sources.workbook import Sheet, Workbook
from sectiongate.studio.cells import LONGEST_TEXT, readings
from sectiongate.studio.editing import Raw
from sectiongate.studio.sketch import Sketcher, table


class Way(NamedTuple):
    title: str
    binding: Raw
    frames: Raw | None = None  # the table that it needs, where the contract has none


class _Click(NamedTuple):
    source: str
    book: Workbook
    sheet: Sheet
    cell: Cell

    @property
    def address(self) -> str:
        alone = self.book.format == "csv"
        return f"{self.source}:{cell_name(self.cell) if alone else self.sheet.place(self.cell)}"

    @property
    def address_in_row(self) -> str:
        return f"{self.address.rstrip('0123456789')}{{row}}"


def suggestion(
    sketcher: Sketcher, terms: Raw, source: str, sheet_name: str, cell: Cell, asked: Sequence[str]
) -> Raw:
    """The likeliest way comes first. `asked` are the names that the model reads."""
    book = sketcher.sources(terms).workbook(source)
    sheet = book.sheet(sheet_name)
    click = _Click(source, book, sheet, cell := sheet.anchor(cell))
    proposed = None if "frames" in terms else _frames_table(sketcher, click, asked)
    framed = terms | ({"frames": proposed} if proposed else {})
    planned = plan_frames(sketcher.sources(framed, "frames"))
    settings = [setting for setting, _ in planned if not setting.region or setting.region.source == source]
    in_row = any(one.row == cell[0] and one.sheet in (sheet.name, one.frame) for one in settings)
    (candidate,) = describe(
        book, [Place(click.address_in_row if in_row else click.address, ((sheet, cell),))]
    )
    sheets = [one.sheet for one in settings if one.row is None and book.has_sheet(one.sheet)]
    if in_row:
        title = f"Column {column_name(cell[1])}, in each of {len(settings)} rows"
        offered = [Way(title, {"cell": click.address_in_row})]
    elif sheet.name in sheets:
        offered = list(_on_like_sheets(click, candidate.label, len(set(sheets))))
    else:
        offered = list(_looked_up(click, settings))
    ways = [way._replace(frames=proposed) for way in _ranked(sketcher, framed, click, offered)]
    ways.append(
        Way(
            "This one cell, for every frame" if ways or "frames" in terms else "This cell",
            {"cell": click.address},
        )
    )
    unbound = [name for name in asked if name not in table(terms, "parameters")]
    return {
        "place": sheet.place(cell),
        "text": sheet.text(cell)[:LONGEST_TEXT],
        "formula": cell in sheet.formulas,
        "label": candidate.label,
        "name": next((match.name for match in matched([candidate], unbound)[0]), candidate.name),
        # A guess that a bare number has no unit would be taken on trust, so the user is asked.
        "unit": describe_cell(sheet, cell).unit or "",
        "kind": "switch" if "choices" in candidate.terms else "count" if "integer" in candidate.terms else "",
        "ways": [way._asdict() for way in ways],
    }


def _on_like_sheets(click: _Click, label: str, count: int) -> Iterator[Way]:
    # The label comes first, since it still finds the figure once a row has been inserted above it.
    if label:
        binding = {"label": label, "sheet": f"{click.source}:{{sheet}}"}
        yield Way(f'Beside "{label}", on each of {count} like sheets', binding)
    name = cell_name(click.cell)
    yield Way(f"{name}, on each of {count} like sheets", {"cell": f"{click.source}:{{sheet}}!{name}"})


def _looked_up(click: _Click, settings: Sequence[Setting]) -> Iterator[Way]:
    """The cell is in a table whose rows are named after the frames, or after a cell of each frame's sheet."""
    source, book, sheet, (row, _) = click
    layout = layout_of(sheet)
    headers = [
        split_unit(sheet.text(at))[0].strip() for at in layout.headers(click.cell) if not layout.unit_in(at)
    ]
    first = next((column for column in range(click.cell[1]) if sheet.text((row, column))), None)
    if first is None or not headers or len(settings) < 2:
        return
    keys = {sheet.text((other, first)) for other in range(len(sheet.rows))} - {""}
    rows: dict[str, object] = {}
    for placeholder, name in (("{frame}", settings[0].frame), ("{sheet}", settings[0].sheet)):
        if name in keys:
            rows["each frame's name"] = placeholder
    if settings[0].row is None and book.has_sheet(settings[0].sheet):
        own = book.sheet(settings[0].sheet)
        for cell, _ in own.filled():
            if own.text(cell) in keys and layout_of(own).is_words(cell) and cell[1]:
                label = own.text(next(layout_of(own).leftwards(cell), cell))
                rows[f'each sheet\'s "{label}"'] = {"label": label, "sheet": f"{source}:{{sheet}}"}
    for words, key in rows.items():
        # One level of the header may not tell this column from another.
        for column in [headers[0], headers[1::-1]][: len(headers)]:
            binding = {"sheet": f"{source}:{sheet.name}", "row": key, "column": column}
            yield Way(f"This column, in the row for {words}", binding)


def _ranked(sketcher: Sketcher, terms: Raw, click: _Click, ways: Sequence[Way]) -> list[Way]:
    """Those that do reach the clicked column and no other of its sheet, with the fewest exceptions first."""
    fitting: dict[str, tuple[int, Way]] = {}
    for way in ways:
        with suppress(GateError):
            trial = {"this": way.binding | {"unit": "none"}}
            found = readings(sketcher.sources(terms, "frames", parameters=trial), "this")
            cells = {one.cell for one in found if one.cell and one.sheet == click.sheet.name}
            by_row = "row" in way.binding and {column for _, column in cells} == {click.cell[1]}
            if by_row or click.cell in cells:
                fitting.setdefault(way.title, (sum(one.astray for one in found), way))
    return [way for _, way in sorted(fitting.values(), key=lambda entry: entry[0])]


def _frames_table(sketcher: Sketcher, click: _Click, asked: Sequence[str]) -> Raw | None:
    """What `init` would write."""
    names = guess_frames(click.book, asked)
    draft = Draft(sketcher.path.with_suffix(".never-written"), "A sketch")
    write_frames(draft, click.book, names, homes_of(click.book, names))
    frames: Raw = tomllib.loads(draft.text()).get("frames", {})
    return {
        key: value.replace("book", click.source, 1) if key in ("sheets", "rows") else value
        for key, value in frames.items()
    } or None
