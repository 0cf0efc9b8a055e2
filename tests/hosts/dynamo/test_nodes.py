"""Each node's ports, and what it does with input that must never pass."""

import json
import sys

import pytest

from sectiongate.hosts.install_dynamo import install
from tests.hosts.dynamo.player import PRELUDE, Code, Player, add, new_graph, save, watch_all
from tests.support import edit, run, set_cell, write_book

CONTRACT = """
schema = 1
scope = "A deck"
sources.book = "deck.xlsx"
geometry.host = "dynamo"
parameters.width = { cell = "book:Deck!B1", unit = "mm" }
parts.deck.width = "width"
"""
DECK = "case = IN[0][0]\nOUT = [case, line((0, 0), (case['parameters']['width'], 0))]"


@pytest.fixture
def folder(tmp_path):
    write_book(tmp_path / "deck.xlsx", {"Deck": {"A1": "Deck width", "B1": 8000}})
    (tmp_path / "gate.toml").write_text(CONTRACT, encoding="utf-8")
    return tmp_path


def deck_frame(graph, cases, script=DECK):
    case, deck = graph.code("made[0]", "made[1]", made=graph.python("Deck", PRELUDE + script, cases))
    return add(graph, "BuildFrame", partNames="deck", geometry=deck, unit="m", case=case)["frame"]


def fanned_out(graph, lines="line((0, 0), (case['parameters']['width'], 0))"):
    """Calls BuildFrame's code for each case, where a user would wrap it in a custom node."""
    script = f"""{PRELUDE}from sectiongate_dynamo.frames import build_frame
OUT = [build_frame("deck", {lines}, "m", Plane.XY(), case, "", None)["frame"] for case, in IN[0]]"""
    return graph.python("Fan out", script, add(graph, "PlanCases", unit="m")["cases"])


def checked(player, folder, frames="IN[0]", **model):
    graph = new_graph()
    check = add(graph, "Check", frames=graph.python("Spoil", f"OUT = {frames}", fanned_out(graph, **model)))
    watch_all(graph, check)
    watch_all(graph, add(graph, "FailingPlaces", result=check["result"], unit="m"), "places.")
    watch_all(graph, add(graph, "OpenReport", result=check["result"]), "report.")
    watch_all(graph, add(graph, "Gate", result=check["result"], partName="deck"), "gate.")
    played = player.play(save(graph, folder))
    assert played.warnings == []
    return played.watches


def test_parameters_come_in_the_graphs_unit(player, folder):
    read = player.call(folder, "ReadParameters", unit="m", contract=f'"{folder / "gate.toml"}"').watches
    assert (read["parameters"], read["frameNames"]) == ([{"width": 8.0}], ["main"])
    set_cell(folder / "deck.xlsx", "Deck", "B1", 9000)
    assert player.call(folder, "ReadParameters", unit="m").watches["parameters"] == [{"width": 9.0}]


def test_a_count_comes_as_an_integer(player, folder):
    set_cell(folder / "deck.xlsx", "Deck", "B2", 3)
    count = 'parameters.lanes = { cell = "book:Deck!B2", unit = "none", integer = true }'
    (folder / "gate.toml").write_text(CONTRACT + count, encoding="utf-8")
    graph = new_graph()
    script = "OUT = [len(range(case['parameters']['lanes'])) for case, in IN[0]]"
    graph.watch("lanes", graph.python("Lanes", script, add(graph, "PlanCases", unit="m")["cases"]))
    lanes = player.play(save(graph, folder)).watches["lanes"]
    assert lanes[0] == 3 and len(set(lanes)) > 1


def test_workbook_cases_give_paths_and_withhold_the_values(player, folder):
    plan = player.call(folder, "PlanCases", unit="m", throughWorkbook=True).watches
    assert len(set(plan["workbooks"])) == len(plan["cases"]) > 1
    assert not any("parameters" in case for frames in plan["cases"] for case in frames)


def test_find(player, folder):
    found = player.call(folder, "FindInSources", text="deck WIDTH", files=["deck.xlsx"]).watches
    assert found["found"]
    assert "Deck!A1" in json.dumps(found["hits"])
    assert not player.call(folder, "FindInSources", text="kerb", files="deck.xlsx").watches["found"]


def test_a_pass_shows_nothing_failing_and_opens_the_report(player, folder):
    watches = checked(player, folder, frames="IN[0][::-1]")
    assert (watches["passed"], watches["state"]) == (True, "awaiting approval")
    assert watches["places.geometry"] == watches["gate.geometry"] == []
    assert watches["report.path"] == str(folder / "gate-results" / "report.html")


def test_a_failure_shows_its_geometry(player, folder):
    watches = checked(player, folder, lines="line((0, 0), (7, 0))")
    assert (watches["passed"], watches["state"], watches["gate.allowed"]) == (False, "failed", False)
    assert watches["places.geometry"] == ["Line"]
    assert len(watches["places.points"]) == len(watches["places.labels"]) > 0


@pytest.mark.parametrize(
    ("frames", "words"),
    [
        ("None", '"frames" received null'),
        ("[[], []]", '"frames" is empty'),
        ("IN[0] + [None]", '"frames" received null'),
        ("IN[0] + [3]", "needs a frame"),
        ("IN[0] + IN[0][:1]", "arrived twice"),
        ("IN[0][:1]", "case"),
        ("IN[0][1:]", "no geometry for today's values"),
        ("IN[0][:1] + [dict(frame, stamp='other') for frame in IN[0][1:]]", "different plans"),
        ("[dict(frame, stamp='old') for frame in IN[0]]", "STALE"),
    ],
)
def test_frames_that_do_not_match_the_plan_never_pass(player, folder, frames, words):
    watches = checked(player, folder, frames)
    assert (watches["passed"], watches["gate.allowed"], watches["gate.geometry"]) == (False, False, [])
    assert words in watches["message"]


def test_a_case_that_gives_no_geometry_is_a_finding(player, folder):
    watches = checked(player, folder, lines="line((0, 0), (8, 0)) if case['id'] == 'baseline' else None")
    assert watches["state"] == "failed"
    assert "received null" in " ".join(watches["findings"])


def test_the_gate_gives_the_checked_geometry_in_station_order(player, folder):
    terms = """
    mutation.skip = "Drawn once."
    frames = { unit = "m", list = [{ name = "far", station = 9 }, { name = "near", station = 2 }] }
    """
    (folder / "gate.toml").write_text(CONTRACT + terms, encoding="utf-8")
    graph = new_graph()
    decks = {"far": "line((0, 0), (8, 0))", "near": "joined(line((0, 0), (8, 0)))"}
    frames = [
        add(graph, "BuildFrame", partNames="deck", geometry=Code(deck), unit="m", frameName=name)
        for name, deck in decks.items()
    ]
    check = add(graph, "Check", frames=graph.python("List", "OUT = IN", *(f["frame"] for f in frames)))
    watch_all(graph, add(graph, "Gate", result=check["result"], partName="deck"))
    player.play(path := save(graph, folder))
    run("approve", folder, "--by", "Checker")
    assert player.play(path).watches["geometry"] == ["PolyCurve", "Line"]


def test_a_result_that_dynamo_kept_does_not_outlive_its_approval(player, folder):
    """Dynamo re-runs only the nodes whose inputs changed, so Gate may be handed an old result."""
    graph = new_graph()
    script = "import sys\nsys.kept = getattr(sys, 'kept', {})\nOUT = sys.kept.setdefault(IN[1], IN[0])"
    result = add(graph, "Check", frames=fanned_out(graph))["result"]
    result = graph.python("Keep", script, result, graph.ask("Key", str(folder)))
    watch_all(graph, add(graph, "Gate", result=result, partName=graph.ask("Part", "deck")))
    path = save(graph, folder)
    assert not player.play(path).watches["allowed"]
    run("approve", folder, "--by", "Checker")
    for _ in range(2):  # Dynamo has disposed of what Gate gave the first time
        assert player.play(path).watches["geometry"] == ["Line"]
    assert "Choose from: deck" in player.play(path, {"Part": "dek"}).watches["message"]
    set_cell(folder / "deck.xlsx", "Deck", "A9", "A new note")
    assert not player.play(path).watches["allowed"]
    run("approve", folder, "--by", "Checker")
    assert "not the one on this wire" in player.play(path).watches["message"]


@pytest.mark.parametrize(
    ("node", "inputs", "words"),
    [
        ("ReadParameters", {"unit": "m", "contract": "absent.toml"}, "absent.toml"),
        ("ReadParameters", {"unit": "m", "saved": False}, "Save the graph"),
        ("PlanCases", {"unit": "m", "throughWorkbook": "yes"}, "true or false"),
        ("FindInSources", {"text": "a", "files": []}, '"files"'),
        ("Check", {"frames": [], "timeLimit": 0}, "above 0"),
        ("CheckLoft", {"curves": [[]], "unit": "m"}, '"curves" is empty'),
        ("CheckLoft", {"curves": Code("[P(0, 0)]"), "unit": "m"}, "received a Point"),
        ("Gate", {"result": True, "partName": "deck"}, "needs a result"),
        ("Gate", {"result": {"downstreamAllowed": True}, "partName": "deck"}, "needs a result"),
        ("FailingPlaces", {"result": None, "unit": "m"}, "received null"),
        ("OpenReport", {"result": None}, "received null"),
        ("ExportRecording", {"frames": None}, "received null"),
        ("KeepCase", {"frames": []}, "is empty"),
    ],
)
def test_a_node_that_cannot_run_says_why_and_gives_nothing(player, folder, node, inputs, words):
    watches = player.call(folder, node, **inputs).watches
    assert words in watches.pop("message")
    assert not any(value for name, value in watches.items() if name != "state")


@pytest.mark.parametrize("name", ["deck.xlsx", "gate.toml", "model.dyn"])
def test_an_export_never_overwrites_the_users_files(player, folder, name):
    graph = new_graph()
    watch_all(graph, add(graph, "ExportRecording", frames=fanned_out(graph), path=name))
    path = save(graph, folder)
    before = (folder / name).read_bytes()
    assert player.play(path).watches["path"] is None
    assert (folder / name).read_bytes() == before


def stepping_graph(folder, script=DECK):
    graph = new_graph()
    frame = deck_frame(graph, add(graph, "NextCase", unit="m")["cases"], script)
    kept = add(graph, "KeepCase", frames=frame)
    watch_all(graph, kept, "kept.")
    watch_all(graph, add(graph, "Check", frames=kept["frames"]))
    return save(graph, folder)


def step_through(player, path):
    """The last run's watches, having held that the countdown is true and that no earlier run passes."""
    watches = player.play(path).watches
    for runs_left in range(int(watches["kept.message"].split(" more")[0].split()[-1]), 0, -1):
        assert f"{runs_left} more" in watches["kept.message"]
        assert not watches["passed"]
        watches = player.play(path).watches
    assert watches["kept.done"]
    return watches


def test_one_case_for_each_run(player, folder):
    path = stepping_graph(folder)
    assert step_through(player, path)["passed"]
    assert player.play(path).watches["passed"]
    # The baseline stays the same, so only the graph's hash can show that the kept cases are void.
    edit(path, "case['parameters']['width']", "8")
    assert step_through(player, path)["state"] == "failed"


@pytest.mark.skipif(sys.platform == "win32", reason="the silent core is a shell script")
def test_a_missing_or_silent_core_gives_a_message(tmp_path, folder):
    (package,) = install(tmp_path / "packages")
    core = tmp_path / "python"
    (package / "extra" / "sectiongate_bridge" / "core_python.txt").write_text(str(core), encoding="utf-8")
    graph = new_graph()
    frame = add(graph, "BuildFrame", partNames="deck", geometry=Code("line((0, 0), (8, 0))"), unit="m")[
        "frame"
    ]
    watch_all(graph, add(graph, "Check", frames=frame, timeLimit=0.3))
    with Player(package) as player:
        assert "cannot be started" in player.call(folder, "SelfCheck").watches["message"]
        core.write_text("#!/bin/sh\nexec sleep 60\n", encoding="utf-8")
        core.chmod(0o755)
        watches = player.play(save(graph, folder)).watches
    assert "no answer in 0.3 s" in watches["message"]
    assert not watches["passed"]
