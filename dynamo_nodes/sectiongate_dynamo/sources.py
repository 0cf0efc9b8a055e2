"""The nodes that read the sources: parameters, cases and searches."""

from __future__ import annotations

from typing import Any

from sectiongate_bridge.core import ask
from sectiongate_bridge.planes import mm_per
from sectiongate_dynamo.ports import Outputs, counted, flattened, node, switch, text
from sectiongate_dynamo.session import full_path


@node(cases=[], parameters=[], frameNames=[])
def read_parameters(contract: object, unit: object, refresh: object) -> Outputs:
    mm_per_unit = mm_per(text("unit", unit))
    answer = ask("parameters", gate=full_path("contract", contract))
    values = {frame["name"]: frame["values"] for frame in answer["frames"]}
    cases = frame_cases(answer, {"id": "baseline", "values": values}, mm_per_unit)
    return {
        "cases": cases,
        "parameters": [case["parameters"] for case in cases],
        "frameNames": list(values),
        "message": f"Read {counted(len(answer['units']), 'parameter')} for {counted(len(cases), 'frame')}.",
    }


@node(cases=[], workbooks=[])
def plan_cases(contract: object, unit: object, through_workbook: object, refresh: object) -> Outputs:
    mm_per_unit = mm_per(text("unit", unit))
    plan = ask_plan(contract, through_workbook)
    cases = [frame_cases(plan, case, mm_per_unit) for case in plan["cases"]]
    return {
        "cases": cases,
        "workbooks": [frames[0]["workbook"] for frames in cases if "workbook" in frames[0]],
        "message": f"Planned {counted(len(cases), 'case')} of {counted(len(plan['frames']), 'frame')}.",
    }


def ask_plan(contract: object, through_workbook: object) -> dict[str, Any]:
    workbooks = switch("throughWorkbook", through_workbook)
    return ask("plan", gate=full_path("contract", contract), workbooks=workbooks)


def frame_cases(plan: dict[str, Any], case: dict[str, Any], mm_per_unit: float) -> list[dict[str, Any]]:
    """One case as a graph takes it: a dictionary for each frame, with lengths in the graph's unit."""
    frames = []
    for frame in plan["frames"]:
        station_mm = frame["station"]
        item = {
            "kind": "case",
            "id": case["id"],
            "stamp": plan.get("stamp"),
            "frame": frame["name"],
            "station": None if station_mm is None else station_mm / mm_per_unit,
        }
        if workbooks := case.get("workbooks"):
            # No values go with the copies: a graph that used them would pass with its Excel node unwired.
            item.update(workbook=next(iter(workbooks.values())), workbooks=workbooks)
        else:
            item["parameters"] = {
                name: _for_graph(plan, name, value, mm_per_unit)
                for name, value in case["values"][frame["name"]].items()
            }
        frames.append(item)
    return frames


def _for_graph(plan: dict[str, Any], name: str, value: Any, mm_per_unit: float) -> Any:
    """A count is an integer, which range() needs. One that is not whole is never rounded."""
    if plan["units"][name] == "mm":
        return value / mm_per_unit
    return int(value) if name in plan["counts"] and value == int(value) else value


@node(found=False, hits=[], unread=[])
def find_in_sources(wanted: object, files: object, refresh: object) -> Outputs:
    paths = [full_path("files", path) for path in list(flattened(files)) or [files]]
    answer = ask("find", text=text("text", wanted), paths=paths)
    hits, unread = answer["hits"], answer["unread"]
    warning = f" Not everything could be read: see the {len(unread)} under unread." if unread else ""
    return {
        "found": bool(hits),
        "hits": hits,
        "unread": unread,
        "message": f"{counted(len(hits), 'hit')} in {counted(len(paths), 'file')}.{warning}",
    }
