"""A recording, frame by frame."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sectiongate.checks.frames import is_expected, values_in
from sectiongate.contract.expressions import Values
from sectiongate.contract.schema import Gate
from sectiongate.evidence.runs import Recording
from sectiongate.geometry.curves import Frame, Part
from sectiongate.models.worker import Parameters


class Scene(NamedTuple):
    """One frame in one case."""

    case: str
    name: str
    frame: Frame | None
    values: Values
    parts: dict[str, Part]
    absent: frozenset[str]  # the parts that the contract says are not here

    def parameters(self) -> Parameters:
        """As a user's function takes them."""
        parameters = Parameters(self.values)
        parameters.frame, parameters.station = self.name, self.frame.station_mm if self.frame else None
        return parameters


def scenes_of(gate: Gate, recording: Recording, name: str) -> list[Scene]:
    """Today's first. A case that crashed is a finding already, and has none."""
    optional = [part for part, terms in gate.contract.parts.items() if terms.when or terms.frames]
    scenes = []
    for run in (recording.baseline, *(run for run in recording.runs[1:] if not run.error)):
        values, frame = values_in(run, name), run.frames.get(name)
        absent = frozenset(part for part in optional if not is_expected(gate, part, name, values))
        scenes.append(Scene(run.case.id, name, frame, values, frame.parts if frame else {}, absent))
    return scenes


def are_alike(scenes: Sequence[Scene], others: Sequence[Scene]) -> bool:
    """Whether two frames differ in name and station only, as the two ends of one section do."""
    return len(scenes) == len(others) and all(
        (a.parts, a.values, a.absent) == (b.parts, b.values, b.absent) and a.parts
        for a, b in zip(scenes, others, strict=True)
    )


def distinct(
    scenes: Sequence[Scene], parts: Iterable[str], parameters: Iterable[str]
) -> dict[tuple[object, ...], Scene]:
    """The first scene with each state of these parts and parameters, by that state."""
    columns = [
        *([scene.parts.get(part) for scene in scenes] for part in parts),
        *([scene.values.get(name) for scene in scenes] for name in parameters),
        [scene.absent for scene in scenes],
    ]
    first: dict[tuple[object, ...], Scene] = {}
    for state, scene in zip(zip(*columns, strict=True), scenes, strict=True):
        first.setdefault(state, scene)
    return first
