"""Which frames and parts a relation or a loft is about."""

from collections.abc import Sequence

from sectiongate.contract.expressions import Values
from sectiongate.contract.parts import PartTerms
from sectiongate.contract.schema import Gate
from sectiongate.errors import suggest
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.runs import Recording, Run
from sectiongate.geometry.curves import Frame


def frame_names(gate: Gate, inputs: Inputs, recording: Recording) -> list[str]:
    """The contract's frames, or the model's own where the contract lists none."""
    if gate.contract.frames is None and recording.baseline.frames:
        return list(recording.baseline.frames)
    return [frame.name for frame in inputs.frames]


def matching(names: Sequence[str], patterns: tuple[str, ...]) -> list[str]:
    """Every name, if there are no patterns."""
    return list(filter(PartTerms(frames=patterns).in_frame, names))


def values_in(run: Run, frame_name: str) -> Values:
    values = run.case.values
    return values[frame_name] if frame_name in values else values.get("main", {})


def is_expected(gate: Gate, part_name: str, frame_name: str, values: Values) -> bool:
    terms = gate.contract.parts.get(part_name)
    return terms is None or terms.expected_in(frame_name, values)


def why_missing(frame: Frame | None, part_name: str) -> str:
    """A sentence about a part that has no curves to measure."""
    if frame is None:
        return "The model did not make this frame."
    if (part := frame.parts.get(part_name)) is None:
        hint = f" {suggest(part_name, frame.parts)}" if frame.parts else ""
        return f'The model made no part "{part_name}".{hint}'
    return f'The part "{part_name}" cannot be used: {part.defect or "it is empty."}'
