"""One line of a part's table: its dimension today and in every case, and its response."""

from collections.abc import Sequence
from functools import cache, partial

import msgspec

from sectiongate.checks.wiring.diagnosis import Diagnosis, Response, diagnose, unit_hint
from sectiongate.checks.wiring.trials import Trial, what_changed
from sectiongate.contract.expressions import Values, expression
from sectiongate.contract.schema import Contract
from sectiongate.evidence.inputs import Value
from sectiongate.evidence.readings import Check, Fault, Measured, Reading, headroom
from sectiongate.geometry.curves import Part
from sectiongate.geometry.measure import PROPERTIES, bounds, measure
from sectiongate.units import figure


class DimensionLine:
    """Call `add_frame` for each frame, then `measured`."""

    def __init__(self, contract: Contract, part: str, property_name: str) -> None:
        self._contract, self._part, self._property = contract, part, property_name
        self._terms = contract.parts[part]
        self._dimension = self._terms.dimensions[property_name]
        self._formula = expression(self._dimension.equals)
        self._names = frozenset(self._formula.names)
        self._key, self._subject = f"parts.{part}.{property_name}", f"{property_name} of {part}"
        self._unit = PROPERTIES[property_name]
        self._limits = cache(partial(self._dimension.limits, property_name))
        self._sizes: list[Reading] = []
        self._responses: list[Reading] = []
        # For each parameter that has not yet shown clearly: the largest change expected, and found.
        self._faint: dict[str, tuple[float, float]] = {}
        self._clear: set[str] = set()

    def add_frame(
        self, frame: str, cells: dict[str, Value], part: Part | None, trials: Sequence[Trial]
    ) -> None:
        """`part` is today's, or None where it is not expected or not usable. `trials` all call for it."""
        today = None
        if part is not None:
            values = {name: cells[name].value for name in self._names}
            today = self._size(frame, self._formula.value(values), measure(part, self._property), part, cells)
            if today.found is None or today.expected is None:
                self._sizes.append(today)
                return
        # Those that leave the expression alone are negative controls, except where they bring the part about.
        names, name = self._names, self._part
        shown_in = [trial for trial in trials if name in trial.parts]
        telling = [
            t for t in shown_in if not names.isdisjoint(t.changed) or (name in t.altered and not t.pair(name))
        ]
        responses = self._respond(telling)
        self._note_strength(responses)
        if any(not (response.follows and response.holds) for response in responses):
            size = self._failed(self._respond(shown_in), cells)
            today = size if size and (today is None or headroom("equals", today) >= 0) else today
        else:
            if compared := [response for response in responses if response.found_change is not None]:
                self._responses.append(self._change(max(compared, key=_misfit)))
            if today is None and responses:
                today = self._size_in(responses[0], cells)
        if today:
            self._sizes.append(today)

    def measured(self) -> Measured:
        checks = tuple(
            Check(
                key=self._key,
                kind=kind,
                code=code,
                subject=subject,
                parts=(self._part,),
                rule="equals",
                unit=self._unit,
                readings=tuple(readings),
            )
            for kind, code, subject, readings in (
                ("dimension", "DIMENSION_MISMATCH", self._subject, self._sizes),
                ("response", "WRONG_RESPONSE", f"change in the {self._subject}", self._responses),
            )
            if readings
        )
        faults, not_checked = [], []
        for name, (expected, found) in sorted(self._faint.items()):
            if name in self._clear:
                continue
            if expected and not found:
                message = (
                    f"The {self._subject} stayed still under {name}, which should change it by "
                    f"only {figure(expected, self._unit)}: too little to tell."
                )
                faults.append(
                    Fault(
                        code="STEP_TOO_SMALL",
                        key=self._key,
                        message=message,
                        parts=(self._part,),
                        parameters=(name,),
                    )
                )
            else:
                not_checked.append(
                    f"How the {self._subject} follows {name}: no value tried changes it by its tolerance."
                )
        return Measured(checks=checks, faults=tuple(faults), not_checked=tuple(not_checked))

    def _figures(self, values: Values, part: Part | None) -> tuple[float | None, float | None]:
        return self._formula.value(values), measure(part, self._property) if part else None

    def _respond(self, trials: Sequence[Trial]) -> list[Response]:
        responses, starts = [], {}
        for trial in trials:
            if not (part := trial.parts[self._part]).curves:
                continue
            if trial.start.id not in starts:
                there = self._terms.expected_in(trial.frame, trial.values_before)
                before = trial.parts_before.get(self._part) if there else None
                starts[trial.start.id] = self._figures(trial.values_before, before)
            was_expected, was_found = starts[trial.start.id]
            expected, found = self._figures(trial.values, part)
            if expected is None or found is None:
                responses.append(Response(trial, expected, found, None, None, True, False))
                continue
            tolerance, response_tolerance = self._limits(expected)
            holds = abs(found - expected) <= tolerance + 5e-10
            if was_expected is None or was_found is None:
                responses.append(Response(trial, expected, found, None, None, True, holds))
                continue
            expected_change, found_change = expected - was_expected, found - was_found
            follows = abs(found_change - expected_change) <= response_tolerance + 5e-10
            holds = holds or abs(was_found - was_expected) > self._limits(was_expected)[0] + 5e-10
            responses.append(Response(trial, expected, found, expected_change, found_change, follows, holds))
        return responses

    def _note_strength(self, responses: Sequence[Response]) -> None:
        for response in responses if self._clear != self._names else ():
            if response.expected_change is None or len(response.trial.levers_among(self._names)) != 1:
                continue
            expected, found = (
                round(abs(response.expected_change), 6),
                round(abs(response.found_change or 0), 6),
            )
            for name in self._names & response.trial.changed:
                self._faint[name] = max((expected, found), self._faint.get(name, (0.0, 0.0)))
                if expected > min(self._limits(response.expected)):
                    self._clear.add(name)

    def _failed(self, responses: list[Response], cells: dict[str, Value]) -> Reading | None:
        """Keeps a reading of the response. Returns one of the dimension, if only that fails."""
        tolerance = min(self._limits(responses[0].expected))
        diagnosis = diagnose(self._formula, responses, max(tolerance / 5, 1e-6))
        astray = [response for response in responses if not response.follows]
        chosen = min(
            astray or (response for response in responses if not response.holds),
            key=lambda r: (
                r.trial.changed.isdisjoint(diagnosis.parameters),
                len(r.trial.levers_among(self._names)) != 1,
                -_misfit(r),
            ),
        )
        if chosen.found_change is not None:
            self._responses.append(
                self._change(chosen, diagnosis if astray else None, self._authority(cells))
            )
        if astray:
            return None
        size = self._size_in(chosen, cells)
        cause = what_changed(
            self._contract, chosen.trial, {*self._names, *self._terms.condition_names, *diagnosis.parameters}
        )
        changes = {"note": " ".join(filter(None, (f"That is after {cause}.", diagnosis.hint, size.note)))}
        if chosen.found_change is not None:
            return msgspec.structs.replace(
                size, code=diagnosis.code, parameters=diagnosis.parameters, **changes
            )
        return msgspec.structs.replace(size, **changes)

    def _size_in(self, response: Response, cells: dict[str, Value]) -> Reading:
        trial = response.trial
        size = self._size(trial.frame, response.expected, response.found, trial.parts[self._part], cells)
        return msgspec.structs.replace(size, case=trial.case.id)

    def _size(
        self, frame: str, expected: float | None, found: float | None, part: Part, cells: dict[str, Value]
    ) -> Reading:
        code = note = ""
        if found is None and self._property == "area":
            code, note = "NO_AREA", "Its outline is open, or crosses itself."
        elif found is None:
            code, note = "NOT_ONE_CIRCLE", "The part does not lie on one circle."
        elif self._property == "count" and expected is not None and found < expected:
            code = "MEMBERS_MISSING"
        elif self._unit == "mm" and expected is not None:
            note = unit_hint(expected, found, self._limits(expected)[0])
        box = bounds(part)
        return Reading(
            frame=frame,
            expected=_rounded(expected),
            found=_rounded(found),
            tolerance=self._limits(expected)[0],
            authority=self._authority(cells),
            at_mm=(round((box.min_x + box.max_x) / 2, 3), round((box.min_y + box.max_y) / 2, 3)),
            parameters=() if found is None else tuple(sorted(self._names)),
            code=code,
            note=note,
        )

    def _authority(self, cells: dict[str, Value]) -> str:
        stated, names = self._dimension.authority, self._formula.names
        if not names:
            return stated or "the drawing, as drawn"
        sources = ", ".join(f"{name} = {_cell(cells[name])}" for name in names)
        if self._formula.text not in names:
            sources = f"the rule {self._formula.text}, with {sources}"
        return f"{stated}: {sources}" if stated else sources

    def _change(self, response: Response, diagnosis: Diagnosis | None = None, authority: str = "") -> Reading:
        trial, note = response.trial, ""
        if diagnosis:
            found, unit = response.found or 0.0, self._unit
            change, wanted = response.found_change or 0.0, response.expected_change or 0.0
            effect = (
                f"changed by {figure(change, unit)}"
                if abs(change) > 1e-6
                else f"stayed at {figure(found, unit)}"
            )
            duty = f"have changed by {figure(wanted, unit)}" if abs(wanted) > 1e-6 else "have stayed still"
            cause = what_changed(self._contract, trial, {*self._names, *diagnosis.parameters})
            note = f"{cause}, and the {self._subject} {effect}. It should {duty}. {diagnosis.hint}".strip()
        return Reading(
            frame=trial.frame,
            expected=_rounded(response.expected_change),
            found=_rounded(response.found_change),
            tolerance=self._limits(response.expected)[1],
            case=trial.case.id,
            authority=authority,
            parameters=diagnosis.parameters if diagnosis else (),
            code=diagnosis.code if diagnosis else "",
            note=note,
        )


def _cell(value: Value) -> str:
    if value.unit == "%":
        return f"{figure(float(value.value) * 100, '%')} in {value.place}"
    # A cell that was typed as text may carry its unit already.
    bare = value.unit != "none" and value.raw[-1:].isdigit()
    return f"{value.raw} {value.unit} in {value.place}" if bare else f"{value.raw} in {value.place}"


def _misfit(response: Response) -> float:
    return round(abs((response.found_change or 0.0) - (response.expected_change or 0.0)), 4)


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 9) + 0.0
