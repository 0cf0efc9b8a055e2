"""Everything that touches the model or its result. The model runs only when the user asks."""

from datetime import date
from pathlib import Path

from sectiongate.contract.drawings import file_of
from sectiongate.contract.load import load_gate
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError
from sectiongate.evidence.report import Report
from sectiongate.files import stamp
from sectiongate.gate.drafting.trials import run_baseline
from sectiongate.gate.project import decisions_path, open_project, read_decisions, was_used
from sectiongate.gate.regeneration import obtain_recording
from sectiongate.gate.results import results_of
from sectiongate.gate.verify import verify_project
from sectiongate.guard.lock import lock_path, read_lock, today
from sectiongate.guard.terms import drift
from sectiongate.models.runner import Runner
from sectiongate.reports import words
from sectiongate.reports.page import report_page
from sectiongate.sources.inputs import read_inputs
from sectiongate.sources.library import Sources
from sectiongate.studio.editing import Raw
from sectiongate.studio.folder import Folder


def require_inside(gate: Gate, folder: Folder) -> list[Path]:
    """A result shows what its files hold, so none of them may lie outside the project. Gives the files."""
    contract, geometry = gate.contract, gate.contract.geometry
    names = [contract.source(name).path for name in contract.sources]
    for drawing in contract.drawings.values():
        frames = [drawing.frame] if drawing.frame else []
        if "{frame}" in drawing.image and not frames:
            for name in names:
                folder.file(name)
            frames = [frame.name for frame in read_inputs(gate, Sources(gate)).frames]
        names += [file_of(drawing.image.replace("{frame}", frame)) for frame in frames or [""]]
    results = results_of(gate.path)
    own = (
        results.report,
        results.previous,
        results.geometry,
        lock_path(gate.path),
        decisions_path(gate.path),
    )
    model = (geometry.python or "").rpartition(":")[0] or geometry.snapshot or geometry.dxf or ""
    return [folder.file(name) for name in (*names, model, *map(str, own)) if name]


def part_names(sources: Sources, recording: Path | None) -> list[str]:
    """From one run with today's values, or from what a host recorded or last had checked."""
    gate, results = sources.gate, results_of(sources.gate.path)
    inputs, geometry = read_inputs(gate, sources), gate.contract.geometry
    if geometry.python or geometry.command:
        with Runner(gate, sources, inputs) as runner:
            frames = run_baseline(gate, runner, inputs).frames
    else:
        if geometry.host and recording is None and results.geometry.exists():
            recording = results.geometry
        elif geometry.host and recording is None:
            host = geometry.host.title()
            remedy = f"Add them by name below, or save and run the check once in {host}."
            raise GateError("", f"only {host} knows the model's parts so far.", remedy)
        recorded = obtain_recording(gate, sources, inputs, recording=recording, work_folder=results.folder)
        frames = recorded.baseline.frames
    return list(dict.fromkeys(name for frame in frames.values() for name in frame.parts))


def unaccepted_changes(path: Path, folder: Folder) -> list[str]:
    """What needs a reason before the saved contract can be checked."""
    require_inside(load_gate(path), folder)
    project, lock = open_project(path), read_lock(lock_path(path))
    used_before = was_used(path)
    if lock is None:
        return ["The lock is missing, though this gate has been checked before."] if used_before else []
    return [] if lock.provisional and not used_before else drift(lock.terms, project.terms)


class Outcome:
    """The saved result as `verify` finds it, and its page. A result that does not hold is not shown."""

    def __init__(self, path: Path, folder: Folder) -> None:
        self._path, self._folder = path, folder
        self.page = ""
        # Verifying replays every check, so a result is kept until one of its files is saved or the day ends.
        self._kept: tuple[date, dict[Path, object], Raw] | None = None

    def view(self) -> Raw:
        if self._kept:
            day, stamps, shown = self._kept
            if day == today() and all(stamp(file) == then for file, then in stamps.items()):
                return shown
        self._kept, self.page = None, ""
        path, results = self._path, results_of(self._path)
        self._folder.file(decisions_path(path).name)
        approvals = read_decisions(path).approvals
        view: Raw = {"state": "none", "revocable": any(not approval.revoked for approval in approvals)}
        if not results.report.exists():
            return view
        gate = load_gate(path)
        day, stamps = today(), {file: stamp(file) for file in (path, *require_inside(gate, self._folder))}
        verification = verify_project(open_project(path), results)
        if not (verification.holds and verification.replay):
            reasons = [message for finding in verification.findings for message in words.messages(finding)]
            return view | {"state": "stale", "reasons": reasons}
        report, overlays, _ = verification.replay
        # Rendered afresh, since nothing vouches for the report.html on disk.
        self.page = report_page(report, overlays, results.previous_report())
        view |= _summary(report) | {"file": str(results.page.relative_to(path.parent))}
        code = {file: stamp(file) for file in map(gate.file, report.evidence.basis.model_hashes)}
        self._kept = day, code | stamps, view
        return view


def _summary(report: Report) -> Raw:
    return {
        "state": report.state,
        "headline": words.headline(report),
        "evidenceHash": report.evidence_hash,
        "seal": report.seal,
        "caveat": words.RECORD_NOT_SIGNATURE,
        "differences": {
            key: role.reason
            for drawing in report.evidence.drawings
            for role in drawing.roles
            if (key := f"{drawing.name}.{role.name}") in report.authority_differences
        },
    }
