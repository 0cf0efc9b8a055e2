"""A case as one frame saw it: what changed, and the parts before and after."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from sectiongate.contract.expressions import Values
from sectiongate.contract.parts import PartTerms
from sectiongate.contract.schema import Contract
from sectiongate.errors import listed
from sectiongate.evidence.runs import REPEAT, Case, Run
from sectiongate.geometry.curves import Part
from sectiongate.units import figure, inner_unit


@dataclass(frozen=True, eq=False)
class Trial:
    case: Case
    frame: str
    values: Values
    parts: dict[str, Part]
    start: Case  # the case that it is compared with
    values_before: Values
    parts_before: dict[str, Part]
    changed: frozenset[str]
    levers_by_parameter: dict[str, list[str]]

    def levers_among(self, names: Iterable[str]) -> set[str]:
        """The levers that changed any of these parameters in this frame."""
        return {
            lever for name in self.changed.intersection(names) for lever in self.levers_by_parameter[name]
        }

    def pair(self, name: str) -> tuple[Part, Part] | None:
        """The part before and after, if it has curves in both."""
        before, after = self.parts_before.get(name), self.parts.get(name)
        return (before, after) if before and after and before.curves and after.curves else None

    @cached_property
    def altered(self) -> frozenset[str]:
        """The parts that are not exactly as before. All others are still, and need no measuring."""
        before = self.parts_before
        differing = [
            n for n, part in self.parts.items() if (old := before.get(n)) is not part and old != part
        ]
        return frozenset(differing).union(before.keys() - self.parts.keys())

    @cached_property
    def nudges(self) -> dict[str, tuple[object, float]]:
        """For each lever, which way it went and how far. One that left this frame alone went by its cells."""
        nudges: dict[str, tuple[object, float]] = {}
        for lever, move in self.case.moves.items():
            name = next((name for name in (lever, *move.parameters) if name in self.changed), None)
            if name is None:
                nudges[lever] = tuple(address for address, _ in move.cells), 0.0
                continue
            after, before = self.values[name], self.values_before[name]
            if isinstance(after, str) or isinstance(before, str):
                nudges[lever] = after, 0.0
            else:
                nudges[lever] = (after > before) - (after < before), abs(after - before)
        return nudges


def trials_of(runs: Sequence[Run]) -> dict[str, list[Trial]]:
    """By frame. Cases that gave no geometry, or whose starting case gave none, have no trial."""
    by_id = {run.case.id: run for run in runs}
    trials: dict[str, list[Trial]] = defaultdict(list)
    for run in runs[1:]:
        case, start = run.case, by_id.get(run.case.against)
        if case.id == REPEAT or start is None:
            continue
        levers = defaultdict(list)
        for lever, move in case.moves.items():
            for name in move.parameters:
                levers[name].append(lever)
        for frame, values in case.values.items():
            if frame in run.frames and frame in start.frames:
                before = start.case.values[frame]
                changed = frozenset([name for name in levers if values[name] != before[name]])
                parts, parts_before = run.frames[frame].parts, start.frames[frame].parts
                trial = Trial(case, frame, values, parts, start.case, before, parts_before, changed, levers)
                trials[frame].append(trial)
    return trials


def calling_for(terms: PartTerms, trials: Sequence[Trial]) -> Sequence[Trial]:
    """Those of one frame's trials in which the model must make the part."""
    if terms.conditions:
        return [trial for trial in trials if terms.expected_in(trial.frame, trial.values)]
    return trials if trials and terms.in_frame(trials[0].frame) else ()


def shown(contract: Contract, name: str, value: float | str, *, with_unit: bool = True) -> str:
    terms = contract.parameters[name]
    if isinstance(value, str):
        return f'"{value}"'
    if terms.choices and all(isinstance(choice, bool) for choice in terms.choices):
        return "on" if value else "off"
    value, unit = (value * 100, "%") if terms.unit == "%" else (value, inner_unit(terms.unit))
    return figure(value, unit if with_unit else "")


def what_changed(contract: Contract, trial: Trial, names: Set[str] | Sequence[str]) -> str:
    """Such as "trough_width went from 8520 to 8613.7 mm"."""
    if not (changed := sorted(trial.changed.intersection(names))):
        return f"{listed(sorted(names)) or 'a cell'} changed elsewhere in the workbook"
    if len(changed) > 2:
        return f"{listed(changed)} changed together"
    return " and ".join(
        f"{name} went from {shown(contract, name, trial.values_before[name], with_unit=False)} "
        f"to {shown(contract, name, trial.values[name])}"
        for name in changed
    )
