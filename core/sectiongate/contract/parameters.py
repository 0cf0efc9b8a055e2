"""[sources], [frames] and [parameters]: where the values come from."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec

from sectiongate.contract.addresses import parse_cell, source_of, split_address, split_region
from sectiongate.contract.terms import NotNegative, Positive, Reference, Terms, Words
from sectiongate.errors import suggest
from sectiongate.units import MM_PER, LengthUnit, Unit, inner_unit

PLACEHOLDER = re.compile(r"\{(\w+)\}")
_PLACEHOLDERS = ("frame", "sheet", "row")
# Two sources state one figure, so only the rounding of a printed dimension may part them.
_CONFIRM_TOLERANCE = {"mm": 0.5, "deg": 0.01, "": 1e-6}


def _one_of(terms: Terms, *fields: str) -> None:
    if sum(getattr(terms, field) not in (None, ()) for field in fields) != 1:
        keys = ", ".join(field.rstrip("_") for field in fields)
        raise ValueError(f"this needs exactly one of the keys {keys}.")


def _sources_in(*addresses: str | None) -> Iterator[Reference]:
    return (Reference("source", source_of(address)) for address in addresses if address is not None)


class Source(Terms):
    """`book = "tunnel.xlsx"` is short for `book = { path = "tunnel.xlsx" }`."""

    path: Words
    unit: LengthUnit | None = None  # of a DXF file, whose header is often absent or wrong
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None  # settles numbers typed as text, such as "1,200"

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise ValueError(f'there is no encoding "{self.encoding}". Write it like "cp1252".') from None


class Binding(Terms):
    """One cell: by address, by defined name, by the label beside it, or by row and column."""

    cell: Words | None = None
    name: Words | None = None
    label: Words | None = None
    below: bool = False  # the value is under its label, not to the right
    sheet: Words | None = None  # where to look for a label or a table
    row: Words | float | tuple[Words, ...] | Binding | None = None
    column: Words | float | tuple[Words, ...] | Binding | None = None
    key: Words | None = None  # the header of the column that holds the row keys

    def __post_init__(self) -> None:
        _one_of(self, *self.ways())
        for field, needs in (("row", "column"), ("key", "row"), ("below", "label")):
            if getattr(self, field) and getattr(self, needs) is None:
                raise ValueError(f"the key {field} needs the key {needs}.")
        if self.sheet is not None and self.label is None and self.column is None:
            raise ValueError('sheet goes with label or column. Write a cell like "book:Sheet!C4".')
        for text in (self.cell, self.name, self.label, self.sheet, self.row, self.column):
            for word in PLACEHOLDER.findall(str(text)):
                if word not in _PLACEHOLDERS:
                    raise ValueError(f"there is no placeholder {{{word}}}. {suggest(word, _PLACEHOLDERS)}")
        for address in (self.cell, self.name):
            if address is not None and ":" not in address:
                raise ValueError(f'"{address}" names no source. Write it like "book:{address}".')
        if self.sheet is not None:
            split_region(self.sheet.replace("{row}", "1"))
        if self.cell is not None:
            source, sheet, cell = split_address(self.cell)
            parse_cell(cell.replace("{row}", "1"))
            cell = cell.replace("$", "").upper().replace("{ROW}", "{row}")
            self.normalise("cell", f"{source}:{sheet}!{cell}" if sheet else f"{source}:{cell}")

    def ways(self) -> tuple[str, ...]:
        return "cell", "name", "label", "column"

    def references(self) -> Iterator[Reference]:
        return _sources_in(self.cell, self.name, self.sheet)


class Station(Binding):
    unit: LengthUnit


class Confirm(Binding):
    """A second source for a parameter: another cell, a note or a dimension."""

    note: Words | None = None  # "plan:install every {}": the words around the number
    dimension: Words | None = None  # "plan:2F4": a DXF handle
    unit: Unit | None = None
    tolerance: NotNegative | None = None  # mm or degrees

    def ways(self) -> tuple[str, ...]:
        return *super().ways(), "note", "dimension"

    def __post_init__(self) -> None:
        super().__post_init__()
        if (address := self.note or self.dimension) and not address.partition(":")[2].strip("{} "):
            raise ValueError('write it like note = "plan:install every {}" or dimension = "plan:2F4".')

    def references(self) -> Iterator[Reference]:
        return _sources_in(self.cell, self.name, self.sheet, self.note, self.dimension)


class Parameter(Binding):
    unit: Unit
    # These are in the parameter's own unit, as the workbook has it.
    step: Positive | None = None
    range: tuple[float, float] | None = None
    integer: bool = False
    choices: tuple[float | str | bool, ...] = ()
    confirm: Confirm | tuple[Confirm, ...] = ()

    @property
    def is_text(self) -> bool:
        return any(isinstance(choice, str) for choice in self.choices)

    @property
    def is_count(self) -> bool:
        return self.integer and self.unit == "none"

    @property
    def confirms(self) -> tuple[Confirm, ...]:
        return self.confirm if isinstance(self.confirm, tuple) else (self.confirm,)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.range and self.range[0] >= self.range[1]:
            raise ValueError("range runs from the least value to a greater one, like [200, 600].")
        if self.integer and self.step is not None and not float(self.step).is_integer():
            raise ValueError("an integer parameter needs a whole step.")
        if self.range and self.step is not None and self.step > self.range[1] - self.range[0]:
            raise ValueError("step is wider than range, so no step fits. Make it smaller.")
        if self.choices:
            self._check_choices()
        self.normalise("confirm", tuple(map(self._completed, self.confirms)))

    def _check_choices(self) -> None:
        if len({str(choice).casefold() for choice in self.choices}) < max(2, len(self.choices)):
            raise ValueError("choices needs two or more values, all different.")
        if self.step is not None or self.range:
            raise ValueError("choices lists every value, so step and range cannot go with it.")
        if self.is_text and (self.unit != "none" or self.integer):
            raise ValueError('text choices need unit = "none", and cannot be integer.')
        if self.is_text and not all(isinstance(choice, str) for choice in self.choices):
            raise ValueError("choices mixes text and numbers. Put all of them in quotes, or none.")

    def _completed(self, confirm: Confirm) -> Confirm:
        kind = inner_unit(self.unit)
        if confirm.unit is not None and inner_unit(confirm.unit) != kind:
            raise ValueError(f"a figure in {confirm.unit} cannot confirm one in {self.unit}.")
        written = confirm.note or confirm.dimension
        if self.is_text and written:
            raise ValueError("a note or a dimension confirms a number. Confirm text with another cell.")
        if confirm.unit is None and not written and self.unit != "none":
            raise ValueError("confirm needs a unit of its own, as the second source has it.")
        tolerance = _CONFIRM_TOLERANCE[kind] if confirm.tolerance is None else confirm.tolerance
        return msgspec.structs.replace(confirm, tolerance=tolerance)


class ListedFrame(Terms):
    name: Words
    station: float | Words | Station | None = None  # a number or a chainage is in the unit of [frames]
    sheet: Words | None = None  # what {sheet} stands for; the name, if left out
    row: Annotated[int, msgspec.Meta(ge=1)] | None = None


class Frames(Terms, rename={"list_": "list"}):
    sheets: Words | None = None  # "book:T_sec_*"
    rows: Words | None = None  # "book:Stations", perhaps with a range
    key: Words | None = None  # the header of the column that names each row's frame
    list_: tuple[ListedFrame, ...] = ()
    unit: LengthUnit | None = None
    station: Station | None = None
    stations: dict[Words, Station] = {}  # several frames for each sheet or row, named "SHEET.KEY"

    def __post_init__(self) -> None:
        _one_of(self, "sheets", "rows", "list_")
        if (self.rows is None) != (self.key is None):
            raise ValueError("rows and key go together: key is the header of the column of frame names.")
        if self.sheets is not None and ":" not in self.sheets:
            raise ValueError(f'"{self.sheets}" names no source. Write it like "book:T_sec_*".')
        if self.rows is not None:
            split_region(self.rows)
        listed_stations = [frame.station for frame in self.list_ if frame.station is not None]
        if sum(map(bool, (self.station, self.stations, listed_stations))) > 1:
            raise ValueError("give the stations in one way: station, stations, or in the list.")
        if self.unit is None and not all(isinstance(station, Station) for station in listed_stations):
            raise ValueError(f"the stations in the list need a unit: one of {', '.join(MM_PER)}.")

    def references(self) -> Iterator[Reference]:
        return _sources_in(self.sheets, self.rows)
