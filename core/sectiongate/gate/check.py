"""`check`: lock, regenerate, measure, judge, publish."""

from collections.abc import Callable
from pathlib import Path

from sectiongate.contract.load import contract_path
from sectiongate.errors import GateError
from sectiongate.evidence.report import Report
from sectiongate.files import explained, write_atomically
from sectiongate.gate.measuring import gather_evidence
from sectiongate.gate.project import decisions_path, open_project
from sectiongate.gate.regeneration import obtain_recording
from sectiongate.gate.results import AnyPath, results_of
from sectiongate.guard.judge import judge
from sectiongate.guard.lock import hold_terms, lock_path, mark_provisional
from sectiongate.models.recording import encode_recording


def check(
    gate: AnyPath = "gate.toml",
    out: AnyPath | None = None,
    *,
    locked: bool = False,
    recording: AnyPath | None = None,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Runs every check and writes the results to `out`. Raises GateError if it could not run.

    Args:
        locked: refuse to write gate.lock, as CI should.
        recording: replay this recording in place of the model.
        jobs: how many cases to regenerate side by side.
        progress: told how many cases have finished, and of how many.
    """
    path, results = contract_path(Path(gate)), results_of(gate, out)
    if not results.folder.exists():
        # A mistyped contract should not leave a new folder behind.
        with explained(path, "read"):
            path.stat()
    with results.held():
        results.retire()
        project = open_project(path)
        used_before = results.any_saved() or results_of(path).any_saved() or decisions_path(path).exists()
        lock, is_new = hold_terms(
            lock_path(path), project.terms, may_write=not locked, used_before=used_before
        )
        try:
            runs = obtain_recording(
                project.gate,
                project.sources,
                project.inputs,
                recording=None if recording is None else Path(recording),
                work_folder=results.folder / "unfinished-cases",
                jobs=jobs,
                progress=progress,
            )
            evidence, overlays = gather_evidence(project, lock, runs)
        except GateError:
            if is_new:
                mark_provisional(lock_path(path), lock)
            raise
        report = judge(evidence, project.standing(lock))
        write_atomically(results.geometry, encode_recording(project.gate, project.inputs, runs))
        results.publish(report, overlays)
    return report
