"""Judges figures against their limits."""

from collections.abc import Iterator
from math import isfinite

from sectiongate.evidence.readings import Check, Fault, Reading, headroom, worst
from sectiongate.evidence.report import CheckVerdict
from sectiongate.units import figure


def check_verdict(check: Check) -> CheckVerdict:
    if not check.readings:
        return CheckVerdict(passed=False, tightest=None, headroom=None)
    tightest = worst(check.rule, check.readings)
    room = headroom(check.rule, tightest)
    return CheckVerdict(
        passed=room >= 0, tightest=check.readings.index(tightest), headroom=room if isfinite(room) else None
    )


def check_faults(check: Check) -> Iterator[Fault]:
    if not check.readings:
        message = f"The {check.subject} was not measured in any frame."
        yield Fault(code="NOTHING_MEASURED", key=check.key, message=message, parts=check.parts)
    for reading in check.readings:
        if (room := headroom(check.rule, reading)) < 0:
            expected, found = _expected(check, reading), _shown(reading.found, check.unit)
            yield Fault(
                code=reading.code or check.code,
                key=check.key,
                message=_message(check, reading, expected, found),
                parts=check.parts,
                frame=reading.frame,
                case=reading.case,
                parameters=reading.parameters,
                at_mm=reading.at_mm,
                expected=expected,
                found=found,
                authority=reading.authority,
                size=-room if isfinite(room) else None,
            )


def _shown(value: float | None, unit: str) -> str:
    return "no figure" if value is None else figure(value, unit)


def _expected(check: Check, reading: Reading) -> str:
    limit, tolerance = _shown(reading.expected, check.unit), figure(reading.tolerance, check.unit)
    if check.rule == "equals":
        return f"{limit} within {tolerance}" if reading.tolerance else limit
    if check.rule == "at_most" and reading.expected == 0:
        return f"at most {tolerance}"
    limit = f"{check.rule.replace('_', ' ')} {limit}"
    return f"{limit} (tolerance {tolerance})" if reading.tolerance else limit


def _message(check: Check, reading: Reading, expected: str, found: str) -> str:
    if check.kind in ("response", "still") and reading.note:
        return reading.note
    if reading.found is None:
        opening = f"The {check.subject} could not be measured."
    elif reading.expected is None:
        opening = f"The {check.subject} is {found}, but its expression has no value."
    else:
        opening = f"The {check.subject} is {found}, and should be {expected}."
    return f"{opening} {reading.note}".rstrip()
