"""What a host needs to know before it regenerates: frames, values and cases."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from sectiongate.contract.revit import RevitTerms
from sectiongate.evidence.runs import Case
from sectiongate.files import hash_value
from sectiongate.gate.project import Project, open_project
from sectiongate.gate.results import results_of
from sectiongate.hosts import requests
from sectiongate.hosts.stamps import input_stamps, stamps_of
from sectiongate.models.copies import BookCopies
from sectiongate.models.plan import plan_cases
from sectiongate.units import inner_unit


def describe(request: requests.Parameters | requests.Plan) -> dict[str, Any]:
    rests_on = input_stamps(request.gate)
    project = open_project(request.gate)
    answer = _contract_data(project)
    if isinstance(request, requests.Plan):
        cases = plan_cases(project.gate, project.sources, project.inputs, request.workbooks)
        stamp = plan_stamp(project, cases, request.workbooks)
        copies: list[dict[str, Path]] = [{} for _ in cases]
        if request.workbooks:
            copies = _write_copies(project, cases, results_of(request.gate).folder, stamp)
            rests_on |= stamps_of(path for books in copies for path in books.values())
        answer["stamp"] = stamp
        answer["cases"] = [case_data(case, books) for case, books in zip(cases, copies, strict=True)]
    return answer | {"restsOn": rests_on}


def plan_stamp(project: Project, cases: Sequence[Case], through_workbook: bool) -> str:
    return hash_value([project.terms, project.inputs.sources, cases, through_workbook])


def _contract_data(project: Project) -> dict[str, Any]:
    contract = project.gate.contract
    revit = contract.revit or RevitTerms()
    named = (name for _, (kind, name) in contract.all_references() if kind == "part")
    return {
        "scope": contract.scope,
        "frames": [
            {
                "name": frame.name,
                "station": frame.station_mm,
                "values": {name: value.value for name, value in frame.values.items()},
            }
            for frame in project.inputs.frames
        ],
        "framesFromModel": bool(contract.lofts) and not (contract.frames or contract.parameters),
        "units": {name: inner_unit(parameter.unit) for name, parameter in contract.parameters.items()},
        "counts": [name for name, p in contract.parameters.items() if p.is_count],
        "parts": sorted({*contract.parts, *named}),
        "revit": msgspec.structs.replace(
            revit, parameters={name: revit.parameter(name) for name in contract.parameters}
        ),
    }


def case_data(case: Case, copies: Mapping[str, Path]) -> dict[str, Any]:
    return {
        "id": case.id,
        "values": case.values,
        "workbooks": {source: str(path) for source, path in copies.items()},
        "follows": case.follows,
        "levers": list(case.moves) if case.follows else [],
    }


def _write_copies(project: Project, cases: Sequence[Case], out: Path, stamp: str) -> list[dict[str, Path]]:
    # New content gets new paths, because Dynamo does not run a node again whose input is the same.
    folder = out / "case-workbooks" / stamp[:12]
    for older in set(folder.parent.glob("[0-9a-f]" * 12)) - {folder}:
        shutil.rmtree(older, ignore_errors=True)
    copies = BookCopies(project.gate, project.sources, project.inputs)
    return [copies.write(case, folder / str(number)) for number, case in enumerate(cases)]
