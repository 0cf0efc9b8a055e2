"""Reads a parameter's second sources. The guard compares them with the first."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sectiongate.contract.addresses import source_of
from sectiongate.contract.parameters import Confirm, Parameter
from sectiongate.evidence.inputs import Value
from sectiongate.evidence.readings import Fault, Reading, headroom
from sectiongate.sources.binding import Binder
from sectiongate.sources.independence import dependence
from sectiongate.sources.labels import Hint
from sectiongate.sources.library import Sources
from sectiongate.sources.numbers import WORTH, Quantity, fold, kind_of, numbers_in, one_meaning
from sectiongate.sources.regions import Spot
from sectiongate.sources.values import blamed, read_choice, read_figure, unit_fault
from sectiongate.units import figure

# "6-8 m" and "2 x 300" state no single figure.
_RANGE_BEFORE, _RANGE_AFTER = re.compile(r"[0-9](?:[-~x×/]|to)$"), re.compile(r"(?:[-~x×/]|to)[0-9]")


class Statement(NamedTuple):
    """A figure in a note or a dimension."""

    place: str
    text: str
    quantity: Quantity
    spot: Spot | None = None  # if the note is a cell


def _is_statement(kind: str, state: str) -> bool:
    """A name, an attribute's template and a block that is never placed say nothing about the design."""
    return state != "unused block" and not kind.startswith("attribute ") and not kind.endswith(" name")


def _ends_with(text: str, words: str) -> bool:
    """Whether folded `words` end the text and start where a word does: "R=" is not the end of "cover="."""
    start = "(?<![a-z])" if words[:1].isascii() and words[:1].isalpha() else ""
    spaced = " ".join(map(fold, text.split()))
    return bool(re.search(start + " ?".join(map(re.escape, words)) + "[ :=@]*$", spaced))


@lru_cache(maxsize=8)
def _notes_with(sources: Sources, source: str, folded: str) -> list[tuple[str, str, Spot | None]]:
    """The place and text of each note that holds these words. Every frame asks the same question."""
    notes: list[tuple[str, str, Spot | None]]
    if sources.is_dxf(source):
        texts = [text for text in sources.dxf(source).texts() if _is_statement(text.kind, text.state)]
        notes = [
            (
                f"{source}: {text.kind} in {text.place}" + f" ({text.state})" * bool(text.state),
                text.text,
                None,
            )
            for text in texts
        ]
    else:
        book = sources.workbook(source)
        notes = [(f"{source}: {note.kind} in {note.where}", note.text, None) for note in book.notes()]
        for sheet in book.sheets:
            texts_in = ((cell, value) for cell, value in sheet.filled() if isinstance(value, str))
            notes += [
                (f"{source}:{sheet.place(cell)}", text, Spot(source, book, sheet, cell))
                for cell, text in texts_in
            ]
    return [note for note in notes if folded in fold(note[1])]


class Confirmation:
    """What one `confirm` key finds for one frame."""

    def __init__(
        self, binder: Binder, parameter: Parameter, confirm: Confirm, spot: Spot, value: Value
    ) -> None:
        self.readings: list[Reading] = []
        self.faults: list[Fault] = []
        self.provenance: list[str] = []
        self._binder, self._parameter, self._confirm = binder, parameter, confirm
        self._spot, self._value, self._frame = spot, value, binder.setting.frame
        if address := confirm.note or confirm.dimension:
            self._read_written(source_of(address), binder.fill(address.partition(":")[2].strip()))
        else:
            self._read_cell(binder.locate(confirm))

    def _fault(self, code: str, message: str, expected: str = "", found: str = "") -> None:
        key = self._binder.key
        self.faults.append(
            Fault(
                code=code,
                key=key,
                message=message,
                frame=self._frame,
                parameters=blamed(key),
                expected=expected,
                found=found,
            )
        )

    def _is_independent(self, second: Spot) -> bool:
        if reason := dependence(self._spot, second):
            self._fault("SELF_CONFIRMATION", f"{second} cannot confirm {self._spot}: {reason}.")
        return not reason

    def _compare(self, second: float | str, said: str) -> None:
        first = self._value
        if isinstance(first.value, str) or isinstance(second, str):
            if not (agrees := fold(str(second)) == fold(str(first.value))):
                message = f'{first.place} says "{first.raw}", against {said}.'
                self._fault("SOURCES_DISAGREE", message, str(second), first.raw)
        else:
            reading = Reading(
                frame=self._frame,
                expected=second,
                found=first.value,
                tolerance=self._confirm.tolerance or 0.0,
                authority=said,
                parameters=blamed(self._binder.key),
                note=f"{first.place} says {first.raw}.",
            )
            self.readings.append(reading)
            agrees = headroom("equals", reading) >= 0
        if agrees:
            self.provenance.append(said)

    def _read_cell(self, spot: Spot) -> None:
        if not self._is_independent(spot):
            return
        key, unit = self._binder.key, self._confirm.unit or "none"
        if self._parameter.is_text:
            second = read_choice(spot, key, self._parameter)
        else:
            second, faults = read_figure(spot, key, unit, self._frame)
            self.faults += faults
        self._compare(second.value, f'{spot} "{second.raw}"' + ("" if unit == "none" else f" ({unit})"))

    def _read_written(self, source: str, words: str) -> None:
        is_note = self._confirm.note is not None
        statements = list(self._notes(source, words) if is_note else self._dimensions(source, words))
        if not statements:
            wanted = (
                f'no one text that holds both "{words}" and its figure'
                if is_note
                else f"no dimension {words} that shows one figure"
            )
            self._fault("CONFIRMATION_MISSING", f"{source} has {wanted}.")
        for statement in statements:
            if statement.spot is None or self._is_independent(statement.spot):
                self._read_statement(source, statement)

    def _read_statement(self, source: str, statement: Statement) -> None:
        place, text, quantity, _ = statement
        stated, own = self._confirm.unit, self._parameter.unit
        unit = quantity.unit or stated or ("none" if own == "none" else None)
        said = f'{place} "{" ".join(text.split())[:120]}"'
        if not quantity.meanings:
            return self._fault("CONFIRMATION_MISSING", f"{said} gives no single figure.")
        try:
            number = one_meaning(quantity, text[quantity.start : quantity.end])
        except ValueError as error:
            return self._fault("CONFIRMATION_MISSING", f"In {said}, {error} Give {source} a decimal key.")
        if unit is None:
            return self._fault("CONFIRMATION_MISSING", f"{said} gives no unit. Give confirm a unit.")
        if (stated and unit != stated) or (kind_of(unit) != kind_of(own) and {unit, own} != {"%", "none"}):
            hint = Hint((unit,), f'its text "{text[quantity.start : quantity.end]}"')
            return self.faults.append(unit_fault(self._binder.key, self._frame, place, stated or own, hint))
        return self._compare(number * WORTH[unit], said + ("" if unit == "none" else f" ({unit})"))

    def _notes(self, source: str, words: str) -> Iterator[Statement]:
        before, _, after = (fold(piece) for piece in words.partition("{}"))
        sources = self._binder.sources
        terms = sources.gate.contract.source(source)
        decimal = terms.decimal if sources.is_dxf(source) else sources.workbook(source).decimal
        for place, text, spot in _notes_with(sources, source, max(before, after, key=len)):
            for quantity in numbers_in(text, decimal):
                lead, rest = fold(text[: quantity.start]), fold(text[quantity.end :])
                # The phrase may spell the unit out, as in "every {} m".
                tail = fold(re.sub(r"^[^0-9]*[0-9.,' ]*", "", text[quantity.start :]))
                if _RANGE_BEFORE.search(lead) or _RANGE_AFTER.match(rest):
                    quantity = quantity._replace(meanings=())
                if _ends_with(text[: quantity.start], before) and (
                    rest.startswith(after) or tail.startswith(after)
                ):
                    yield Statement(place, text, quantity, spot)

    def _dimensions(self, source: str, handle: str) -> Iterator[Statement]:
        sources = self._binder.sources
        terms = sources.gate.contract.source(source)
        for dimension in sources.dxf(source).dimensions():
            figures = (
                numbers_in(dimension.displayed, terms.decimal)
                if dimension.handle.upper() == handle.upper()
                else []
            )
            if len(figures) != 1 or dimension.state == "unused block":
                continue
            quantity = figures[0]
            if not dimension.overridden and dimension.measured is not None and len(quantity.meanings) > 1:
                # CAD wrote this text from the measurement, which therefore tells what the separator is.
                drawn = dimension.measured * (1 if dimension.is_angle else dimension.factor)
                quantity = quantity._replace(
                    meanings=(min(quantity.meanings, key=lambda size: abs(size - drawn)),)
                )
            if not quantity.unit and not self._confirm.unit and dimension.factor == 1:
                quantity = quantity._replace(unit="deg" if dimension.is_angle else terms.unit)
            kind = "dimension"
            if dimension.overridden and dimension.measured is not None:
                kind += f" (typed over; it measures {figure(dimension.measured)})"
            yield Statement(f"{source}: {kind} in {dimension.place}", dimension.displayed, quantity)
