"""The node that turns geometry into a frame, and the sorting of frames into the runs of a recording."""

from __future__ import annotations

import json
from typing import Any

from sectiongate_bridge.curves import ACCURACY_MM, Converted
from sectiongate_bridge.errors import BridgeError
from sectiongate_bridge.snapshots import frame_data
from sectiongate_dynamo.conversions import as_checked, curves_from_dynamo, plane_from_dynamo
from sectiongate_dynamo.keeping import packed
from sectiongate_dynamo.ports import Outputs, counted, flattened, made_by, number, text, wrong

Frame = dict[str, Any]

BASELINE = "baseline"


def build_frame(
    part_names: object,
    geometry: object,
    unit: object,
    plane: object,
    case: object,
    name: object,
    station: object,
) -> Outputs:
    """A frame that could not be built carries its problem on, since nobody watches inside a custom node."""
    frame: Frame = {"kind": "frame", "case": BASELINE, "name": "main"}
    try:
        if case is not None:
            planned = made_by("case", "case", case)
            frame.update(case=planned["id"], name=planned["frame"], stamp=planned["stamp"])
            frame["throughWorkbook"] = "workbook" in planned
            station = planned["station"] if station is None else station
        if name != "":
            frame["name"] = text("frameName", name)
        parts = _named_geometry(part_names, geometry)
        onto = plane_from_dynamo(plane, text("unit", unit))
        curves = {part: _part_curves(part, items, plane, onto) for part, items in parts.items()}
        data = frame_data(curves, onto, None if station is None else number("station", station))
    except BridgeError as error:
        return {"frame": {**frame, "problem": str(error)}, "message": f"Could not run. {error}"}
    # As text, the figures cross between nodes in one piece and keep their order.
    frame["data"] = json.dumps(data)
    if frame["case"] == BASELINE:
        kept = {
            (frame["name"], part): [copy for item in items for copy in as_checked(item, plane)]
            for part, items in parts.items()
        }
        frame.update(packed(kept))
    notes = [f"{counted(len(parts), 'part')} in {frame['name']}."]
    for part, found in data["parts"].items():
        if not found["curves"]:
            notes.append(f'"{part}" is empty.')
        elif found["off_plane"] > ACCURACY_MM:
            notes.append(f'"{part}" lies up to {found["off_plane"]:.2f} mm off the plane, and was projected.')
    return {"frame": frame, "message": " ".join(notes)}


def _named_geometry(part_names: object, geometry: object) -> dict[str, list[Any]]:
    names = [text("partNames", name) for name in flattened(part_names)]
    if geometry is None:
        raise wrong("geometry", geometry, "curves, surfaces or solids")
    groups = geometry if isinstance(geometry, list) and len(names) != 1 else [geometry]
    if len(groups) != len(names):
        raise BridgeError(
            f'"partNames" has {counted(len(names), "name")} and "geometry" {counted(len(groups), "item")}. '
            "Give one item, or one list, for each name."
        )
    if repeated := [name for name in names if names.count(name) > 1]:
        raise BridgeError(f'"{repeated[0]}" is in "partNames" twice. Put its geometry in one list.')
    parts = {name: list(flattened(group)) for name, group in zip(names, groups)}
    if not any(parts.values()):
        raise BridgeError('"geometry" is empty. Look for a warning on the nodes before it.')
    return parts


def _part_curves(name: str, items: list[Any], cutter: object, plane: Any) -> list[Converted]:
    try:
        return [curve for item in items for curve in curves_from_dynamo(item, cutter, plane)]
    except Exception as error:  # the geometry kernel raises .NET exceptions of many kinds
        raise BridgeError(f'Part "{name}": {str(error).splitlines()[0]}') from error


def frames_of(value: object) -> list[Frame]:
    frames = [made_by("frame", "frames", item) for item in flattened(value)]
    if not frames:
        raise BridgeError('"frames" is empty. Read the message of the nodes before it.')
    return frames


def recording_of(frames: list[Frame]) -> dict[str, Any]:
    """The fields of a request to judge these frames. Each knows its case, so their order is free."""
    runs: dict[str, dict[str, Any]] = {}
    errors: dict[str, str] = {}
    for frame in frames:
        case, name = frame["case"], frame["name"]
        run = runs.setdefault(case, {})
        if "problem" in frame:
            errors.setdefault(case, f"Frame {name}: {frame['problem']}")
        elif name in run:
            raise BridgeError(
                f'Frame "{name}" of case "{case}" arrived twice. Connect "case" on BuildFrame, '
                "and keep the lacing of the nodes before it on Auto or Shortest."
            )
        else:
            run[name] = frame["data"]
    if BASELINE in errors:
        raise BridgeError(errors[BASELINE])
    plans = {(frame["stamp"], frame["throughWorkbook"]) for frame in frames if frame.get("stamp")}
    if len(plans) > 1:
        raise BridgeError("These frames come from different plans. Feed them all from one PlanCases node.")
    stamp, workbooks = plans.pop() if plans else (None, False)
    return {
        "runs": [
            {"case": case, "error": errors[case]} if case in errors else {"case": case, "frames": run}
            for case, run in runs.items()
        ],
        "stamp": stamp,
        "workbooks": workbooks,
    }
