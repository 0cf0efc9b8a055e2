"""Judges the geometry that a host hands in. It goes through a recording, so CI replays the same thing."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from msgspec.structs import replace

from sectiongate.checks.wiring.follow_ups import next_follow_ups
from sectiongate.codes import CATALOGUE
from sectiongate.errors import GateError, listed
from sectiongate.evidence.readings import BASELINE
from sectiongate.evidence.report import Report
from sectiongate.evidence.runs import Case, Recording, Run
from sectiongate.files import read_bytes, write_atomically
from sectiongate.gate.check import check
from sectiongate.gate.decide import approve
from sectiongate.gate.project import Project, has_own_checks, open_project
from sectiongate.gate.relock import lock
from sectiongate.gate.results import Results, results_of
from sectiongate.gate.verify import verify_project
from sectiongate.geometry.curves import Frame
from sectiongate.geometry.snapshot import parse_frames
from sectiongate.hosts import requests
from sectiongate.hosts.document_values import station_faults, value_faults
from sectiongate.hosts.planning import case_data, plan_stamp
from sectiongate.hosts.stamps import input_stamps, result_stamps, stamps_of
from sectiongate.hosts.verdicts import Verdict, stale_verdict, verdict_of
from sectiongate.models.hashes import declared_files, model_hashes
from sectiongate.models.plan import Plan, baseline_case
from sectiongate.models.recording import build_recording, encode_recording

_HOST = "The host's geometry"
_REPLANNED = "The contract or a source changed after the cases were planned."
_LOFT_ONLY = """schema = 1
scope = "The pre-loft check alone: no dimension was compared with any source"
geometry.snapshot = "profiles.json"
mutation.skip = "There is no contract."
"""


def check_runs(request: requests.Check) -> Verdict:
    rests_on = input_stamps(request.gate) | stamps_of(map(Path, request.model_files))
    project, results = open_project(request.gate), results_of(request.gate)
    gate = project.gate
    rests_on |= stamps_of(declared_files(gate))
    # A request that gets no further must not leave the last pass on show.
    with results.held():
        results.retire()
    plan = Plan(gate, project.sources, project.inputs, request.workbooks)
    if request.stamp not in (None, plan_stamp(project, plan.cases, request.workbooks)):
        return stale_verdict(gate.contract.scope, [_REPLANNED])
    recording = _recording(project, plan, request)
    report = _checked(project, results, recording)
    baseline_only = request.can_run_more and len(request.runs) == 1 < len(plan.cases)
    verdict = verdict_of(report, recording.baseline.frames, results.page, baseline_only=baseline_only)
    wanted: Sequence[Case] = ()
    if baseline_only:
        wanted = () if verdict.state == "failed" else plan.cases[1:]
    elif request.can_run_more and not report.technical_pass:
        wanted = next_follow_ups(gate.contract, recording.runs, plan.part_of)
    verdict = replace(verdict, cases=[case_data(case, {}) for case in wanted])
    if has_own_checks(gate):
        return verdict
    return replace(verdict, rests_on=rests_on | result_stamps(gate.path, results))


def _recording(project: Project, plan: Plan, request: requests.Check) -> Recording:
    gate, inputs = project.gate, project.inputs
    if twice := [case for case, count in Counter(run.case for run in request.runs).items() if count > 1]:
        raise GateError(_HOST, f"these cases came twice: {listed(twice)}.", "Hand in each case once.")
    if unknown := {fault.code for fault in request.faults} - CATALOGUE.keys():
        raise GateError(
            _HOST, f"there is no code {listed(sorted(unknown))}.", "Run `sectiongate install` again."
        )
    cases = {case.id: case for case in plan.cases}
    for run in request.runs:
        if run.follows in cases and (case := plan.part_of(cases[run.follows], run.levers, run.case)):
            cases.setdefault(case.id, case)
    results = {
        run.case: run.error if run.error or run.frames is None else _frames(run.frames)
        for run in request.runs
    }
    baseline = results.get(BASELINE)
    differences = value_faults(inputs, request.document_values)
    if gate.contract.geometry.host == "revit" and isinstance(baseline, dict):
        differences = chain(differences, station_faults(inputs, baseline))
    return build_recording(
        gate,
        list(cases.values()),
        results,
        through_workbook=request.workbooks,
        model_hashes=model_hashes(gate, [*map(Path, request.model_files), *declared_files(gate)]),
        faults=(*request.faults, *differences),
    )


def _frames(data: dict[str, Any]) -> dict[str, Frame]:
    try:
        frames = {name: msgspec.json.decode(f) if isinstance(f, str) else f for name, f in data.items()}
    except msgspec.DecodeError as error:
        raise GateError(_HOST, f"a frame cannot be read ({error}).", "Build the frames again.") from error
    return parse_frames(frames, "mm", _HOST)


def _checked(project: Project, results: Results, recording: Recording) -> Report:
    with TemporaryDirectory() as folder:
        path = Path(folder, "recording.json")
        write_atomically(path, encode_recording(project.gate, project.inputs, recording))
        return check(project.gate.path, results.folder, recording=path)


def status(request: requests.Status) -> Verdict:
    rests_on = input_stamps(request.gate) | stamps_of(map(Path, request.model_files))
    project, frames = open_project(request.gate), _frames(request.frames)
    gate, results = project.gate, results_of(request.gate)
    rests_on |= stamps_of(declared_files(gate)) | result_stamps(gate.path, results)
    verdict = replace(_standing(project, results, frames), along=_along(project, frames))
    if request.with_lofts and verdict.downstream_allowed:
        from sectiongate.hosts.loft_plans import loft_plans

        return replace(verdict, lofts=loft_plans(gate, project.inputs, frames))
    # Without the model's files there is no telling when the answer lapses.
    return (
        replace(verdict, rests_on=rests_on) if request.model_files and not has_own_checks(gate) else verdict
    )


def _along(project: Project, frames: dict[str, Frame]) -> list[str]:
    """By station, or else as the contract lists them. An approval does not cover the order on a wire."""
    stations = {frame.name: frame.station_mm for frame in project.inputs.frames if frame.name in frames}
    for name, frame in frames.items():
        stations[name] = stations.get(name) if frame.station_mm is None else frame.station_mm
    return list(stations) if None in stations.values() else sorted(stations, key=lambda n: stations[n] or 0)


def _standing(project: Project, results: Results, frames: dict[str, Frame] | None) -> Verdict:
    """The saved result, if it still holds for the sources and for this geometry."""
    if not results.report.exists():
        return stale_verdict(project.gate.contract.scope, ["No check has finished."])
    verification = verify_project(project, results, frames)
    if verification.report is None or not verification.holds:
        findings = verification.findings
        return stale_verdict(verification.scope, [finding.message for finding in findings], findings)
    return verdict_of(verification.report, frames or {}, results.page)


def approve_result(request: requests.Approve) -> Verdict:
    report = approve(request.gate, by=request.by, evidence_hash=request.evidence_hash)
    return verdict_of(report, {}, results_of(request.gate).page)


def export(request: requests.Record) -> dict[str, str]:
    project, target = open_project(request.gate), Path(request.to)
    if target.exists() and not _is_recording(target):
        raise GateError(target, "this file is not a recording, so it was left alone.", "Choose another name.")
    if not request.runs:
        results = results_of(request.gate)
        verdict = _standing(project, results, None if request.frames is None else _frames(request.frames))
        if verdict.state == "stale":
            raise GateError(
                results.report, verdict.body.partition("\n")[0], "Run the check again, then export."
            )
        content = read_bytes(results.geometry)
    else:
        plan = Plan(project.gate, project.sources, project.inputs, request.workbooks)
        if request.stamp not in (None, plan_stamp(project, plan.cases, request.workbooks)):
            raise GateError(project.gate.path, _REPLANNED, "Run the cases again, then export.")
        content = encode_recording(project.gate, project.inputs, _recording(project, plan, request))
    write_atomically(target, content)
    return {"path": str(target), "command": f'sectiongate check "{project.gate.path}" --recording "{target}"'}


def _is_recording(path: Path) -> bool:
    with suppress(msgspec.DecodeError):
        return "provenance" in msgspec.json.decode(read_bytes(path), type=dict[str, msgspec.Raw])
    return False


def check_before_loft(request: requests.Preloft) -> Verdict:
    frames = _frames(request.frames)
    project = _loft_only_project(Path(request.out, "pre-loft"), frames.values())
    # Nobody agreed to these terms, so a new release's thresholds are no drift.
    lock(project.gate.path, reason="The pre-loft check alone.")
    results = results_of(project.gate.path)
    run = Run(case=baseline_case(project.inputs), frames=frames)
    report = _checked(project, results, Recording(runs=(run,)))
    verdict = verdict_of(report, frames, results.page)
    if report.technical_pass:
        return replace(
            verdict, state="passed", headline="PASSED the pre-loft check", downstream_allowed=False
        )
    return verdict


def trial_lofts(request: requests.Lofts) -> dict[str, object]:
    from sectiongate.hosts.loft_plans import loft_plans

    frames = _frames(request.frames)
    with TemporaryDirectory() as folder:
        project = (
            open_project(request.gate) if request.gate else _loft_only_project(Path(folder), frames.values())
        )
        return {"lofts": loft_plans(project.gate, project.inputs, frames)}


def _loft_only_project(folder: Path, frames: Iterable[Frame]) -> Project:
    """A contract of the core's own, which lofts every part."""
    if not (parts := sorted({name for frame in frames for name in frame.parts})):
        raise GateError(_HOST, "there are no profiles.", "Select the curves of at least two sections.")
    lofts = "".join(f"[[lofts]]\npart = {json.dumps(name, ensure_ascii=False)}\n" for name in parts)
    write_atomically(folder / "gate.toml", (_LOFT_ONLY + lofts).encode())
    return open_project(folder)
