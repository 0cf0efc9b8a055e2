"""Damage to the contract, to a model's files and to the product's own never gives a traceback or a pass."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import SLAB_GATE, SLAB_MODEL
from tests.hosts.dynamo.player import new_graph
from tests.sturdiness import damage
from tests.support import run, write_book

by_chance = given(chance=st.randoms(use_true_random=True))
SNAPSHOT = {
    "schema": 1,
    "units": "mm",
    "frames": {
        "main": {
            "station": 0,
            "plane": {"origin": [0, 0, 0], "x_axis": [1, 0, 0], "y_axis": [0, 1, 0]},
            "parts": {
                "slab": [
                    {"points": [[0, 300], [0, 0], [1200, 0], [1200, 300]], "accuracy": 0.01},
                    {"arc": [[0, 300], [600, 200], [1200, 300]], "member": "top"},
                    {"circle": {"center": [600, 100], "radius": 50}},
                ]
            },
        }
    },
}


@pytest.fixture(scope="module")
def approved(tmp_path_factory):
    """A project that has been checked, approved and recorded."""
    folder = tmp_path_factory.mktemp("records") / "sound"
    folder.mkdir()
    write_book(folder / "book.xlsx", {"S": {"A1": "Width", "B1": 1200, "A2": "Depth", "B2": 300}})
    (folder / "model.py").write_text(SLAB_MODEL, encoding="utf-8")
    (folder / "gate.toml").write_text(SLAB_GATE, encoding="utf-8")
    (folder / "export.json").write_text(json.dumps(SNAPSHOT), encoding="utf-8")
    exported = SLAB_GATE.replace('python = "model.py:build"', 'snapshot = "export.json"')
    (folder / "export.toml").write_text(f'{exported}[mutation]\nskip = "Exported"', encoding="utf-8")
    for arguments in (["check"], ["approve", "--by", "Checker"], ["record"], ["verify", "--approved"]):
        assert run(arguments[0], folder, *arguments[1:]).exit_code == 0
    result = run("check", folder / "export.toml")
    assert result.exit_code == 0, result.output
    return folder


def spoilt(approved, name, chance):
    """A copy of the project with one file damaged, and whether that file's data is still the same."""
    shutil.rmtree(folder := approved.with_name("spoilt"), ignore_errors=True)
    before = (shutil.copytree(approved, folder) / name).read_bytes()
    after = chance.choice([damage.in_transit, damage.in_json, damage.in_json])(chance, before)
    (folder / name).write_bytes(after)
    try:
        return folder, json.loads(after) == json.loads(before)
    except ValueError:
        return folder, False


@pytest.mark.parametrize(
    "name", ["gate-results/report.json", "gate-results/checked-geometry.json", "gate.lock"]
)
@by_chance
def test_a_damaged_result_or_lock_does_not_verify(approved, name, chance):
    folder, is_same = spoilt(approved, name, chance)
    assert run("verify", folder, "--approved").exit_code in ((0, 1, 2) if is_same else (1, 2))


@pytest.mark.parametrize("name", ["gate-results/report.json", "gate.approvals.json"])
@by_chance
def test_a_check_survives_damage_to_what_the_last_one_left(approved, name, chance):
    folder, _ = spoilt(approved, name, chance)
    assert run("check", folder, "--recording", folder / "gate.recording.json").exit_code in (0, 2)


@by_chance
def test_a_damaged_recording_does_not_pass(approved, chance):
    folder, is_same = spoilt(approved, "gate.recording.json", chance)
    result = run("check", folder, "--recording", folder / "gate.recording.json")
    assert result.exit_code in ((0, 1, 2) if is_same else (1, 2))


@by_chance
def test_a_damaged_snapshot_is_judged_or_refused(approved, chance):
    folder, _ = spoilt(approved, "export.json", chance)
    passes = run("check", folder / "export.toml").exit_code == 0
    assert not passes or b"1200" in (folder / "export.json").read_bytes()


@by_chance
def test_a_mistyped_contract_never_loosens_the_lock(approved, chance):
    shutil.rmtree(folder := approved.with_name("spoilt"), ignore_errors=True)
    contract = shutil.copytree(approved, folder) / "export.toml"
    (folder / "export.json").write_text(json.dumps(SNAPSHOT).replace("1200", "1300"), encoding="utf-8")
    pattern = chance.choice([rb'(?<==) "[^"]*"', rb"\w+", rb".*\n", rb"\W"])
    contract.write_bytes(damage.in_matches(chance, contract.read_bytes(), pattern))
    assert run("check", contract).exit_code in (1, 2)


@by_chance
def test_a_damaged_graph_is_audited_or_refused(approved, chance):
    graph = new_graph()
    rows = graph.function(
        "DSOffice.Data.OpenXMLImportExcel@string,string,int,int,bool",
        filePath=graph.ask_file("Book", "book.xlsx"),
    )
    graph.watch("Width", graph.code("rows[0][1] + 1200", rows=rows)[0])
    content = chance.choice([damage.in_transit, damage.in_json, damage.in_json])(chance, graph.encode())
    (path := approved.with_name("a.dyn")).write_bytes(content)
    assert run("audit", path, "--against", approved / "book.xlsx").exit_code in (0, 2)
