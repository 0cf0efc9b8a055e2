import json

import pytest

from sectiongate.errors import GateError
from sectiongate.files import hash_value
from sectiongate.gate.check import check
from sectiongate.gate.project import open_project
from sectiongate.gate.record import record
from sectiongate.models.hashes import hash_model_file
from sectiongate.models.plan import plan_cases
from sectiongate.models.recording import build_recording, encode_recording
from tests.models.gates import COMMAND, PYTHON, box, judged, run_gate, write_gate
from tests.support import blocking_codes, edit, run, set_cell

PARAMETERS = dict.fromkeys("abcdef", 1000)
PARTS = {name: f'width = "{name}"' for name in PARAMETERS}
SOUND = "def build(p):\n    return {name: box(p[name]) for name in p}\n"
FAULTY = """
def build(p):
    assert p["f"] <= 1000
    names = [name for name in p if name != "d" or p["e"] >= 1000]
    return {name: box(p[name], x=0.01 * (name == "a" and p["c"] != 1000)) for name in names}
"""


@pytest.fixture
def recorded(tmp_path):
    path = write_gate(tmp_path, PARAMETERS, PARTS, model=SOUND, frames=2)
    return path, record(path)[0]


@pytest.mark.parametrize("model", [SOUND, FAULTY], ids=["sound", "faulty"])
def test_replay_gives_the_same_verdict_with_no_model(tmp_path, model):
    path = write_gate(tmp_path, PARAMETERS, PARTS, model=model, frames=2)
    live = check(path)
    assert blocking_codes(live) == (
        set() if model == SOUND else {"MODEL_CRASHED", "PARAMETER_LEAKS", "PART_VANISHED"}
    )
    assert run("record", path, "--out", tmp_path / "cases.json").exit_code == 0
    (tmp_path / "model.py").unlink()
    replayed = check(path, recording=tmp_path / "cases.json")
    assert (replayed.findings, replayed.evidence.wiring) == (live.findings, live.evidence.wiring)
    edit(path, PYTHON, 'snapshot = "cases.json"')
    assert run_gate(path).measured.checks == live.evidence.measured.checks


def test_a_commands_recording_replays_as_one_through_the_workbook(tmp_path):
    model = 'write({"main": {"a": box(read(sys.argv[1])["main"]["A1"])}})'
    path = write_gate(tmp_path, {"a": 1000}, {"a": 'width = "a"'}, model=model, geometry=COMMAND)
    result = run_gate(path, recording=record(path)[0])
    assert (result.findings, result.wiring.exercised) == ((), "workbook")


def test_a_checkout_that_changes_line_ends_or_layout_is_not_stale(recorded):
    path, file = recorded
    model = path.with_name("model.py")
    model.write_bytes(model.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    file.write_text(json.dumps(json.loads(file.read_bytes()), indent=1), encoding="utf-8-sig")
    assert run_gate(path, recording=file).findings == ()


@pytest.mark.parametrize(
    "change",
    [
        lambda path: set_cell(path.with_name("book.xlsx"), "S1", "A1", 1001),
        lambda path: set_cell(path.with_name("book.xlsx"), "S1", "Z9", 1),
        lambda path: edit(path.with_name("model.py"), "p[name]", "1000"),
        lambda path: edit(path, 'A1", unit = "mm"', 'A1", unit = "mm", range = [5, 5000]'),
        lambda path: (path.with_name("new.py").touch(), edit(path, "model.py", "new.py")),
    ],
    ids=["parameter", "other cell", "model", "plan", "another model"],
)
def test_a_stale_recording_never_passes(recorded, change):
    path, file = recorded
    change(path)
    assert "RECORDING_STALE" in run_gate(path, recording=file).codes


def relabel(cases):
    cases[0]["id"], cases[1]["id"] = cases[1]["id"], cases[0]["id"]


@pytest.mark.parametrize("resealed", [False, True])
@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda cases: cases.pop(2), "CASE_MISSING"),
        (lambda cases: cases.pop(), "CASE_MISSING"),
        (lambda cases: cases.clear(), "MUTATION_NOT_RUN"),
        (lambda cases: cases.append(cases[0]), "CASE_SURPLUS"),
        (lambda cases: cases.append(cases[0] | {"id": "case 99"}), "CASE_SURPLUS"),
        (relabel, "CASE_MISLABELLED"),
    ],
)
def test_wrong_cases_never_pass(recorded, change, code, resealed):
    path, file = recorded
    data = json.loads(file.read_bytes())
    seal = data.pop("seal")
    change(data["cases"])
    file.write_text(json.dumps(data | {"seal": hash_value(data) if resealed else seal}), encoding="utf-8")
    codes = run_gate(path, recording=file).codes
    assert codes == {code} if resealed else "RECORDING_ALTERED" in codes


def test_record_overwrites_only_a_recording(recorded):
    path, file = recorded
    assert record(path, file)[0] == file
    with pytest.raises(GateError, match="not a recording"):
        record(path, path.with_name("model.py"))


def snapshot_gate(folder, content, parameters, more=""):
    path = write_gate(
        folder, parameters, {"a": "width = 1000"}, geometry='snapshot = "export.json"', more=more
    )
    (folder / "export.json").write_text(content, encoding="utf-8")
    return path


EXPORT = json.dumps({"schema": 1, "units": "m", "frames": {"main": {"parts": {"a": box(1)}}}})


@pytest.mark.parametrize(
    ("parameters", "more", "codes"),
    [
        ({}, "", set()),
        ({"w": 1}, "", {"MUTATION_NOT_RUN"}),
        ({"w": 1}, '[mutation]\nskip = "exported"', set()),
    ],
)
def test_a_plain_snapshot_passes_only_if_there_is_nothing_to_mutate(tmp_path, parameters, more, codes):
    path = snapshot_gate(tmp_path, EXPORT, parameters, more)
    assert blocking_codes(check(path)) == codes
    assert run("verify", path).exit_code == (1 if codes else 0)
    edit(tmp_path / "export.json", "100", "101")
    assert run("verify", path).exit_code == 1


def test_nan_in_a_snapshot_is_a_finding(tmp_path):
    assert run_gate(snapshot_gate(tmp_path, EXPORT.replace("100", "NaN"), {})).codes == {"PART_DEFECTIVE"}


@pytest.mark.parametrize(
    "content",
    [
        "",
        EXPORT[:-5],
        EXPORT.replace('{"a":', '{"a": [], "a":'),
        "[]",
        "[" * 99999,
        EXPORT.replace('"units": "m", ', ""),
        EXPORT.replace('"schema": 1', '"schema": 2'),
        EXPORT[:-1] + ', "cases": [1]}',
    ],
    ids=["empty", "cut short", "a name twice", "a list", "deep", "no units", "newer", "damaged cases"],
)
def test_a_file_that_is_no_snapshot_is_refused(tmp_path, content):
    with pytest.raises(GateError, match=r"export\.json"):
        run_gate(snapshot_gate(tmp_path, content, {}))


def test_a_host_that_skips_a_case_fails_now_and_on_replay(recorded):
    path, file = recorded
    project = open_project(path)
    results = {run.case.id: run.frames for run in run_gate(path, recording=file).recording.runs}
    cases = plan_cases(project.gate, project.sources, project.inputs, False)
    assert (
        judged(project, build_recording(project.gate, cases, results, through_workbook=False)).findings == ()
    )
    del results["case 2"]
    recording = build_recording(project.gate, cases, results, through_workbook=False)
    path.with_name("model.py").unlink()
    file.write_bytes(encode_recording(project.gate, project.inputs, recording))
    assert judged(project, recording).codes == run_gate(path, recording=file).codes == {"CASE_MISSING"}


@pytest.mark.parametrize(
    ("change", "same"),
    [
        (lambda graph: graph["View"]["NodeViews"][0].update(X=5, Name="moved"), True),
        (lambda graph: graph["View"].update(Zoom=9), True),
        (lambda graph: graph["Nodes"].reverse(), True),
        (lambda graph: graph["View"]["NodeViews"][0].update(Excluded=True), False),
        (lambda graph: graph["Nodes"][0].update(Code="OUT = 8520"), False),
        (lambda graph: graph["Connectors"].pop(), False),
    ],
)
def test_a_graphs_hash_is_of_its_logic(corpus, tmp_path, change, same):
    original = corpus / "dynamo" / "SingleColumnAscending_OpenXml.dyn"
    graph = json.loads(original.read_bytes())
    change(graph)
    (tmp_path / "copy.dyn").write_text(json.dumps(graph), encoding="utf-8")
    assert (hash_model_file(tmp_path / "copy.dyn") == hash_model_file(original)) == same
