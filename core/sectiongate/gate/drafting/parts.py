"""Drafts each part's table from what the trials showed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from glob import escape

from sectiongate.contract.parameters import Parameter
from sectiongate.evidence.runs import Run
from sectiongate.gate.drafting.document import Draft
from sectiongate.gate.drafting.fitting import Sighting, lines
from sectiongate.gate.drafting.trials import PartIn


def write_parts(draft: Draft, runs: Sequence[Run], drivers: Mapping[PartIn, Sequence[str]]) -> None:
    """The first run is the baseline."""
    parameters = draft.gate().contract.parameters
    by_part: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for key, names in drivers.items():
        by_part[key.part][key.frame] = set(names)
    for name, by_frame in by_part.items():
        _write_part(draft, name, runs, by_frame, parameters)


def _write_part(
    draft: Draft,
    name: str,
    runs: Sequence[Run],
    by_frame: dict[str, set[str]],
    parameters: dict[str, Parameter],
) -> None:
    """`by_frame` has the part's drivers in each frame where it was seen."""
    table, switches = ("parts", name), {key for key, parameter in parameters.items() if parameter.choices}
    draft.clear(table)
    seen = [
        (frame, values, run.frames[frame].parts.get(name) if frame in run.frames else None)
        for run in runs
        for frame, values in run.case.values.items()
        if frame in by_frame
    ]
    sightings = [Sighting(frame, values, part) for frame, values, part in seen if part and part.curves]
    if not sightings:
        draft.note(table, "The model gives this part no usable curves.")
        return
    named = sorted(set().union(*by_frame.values()))
    if len(by_frame) < len(runs[0].case.values):
        draft.set(table, "frames", [escape(frame) for frame in by_frame], "the others do not have it")
    stated: set[str] = set()
    if len(sightings) < len(seen):
        there = [bool(part and part.curves) for _, _, part in seen]
        for switch in (parameter for parameter in named if parameter in switches):
            for condition, on in ((switch, 1), (f"not {switch}", 0)):
                if not stated and there == [values[switch] == on for _, values, _ in seen]:
                    draft.set(table, "when", condition)
                    stated.add(switch)
        if not stated:
            draft.note(
                table, "This part comes and goes as the cells change. Say when it exists, with `when`."
            )
    if not named:
        draft.note(table, "No cell moves this part. If one should, the model has a constant typed in.")
    # A switch selects a branch, and the trials do not follow every parameter down every branch.
    for property_name, line in lines(sightings, [n for n in named if n not in switches]).items():
        draft.set(table, property_name, str(line) if line.factors else line.constant)
        stated.update(line.factors)
    everywhere = set.intersection(*by_frame.values())
    if moves_with := sorted(everywhere - stated):
        draft.set(table, "moves_with", moves_with, "not in a straight line")
    hidden = not all(part and part.curves for _, _, part in seen[: len(by_frame)])
    others = set(parameters if hidden else named)
    if maybe := sorted(others - everywhere - stated):
        note = "absent today, so what moves it is not known" if hidden else "in some frames only"
        draft.set(table, "may_move_with", maybe, note)
