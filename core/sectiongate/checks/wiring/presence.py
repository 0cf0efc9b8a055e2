"""Whether the model made the frames and parts that the contract calls for, and nothing else."""

from collections.abc import Iterator, Sequence

from sectiongate.checks.wiring.blame import blamed, suspicions
from sectiongate.checks.wiring.trials import Trial, calling_for, what_changed
from sectiongate.contract.coverage import parts_named_elsewhere
from sectiongate.contract.expressions import Values
from sectiongate.contract.parts import PartTerms
from sectiongate.contract.schema import Contract
from sectiongate.errors import listed, suggest
from sectiongate.evidence.readings import BASELINE, Fault
from sectiongate.evidence.runs import Recording
from sectiongate.geometry.curves import Part

_PROBLEMS = {
    "PART_MISSING": "is missing",
    "PART_EMPTY": "has no curves",
    "PART_DEFECTIVE": "cannot be used",
    "PART_UNEXPECTED": "is there, though the contract says that it should not be",
}


def absence(part: Part | None, expected: bool) -> str:
    """The code for what is wrong, or nothing."""
    if part is not None and part.defect:
        return "PART_DEFECTIVE"
    if not expected:
        return "PART_UNEXPECTED" if part is not None and part.curves else ""
    return "PART_MISSING" if part is None else "" if part.curves else "PART_EMPTY"


def _said(name: str, code: str, part: Part | None) -> str:
    return f"part {name} {_PROBLEMS[code]}" + (f": {part.defect}" if part and part.defect else ".")


def frame_faults(recording: Recording, frames: Sequence[str]) -> Iterator[Fault]:
    """Each frame once, in the first case in which it is wrong."""
    wrong: set[str] = set()
    for run in (run for run in recording.runs if not run.error):
        missing = [frame for frame in frames if frame not in run.frames]
        for frame in (*missing, *sorted(run.frames.keys() - set(frames))):
            if frame not in wrong:
                wrong.add(frame)
                code, verb = (
                    ("FRAME_MISSING", "lacks") if frame in missing else ("FRAME_SURPLUS", "has a surplus")
                )
                when = "" if run.case.id == BASELINE else f" in {run.case.id}"
                message = f"The geometry {verb} {'a ' * (frame in missing)}frame{when}."
                yield Fault(code=code, key="frames", message=message, frame=frame, case=run.case.id)


def watched_parts(contract: Contract) -> dict[str, PartTerms | None]:
    """Those that must not come and go as they please. A part without a table has None."""
    elsewhere = dict.fromkeys(sorted(parts_named_elsewhere(contract) - contract.parts.keys()))
    return {name: terms for name, terms in contract.parts.items() if not terms.unchecked} | elsewhere


def in_trials(name: str, terms: PartTerms | None, trials: Sequence[Trial]) -> dict[Trial, str]:
    """For each trial, the code for what went wrong with a part that was right before it."""
    if len(trials if terms is None else calling_for(terms, trials)) == len(trials) and all(
        (part := trial.parts.get(name)) and part.curves for trial in trials
    ):
        return {}
    codes = {}
    for trial in trials:
        before, after = trial.parts_before.get(name), trial.parts.get(name)
        if terms is None:
            codes[trial] = absence(after, True) if before and before.curves else ""
        elif code := absence(after, terms.expected_in(trial.frame, trial.values)):
            if not absence(before, terms.expected_in(trial.frame, trial.values_before)):
                codes[trial] = code
        else:
            codes[trial] = ""
    return codes


def part_faults(
    contract: Contract,
    watched: dict[str, PartTerms | None],
    frame: str,
    values: Values,
    parts: dict[str, Part],
    trials: Sequence[Trial],
) -> Iterator[Fault]:
    for name, terms in watched.items():
        key, part = f"parts.{name}", parts.get(name)
        # Whoever names a part that has no table says where it is needed.
        if code := absence(part, terms.expected_in(frame, values) if terms else bool(part and part.curves)):
            strays = parts.keys() - watched.keys() - contract.parts.keys()
            hint = suggest(name, sorted(strays)) if code == "PART_MISSING" and strays else ""
            message = f"The {_said(name, code, part)} {hint if hint.startswith('Did') else ''}".strip()
            yield Fault(code=code, key=key, message=message, parts=(name,), frame=frame)
            continue
        codes = in_trials(name, terms, trials)
        if failing := [trial for trial, code in codes.items() if code]:
            found = suspicions(failing, (trial for trial, code in codes.items() if not code))
            trial = found[0].trial
            code = codes[trial]
            yield Fault(
                code="PART_VANISHED"
                if code in ("PART_MISSING", "PART_EMPTY") and name in trial.parts_before
                else code,
                key=key,
                message=f"{what_changed(contract, trial, found[0].parameters)}, and then the "
                + _said(name, code, trial.parts.get(name)),
                parts=(name,),
                frame=frame,
                case=trial.case.id,
                parameters=blamed(found),
            )


def uncovered_faults(contract: Contract, recording: Recording) -> Iterator[Fault]:
    covered, seen = contract.parts.keys() | parts_named_elsewhere(contract), set()
    for run in recording.runs:
        for frame, geometry in run.frames.items():
            for name in sorted(geometry.parts.keys() - covered):
                if (frame, name) not in seen:
                    seen.add((frame, name))
                    when = "" if run.case.id == BASELINE else f" after a change to {listed(run.case.moves)}"
                    yield Fault(
                        code="PART_UNCOVERED",
                        key=f"parts.{name}",
                        message=f"The model makes a part {name}{when}, and nothing checks it.",
                        parts=(name,),
                        frame=frame,
                        case=run.case.id,
                    )
