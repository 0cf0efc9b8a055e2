"""Takes one relation through every frame and case, and keeps a reading for each frame."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from math import isclose
from typing import NamedTuple

from msgspec.structs import replace

from sectiongate.checks.frames import frame_names, is_expected, matching, values_in, why_missing
from sectiongate.checks.relations.clearances import center
from sectiongate.checks.relations.custom import custom_check
from sectiongate.checks.relations.edges import strokes, xy
from sectiongate.checks.relations.likeness import from_copy
from sectiongate.checks.relations.linework import Found
from sectiongate.checks.relations.verbs import MEASURES, Ask
from sectiongate.contract.expressions import Formula, Values, expression
from sectiongate.contract.relations import POLICY, Relation
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError, suggest
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.readings import Check, Measured, Reading, Rule, headroom, worst
from sectiongate.evidence.runs import Recording
from sectiongate.geometry.curves import Frame, Part
from sectiongate.models.worker import Parameters

_COPIES = ("not_copy_of", "not_traced_from")
_NOTHING = Part(())


class Scene(NamedTuple):
    """One frame in one case."""

    case: str
    name: str
    frame: Frame | None
    values: Values
    parts: dict[str, Part]
    absent: frozenset[str]  # the parts that the contract says are not here


Take = Callable[[Scene, float], tuple[Found, ...]]


class Survey:
    def __init__(self, gate: Gate, inputs: Inputs, recording: Recording) -> None:
        self._gate, self._baseline = gate, recording.baseline
        self._inputs = {frame.name: frame for frame in inputs.frames}
        self._scenes: dict[str, list[Scene]] = {name: [] for name in frame_names(gate, inputs, recording)}
        optional = [name for name, terms in gate.contract.parts.items() if terms.when or terms.frames]
        # A case that crashed is a finding already.
        for run in (recording.baseline, *(run for run in recording.runs[1:] if not run.error)):
            for name, scenes in self._scenes.items():
                values, frame = values_in(run, name), run.frames.get(name)
                absent = frozenset(part for part in optional if not is_expected(gate, part, name, values))
                scenes.append(Scene(run.case.id, name, frame, values, frame.parts if frame else {}, absent))

    def measure(self, name: str) -> Measured:
        key, terms = f"relations.{name}", self._gate.contract.relations[name]
        measure = MEASURES[terms.verb]
        stated: dict[Rule, object] = {"at_least": terms.at_least, "at_most": terms.at_most}
        rule = next((rule for rule, limit in stated.items() if limit is not None), measure.rule)
        if terms.required_frames:
            readings = list(self._frame_readings(terms))
        elif terms.python:
            with custom_check(self._gate, terms) as check:

                def take(scene: Scene, _figure: float) -> tuple[Found, ...]:
                    named = (part for part in (str(terms.part), *terms.others) if part not in scene.absent)
                    return (check({part: scene.parts[part] for part in named}, self._parameters(scene)),)

                readings = list(self._readings(key, terms, rule, take))
        else:
            readings = list(self._readings(key, terms, rule, self._built_in(key, terms)))
        if not readings:
            why = (
                "the sources of its two sides never differ" if terms.unless_equal else "no frame calls for it"
            )
            return Measured(not_checked=(f'The relation "{name}" was not checked: {why}.',))
        function = (terms.python or "").rpartition(":")[2]
        check_ = Check(
            key=key,
            kind="relation",
            code=measure.code,
            subject=measure.subject.format(
                part=terms.part, other=" + ".join(terms.others), function=function
            ),
            parts=(*terms.names("part"), *terms.others),
            rule=rule,
            unit=terms.unit or measure.unit,
            readings=tuple(readings),
        )
        return Measured(checks=(check_,))

    def _frame_readings(self, terms: Relation) -> Iterator[Reading]:
        made = [
            name
            for name, frame in self._baseline.frames.items()
            if any(p.curves for p in frame.parts.values())
        ]
        for pattern in terms.names("required_frames"):
            count = len(matching(made, (pattern,)))
            note = "" if count or not made else suggest(pattern, made)
            yield Reading(frame=pattern, expected=1.0, found=float(count), tolerance=0.0, note=note)

    def _parameters(self, scene: Scene) -> Parameters:
        parameters = Parameters(scene.values)
        parameters.frame, parameters.station = scene.name, scene.frame.station_mm if scene.frame else None
        return parameters

    def _built_in(self, key: str, terms: Relation) -> Take:
        measure, part_name, other_names = MEASURES[terms.verb].take, str(terms.part), terms.others
        if measure is None:
            # Here, since few contracts need the readers of drawings for a relation.
            from sectiongate.checks.relations.traces import traces_of

            traces = traces_of(self._gate, key, str(terms.not_traced_from))
            from_traces = cache(lambda part: (from_copy(part, traces),))
            return lambda scene, _: from_traces(scene.parts[part_name])

        @cache
        def once(
            part: Part, others: tuple[Part, ...], figure: float, about_x_mm: float | None
        ) -> tuple[Found, ...]:
            found = measure(Ask(terms, part, _as_one(others), figure, about_x_mm))
            return (found,) if isinstance(found, Found) else found

        def take(scene: Scene, figure: float) -> tuple[Found, ...]:
            about_x_mm = _value(terms.about_x, scene.values)
            if terms.about_x is not None and about_x_mm is None:
                return (Found(None, note=f'"{terms.about_x}" has no value here.'),)
            others = tuple(scene.parts[name] for name in other_names if name not in scene.absent)
            return once(scene.parts[part_name], others, figure, about_x_mm)

        return take

    def _readings(self, key: str, terms: Relation, rule: Rule, take: Take) -> Iterator[Reading]:
        patterns, every_frame = terms.names("frames"), list(self._scenes)
        for pattern in patterns:
            if not matching(every_frame, (pattern,)):
                problem = f'no frame matches "{pattern}".'
                raise GateError(self._gate.place(f"{key}.frames"), problem, suggest(pattern, every_frame))
        reader = _Reader(terms, take)
        for name in matching(every_frame, patterns):
            scenes = self._scenes[name]
            if readings := reader.telling(scenes, rule):
                yield self._explained(worst(rule, readings), terms, scenes)

    def _explained(self, reading: Reading, terms: Relation, scenes: list[Scene]) -> Reading:
        """Adds the authority, and the middle of the part where the measure gave no place."""
        scene = next(scene for scene in scenes if scene.case == reading.case)
        part = scene.parts.get(str(terms.part), _NOTHING)
        at_mm = reading.at_mm or (xy(center(part)) if part.curves else None)
        cells = self._inputs.get(reading.frame) or self._inputs.get("main")
        names = () if terms.figure is None else expression(terms.figure).names
        changed = tuple(name for name in names if scene.values.get(name) != scenes[0].values.get(name))
        sources = [
            f"{name} = {cells.values[name].raw} {cells.values[name].unit}".removesuffix(" none")
            + f" at {cells.values[name].place}"
            + " (changed in this case)" * (name in changed)
            for name in names
            if cells and name in cells.values
        ]
        return replace(
            reading,
            found=None if reading.found is None else round(reading.found, 6) + 0.0,
            at_mm=at_mm and (round(at_mm[0], 3) + 0.0, round(at_mm[1], 3) + 0.0),
            parameters=changed,
            authority="; ".join(sources) or "the contract",
        )


class _Reader:
    """Gives the readings of one relation. Cases that change nothing for it are measured once."""

    def __init__(self, terms: Relation, take: Take) -> None:
        self.verb, self._terms, self._take = terms.verb, terms, take
        self._others, self._figure = terms.others, terms.figure
        self._part_names = (str(terms.part), *terms.others)
        self._parameters = [
            reference.name for reference in terms.references() if reference.kind == "parameter"
        ]
        self._tolerance, self._fixed = terms.tolerance or 0.0, float(self.verb in ("required", "python"))
        if self.verb in (*_COPIES, "not_mirror_of"):
            # Here the tolerance is the least difference that counts as one.
            self._tolerance, self._fixed = 0.0, self._tolerance

    def telling(self, scenes: list[Scene], rule: Rule) -> list[Reading]:
        """Those among which the worst stands for the frame."""
        by_case = self._by_case(scenes)
        first = next(by_case, [])
        disagrees = any(headroom(rule, reading) < 0 for reading in first)
        if self.verb not in _COPIES:
            # What is wrong with today's values is easier to follow than the same in a changed case.
            return first if disagrees else [*first, *(reading for case in by_case for reading in case)]
        # Geometry that agrees with its source is right. It is a copy only if no case parts the two.
        if disagrees and first[0].found is not None:
            return next((case for case in by_case if headroom(rule, case[0]) >= 0), first)
        return first

    def _by_case(self, scenes: list[Scene]) -> Iterator[list[Reading]]:
        seen = set()
        for scene in scenes:
            # A user's function may read any parameter.
            values = scene.values.values() if self._terms.python else map(scene.values.get, self._parameters)
            state = (*map(scene.parts.get, self._part_names), *values, scene.absent)
            if state not in seen:
                seen.add(state)
                if self._applies(scene):
                    yield list(self._read(scene))

    def _applies(self, scene: Scene) -> bool:
        terms = self._terms
        if terms.part in scene.absent or _value(terms.when, scene.values) == 0:
            return False
        if self._others and not terms.python and scene.absent.issuperset(self._others):
            return False
        return not terms.unless_equal or any(_differ(a, b, scene.values) for a, b in terms.unless_equal)

    def _read(self, scene: Scene) -> Iterator[Reading]:
        expected = self._fixed if self._figure is None else _value(self._figure, scene.values)
        missing = [
            n for n in self._part_names if n not in scene.absent and not strokes(scene.parts.get(n, _NOTHING))
        ]
        if missing:
            note = why_missing(scene.frame, missing[0])
            results: tuple[Found, ...] = (
                Found(0, note=note)
                if self.verb == "required"
                else Found(None, None, note, "RELATION_PART_MISSING"),
            )
        elif expected is None:
            results = (Found(None, note=f'"{self._figure}" has no value here.'),)
        else:
            results = self._take(scene, expected)
        for figure, at, note, code in results:
            yield Reading(
                frame=scene.name,
                case=scene.case,
                expected=expected,
                found=None if figure is None else float(figure),
                tolerance=self._tolerance,
                at_mm=None if at is None else xy(at),
                note=note,
                code=code,
            )


def _value(formula: Formula | None, values: Values) -> float | None:
    return None if formula is None else expression(formula).value(values)


def _differ(left: Formula, right: Formula, values: Values) -> bool:
    a, b = _value(left, values), _value(right, values)
    if a is None or b is None:
        # A text choice has no figure.
        return values.get(str(left), left) != values.get(str(right), right)
    return not isclose(a, b, rel_tol=POLICY.same_source_share)


@lru_cache(maxsize=512)
def _as_one(parts: tuple[Part, ...]) -> Part:
    return parts[0] if len(parts) == 1 else Part(tuple(curve for part in parts for curve in part.curves))
