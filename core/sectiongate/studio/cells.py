"""Workbooks as the studio shows them: a window of cells, and what binding one would read."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from sectiongate.contract.addresses import Area, Cell, column_name, parse_cell
from sectiongate.errors import GateError
from sectiongate.evidence.readings import Fault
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
from sectiongate.studio.sketch import advice

LONGEST_TEXT = 200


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
    astray: bool = False  # it found no cell, or one with another label than in the other frames


def window(sheet: Sheet, area: Area) -> Raw:
    return {
        "rows": len(sheet.rows),
        "columns": sheet.width,
        "letters": [column_name(column) for column in range(area.left, area.right + 1)],
        "cells": [
            (*cell, show(value)[:LONGEST_TEXT], isinstance(value, int | float))
            for cell in sheet.cells_in(area)
            if sheet.anchor(cell) == cell and (value := sheet.value(cell)) != ""
        ],
    }


def find_cell(book: Workbook, sheet: Sheet, wanted: str, after: Cell) -> tuple[str, Cell]:
    """An address inside the used range, or else the next cell on any sheet that holds these words."""
    with suppress(ValueError):
        if (cell := parse_cell(wanted))[0] < len(sheet.rows) and cell[1] < sheet.width:
            return sheet.name, cell
    folded, here = wanted.strip().casefold(), book.sheets.index(sheet)
    for turn, other in enumerate([*book.sheets[here:], *book.sheets[: here + 1]]):
        for cell, value in other.filled():
            if (turn or cell > after) and folded in show(value).casefold():
                return other.name, cell
    raise GateError(book.path.name, f'no cell holds "{wanted}".', "Try fewer words.")


def readings(sources: Sources, name: str) -> list[Reading]:
    found = [_reading(sources, name, setting) for setting, _ in plan_frames(sources)]
    if len({reading.sheet for reading in found if reading.cell}) < 2:
        return found
    ((usual, _),) = Counter(reading.label for reading in found if reading.cell).most_common(1)
    unlike = f'Its label is not "{usual}", as on the other sheets.'
    return [
        replace(one, exception=unlike, astray=True) if one.cell and fold(one.label) != fold(usual) else one
        for one in found
    ]


def _reading(sources: Sources, name: str, setting: Setting) -> Reading:
    parameter, key = sources.gate.contract.parameters[name], f"parameters.{name}"
    reading = Reading(frame=setting.frame, astray=True)
    try:
        spot = Binder(sources, key, setting).locate(parameter)
        reading = Reading(
            frame=setting.frame,
            source=spot.source,
            sheet=spot.sheet.name,
            cell=spot.cell,
            place=spot.sheet.place(spot.cell),
            text=spot.sheet.text(spot.cell)[:LONGEST_TEXT],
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
