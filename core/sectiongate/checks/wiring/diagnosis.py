"""Names the fault behind a property that does not follow its expression."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import isclose
from typing import NamedTuple

from sectiongate.checks.wiring.blame import blamed, suspicions
from sectiongate.checks.wiring.trials import Trial
from sectiongate.contract.expressions import Expression, Values
from sectiongate.evidence.runs import Case
from sectiongate.units import MM_PER, figure

_GRIDS = (1000, 500, 250, 200, 100, 50, 25.4, 25, 20, 10, 5, 2.5, 2, 1)
# To each side. Trying every frame against every other would be slow on a long tunnel, only to name a fault.
_NEAR_FRAMES = 35


class Response(NamedTuple):
    """One property in one trial. A figure is None where there is none."""

    trial: Trial
    expected: float | None
    found: float | None
    expected_change: float | None
    found_change: float | None
    follows: bool  # the change is right
    holds: bool  # the value is right, or was already wrong before


class Diagnosis(NamedTuple):
    code: str
    parameters: tuple[str, ...]
    hint: str = ""


# What the model may be reading in a case, in place of the frame's own values.
_Misreading = Callable[[Case], Values]


def diagnose(formula: Expression, responses: Sequence[Response], tolerance: float) -> Diagnosis:
    """`responses` are all of one frame, those that agree too."""
    names = frozenset(formula.names)
    wrong = [response for response in responses if not (response.follows and response.holds)]
    right = [response.trial for response in responses if response.follows and response.holds]
    measured = [response for response in responses if response.found_change is not None]
    if scale := _scale(measured):
        return Diagnosis("WRONG_GAIN", tuple(sorted(names)), f"That is {scale:.4g} times as much.")
    if any(response.found_change is not None for response in wrong):
        for diagnosis, misread in _misreadings(formula, wrong[0].trial):
            if all(_explains(formula, misread, response, tolerance) for response in measured):
                return diagnosis
    found = suspicions([response.trial for response in wrong], right)
    if any(names.isdisjoint(response.trial.changed) for response in wrong):
        return Diagnosis("PARAMETER_LEAKS", blamed(found))
    alone = [response for response in wrong if len(response.trial.levers_among(names)) == 1] or wrong
    parameters = tuple(sorted(names & set().union(*(response.trial.changed for response in alone))))
    levers = alone[0].trial.levers_among(names)
    return _by_shape([r for r in measured if r.trial.levers_among(names) == levers], parameters)


def _scale(responses: Sequence[Response]) -> float | None:
    """The one factor by which the property is wrong in every case, as it is in another unit."""
    scales = [(r.found or 0.0) / r.expected for r in responses if r.expected]
    if len({r.expected for r in responses}) < 3 or max(scales) - min(scales) > 1e-5 * abs(scales[0]):
        return None
    return scales[0] if abs(scales[0] - 1) > 1e-3 else None


def unit_hint(expected_mm: float, found_mm: float, tolerance_mm: float) -> str:
    """For a figure that is wrong by just the factor between two units."""
    if abs(found_mm - expected_mm) <= max(10 * tolerance_mm, abs(expected_mm) / 2):
        return ""
    for unit, mm in MM_PER.items():
        if isclose(found_mm * mm, expected_mm, rel_tol=1e-4):
            return f"Does the model give {unit} in place of mm, or has the parameter the wrong unit?"
        if isclose(found_mm, expected_mm * mm, rel_tol=1e-4):
            return f"That is {mm:g} times as much. Is the cell in {unit}, or does the model convert it twice?"
    return ""


def _misreadings(formula: Expression, trial: Trial) -> Iterator[tuple[Diagnosis, _Misreading]]:
    """Mistakes that today's values hide."""
    frame, today, names = trial.frame, trial.values_before, formula.names

    def taking(replaced: Sequence[str], value_of: Callable[[Case, str], float | str]) -> _Misreading:
        return lambda case: {n: value_of(case, n) if n in replaced else case.values[frame][n] for n in names}

    def from_parameter(other: str) -> Callable[[Case, str], float | str]:
        return lambda case, _: case.values[frame][other]

    def from_frame(other: str) -> Callable[[Case, str], float | str]:
        return lambda case, name: case.values[other][name]

    groups = dict.fromkeys([*((name,) for name in names), tuple(sorted(names))])
    for group in groups:
        yield (
            Diagnosis("PARAMETER_FROZEN", group, "Is it typed in?"),
            taking(group, lambda _, name: today[name]),
        )
    for name in names:
        for other in today:
            if other != name and today[other] == today[name]:
                hint = f"It follows {other} in place of {name}."
                diagnosis = Diagnosis("WRONG_PARAMETER", tuple(sorted((name, other))), hint)
                yield diagnosis, taking((name,), from_parameter(other))
    frames = list(trial.start.values)
    place = frames.index(frame)
    for other in (*frames[max(place - _NEAR_FRAMES, 0) : place + _NEAR_FRAMES + 1], frames[0], frames[-1]):
        for group in groups if other != frame else ():
            yield (
                Diagnosis("WRONG_FRAME", group, f"It follows the frame {other}."),
                taking(group, from_frame(other)),
            )


def _explains(formula: Expression, misread: _Misreading, response: Response, tolerance: float) -> bool:
    after, before = formula.value(misread(response.trial.case)), formula.value(misread(response.trial.start))
    if after is None or before is None or response.found_change is None:
        return False
    return abs(after - before - response.found_change) <= tolerance


def _by_shape(responses: Sequence[Response], parameters: tuple[str, ...]) -> Diagnosis:
    """From how the property changed, in the trials of one lever."""
    changes = sorted((r.expected_change, r.found_change or 0.0) for r in responses if r.expected_change)
    values = [response.found for response in responses if response.found is not None]
    if not changes:
        return Diagnosis("WRONG_RESPONSE", parameters)
    if all(abs(found) < 1e-6 for _, found in changes):
        return Diagnosis("PARAMETER_FROZEN", parameters, "Is it, or a cell that it rests on, typed in?")
    exact = [abs(found - expected) < 0.01 for expected, found in changes]
    grid = next((g for g in _GRIDS if all(abs(v / g - round(v / g)) < 1e-7 for v in values)), None)
    # A clamp at a round number looks the same, unless the grid is finer than the steps.
    fine = grid and (not any(exact) or grid < min(abs(expected) for expected, _ in changes))
    if grid and fine and all(abs(found - expected) <= grid for expected, found in changes):
        return Diagnosis("PARAMETER_ROUNDED", parameters, f"It keeps to multiples of {figure(grid)}.")
    gains = [found / expected for expected, found in changes]
    if len(gains) > 1 and max(gains) - min(gains) < 1e-3 and abs(gains[0]) > 1e-3:
        return Diagnosis("WRONG_GAIN", parameters, f"That is {figure(gains[0])} times as much.")
    # Past a limit the property falls short, and by the same value however far the parameter goes.
    short = [(e, found) for (e, found), good in zip(changes, exact, strict=True) if not good]
    level = all(abs(a[1] - b[1]) < 0.01 for a, b in pairwise(short) if a[0] * b[0] > 0)
    if short and any(exact) and level and all(-1e-6 <= found / expected < 1 for expected, found in short):
        return Diagnosis("PARAMETER_CLAMPED", parameters, "Does the model hold it to a limit?")
    return Diagnosis("WRONG_RESPONSE", parameters)
