"""Takes the relations through every frame and case, and keeps a reading for each frame."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import isclose

from msgspec.structs import replace

from sectiongate.checks.frames import frame_names, matching, only_in_case, why_missing
from sectiongate.checks.relations.clearances import center
from sectiongate.checks.relations.custom import custom_check
from sectiongate.checks.relations.edges import has_extent, xy
from sectiongate.checks.relations.likeness import from_copy
from sectiongate.checks.relations.linework import Found
from sectiongate.checks.relations.scenes import Scene, are_alike, distinct, scenes_of
from sectiongate.checks.relations.verbs import MEASURES, Ask
from sectiongate.contract.expressions import Formula, Values, expression
from sectiongate.contract.relations import LIMITING_VERBS, POLICY, Relation
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError, suggest
from sectiongate.evidence.inputs import FrameInputs, Inputs
from sectiongate.evidence.readings import Check, Measured, Reading, Rule, headroom, worst
from sectiongate.evidence.runs import Recording
from sectiongate.geometry.curves import Part

_COPIES = ("not_copy_of", "not_traced_from")
_LIKENESSES = {
    "not_copy_of": "So one is only a copy of the other.",
    "not_traced_from": "So it is only a copy of the drawing, and not built from dimensions.",
    "not_mirror_of": "So one side is only the other mirrored, although their sources differ.",
}
_NOTHING = Part(())
_OUTSIDE_THE_DESIGN = (
    "If the design does not allow that, give the parameter a range or a smaller step, "
    'or give the relation today_only = "reason".'
)

Take = Callable[[Scene, float], tuple[Found, ...]]


def survey(gate: Gate, inputs: Inputs, recording: Recording) -> Measured:
    names, cells = frame_names(gate, inputs, recording), {frame.name: frame for frame in inputs.frames}
    readers = [_Reader(gate, name, names) for name in gate.contract.relations]

    def read(takes: dict[_Reader, Take]) -> None:
        # Frame by frame, so that the relations on one part share what is worked out about it.
        before: list[Scene] = []
        for name in names if takes else ():
            scenes = scenes_of(gate, recording, name)
            is_twin, before = are_alike(scenes, before), scenes
            for reader, take in takes.items():
                reader.read(scenes, take, cells.get(name) or cells.get("main"), is_twin)

    read({r: _built_in(gate, r.key, r.terms) for r in readers if r.terms.part and not r.terms.python})
    for reader in readers:
        if reader.terms.required_frames:
            reader.readings += _frame_readings(reader.terms, recording)
        elif reader.terms.python:
            with custom_check(gate, reader.terms) as take:
                read({reader: take})
    return sum((reader.measured() for reader in readers), Measured())


def _frame_readings(terms: Relation, recording: Recording) -> Iterator[Reading]:
    frames = recording.baseline.frames
    made = [name for name, frame in frames.items() if any(part.curves for part in frame.parts.values())]
    for pattern in terms.names("required_frames"):
        count = len(matching(made, (pattern,)))
        note = "" if count or not made else suggest(pattern, made)
        yield Reading(frame=pattern, expected=1.0, found=float(count), tolerance=0.0, note=note)


def _built_in(gate: Gate, key: str, terms: Relation) -> Take:
    measure, part_name, other_names = MEASURES[terms.verb].take, str(terms.part), terms.others
    if measure is None:
        # Here, since few contracts need the readers of drawings for a relation.
        from sectiongate.checks.relations.traces import traces_of

        traces = traces_of(gate, key, str(terms.not_traced_from))
        from_traces = cache(lambda part: (from_copy(part, traces),))
        return lambda scene, _: from_traces(scene.parts[part_name])

    def take(scene: Scene, figure: float) -> tuple[Found, ...]:
        others = tuple([scene.parts[name] for name in other_names if name not in scene.absent])
        found = measure(Ask(terms, scene.parts[part_name], others, figure, scene.values))
        return (found,) if isinstance(found, Found) else found

    return take


class _Reader:
    """Collects the readings of one relation. What is the same in several cases or frames is measured once."""

    def __init__(self, gate: Gate, name: str, every_frame: Sequence[str]) -> None:
        self.key, self.terms = f"relations.{name}", (terms := gate.contract.relations[name])
        self.readings: list[Reading] = []
        self._gate, self._name, self._verb = gate, name, terms.verb
        self._others, self._figure = terms.others, terms.figure
        self._part_names = (*terms.names("part"), *terms.others)
        self._parameters = [named.name for named in terms.references() if named.kind == "parameter"]
        stated: dict[Rule, object] = {"at_least": terms.at_least, "at_most": terms.at_most}
        self._rule = next((r for r, limit in stated.items() if limit is not None), MEASURES[self._verb].rule)
        self._tolerance, self._fixed = terms.tolerance or 0.0, float(self._verb in ("required", "python"))
        if self._verb in _LIKENESSES:
            # Here the tolerance is the least difference that counts as one.
            self._tolerance, self._fixed = 0.0, self._tolerance
        self._known: dict[tuple[object, ...], Reading | None] = {}
        self._last: tuple[Reading, Scene] | None = None
        for pattern in terms.names("frames"):
            if not matching(every_frame, (pattern,)):
                problem = f'no frame matches "{pattern}".'
                raise GateError(gate.place(f"{self.key}.frames"), problem, suggest(pattern, every_frame))
        self._frames = set(matching(every_frame, terms.names("frames")))

    def measured(self) -> Measured:
        terms, measure = self.terms, MEASURES[self._verb]
        if not self.readings:
            why = (
                "the sources of its two sides never differ" if terms.unless_equal else "no frame calls for it"
            )
            return Measured(not_checked=(f'The relation "{self._name}" was not checked: {why}.',))
        function = (terms.python or "").rpartition(":")[2]
        check = Check(
            key=self.key,
            kind="relation",
            code=measure.code,
            subject=measure.subject.format(
                part=terms.part, other=" + ".join(self._others), function=function
            ),
            parts=self._part_names,
            rule=self._rule,
            unit=terms.unit or measure.unit,
            readings=tuple(self.readings),
        )
        exempt = f'The relation "{self._name}" was checked with today\'s values only: {terms.today_only}'
        return Measured(checks=(check,), not_checked=(exempt,) if terms.today_only else ())

    def read(self, scenes: Sequence[Scene], take: Take, cells: FrameInputs | None, is_twin: bool) -> None:
        """Adds the reading that stands for one frame. `is_twin` if the last frame had the same scenes."""
        if scenes[0].name not in self._frames:
            self._last = None
            return
        if not (is_twin and self._last) or self.terms.python:
            self._last = self._telling(self._by_case(scenes, take))
        if self._last:
            reading, case = self._last[0], self._last[1].case
            scene = next(scene for scene in scenes if scene.case == case)
            self.readings.append(self._explained(reading, scene, scenes[0], cells))

    def _by_case(self, scenes: Sequence[Scene], take: Take) -> Iterator[tuple[Reading, Scene]]:
        names = self._parameters
        if self.terms.python:
            # A user's function may read any parameter, and the frame's name.
            names, self._known = list(scenes[0].values), {}
        for state, scene in distinct(
            scenes[: 1 if self.terms.today_only else None], self._part_names, names
        ).items():
            if (reading := self._known.get(state, ...)) is ...:
                reading = self._known[state] = self._reading(scene, take) if self._applies(scene) else None
            if reading:
                yield reading, scene

    def _telling(self, by_case: Iterator[tuple[Reading, Scene]]) -> tuple[Reading, Scene] | None:
        if not (first := next(by_case, None)):
            return None
        disagrees = headroom(self._rule, first[0]) < 0
        if self._verb in _COPIES:
            # Geometry that agrees with its source is right. It is a copy only if no case parts the two.
            if disagrees and first[0].found is not None:
                return next((case for case in by_case if headroom(self._rule, case[0]) >= 0), first)
            return first
        # What is wrong with today's values is easier to follow than the same in a changed case.
        cases = [first] if disagrees else [first, *by_case]
        tightest = worst(self._rule, [reading for reading, _ in cases])
        return next(case for case in cases if case[0] is tightest)

    def _applies(self, scene: Scene) -> bool:
        terms = self.terms
        if terms.part in scene.absent or _value(terms.when, scene.values) == 0:
            return False
        if self._others and not terms.python and scene.absent.issuperset(self._others):
            return False
        return not terms.unless_equal or any(_differ(a, b, scene.values) for a, b in terms.unless_equal)

    def _reading(self, scene: Scene, take: Take) -> Reading:
        expected = self._fixed if self._figure is None else _value(self._figure, scene.values)
        present = [name for name in self._part_names if name not in scene.absent]
        if missing := [name for name in present if not has_extent(scene.parts.get(name, _NOTHING))]:
            note = why_missing(scene.frame, missing[0])
            results: tuple[Found, ...] = (
                Found(0, note=note)
                if self._verb == "required"
                else Found(None, None, note, "RELATION_PART_MISSING"),
            )
        elif expected is None:
            results = (Found(None, note=f'"{self._figure}" has no value here.'),)
        else:
            results = take(scene, expected)
        readings = [
            Reading(
                frame=scene.name,
                expected=expected,
                found=None if figure is None else float(figure),
                tolerance=self._tolerance,
                at_mm=None if at is None else xy(at),
                note=note,
                code=code,
            )
            for figure, at, note, code in results
        ]
        return readings[0] if len(readings) == 1 else worst(self._rule, readings)

    def _explained(self, reading: Reading, scene: Scene, today: Scene, cells: FrameInputs | None) -> Reading:
        """Adds the case and the authority, and the middle of the part where the measure gave no place."""
        terms, note = self.terms, reading.note
        part = scene.parts.get(str(terms.part), _NOTHING)
        at_mm = reading.at_mm or (xy(center(part)) if part.curves else None)
        formulas = [self._figure, *(formula for pair in terms.unless_equal or () for formula in pair)]
        names = [name for formula in formulas if formula is not None for name in expression(formula).names]
        changed = [name for name in names if scene.values.get(name) != today.values.get(name)]
        sources = [
            f"{name} = {cells.values[name].raw} {cells.values[name].unit}".removesuffix(" none")
            + f" in {cells.values[name].place}"
            + " (changed in this case)" * (name in changed)
            for name in dict.fromkeys(names)
            if cells and name in cells.values
        ]
        disagrees = headroom(self._rule, reading) < 0
        if disagrees and reading.found is not None:
            note = note or _LIKENESSES.get(self._verb, "")
        if disagrees and scene is not today:
            note += " " + only_in_case(
                self._gate, self._part_names, self._parameters, today.values, scene.values
            )
            if self._verb in LIMITING_VERBS and self._rule != "equals" and not reading.code:
                note += f" {_OUTSIDE_THE_DESIGN}"
        return replace(
            reading,
            frame=scene.name,
            case=scene.case,
            found=None if reading.found is None else round(reading.found, 6) + 0.0,
            at_mm=at_mm and (round(at_mm[0], 3) + 0.0, round(at_mm[1], 3) + 0.0),
            # A mirrored side is wrong in all its sources at once.
            parameters=tuple(dict.fromkeys(names if terms.unless_equal else changed)),
            authority="; ".join(sources) or "the contract",
            note=note.lstrip(),
        )


def _value(formula: Formula | None, values: Values) -> float | None:
    return None if formula is None else expression(formula).value(values)


def _differ(left: Formula, right: Formula, values: Values) -> bool:
    a, b = _value(left, values), _value(right, values)
    if a is None or b is None:
        # A text choice has no figure.
        return values.get(str(left), left) != values.get(str(right), right)
    return not isclose(a, b, rel_tol=POLICY.same_source_share)
