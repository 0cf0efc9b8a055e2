"""`record`: every case, saved for replay."""

from collections.abc import Callable
from pathlib import Path

from sectiongate.errors import GateError
from sectiongate.files import read_bytes, write_atomically
from sectiongate.gate.project import open_project
from sectiongate.gate.regeneration import obtain_recording
from sectiongate.gate.results import AnyPath, results_of
from sectiongate.memory import few_collections
from sectiongate.models.recording import OPENING, encode_recording


@few_collections()
def record(
    gate: AnyPath = "gate.toml",
    out: AnyPath | None = None,
    *,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[Path, int]:
    """Returns the file that was written, and how many cases it holds. `out` may be a folder."""
    project, results = open_project(gate), results_of(gate)
    beside = project.gate.path.with_suffix(".recording.json")
    path = beside if out is None else Path(out) / beside.name if Path(out).is_dir() else Path(out)
    if project.gate.contract.geometry.kind not in ("python", "command"):
        raise GateError(
            project.gate.place("geometry"),
            "only a python or command model can be regenerated from here.",
            "Record a Dynamo or Revit model from its host.",
        )
    if path.is_file() and path.stat().st_size and not OPENING.match(read_bytes(path)):
        raise GateError(
            path, "this file exists and is not a recording, so it is kept.", "Choose another name."
        )
    with results.held():
        recording = obtain_recording(
            project.gate,
            project.sources,
            project.inputs,
            recording=None,
            work_folder=results.unfinished,
            jobs=jobs,
            progress=progress,
        )
    write_atomically(path, encode_recording(project.gate, project.inputs, recording))
    return path, len(recording.runs)
