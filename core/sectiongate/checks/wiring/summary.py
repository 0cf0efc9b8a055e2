"""The matrix of parameter against part, and the values that were tried."""

from collections.abc import Sequence, Set

from sectiongate.checks.wiring.trials import Trial
from sectiongate.contract.schema import Contract
from sectiongate.evidence.readings import Fault, Measured, Reading, headroom
from sectiongate.evidence.runs import Recording
from sectiongate.evidence.wiring import Link, Tried, Wiring
from sectiongate.units import inner_unit

_LINKS: dict[str, Link] = {"PARAMETER_FROZEN": "frozen", "PARAMETER_LEAKS": "leaked"}


def failures(measured: Measured) -> list[tuple[str, tuple[str, ...], Reading | Fault]]:
    """Code, parts and detail of each reading outside its limit, and of each fault."""
    found: list[tuple[str, tuple[str, ...], Reading | Fault]] = [
        (reading.code or check.code, check.parts, reading)
        for check in measured.checks
        for reading in check.readings
        if headroom(check.rule, reading) < 0
    ]
    return found + [(fault.code, fault.parts, fault) for fault in measured.faults]


def summarise(
    contract: Contract,
    recording: Recording,
    trials: Sequence[Trial],
    moved: Set[tuple[str, str]],
    measured: Measured,
) -> Wiring:
    if not trials:
        return Wiring(exercised="nothing", regenerations=len(recording.runs))
    parts = {*contract.parts, *(name for frame in recording.baseline.frames.values() for name in frame.parts)}
    matrix = {part: _row(contract, part, trials, moved) for part in sorted(parts)}
    for code, parts_at_fault, detail in failures(measured):
        if code != "PARAMETER_INERT" and detail.case in ("", recording.baseline.case.id):
            continue
        for part in parts_at_fault if code != "MODEL_CRASHED" else ():
            for name in detail.parameters:
                link = "frozen" if code == "PARAMETER_INERT" else _LINKS.get(code, "wrong")
                if code == "WRONG_PARAMETER" and name not in contract.parts[part].drivers:
                    link = "leaked"
                matrix[part][name] = link
    return Wiring(
        exercised="workbook" if recording.through_workbook else "parameters",
        regenerations=len(recording.runs),
        follow_ups=sum(1 for run in recording.runs if run.case.follows),
        matrix=matrix,
        tried={name: _tried(contract, recording, name) for name in contract.parameters},
    )


def _row(
    contract: Contract, part: str, trials: Sequence[Trial], moved: Set[tuple[str, str]]
) -> dict[str, Link]:
    terms = contract.parts.get(part)
    drivers = terms.drivers if terms and not terms.unchecked else None
    unseen = {name for name in contract.parameters if (part, name) not in moved}
    for trial in trials:
        if not unseen:
            break
        # A control that failed is written over afterwards.
        if (
            not unseen.isdisjoint(trial.changed)
            and (part not in trial.altered or (drivers is not None and drivers.isdisjoint(trial.changed)))
            and trial.pair(part)
        ):
            unseen -= trial.changed
    return {
        name: "moved" if (part, name) in moved else "untested" if name in unseen else "still"
        for name in contract.parameters
    }


def _tried(contract: Contract, recording: Recording, name: str) -> Tried:
    terms = contract.parameters[name]
    taken = {values[name] for run in recording.runs if not run.error for values in run.case.values.values()}
    unit = inner_unit(terms.unit)
    if terms.choices:
        return Tried(unit=unit, choices=tuple(sorted(taken)))
    return Tried(unit=unit, least=float(min(taken)), most=float(max(taken)))
