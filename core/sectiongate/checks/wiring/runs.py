"""Faults of whole runs: crashes, geometry that differs for the same values, a workbook never opened."""

from collections.abc import Iterator, Sequence

from sectiongate.checks.wiring.blame import parameters_of
from sectiongate.checks.wiring.trials import shown
from sectiongate.contract.policy import POLICY
from sectiongate.contract.schema import Contract
from sectiongate.errors import listed
from sectiongate.evidence.readings import Fault
from sectiongate.evidence.runs import REPEAT, Recording, Run
from sectiongate.geometry.curves import Part
from sectiongate.geometry.displacement import displacement, has_moved
from sectiongate.units import figure

_NOTHING = Part(())


def differs(before: Part | None, after: Part | None) -> bool:
    """A part that comes or goes differs too."""
    limits = POLICY.wiring
    return has_moved(before or _NOTHING, after or _NOTHING, limits.still_mm, limits.accuracy_cap_mm)


def unexplained_crashes(runs: Sequence[Run]) -> list[Run]:
    """Those that were not split, and that no smaller crash accounts for."""
    crashed = {run.case.id: run for run in runs if run.error}
    alone = {lever for run in crashed.values() if len(run.case.moves) == 1 for lever in run.case.moves}
    retried: dict[str, set[str]] = {}
    for run in runs:
        retried.setdefault(run.case.follows, set()).update(run.case.moves)
    return [
        run
        for run in crashed.values()
        if run.case.against not in crashed
        and (
            len(run.case.moves) <= 1
            or (alone.isdisjoint(run.case.moves) and retried.get(run.case.id) != set(run.case.moves))
        )
    ]


def crash_faults(contract: Contract, runs: Sequence[Run]) -> Iterator[Fault]:
    starts = {run.case.against for run in runs}
    by_id = {run.case.id: run for run in runs}
    blocking = unexplained_crashes(runs)
    # The cases that were to be compared with a crashed one are lost, however well its halves ran.
    blocking = blocking or [run for run in runs if run.error and run.case.id in starts]
    parents = {run.case.follows for run in runs if run.error}
    for run in blocking or [run for run in runs if run.error and run.case.id not in parents]:
        names = parameters_of(run.case, run.case.moves)
        cause = (
            f"when {listed(names)} changed together" if names else "when it was run again with today's values"
        )
        if len(names) == 1 and (start := by_id.get(run.case.against)):
            taken = [v[names[0]] for f, v in run.case.values.items() if v != start.case.values[f]]
            values = listed((shown(contract, names[0], value) for value in dict.fromkeys(taken)), 3)
            cause = f"when {names[0]} went to {values}"
        yield Fault(
            code="MODEL_CRASHED" if blocking else "COMBINATION_CRASHED",
            key=f"parameters.{names[0]}" if len(names) == 1 else "geometry",
            message=f"The model failed {cause}. {run.error}",
            parts=_driven_by(contract, names) if len(names) == 1 else (),
            case=run.case.id,
            parameters=names if blocking else (),
        )


def _driven_by(contract: Contract, names: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for name, terms in contract.parts.items() if not terms.drivers.isdisjoint(names))


def unsteady_faults(contract: Contract, runs: Sequence[Run]) -> Iterator[Fault]:
    repeat = next((run.frames for run in runs if run.case.id == REPEAT), {})
    for frame, first in runs[0].frames.items():
        if frame not in repeat or repeat[frame] == first:
            continue
        for name in sorted(first.parts.keys() | repeat[frame].parts.keys()):
            before, after = first.parts.get(name), repeat[frame].parts.get(name)
            if (name in contract.parts and contract.parts[name].unchecked) or not differs(before, after):
                continue
            whole = before and after and before.curves and after.curves
            size_mm, at_mm = displacement(before, after) if whole else (None, None)
            how = "was made only once" if size_mm is None else f"differed by {figure(size_mm, 'mm')}"
            yield Fault(
                code="MODEL_NOT_DETERMINISTIC",
                key=f"parts.{name}",
                message=f"The model was run twice with today's values, and the part {name} {how}.",
                parts=(name,),
                frame=frame,
                case=REPEAT,
                at_mm=at_mm,
                size=size_mm,
            )


def ignored_workbook_faults(contract: Contract, recording: Recording) -> Iterator[Fault]:
    changed = [run for run in recording.runs if run.case.moves]
    names = sorted({name for run in changed for name in parameters_of(run.case, run.case.moves)})
    parts = _driven_by(contract, names)
    if recording.through_workbook and len(names) > 1 and parts:  # noqa: SIM102
        if all(run.frames == recording.baseline.frames for run in changed):
            yield Fault(
                code="MODEL_IGNORES_WORKBOOK",
                key="geometry",
                message=f"The model was given {len(changed)} changed workbooks, and made the same geometry "
                "from all of them. Does it open the file that it is given?",
                parts=parts,
                parameters=tuple(names),
            )
