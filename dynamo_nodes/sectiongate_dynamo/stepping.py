"""One case for each run of the graph, kept on disk, for logic that cannot be wrapped in a custom node."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

from sectiongate_bridge.errors import BridgeError
from sectiongate_bridge.planes import mm_per
from sectiongate_dynamo.frames import BASELINE, Frame, frames_of, recording_of
from sectiongate_dynamo.ports import Outputs, counted, node, text
from sectiongate_dynamo.session import full_path, model_files
from sectiongate_dynamo.sources import ask_plan, frame_cases


class _Shelf:
    """The cases that this graph has built. It empties when the plan or the saved graph changes."""

    def __init__(self, contract: object, through_workbook: object) -> None:
        self.plan = ask_plan(contract, through_workbook)
        files, gate = [Path(path) for path in model_files()], Path(full_path("contract", contract))
        self._path = (gate if gate.is_dir() else gate.parent) / "gate-results" / f"{files[0].stem}.kept.json"
        try:
            saved = b"".join(path.read_bytes() for path in files)
        except OSError as error:
            raise BridgeError(
                f"{error.filename} cannot be read ({error.strerror}). Save the graph."
            ) from error
        self._key = [self.plan["stamp"], through_workbook, hashlib.sha256(saved).hexdigest()]
        try:
            key, cases = json.loads(self._path.read_bytes())
        except (OSError, ValueError, TypeError):
            key, cases = None, {}
        self.cases: dict[str, list[Frame]] = cases if key == self._key else {}

    def waiting(self) -> list[dict[str, Any]]:
        return [case for case in self.plan["cases"] if case["id"] not in self.cases]

    def save(self) -> None:
        try:
            self._path.parent.mkdir(exist_ok=True)
            self._path.write_text(json.dumps([self._key, self.cases]), encoding="utf-8")
        except OSError as error:
            raise BridgeError(
                f"{self._path} cannot be written ({error.strerror}). Check the folder."
            ) from error


@node(cases=[], workbook=None)
def next_case(contract: object, unit: object, through_workbook: object, refresh: object) -> Outputs:
    """Ends with the baseline again, so that the verdict and the preview are of the live geometry."""
    mm_per_unit, shelf = mm_per(text("unit", unit)), _Shelf(contract, through_workbook)
    case = (shelf.waiting() or shelf.plan["cases"])[0]
    frames = frame_cases(shelf.plan, case, mm_per_unit)
    return {"cases": frames, "workbook": frames[0].get("workbook"), "message": f"Case {case['id']}."}


@node(frames=[], done=False)
def keep_case(value: object, contract: object) -> Outputs:
    frames = frames_of(value)
    recording = recording_of(frames)
    run, *others = recording["runs"]
    shelf = _Shelf(contract, recording["workbooks"])
    if others or recording["stamp"] != shelf.plan["stamp"]:
        raise BridgeError(
            'These frames are not of the present case. Connect "cases" of NextCase to "case" of BuildFrame, '
            'and change "refresh".'
        )
    kept = [{key: item for key, item in frame.items() if key != "geometry"} for frame in frames]
    if run["case"] == BASELINE and shelf.cases.get(BASELINE) != kept:
        shelf.cases.clear()  # the others came from a graph that has been edited since
    shelf.cases[run["case"]] = kept
    shelf.save()
    if runs_left := len(shelf.waiting()) + (run["case"] != BASELINE or bool(shelf.waiting())):
        return {"message": f'Kept {run["case"]}. {counted(runs_left, "more run")}: change "refresh" and run.'}
    changed = [frame for case, stored in shelf.cases.items() if case != BASELINE for frame in stored]
    return {"frames": frames + changed, "done": True, "message": "Every case is kept."}
