"""Negative controls: what a parameter must leave alone."""

from collections.abc import Container, Iterator, Sequence
from math import hypot, pi
from typing import NamedTuple

from sectiongate.checks.wiring.blame import blamed, suspicions
from sectiongate.checks.wiring.trials import Trial, what_changed
from sectiongate.contract.parts import PartTerms
from sectiongate.contract.policy import POLICY
from sectiongate.contract.schema import Contract
from sectiongate.evidence.readings import Check, Reading
from sectiongate.geometry.curves import Part, Point, Polyline
from sectiongate.geometry.displacement import displacement, still_limit_mm
from sectiongate.geometry.measure import PROPERTIES, accuracy_mm, bounds, length_mm, measure
from sectiongate.units import figure

_LIMITS = POLICY.wiring
_MOST_CORNERS = 16  # of an outline that is plainly no sampled curve


class Drift(NamedTuple):
    trial: Trial
    size: float | None  # None when the property can no longer be measured
    limit: float
    at_mm: Point | None = None

    @property
    def leaks(self) -> bool:
        return self.size is None or self.size > self.limit


class Control(NamedTuple):
    """A whole part, or one property of it, under the parameters that must not move it."""

    part: str
    property_name: str  # empty for the whole part
    drivers: frozenset[str]
    free: frozenset[str]  # those that may move it

    def drifts(self, trials: Sequence[Trial]) -> list[Drift]:
        """Wherever the part is not exactly as before; failing that, in the first trial in which it is."""
        found, name, free = [], self.part, self.free
        for trial in [trial for trial in trials if name in trial.altered and free.isdisjoint(trial.changed)]:
            if (pair := trial.pair(name)) is None:
                continue
            before, after = pair
            if not self.property_name:
                size_mm, at_mm = displacement(before, after)
                limit_mm = still_limit_mm(before, after, _LIMITS.still_mm, _LIMITS.accuracy_cap_mm)
                found.append(Drift(trial, size_mm, limit_mm, at_mm))
            elif (old := measure(before, self.property_name)) is not None:
                new = measure(after, self.property_name)
                size = None if new is None else round(abs(new - old), 9)
                # Working the limit out is the slow part, and an exact zero needs none.
                limit = property_limit(self.property_name, before, after) if size else self._least_limit
                found.append(Drift(trial, size, limit))
        for trial in () if found else trials:
            # Under a parameter that the table does not name, the whole part's control says so already.
            telling = not (self.property_name and self.drivers.isdisjoint(trial.changed))
            if telling and name not in trial.altered and free.isdisjoint(trial.changed) and trial.pair(name):
                return [Drift(trial, 0.0, self._least_limit)]
        return found

    def passing(self, trials: Sequence[Trial], leaking: Container[Trial]) -> list[Trial]:
        return [
            t for t in trials if t not in leaking and self.free.isdisjoint(t.changed) and t.pair(self.part)
        ]

    @property
    def _least_limit(self) -> float:
        return 0.0 if self.property_name == "count" else _LIMITS.still_mm


def controls_of(name: str, terms: PartTerms) -> Iterator[Control]:
    drivers = terms.drivers
    yield Control(name, "", drivers, drivers)
    # A part that stays where it is can still change a property: a curve drawn twice adds to its length.
    for property_name, dimension in terms.dimensions.items():
        yield Control(name, property_name, drivers, frozenset(dimension.names))


def property_limit(name: str, before: Part, after: Part) -> float:
    """How much a property can change when the curves differ only by their accuracy."""
    if name == "count":
        return 0.0
    blur_mm = still_limit_mm(before, after, 0.0, _LIMITS.accuracy_cap_mm)
    if name == "area":
        return round(max(blur_mm, _LIMITS.still_mm) * length_mm(before), 9)
    if name == "length":
        # Chords cut a full turn short by about twice their sag.
        factor = pi * len(before.curves)
    elif name in ("radius", "diameter", "arc_center_x", "arc_center_y"):
        # The radius of a shallow arc is very sensitive to its rise.
        box = bounds(before)
        chord_mm = hypot(box.max_x - box.min_x, box.max_y - box.min_y)
        factor = max(2.0, 16 * ((measure(before, "radius") or 0.0) / chord_mm) ** 2)
    else:
        factor = 2.0 if name in ("width", "height") else 1.0
    # The width is the difference of two sides, so the cap allows for two.
    return round(max(_LIMITS.still_mm, min(blur_mm * factor, 4 * _LIMITS.accuracy_cap_mm)), 9)


def still_checks(contract: Contract, name: str, trials: dict[str, list[Trial]]) -> Iterator[Check]:
    # Where the whole part leaks, its properties would only repeat that, and under the wrong name.
    causes: dict[str, set[str]] = {}
    for control in controls_of(name, contract.parts[name]):
        subject = f"{control.property_name} of {name}" if control.property_name else f"part {name}"
        unit, readings = PROPERTIES.get(control.property_name, "mm"), []
        for frame, in_frame in trials.items():
            known = causes.get(frame) if control.property_name else None
            usable = (
                [trial for trial in in_frame if known.isdisjoint(trial.case.moves)] if known else in_frame
            )
            if not (drifts := control.drifts(usable)):
                continue
            if not (leaks := {drift.trial: drift for drift in drifts if drift.leaks}):
                drift = max(drifts, key=lambda drift: (drift.limit, round(drift.size or 0.0, 7)))
                readings.append(_reading(drift))
                continue
            found = suspicions(list(leaks), control.passing(usable, leaks))
            if not control.property_name:
                causes[frame] = {lever for suspicion in found for lever in suspicion.levers}
            drift = leaks[found[0].trial]
            verb = "changed" if control.property_name else "moved"
            effect = "was lost" if drift.size is None else f"{verb} by {figure(drift.size, unit)}"
            names, first, code = blamed(found), found[0].parameters, ""
            # Its own parameter can only have reached it from another frame.
            own = tuple(sorted(control.free.intersection(names)))
            if own and (own == names or not any(trial.changed for trial in leaks)):
                names, first, code = own, own, "WRONG_FRAME"
            note = f"{what_changed(contract, drift.trial, first)}, and the {subject} {effect}."
            readings.append(
                _reading(drift, names, f"{note} It should stay still.{_sampling_hint(drift, name)}", code)
            )
        if readings:
            yield Check(
                key=".".join(filter(None, ("parts", name, control.property_name))),
                kind="still",
                code="PARAMETER_LEAKS",
                subject=f"stillness of the {subject}",
                parts=(name,),
                rule="equals",
                unit=unit,
                readings=tuple(readings),
            )


def _sampling_hint(drift: Drift, name: str) -> str:
    part = drift.trial.parts[name]
    point_count = sum(len(curve.points) for curve in part.curves if isinstance(curve, Polyline))
    slight = drift.size is not None and drift.size <= 2 * _LIMITS.accuracy_cap_mm
    if slight and point_count > _MOST_CORNERS and not accuracy_mm(part):
        return ' If its points stand for a smooth curve, give them as {"points": [...], "accuracy": 0.05}.'
    return ""


def _reading(drift: Drift, parameters: tuple[str, ...] = (), note: str = "", code: str = "") -> Reading:
    return Reading(
        frame=drift.trial.frame,
        expected=0.0,
        found=drift.size,
        tolerance=drift.limit,
        case=drift.trial.case.id,
        at_mm=drift.at_mm if note else None,
        parameters=parameters,
        code=code,
        note=note,
    )
