"""`check`: lock, regenerate, measure, judge, publish."""

from collections.abc import Callable
from pathlib import Path

from sectiongate.contract.load import contract_path, load_gate
from sectiongate.errors import GateError
from sectiongate.evidence.readings import Fault
from sectiongate.evidence.report import Report
from sectiongate.evidence.runs import Recording, Run
from sectiongate.files import explained, write_atomically
from sectiongate.gate.measuring import gather_evidence
from sectiongate.gate.project import Project, project_of, standing_of, was_used
from sectiongate.gate.regeneration import obtain_recording
from sectiongate.gate.results import AnyPath, Results, results_of
from sectiongate.gate.unchanged import fingerprint, note_run, repeat_run
from sectiongate.guard.judge import judge
from sectiongate.guard.lock import hold_terms, lock_path, mark_provisional
from sectiongate.memory import few_collections
from sectiongate.models.plan import baseline_case
from sectiongate.models.recording import encode_recording

Progress = Callable[[int, int], None]


@few_collections()
def check(
    gate: AnyPath = "gate.toml",
    out: AnyPath | None = None,
    *,
    locked: bool = False,
    recording: AnyPath | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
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
        loaded = load_gate(path)
        seen = None if recording else fingerprint(loaded)
        if seen and (repeated := repeat_run(loaded, seen, results, jobs, progress)):
            results.publish(*repeated)
            return repeated[0]
        project = project_of(loaded)
        used_before = results.any_saved() or was_used(path)
        lock, is_new = hold_terms(
            lock_path(path), project.terms, may_write=not locked, used_before=used_before
        )
        try:
            runs = _runs(project, results, None if recording is None else Path(recording), jobs, progress)
            evidence, overlays = gather_evidence(project, lock, runs)
        except GateError:
            if is_new:
                mark_provisional(lock_path(path), lock)
            raise
        report = judge(evidence, standing_of(loaded, lock))
        write_atomically(results.geometry, geometry := encode_recording(project.gate, project.inputs, runs))
        results.publish(report, views := results.views(report, overlays))
        if seen:
            note_run(loaded, seen, lock, runs, geometry, views)
    return report


def _runs(
    project: Project, results: Results, recording: Path | None, jobs: int, progress: Progress | None
) -> Recording:
    gate, sources, inputs, _ = project
    try:
        return obtain_recording(
            gate,
            sources,
            inputs,
            recording=recording,
            work_folder=results.unfinished,
            jobs=jobs,
            progress=progress,
        )
    except GateError as error:
        # A value in the wrong unit often stops the model, and then it is the value that needs mending.
        blamed = tuple(sorted({name for fault in inputs.measured.faults for name in fault.parameters}))
        if not blamed:
            raise
        message = f"There is no geometry: {' '.join(error.problem.split())}"
        stopped = Fault(code="NO_GEOMETRY", key="geometry", message=message, parameters=blamed)
        return Recording(runs=(Run(case=baseline_case(inputs), frames={}),), faults=(stopped,))
