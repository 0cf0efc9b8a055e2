"""Workbooks as the studio shows them: a window of cells, and what binding one would read."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from sectiongate.contract.addresses import Area, Cell, cell_name, column_name, parse_cell
from sectiongate.errors import GateError
from sectiongate.evidence.readings import Fault
from sectiongate.gate.drafting.candidates import Place, describe, matched
from sectiongate.gate.drafting.document import Draft
from sectiongate.gate.drafting.frames import guess_frames, homes_of, write_frames
from sectiongate.immutable import Immutable
from sectiongate.sources.binding import Binder, Setting
from sectiongate.sources.frames import plan_frames
from sectiongate.sources.labels import describe_cell
from sectiongate.sources.library import Sources
from sectiongate.sources.numbers import fold
from sectiongate.sources.values import limit_faults, read_choice, read_figure
from sectiongate.sources.workbook import Sheet, Workbook
from sectiongate.sources.workbook.cells import show
from sectiongate.studio.editing import Raw
from sectiongate.studio.sketch import Sketcher, advice

_LONGEST_TEXT = 200


class Reading(Immutable):
    """One parameter in one frame."""

    frame: str
    source: str = ""
    sheet: str = ""
    cell: Cell | None = None
    place: str = ""
    text: str = ""
    label: str = ""
    value: float | str | None = None
    exception: str = ""  # why it cannot be read, or how it is unlike the other frames


class Way(NamedTuple):
    """One way to bind a cell."""

    title: str
    binding: Raw
    frames: Raw | None = None  # the table that it needs, where the contract has none


def window(sheet: Sheet, area: Area) -> Raw:
    return {
        "rows": len(sheet.rows),
        "columns": sheet.width,
        "letters": [column_name(column) for column in range(area.left, area.right + 1)],
        "cells": [
            (*cell, show(value)[:_LONGEST_TEXT], isinstance(value, int | float))
            for cell in sheet.cells_in(area)
            if sheet.anchor(cell) == cell and (value := sheet.value(cell)) != ""
        ],
    }


def find_cell(sheet: Sheet, wanted: str, after: Cell) -> Cell:
    """An address inside the used range, or else the next cell that holds these words."""
    with suppress(ValueError):
        if (cell := parse_cell(wanted))[0] < len(sheet.rows) and cell[1] < sheet.width:
            return cell
    folded = wanted.strip().casefold()
    if not (found := [cell for cell, value in sheet.filled() if folded in show(value).casefold()]):
        raise GateError(sheet.name, f'no cell holds "{wanted}".', "Try another sheet, or fewer words.")
    return next((cell for cell in found if cell > after), found[0])


def readings(sources: Sources, name: str) -> list[Reading]:
    found = [_reading(sources, name, setting) for setting, _ in plan_frames(sources)]
    if len({reading.sheet for reading in found if reading.cell}) < 2:
        return found
    ((usual, _),) = Counter(reading.label for reading in found if reading.cell).most_common(1)
    unlike = f'Its label is not "{usual}", as on the other sheets.'
    return [
        replace(one, exception=unlike) if not one.exception and fold(one.label) != fold(usual) else one
        for one in found
    ]


def _reading(sources: Sources, name: str, setting: Setting) -> Reading:
    parameter, key = sources.gate.contract.parameters[name], f"parameters.{name}"
    reading = Reading(frame=setting.frame)
    try:
        spot = Binder(sources, key, setting).locate(parameter)
        reading = Reading(
            frame=setting.frame,
            source=spot.source,
            sheet=spot.sheet.name,
            cell=spot.cell,
            place=spot.sheet.place(spot.cell),
            text=spot.sheet.text(spot.cell)[:_LONGEST_TEXT],
            label=describe_cell(spot.sheet, spot.cell).label,
        )
        faults: Sequence[Fault] = ()
        if parameter.is_text:
            value = read_choice(spot, key, parameter)
        else:
            value, faults = read_figure(spot, key, parameter.unit, setting.frame)
    except GateError as error:
        return replace(reading, exception=advice(error))
    faults = [*faults, *limit_faults(key, setting.frame, parameter, value)]
    return replace(reading, value=value.value, exception=" ".join(fault.message for fault in faults))


def suggestion(
    sketcher: Sketcher, terms: Raw, source: str, sheet_name: str, cell: Cell, asked: Sequence[str]
) -> Raw:
    """`asked` are the names that the model reads."""
    book = sketcher.sources(terms).workbook(source)
    sheet = book.sheet(sheet_name)
    cell = sheet.anchor(cell)
    address = f"{source}:{cell_name(cell) if book.format == 'csv' else sheet.place(cell)}"
    (candidate,) = describe(book, [Place(address, ((sheet, cell),))])
    proposed = None if "frames" in terms else _frames_table(sketcher, book, source, asked)
    planned = plan_frames(sketcher.sources(terms, "frames", **({"frames": proposed} if proposed else {})))
    settings = [setting for setting, _ in planned if not setting.region or setting.region.source == source]
    ways = []
    if any(setting.row == cell[0] and setting.sheet in (sheet.name, setting.frame) for setting in settings):
        in_row = f"{source}:{sheet.name}!{column_name(cell[1])}{{row}}"
        ways.append(Way(f"This column, in each of {len(settings)} rows", {"cell": in_row}, proposed))
        (candidate,) = describe(book, [Place(in_row, ((sheet, cell),))])
    elif sheet.name in (sheets := {setting.sheet for setting in settings if setting.row is None}):
        on_sheet = f"{source}:{{sheet}}!{cell_name(cell)}"
        ways.append(
            Way(f"{cell_name(cell)} on each of {len(sheets)} like sheets", {"cell": on_sheet}, proposed)
        )
        if candidate.label:
            by_label = {"label": candidate.label, "sheet": f"{source}:{{sheet}}"}
            ways.append(Way(f'The cell beside "{candidate.label}" on each', by_label, proposed))
    ways.append(Way("This one cell, for every frame" if ways else "This cell", {"cell": address}))
    unbound = [name for name in asked if name not in terms.get("parameters", ())]
    hinted = describe_cell(sheet, cell).unit
    return {
        "place": sheet.place(cell),
        "text": sheet.text(cell)[:_LONGEST_TEXT],
        "formula": cell in sheet.formulas,
        "label": candidate.label,
        "name": next((match.name for match in matched([candidate], unbound)[0]), candidate.name),
        # A guess that a bare number has no unit would be taken on trust, so the user is asked.
        "unit": hinted or "",
        "kind": "switch" if "choices" in candidate.terms else "count" if "integer" in candidate.terms else "",
        "ways": [way._asdict() for way in ways],
    }


def _frames_table(sketcher: Sketcher, book: Workbook, source: str, asked: Sequence[str]) -> Raw | None:
    """What `init` would write."""
    names = guess_frames(book, asked)
    draft = Draft(sketcher.path.with_suffix(".never-written"), "A sketch")
    write_frames(draft, book, names, homes_of(book, names))
    frames: Raw = tomllib.loads(draft.text()).get("frames", {})
    return {
        key: value.replace("book", source, 1) if key in ("sheets", "rows") else value
        for key, value in frames.items()
    } or None
