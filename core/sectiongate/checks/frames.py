"""Which frames and parts a relation or a loft is about."""

from collections.abc import Iterable, Sequence

from sectiongate.contract.expressions import Values
from sectiongate.contract.parts import PartTerms
from sectiongate.contract.schema import Gate
from sectiongate.errors import listed, suggest
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.runs import Recording, Run
from sectiongate.geometry.curves import Frame
from sectiongate.units import figure, inner_unit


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


def only_in_case(gate: Gate, parts: Iterable[str], names: Iterable[str], today: Values, then: Values) -> str:
    """A sentence that gives the changed values of `names`, and of the parameters that may move the parts."""
    tables = [gate.contract.parts.get(part) for part in parts]
    changed = [name for name in then if then[name] != today.get(name)]
    suspects = {*names, *(name for terms in tables for name in (terms.drivers if terms else changed))}

    def shown(name: str, value: float | str) -> str:
        unit = gate.contract.parameters[name].unit
        if isinstance(value, str):
            return value
        return figure(100 * value, "%") if unit == "%" else figure(value, inner_unit(unit))

    changes = [
        f"{name} from {shown(name, today[name])} to {shown(name, then[name])}"
        for name in [name for name in changed if name in suspects] or changed
    ]
    if not changes:
        return "That shows only in a case that leaves this frame's values as they are."
    return f"That is not so today, but after changing {listed(changes, 4)}."


def why_missing(frame: Frame | None, part_name: str) -> str:
    """A sentence about a part that has no curves to measure."""
    if frame is None:
        return "The model did not make this frame."
    if (part := frame.parts.get(part_name)) is None:
        hint = f" {suggest(part_name, frame.parts)}" if frame.parts else ""
        return f'The model made no part "{part_name}".{hint}'
    return f'The part "{part_name}" cannot be used: {part.defect or "it is empty."}'
