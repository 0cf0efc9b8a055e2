"""Measures the parts: that they exist, their dimensions, and which parameters move them."""

from collections.abc import Iterator

from sectiongate.checks.wiring.dimensions import DimensionLine
from sectiongate.checks.wiring.gaps import never_made, one_sided, stated_gaps, unexercised
from sectiongate.checks.wiring.levers import audit_faults, moved_pairs, moves_with_checks
from sectiongate.checks.wiring.presence import frame_faults, part_faults, uncovered_faults, watched_parts
from sectiongate.checks.wiring.runs import crash_faults, ignored_workbook_faults, unsteady_faults
from sectiongate.checks.wiring.stillness import still_checks
from sectiongate.checks.wiring.summary import failures, summarise
from sectiongate.checks.wiring.trials import Trial, calling_for, trials_of
from sectiongate.codes import CATALOGUE
from sectiongate.contract.schema import Contract, Gate
from sectiongate.evidence.inputs import Inputs, Value
from sectiongate.evidence.readings import BASELINE, Measured
from sectiongate.evidence.runs import Recording
from sectiongate.evidence.wiring import Wiring


def measure_wiring(gate: Gate, inputs: Inputs, recording: Recording) -> tuple[Measured, Wiring]:
    contract, today = gate.contract, recording.baseline
    cells = {frame.name: frame.values for frame in inputs.frames}
    if contract.lofts and not (contract.frames or contract.parameters) and today.frames:
        # Lofts need several frames, and with nothing to read for each, the geometry may name them.
        cells = {frame: {} for frame in today.frames}
    trials, watched = trials_of(recording.runs), watched_parts(contract)
    of_runs = (*crash_faults(contract, recording.runs), *frame_faults(recording, list(cells)))
    unsteady = tuple(unsteady_faults(contract, recording.runs))
    faults = [
        *of_runs,
        *unsteady,
        *ignored_workbook_faults(contract, recording),
        *uncovered_faults(contract, recording),
    ]
    made = {frame: values for frame, values in cells.items() if frame in today.frames}
    for frame in made:
        values, parts = today.case.values.get(frame, {}), today.frames[frame].parts
        faults += part_faults(contract, watched, frame, values, parts, trials.get(frame, ()))
    # A part that moves by itself would seem to leak under every parameter.
    restless = {name for fault in unsteady for name in fault.parts}
    of_parts = [
        result
        for name in watched
        if name in contract.parts
        for result in _measure_part(contract, recording, name, made, {} if name in restless else trials)
    ]
    measured = Measured(
        checks=tuple(check for result in of_parts for check in result.checks),
        faults=(*faults, *(fault for result in of_parts for fault in result.faults)),
        not_checked=tuple(line for result in of_parts for line in result.not_checked),
    )
    every_trial = [trial for in_frame in trials.values() for trial in in_frame]
    moved = moved_pairs(contract, every_trial)
    # Where cases are lost, that blocks, and what they would have shown is not held against the model too.
    lost = [f for f in of_runs if CATALOGUE[f.code].blocking] + [
        f for f in recording.faults if f.key == "recording"
    ]
    if not lost:
        measured += Measured(
            faults=tuple(audit_faults(contract, every_trial, moved, _explained(contract, measured)))
        )
    wiring = summarise(contract, recording, every_trial, moved, measured)
    measured = (
        stated_gaps(contract)
        + measured
        + never_made(contract, recording, list(cells), bool(trials) and not lost)
    )
    if not (lost or contract.mutation.skip):
        measured += unexercised(contract, every_trial, wiring) + one_sided(contract, today.case, every_trial)
    return measured, wiring


def _measure_part(
    contract: Contract,
    recording: Recording,
    name: str,
    cells: dict[str, dict[str, Value]],
    trials: dict[str, list[Trial]],
) -> Iterator[Measured]:
    terms, today = contract.parts[name], recording.baseline
    called_for = {frame: calling_for(terms, trials.get(frame, ())) for frame in cells}
    for property_name in terms.dimensions:
        line = DimensionLine(contract, name, property_name)
        for frame in cells:
            part = today.frames[frame].parts.get(name)
            usable = part and part.curves and terms.expected_in(frame, today.case.values.get(frame, {}))
            line.add_frame(frame, cells[frame], part if usable else None, called_for[frame])
        yield line.measured()
    yield Measured(checks=(*moves_with_checks(contract, name, trials), *still_checks(contract, name, trials)))


def _explained(contract: Contract, measured: Measured) -> set[str]:
    """Parameters that are blamed already, or whose parts could not be watched."""
    names: set[str] = set()
    for code, parts, detail in failures(measured):
        if detail.case != BASELINE:
            names.update(detail.parameters)
        if CATALOGUE[code].blocking and (code.startswith("PART_") or not detail.parameters):
            for part in parts:
                table = contract.parts.get(part)
                names.update(
                    table.drivers if table else contract.parameters if code != "PART_UNCOVERED" else ()
                )
    return names
