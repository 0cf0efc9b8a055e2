"""The nodes that ask the core for a verdict, and those that act on one."""

from __future__ import annotations

import json
import webbrowser
from pathlib import Path
from typing import Any

from sectiongate_bridge.core import ask
from sectiongate_bridge.errors import BridgeError
from sectiongate_bridge.planes import mm_per
from sectiongate_dynamo.conversions import point_to_dynamo
from sectiongate_dynamo.frames import BASELINE, frames_of, recording_of
from sectiongate_dynamo.keeping import Kept, copies, packed, unpacked
from sectiongate_dynamo.ports import Outputs, counted, made_by, node, number, switch, text, wrong
from sectiongate_dynamo.session import full_path, model_files

_LONGEST_WAIT_S = 3600
NO_VERDICT: Outputs = {"result": None, "passed": False, "state": "could not run", "findings": []}


@node(**NO_VERDICT)
def check(frames: object, contract: object, time_limit_s: object, refresh: object) -> Outputs:
    seconds = number("timeLimit", time_limit_s)
    if not 0 < seconds <= _LONGEST_WAIT_S:
        raise wrong("timeLimit", time_limit_s, f"seconds, above 0 and up to {_LONGEST_WAIT_S}")
    built, contract_path = frames_of(frames), full_path("contract", contract)
    verdict = ask("check", seconds, gate=contract_path, modelFiles=model_files(), **recording_of(built))
    baseline = [frame for frame in built if frame["case"] == BASELINE]
    kept = {owner: items for frame in baseline for owner, items in unpacked(frame).items()}
    data = json.dumps({frame["name"]: frame["data"] for frame in baseline})
    return shown(verdict, kept, contract=contract_path, frames=data)


def shown(verdict: dict[str, Any], kept: Kept, **for_gate: str) -> Outputs:
    return {
        "result": {"kind": "result", "verdict": json.dumps(verdict), **packed(kept), **for_gate},
        "passed": verdict["technicalPass"],
        "state": verdict["state"],
        "findings": [f"{finding['code']}: {finding['message']}" for finding in verdict["findings"]],
        "message": verdict["text"],
    }


def _opened(value: object) -> tuple[dict[str, Any], dict[str, Any]]:
    result = made_by("result", "result", value)
    return result, json.loads(result["verdict"])


@node(geometry=[], allowed=False)
def gate(value: object, part_name: object, refresh: object) -> Outputs:
    """Hands on what was checked, so that no other geometry can be wired through."""
    result, checked = _opened(value)
    name = text("partName", part_name)
    if "contract" not in result:
        raise BridgeError("CheckLoft has no contract, so it cannot open the gate. Connect a Check node.")
    if not checked["technicalPass"]:
        return {"message": f"Shut. {checked['headline']}"}
    # Dynamo keeps a node's old outputs, and the approval may have been given or revoked since.
    now = ask(
        "status", gate=result["contract"], frames=json.loads(result["frames"]), modelFiles=model_files()
    )
    if now["evidenceHash"] != checked["evidenceHash"] and now["downstreamAllowed"]:
        return {"message": "Shut. The approved result is not the one on this wire. Run Check again."}
    if not now["downstreamAllowed"]:
        return {"message": f"Shut. {now['headline']}"}
    kept = unpacked(result)
    if not (geometry := [copies(items) for frame in now["along"] if (items := kept.get((frame, name)))]):
        known = sorted({part for _, part in kept})
        raise BridgeError(f'No frame has a part "{name}". Choose from: {", ".join(known)}.')
    if all(len(items) == 1 for items in geometry):
        geometry = [items[0] for items in geometry]
    return {"geometry": geometry, "allowed": True, "message": f"Open. {now['headline']}"}


@node(points=[], labels=[], geometry=[])
def failing_places(value: object, unit: object) -> Outputs:
    (result, verdict), mm_per_unit = _opened(value), mm_per(text("unit", unit))
    kept = unpacked(result)
    blocking = [finding for finding in verdict["findings"] if finding["blocking"]]
    places = [(finding, place) for finding in blocking for place in finding["places"]]
    located = [(finding, place) for finding, place in places if place["point"]]
    parts = dict.fromkeys((place["frame"], part) for finding, place in places for part in finding["parts"])
    return {
        "points": [point_to_dynamo(place["point"], mm_per_unit) for _, place in located],
        "labels": [f"{place['frame']}: {finding['message']}" for finding, place in located],
        "geometry": copies(item for owner in parts for item in kept.get(owner, ())),
        "message": f"{counted(len(blocking), 'blocking finding')}, with {counted(len(located), 'point')}.",
    }


@node(path=None)
def export_recording(frames: object, contract: object, path: object) -> Outputs:
    contract_path, to = full_path("contract", contract), full_path("path", path)
    recording = recording_of(frames_of(frames))
    answer = ask("record", gate=contract_path, to=to, modelFiles=model_files(), **recording)
    return {"path": answer["path"], "message": "Exported. Commit it with the contract and the graph."}


@node(path=None)
def open_report(value: object, wanted: object) -> Outputs:
    report = Path(_opened(value)[1]["report"])
    if not report.is_file():
        raise BridgeError("This result has no report, or it has been deleted. Run Check again.")
    if not switch("open", wanted):
        return {"path": str(report), "message": 'Set "open" to true to show the report.'}
    opened = webbrowser.open(str(report))
    return {"path": str(report), "message": "Opened." if opened else "No browser answered. Open the path."}
