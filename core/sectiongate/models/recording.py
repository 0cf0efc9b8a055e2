"""A recording: the baseline as a snapshot, every other case as its differences, and what they rest on."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError, listed
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.readings import BASELINE, Fault
from sectiongate.evidence.runs import Case, Recording, Run
from sectiongate.files import hash_bytes, hash_value, read_text
from sectiongate.geometry.curves import Frame, Part
from sectiongate.geometry.snapshot import frames_data, parse_frames, part_data
from sectiongate.models.hashes import declared_files, hash_model_file, relative_name
from sectiongate.models.plan import Plan, baseline_case
from sectiongate.models.snapshots import decode_snapshot
from sectiongate.sources.library import Sources

# How a recording starts, and a host's plain export does not.
OPENING = re.compile(rb'\s*\{\s*"schema":\s*1,\s*"units":\s*"mm",\s*"provenance":')


class _SavedCase(msgspec.Struct, omit_defaults=True):
    id: str
    values_hash: str
    follows: str = ""
    levers: tuple[str, ...] = ()  # of a follow-up
    error: str = ""
    frames: dict[str, Any] = {}  # only what differs from the baseline
    lost_frames: tuple[str, ...] = ()
    lost_parts: dict[str, list[str]] = {}


class _Provenance(msgspec.Struct):
    sources: dict[str, str]
    baseline_hash: str
    plan_hash: str
    model_files: dict[str, str]
    through_workbook: bool
    faults: tuple[Fault, ...]


def build_recording(
    gate: Gate,
    cases: Sequence[Case],
    results: Mapping[str, dict[str, Frame] | str],
    *,
    through_workbook: bool,
    model_hashes: Mapping[str, str] | None = None,
    faults: Iterable[Fault] = (),
) -> Recording:
    """For hosts. `results` has each case's frames, or the error that the host gave in their place."""
    if not isinstance(baseline := results.get(BASELINE, "the host gave none."), dict):
        raise GateError(gate.path, f"there is no geometry for today's values: {baseline}", "Run the model.")
    runs = [
        Run(case=case, frames={}, error=result or "No geometry.")
        if isinstance(result := results[case.id], str)
        else Run(case=case, frames=result)
        for case in cases
        if case.id in results
    ]
    return Recording(
        runs=tuple(runs),
        model_hashes=dict(sorted((model_hashes or {}).items())),
        faults=(*faults, *_tally(cases, list(results))),
        through_workbook=through_workbook,
    )


def _tally(planned: Sequence[Case], given: list[str]) -> Iterator[Fault]:
    wanted, found = Counter(case.id for case in planned), Counter(given)
    # With nothing to change, one run is a whole answer.
    if (missing := wanted - found) and any(case.moves for case in planned):
        yield _fault(
            "CASE_MISSING", f"The plan has {len(planned)} cases, and these are missing: {listed(missing)}."
        )
    if surplus := found - wanted:
        yield _fault(
            "CASE_SURPLUS", f"These cases are not in the plan, or are there twice: {listed(surplus)}."
        )


def _fault(code: str, message: str) -> Fault:
    return Fault(code=code, key="recording", message=message)


def _values_hash(case: Case) -> str:
    return hash_value([case.id, case.against, case.values])[:16]


def _baseline_hash(inputs: Inputs) -> str:
    return hash_value([baseline_case(inputs).values, [frame.station_mm for frame in inputs.frames]])


def _plan_hash(cases: Iterable[Case]) -> str:
    return hash_value([[_values_hash(case), case.moves] for case in cases if not case.follows])


def _differences(
    run: Run, baseline: Mapping[str, Frame]
) -> tuple[dict[str, Frame], list[str], dict[str, list[str]]]:
    """The frames that differ, with only their changed parts; and the frames and parts that are gone."""
    changed, lost_parts = {}, {}
    for name, frame in run.frames.items():
        if (before := baseline.get(name)) is None:
            changed[name] = frame
        elif frame != before:
            parts = {
                key: part
                for key, part in frame.parts.items()
                if (old := before.parts.get(key)) is not part and old != part
            }
            changed[name] = msgspec.structs.replace(frame, parts=parts)
            if lost := sorted(before.parts.keys() - frame.parts.keys()):
                lost_parts[name] = lost
    return changed, [] if run.error else sorted(baseline.keys() - run.frames.keys()), lost_parts


def geometry_hash(recording: Recording) -> str:
    baseline = recording.baseline.frames
    cases = [(run.case.id, run.error, _differences(run, baseline)) for run in recording.runs[1:]]
    # Spelling every coordinate out as JSON would take several times as long.
    return hash_bytes(msgspec.msgpack.encode([baseline, cases], order="sorted"))


def encode_recording(gate: Gate, inputs: Inputs, recording: Recording) -> bytes:
    @cache
    def spelled(part: Part) -> msgspec.Raw:
        return msgspec.Raw(msgspec.json.encode(part_data(part), order="sorted"))

    baseline, cases = recording.baseline.frames, []
    for run in recording.runs[1:]:
        changed, lost_frames, lost_parts = _differences(run, baseline)
        cases.append(
            _SavedCase(
                id=run.case.id,
                values_hash=_values_hash(run.case),
                follows=run.case.follows,
                levers=tuple(run.case.moves) if run.case.follows else (),
                error=run.error,
                frames=frames_data(changed, spelled),
                lost_frames=tuple(lost_frames),
                lost_parts=lost_parts,
            )
        )
    provenance = _Provenance(
        sources={source.name: source.content_hash for source in inputs.sources},
        baseline_hash=_baseline_hash(inputs),
        plan_hash=_plan_hash(run.case for run in recording.runs),
        model_files=recording.model_hashes,
        through_workbook=recording.through_workbook,
        faults=recording.faults,
    )
    data = {
        "schema": 1,
        "units": "mm",
        "provenance": provenance,
        "frames": frames_data(baseline, spelled),
        "cases": cases,
    }
    return msgspec.json.encode({**data, "seal": hash_value(data)})


def read_recording(gate: Gate, sources: Sources, inputs: Inputs, path: Path) -> Recording:
    """A recording, or a plain snapshot as its baseline alone. What is stale or wrong becomes its faults."""
    text = read_text(path)
    data = decode_snapshot(text, path, quickly=bool(OPENING.match(text[:200].encode())))
    baseline = Run(
        case=baseline_case(inputs), frames=parse_frames(data.get("frames"), data.get("units"), path)
    )
    if "seal" not in data and not data.get("cases"):
        return Recording(runs=(baseline,))
    try:
        provenance = msgspec.convert(data.get("provenance"), _Provenance)
        saved = msgspec.convert(data.get("cases"), list[_SavedCase])
    except msgspec.ValidationError as error:
        raise GateError(path, f"this recording is damaged ({error}).", "Record it again.") from error
    intact = data.pop("seal", None) == hash_value(data)
    faults = list(provenance.faults) if intact else [_fault("RECORDING_ALTERED", "The recording was edited.")]
    runs = [baseline]
    if changed := list(_changed_since(gate, sources, inputs, provenance)):
        faults.append(_fault("RECORDING_STALE", f"Since the recording was made, {listed(changed)} changed."))
    elif saved and not gate.contract.mutation.skip:
        plan = Plan(gate, sources, inputs, provenance.through_workbook)
        cases, of_cases = _matched(plan, saved, provenance)
        runs += [_restored(case, entry, baseline.frames, path) for case, entry in cases]
        faults += of_cases
    return Recording(
        runs=tuple(runs),
        model_hashes=provenance.model_files,
        faults=tuple(dict.fromkeys(faults)),
        through_workbook=provenance.through_workbook,
    )


def _changed_since(gate: Gate, sources: Sources, inputs: Inputs, provenance: _Provenance) -> Iterator[str]:
    recorded = provenance.sources
    edited = [s.path for s in inputs.sources if recorded.get(s.name) != s.content_hash]
    yield from edited
    if not edited and provenance.baseline_hash != _baseline_hash(inputs):
        yield "the parameters or frames of the contract"
    # A recording is also for machines that do not have the model.
    present = [name for name in provenance.model_files if gate.file(name).is_file()]
    if gate.contract.geometry.dxf and present:
        from sectiongate.models.dxf import dxf_hashes

        now = dxf_hashes(gate, sources, inputs)
    else:
        now = {name: hash_model_file(gate.file(name)) for name in present}
    yield from (name for name in now if now[name] != provenance.model_files.get(name))
    # The contract may since have been pointed at another model, or `files` may match more.
    entry = (gate.contract.geometry.python or "").rpartition(":")[0]
    files = [gate.file(entry)] if entry and gate.file(entry).is_file() else []
    with suppress(GateError):
        files += declared_files(gate) if gate.contract.geometry.kind in ("python", "command") else []
    yield from sorted({relative_name(gate, file) for file in files} - now.keys())


def _matched(
    plan: Plan, saved: list[_SavedCase], provenance: _Provenance
) -> tuple[list[tuple[Case, _SavedCase]], list[Fault]]:
    """Each saved case with the planned case that it claims to be, if it is."""
    known = {case.id: case for case in plan.cases}
    for entry in saved:
        parent = known.get(entry.follows)
        if parent and entry.id not in known and (case := plan.part_of(parent, entry.levers, entry.id)):
            known[entry.id] = case
    claimed = {entry.id: entry for entry in saved}
    pairs = [
        (case, claimed[case.id]) for case in known.values() if case.id in claimed and case.id != BASELINE
    ]
    wrong = [case.id for case, entry in pairs if entry.values_hash != _values_hash(case)]
    faults = list(_tally(list(known.values()), [BASELINE, *(entry.id for entry in saved)]))
    if provenance.plan_hash != _plan_hash(plan.cases) and (wrong or not provenance.faults):
        return [], [_fault("RECORDING_STALE", "The contract now needs other cases than those recorded.")]
    if wrong:
        faults.append(
            _fault("CASE_MISLABELLED", f"These cases hold other values than planned: {listed(wrong)}.")
        )
    return [(case, entry) for case, entry in pairs if case.id not in wrong], faults


def _restored(case: Case, entry: _SavedCase, baseline: Mapping[str, Frame], path: Path) -> Run:
    if entry.error:
        return Run(case=case, frames={}, error=entry.error)
    frames = {name: frame for name, frame in baseline.items() if name not in entry.lost_frames}
    for name, frame in parse_frames(entry.frames, "mm", f"{path}, {entry.id}").items():
        before, lost = baseline[name].parts if name in baseline else {}, entry.lost_parts.get(name, ())
        kept = {key: part for key, part in before.items() if key not in lost}
        frames[name] = msgspec.structs.replace(frame, parts=kept | frame.parts)
    return Run(case=case, frames=frames)
