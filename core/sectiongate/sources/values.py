"""Turns a bound cell into a value in the product's units, or says why it cannot."""

import re
from math import isclose, isfinite
from statistics import multimode

from python_calamine import CellError

from sectiongate.contract.addresses import cell_name
from sectiongate.contract.parameters import Parameter
from sectiongate.evidence.inputs import Value
from sectiongate.evidence.readings import Fault
from sectiongate.sources.labels import Hint, shows_percent, unit_hints
from sectiongate.sources.layout import Layout, layout_of, remembered
from sectiongate.sources.numbers import SWITCH_WORDS, fold, kind_of, read_chainage, read_number
from sectiongate.sources.regions import Spot
from sectiongate.sources.workbook.cells import Moment
from sectiongate.units import MM_PER, SCALE, Unit, figure

# A bare 0.025 may be 2.5 % written as a fraction. Crossfalls reach 0.12, and real gradients start at 0.2 %.
_FRACTION_BELOW = 0.2
_SWITCHES = {word: 1.0 - position for pair in SWITCH_WORDS for position, word in enumerate(pair)}


def _content(spot: Spot, key: str) -> float | str | bool:
    value = spot.sheet.value(spot.cell)
    if isinstance(value, CellError):
        raise spot.refusal(
            f"this cell shows the error {value.value}, but {key} needs a value.", "Mend its formula."
        )
    if isinstance(value, Moment):
        remedy = "Excel makes dates of entries such as 1.5. Format the cell as a number and type it again."
        raise spot.refusal(f"this cell holds a date or time ({value}), but {key} needs a value.", remedy)
    if spot.book.delimiter == ",":
        _refuse_split_number(spot)
    if spot.sheet.text(spot.cell) and (
        value != 0 or spot.cell not in spot.sheet.markup_of_row(spot.cell[0]).uncalculated
    ):
        return value
    if spot.cell in spot.sheet.formulas:
        remedy = "Open the workbook in Excel, check that the cell shows a value, and save it."
        raise spot.refusal(f"this formula has no stored result, but {key} needs one.", remedy)
    raise spot.refusal(f"this cell is blank, but {key} needs a value.", "Fill it in, or correct the binding.")


def _refuse_split_number(spot: Spot) -> None:
    """Without quotes, 6,5 is two cells of a CSV file, and each of them looks sound."""
    row, column = spot.cell
    nearby = ",".join(map(str, spot.sheet.rows[row][: column + 2])) if row < len(spot.sheet.rows) else ""
    if not re.search("[0-9],[0-9]", nearby):
        return
    if headers := layout_of(spot.sheet).headers(spot.cell):
        spot.refuse_surplus(max(len(spot.sheet.rows[header[0]]) for header in headers))
    elif len(spot.sheet.rows[row]) - 1 == (usual := _usual_length(layout_of(spot.sheet))):
        spot.refuse_surplus(usual)


@remembered
def _usual_length(layout: Layout) -> int:
    return min(multimode(len(row) for row in layout.sheet.rows if len(row) > 1), default=0)


def _value(spot: Spot, value: float | str, unit: Unit, stored_per_value: float = 1.0) -> Value:
    return Value(
        value=value,
        unit=unit,
        source=spot.source,
        sheet=spot.sheet.name,
        cell=cell_name(spot.cell),
        raw=spot.sheet.text(spot.cell),
        stored_per_value=stored_per_value,
    )


def read_choice(spot: Spot, key: str, parameter: Parameter) -> Value:
    """Text, spelt as the contract spells it."""
    _content(spot, key)
    text = spot.sheet.text(spot.cell)
    return _value(
        spot,
        next((str(choice) for choice in parameter.choices if fold(str(choice)) == fold(text)), text),
        "none",
    )


def _typed(spot: Spot, key: str, text: str, unit: Unit, station: bool) -> tuple[float, str | None]:
    if unit == "none" and fold(text) in _SWITCHES:
        return _SWITCHES[fold(text)], None
    try:
        chainage = read_chainage(text, unit, bare=station) if unit in MM_PER else None
        return chainage or read_number(text.strip(), spot.book.decimal)
    except ValueError as error:
        remedy = f"Type one plain number there, or correct the binding of {key}."
        if "decimal mark" in str(error):
            remedy = f'Retype the value of {key}, or give {spot.source} decimal = "." or decimal = ",".'
        elif unit == "none":
            remedy += " Text needs a list of choices."
        raise spot.refusal(str(error), remedy) from error


def read_figure(
    spot: Spot, key: str, unit: Unit, frame: str, *, station: bool = False
) -> tuple[Value, list[Fault]]:
    """The value in the unit that the contract states, and whatever contradicts that unit."""
    content = _content(spot, key)
    if isinstance(content, bool) and unit != "none":
        raise spot.refusal(
            f"this cell is {spot.sheet.text(spot.cell)}, but {key} is in {unit}.",
            'A switch has unit = "none".',
        )
    number, own_unit = (
        _typed(spot, key, content, unit, station) if isinstance(content, str) else (float(content), None)
    )
    hints = [Hint((own_unit,), f'its text "{content}"')] if own_unit else unit_hints(spot.sheet, spot.cell)
    hints = [hint for hint in hints if not hint.general or kind_of(hint.units[0]) == kind_of(unit)]
    scale = SCALE[unit]
    shown_as_percent = shows_percent(spot.sheet, spot.cell)
    if unit in ("%", "none") and (shown_as_percent or own_unit == "%"):
        scale, hints = 1.0 if shown_as_percent else SCALE["%"], []
    elif unit == "%" and 0 < abs(number) < _FRACTION_BELOW and not hints:
        problem = f"{number:g} is ambiguous: it may be {number:g} % or the fraction for {number * 100:g} %."
        raise spot.refusal(
            problem, 'Format the cell as a percentage, put % in its label, or use unit = "none".'
        )
    if not isfinite(number * scale):
        raise spot.refusal("this number is too large.", "Correct it.")
    faults = [unit_fault(key, frame, str(spot), unit, hint) for hint in hints if unit not in hint.units]
    # Rounding takes out the noise of the product: 1.005 m is 1005 mm, not 1004.9999999999999.
    return _value(spot, float(f"{number * scale:.15g}"), unit, 1 / scale), faults[:1]


def blamed(key: str) -> tuple[str, ...]:
    table, _, rest = key.partition(".")
    return (rest.partition(".")[0],) if table == "parameters" else ()


def unit_fault(key: str, frame: str, place: str, unit: str, hint: Hint) -> Fault:
    return Fault(
        code="UNIT_CONTRADICTED",
        key=key,
        message=f'The unit of {place} is "{unit}" in the contract, but {hint.said_by} says {hint.units[0]}.',
        frame=frame,
        parameters=blamed(key),
        expected=unit,
        found=hint.units[0],
    )


def limit_faults(key: str, frame: str, parameter: Parameter, value: Value) -> list[Fault]:
    """Where a value is not one that its parameter allows."""
    if not (parameter.choices or parameter.integer or parameter.range):
        return []
    wanted = ""
    if isinstance(value.value, str):
        if value.value not in parameter.choices:
            wanted = f"one of {', '.join(map(str, parameter.choices))}"
    else:
        own = float(f"{value.value / SCALE[parameter.unit]:.12g}")
        if parameter.choices and not any(isclose(own, float(choice)) for choice in parameter.choices):
            wanted = f"one of {', '.join(figure(float(choice)) for choice in parameter.choices)}"
        elif parameter.integer and not own.is_integer():
            wanted = "a whole number"
        elif parameter.range and not parameter.range[0] <= own <= parameter.range[1]:
            wanted = f"from {figure(parameter.range[0])} to {figure(parameter.range[1])}"
    message = f"{value.place} is {value.raw}, but must be {wanted}."
    fault = Fault(
        code="VALUE_NOT_ALLOWED",
        key=key,
        message=message,
        frame=frame,
        parameters=blamed(key),
        expected=wanted,
        found=value.raw,
    )
    return [fault] if wanted else []
