"""`verify`: distrusts a saved result."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from msgspec.structs import replace

from sectiongate.errors import GateError
from sectiongate.evidence.readings import Fault
from sectiongate.evidence.report import REPORT_FORMAT, Finding, Report
from sectiongate.files import hash_value, read_bytes
from sectiongate.gate.measuring import gather_evidence
from sectiongate.gate.project import Project, open_project, standing_of
from sectiongate.gate.results import AnyPath, Results, results_of
from sectiongate.geometry.curves import Frame
from sectiongate.guard.claim_rules import claim_faults
from sectiongate.guard.findings import findings_of
from sectiongate.guard.judge import is_intact, judge
from sectiongate.guard.lock import lock_path, read_lock
from sectiongate.guard.replay import replay_faults, stale, stale_faults
from sectiongate.guard.verdict import Standing
from sectiongate.memory import few_collections
from sectiongate.models.recording import read_recording

if TYPE_CHECKING:
    from sectiongate.checks.raster import Overlay


class Replay(NamedTuple):
    """The saved evidence as it is judged today, with what it takes to publish it again."""

    report: Report
    overlays: "Sequence[Overlay]"
    standing: Standing


class Verification(NamedTuple):
    scope: str
    findings: tuple[Finding, ...]  # why the saved result does not hold; none if it does
    replay: Replay | None = None  # only if the evidence is fresh and came out the same again

    @property
    def report(self) -> Report | None:
        return self.replay.report if self.replay else None

    @property
    def holds(self) -> bool:
        return not self.findings

    @property
    def technical_pass(self) -> bool:
        return self.holds and self.report is not None and self.report.technical_pass

    @property
    def downstream_allowed(self) -> bool:
        return self.holds and self.report is not None and self.report.downstream_allowed

    def __bool__(self) -> bool:
        raise TypeError("Ask for .holds, .technical_pass or .downstream_allowed: they differ.")


def verify(
    gate: AnyPath = "gate.toml", out: AnyPath | None = None, *, frames: Mapping[str, Frame] | None = None
) -> Verification:
    """Checks that the result in `out` is fresh, intact and the same when replayed. Runs no model.

    Args:
        frames: a host's geometry as it is now, which must be the geometry that was checked.
    """
    return verify_project(open_project(gate), results_of(gate, out), frames)


@few_collections()
def verify_project(
    project: Project, results: Results, frames: Mapping[str, Frame] | None = None
) -> Verification:
    scope = project.gate.contract.scope
    saved, faults = _read_saved(results)
    lock = read_lock(lock_path(project.gate.path))
    if lock is None:
        faults.append(
            Fault(code="THRESHOLD_NOT_LOCKED_BEFORE_RUN", key="lock", message="The lock is missing.")
        )
    if saved is None or lock is None:
        return Verification(scope, findings_of(faults))
    standing, basis = standing_of(project.gate, lock), saved.evidence.basis
    claims = claim_faults(saved, standing)
    current = replace(basis, terms_hash=hash_value(project.terms), sources=project.inputs.sources)
    if changes := stale_faults(basis, current):
        return Verification(scope, findings_of([*faults, *project.drift_faults(lock), *changes, *claims]))
    try:
        recording = read_recording(project.gate, project.sources, project.inputs, results.geometry)
    except GateError as error:
        return Verification(
            scope, findings_of([*faults, _edited(f"{error.where}: {error.problem}"), *claims])
        )
    evidence, overlays = gather_evidence(project, lock, recording)
    changes = stale_faults(basis, evidence.basis)
    changes += [
        Fault(code="RESULT_STALE", key=fault.key, message=fault.message)
        for fault in recording.faults
        if fault not in saved.evidence.measured.faults
    ]
    changes += [
        stale(f"The model's file {name}")
        for name in evidence.absent_files
        if name not in saved.evidence.absent_files
    ]
    evidence = replace(evidence, absent_files=saved.evidence.absent_files)
    if frames is not None and frames != recording.baseline.frames:
        changes.append(stale("The model's geometry"))
    if changes := changes or replay_faults(saved.evidence, evidence):
        return Verification(scope, findings_of([*faults, *changes, *claims]))
    replay = Replay(judge(evidence, standing), overlays, standing)
    return Verification(scope, findings_of([*faults, *claims]), replay)


def _edited(message: str) -> Fault:
    return Fault(code="RESULT_EDITED", key="report", message=message)


def _read_saved(results: Results) -> tuple[Report | None, list[Fault]]:
    if not results.report.exists():
        raise GateError(results.report, "there is no finished result here.", "Run `sectiongate check` first.")
    try:
        data = msgspec.json.decode(read_bytes(results.report), type=dict[str, object])
        if data.get("format") != REPORT_FORMAT:
            message = f"report.json has format {data.get('format')}, and this release reads {REPORT_FORMAT}."
            return None, [Fault(code="STALE_PAYLOAD_VERSION", key="report", message=message)]
        faults = [] if is_intact(data) else [_edited("report.json was changed after it was written.")]
        return msgspec.convert(data, Report), faults
    except (msgspec.DecodeError, RecursionError) as error:
        return None, [_edited(f"report.json is no longer a whole report ({error}).")]
