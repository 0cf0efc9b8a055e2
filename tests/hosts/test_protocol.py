"""The core's side of the bridge, with a few lines of Python for a host."""

import json
from pathlib import Path

import pytest

from sectiongate.hosts import requests
from sectiongate.hosts.protocol import reply_to
from sectiongate.hosts.stamps import stamps_of
from sectiongate_bridge.core import PROTOCOL
from tests.support import edit, run, set_cell, write_book

CONTRACT = """
schema = 1
scope = "A slab"
sources.book = "slab.xlsx"
geometry.host = "revit"
parameters.span = { cell = "book:S!A1", unit = "m" }
parameters.finish = { cell = "book:S!A2", unit = "none", choices = ["smooth", "rough"] }
parts.slab = { width = "span", height = "10 if finish == 'rough' else 0" }
"""
PLANE = {"origin": [100, 200, 300], "x_axis": [0, 1, 0], "y_axis": [0, 0, 1]}


def ask(request, **fields):
    question = {"protocol": PROTOCOL, "request": request, **fields}
    return json.loads(reply_to(json.dumps(question, default=str).encode()))


def frames_of(values):
    slab = {"points": [[0, 0], [values["span"], 10 * (values["finish"] == "rough")]], "id": "slab"}
    return {"main": {"parts": {"slab": [slab]}, "plane": PLANE}}


def recorded(gate):
    plan = ask("plan", gate=gate)
    runs = [{"case": case["id"], "frames": frames_of(case["values"]["main"])} for case in plan["cases"]]
    return {"gate": gate, "stamp": plan["stamp"], "runs": runs}


def square(station, size=1000, **parts):
    corners = [[0, 0], [size, 0], [size, size], [0, size], [0, 0]]
    return {"station": station, "parts": {'터널 "A"': [corners], **parts}}


@pytest.fixture
def gate(tmp_path):
    write_book(tmp_path / "slab.xlsx", {"S": {"A1": 6, "A2": "smooth"}})
    (tmp_path / "gate.toml").write_text(CONTRACT, encoding="utf-8")
    return tmp_path / "gate.toml"


def test_a_frame_may_come_as_text(gate):
    request = recorded(gate)
    expected = ask("check", **request)["evidenceHash"]
    for case in request["runs"]:
        case["frames"] = {name: json.dumps(frame) for name, frame in case["frames"].items()}
    assert ask("check", **request)["evidenceHash"] == expected
    assert "cannot be read" in ask("status", gate=gate, frames={"main": "{"})["error"]


def test_both_sides_speak_one_protocol_and_another_is_refused():
    assert requests.PROTOCOL == PROTOCOL
    assert "install" in ask("version", protocol=PROTOCOL + 1)["error"]


@pytest.mark.parametrize(
    "question", [b"", b"[]", b'{"protocol": 1, "request": "guess"}', b'{"protocol": 1, "request": "check"}']
)
def test_a_request_that_cannot_be_read_gets_a_message(question):
    assert "cannot be read" in json.loads(reply_to(question))["error"]


def test_parameters_and_hits_come_with_their_places(gate):
    [frame] = ask("parameters", gate=gate.parent)["frames"]
    assert frame["values"] == {"span": 6000, "finish": "smooth"}
    assert len(ask("find", text="smooth", paths=[gate.with_name("slab.xlsx")])["hits"]) == 1


def test_planned_workbooks_get_new_paths_when_the_source_changes(gate):
    old = [Path(case["workbooks"]["book"]) for case in ask("plan", gate=gate, workbooks=True)["cases"]]
    assert len(set(old)) == len(old) > 2 and all(path.is_file() for path in old)
    set_cell(gate.with_name("slab.xlsx"), "S", "A1", 7)
    new = Path(ask("plan", gate=gate, workbooks=True)["cases"][0]["workbooks"]["book"])
    assert new.is_file() and not any(path.exists() for path in old)


def test_a_result_goes_from_stale_through_approval_and_back(gate):
    request = recorded(gate)
    frames, moved = request["runs"][0]["frames"], frames_of({"span": 6000.1, "finish": "smooth"})
    assert ask("status", gate=gate, frames=frames)["state"] == "stale"
    checked = ask("check", **request)
    assert (checked["state"], checked["downstreamAllowed"]) == ("awaiting approval", False)
    assert ask("status", gate=gate, frames=moved)["evidenceHash"] == ""
    assert "evidenceHash" in ask("approve", gate=gate, by="Checker")["error"]
    assert "no longer the result" in ask("approve", gate=gate, by="Checker", evidenceHash="other")["error"]
    assert ask("approve", gate=gate, by="Checker", evidenceHash=checked["evidenceHash"])["state"] == "passed"
    assert ask("status", gate=gate, frames=frames)["downstreamAllowed"] is True
    for other in (moved, {}):
        assert ask("status", gate=gate, frames=other)["downstreamAllowed"] is False


@pytest.mark.parametrize(
    "name",
    ["gate.toml", "slab.xlsx", "gate.lock", "gate.approvals.json", "gate-results/report.json", "model.dyn"],
)
def test_a_verdict_rests_on_every_file_that_could_change_it(gate, name):
    gate.with_name("model.dyn").write_text("{}", encoding="utf-8")
    request, model = recorded(gate), {"modelFiles": [gate.with_name("model.dyn")]}
    rests_on = ask("check", **request, **model)["restsOn"]
    assert ask("status", gate=gate, frames=request["runs"][0]["frames"], **model)["restsOn"] == rests_on
    assert json.loads(json.dumps(stamps_of(map(Path, rests_on)))) == rests_on
    assert str(gate.parent / name) in rests_on


def test_cases_planned_before_an_edit_are_stale_and_take_the_last_pass_off_show(gate):
    request = recorded(gate)
    ask("check", **request)
    set_cell(gate.with_name("slab.xlsx"), "S", "A1", 7)
    assert ask("check", **request)["state"] == "stale"
    assert not (gate.parent / "gate-results" / "report.json").exists()
    assert "changed after" in ask("record", **request, to=gate.with_name("export.json"))["error"]


def test_a_baseline_alone_never_passes(gate):
    request = recorded(gate)
    planned, request["runs"] = request["runs"][1:], request["runs"][:1]
    assert ask("check", **request)["state"] == "failed"
    waiting = ask("check", **request, canRunMore=True)
    assert (waiting["state"], waiting["technicalPass"]) == ("stale", False)
    assert [case["id"] for case in waiting["cases"]] == [case["case"] for case in planned]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda runs: {"runs": []}, "no geometry for today's values"),
        (lambda runs: {"runs": [*runs, runs[1]]}, "came twice"),
        (lambda runs: {"faults": [{"code": "NEW", "key": "", "message": ""}]}, "no code NEW"),
    ],
)
def test_runs_that_cannot_be_judged_get_a_message(gate, change, words):
    request = recorded(gate)
    assert words in ask("check", **request | change(request["runs"]))["error"]


def test_a_finding_has_its_elements_and_its_point_in_the_models_axes(gate):
    request = recorded(gate)
    request["runs"][0]["frames"] = frames_of({"span": 6010, "finish": "smooth"})
    finding = next(f for f in ask("check", **request)["findings"] if f["code"] == "DIMENSION_MISMATCH")
    [place] = finding["places"]
    assert finding["elementIds"] == ["slab"]
    assert place["point"] == [100, 200 + place["atMm"][0], 300 + place["atMm"][1]]


@pytest.mark.parametrize(
    ("values", "differs"),
    [
        ({}, False),
        ({"span": [6000.5], "finish": ["Smooth "]}, False),
        ({"span": [6000, 6000.6]}, True),
        ({"finish": ["rough"]}, True),
    ],
)
def test_a_documents_values_are_compared_with_the_workbooks(gate, values, differs):
    verdict = ask("check", **recorded(gate), documentValues={"main": values})
    assert [finding["code"] for finding in verdict["findings"]] == ["REVIT_VALUE_DIFFERS"] * differs


def test_an_export_replays_and_overwrites_nothing_but_a_recording(gate):
    request, target = recorded(gate), gate.with_name("export.json")
    for _ in range(2):
        assert ask("record", **request, to=target)["path"] == str(target)
    assert run("check", gate, "--recording", target).exit_code == 0
    for kept in (gate, gate.with_name("slab.xlsx"), gate.with_name("gate.lock")):
        before = kept.read_bytes()
        assert "left alone" in ask("record", **request, to=kept)["error"]
        assert kept.read_bytes() == before


def test_the_pre_loft_check_alone_allows_nothing_downstream(tmp_path):
    passed = ask("preloft", frames={"a": square(0), "b": square(5000)}, out=tmp_path)
    assert (passed["state"], passed["technicalPass"], passed["downstreamAllowed"]) == ("passed", True, False)
    line = [[[0, 0], [1, 1000]]]
    failed = ask("preloft", frames={"a": square(0, kerb=line), "b": square(5000, kerb=line)}, out=tmp_path)
    assert [finding["code"] for finding in failed["findings"]] == ["LOFT_OPEN_LOOP"]
    assert "no profiles" in ask("preloft", frames={}, out=tmp_path)["error"]


def test_each_hole_is_lofted_with_the_outline_around_it_and_one_section_is_no_loft():
    def ring(x, radius):
        return [{"arc": [[x - s * radius, 0], [x, s * radius], [x + s * radius, 0]]} for s in (1, -1)]

    twin = {"tubes": ring(0, 900) + ring(5000, 800) + ring(5000, 700)}
    frames = {"a": {"station": 0, "parts": twin}, "b": {"station": 1000, "parts": twin}}
    [plan] = ask("lofts", frames=frames)["lofts"]

    def positions(rings):
        return sorted(position for position, _ in rings[1]["curves"])

    found = [(positions(tube["outline"]), [*map(positions, tube["holes"])]) for tube in plan["tubes"]]
    assert sorted(found) == [([0, 1], []), ([2, 3], [[4, 5]])]
    assert "two profiles" in ask("lofts", frames={"a": frames["a"]})["lofts"][0]["problem"]


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ('parameters.spam = "Span"', 'Did you mean "span"'),
        ('parameters.span = { name = "Span", absent = "A limit" }', "marked absent"),
        ('parts = { slab = "Thin", kerb = ["thin"] }', "given for two parts"),
    ],
)
def test_revit_terms_that_contradict_the_contract_are_refused(gate, terms, words):
    edit(gate, "parts.slab", "revit." + terms + "\nparts.slab")
    assert words in ask("parameters", gate=gate)["error"]
