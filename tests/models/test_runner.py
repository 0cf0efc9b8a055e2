"""Models in their own processes."""

import os
import subprocess
import sys
import time

import pytest

from sectiongate.errors import GateError
from sectiongate.gate.project import open_project
from sectiongate.models.plan import plan_cases
from sectiongate.models.runner import Runner
from tests.models.gates import COMMAND, PYTHON, run_gate, store_results, write_gate
from tests.support import edit, set_cell

PARAMETERS = {"a": 1000, "b": 1000}
PARTS = {"x": 'width = "a"', "y": 'width = "b"'}
BUILD = 'def build(p):\n    {}\n    return {{"x": box(p["a"]), "y": box(p["b"])}}\n'
WRITE = (
    '{}\nwrite({{name: {{"x": box(c["A1"]), "y": box(c["A2"])}} for name, c in read(sys.argv[1]).items()}})\n'
)
KINDS = pytest.mark.parametrize("geometry", [PYTHON, COMMAND], ids=["python", "command"])


def gate(folder, geometry, line="pass", more="", **options):
    model = "import os, sys, time\n" + (BUILD if geometry == PYTHON else WRITE).format(line)
    return write_gate(folder, PARAMETERS, PARTS, model=model, geometry=f"{geometry}\n{more}", **options)


@KINDS
def test_a_sound_model_passes_whatever_it_prints(tmp_path, geometry):
    path = gate(tmp_path / "터널 & co", geometry, 'print("단면" * 99999); sys.stdin.read()', frames=2)
    book = (path.parent / "book.xlsx").read_bytes()
    result = run_gate(path)
    assert result.findings == ()
    assert result.wiring.exercised == ("parameters" if geometry == PYTHON else "workbook")
    assert list(result.recording.model_hashes) == ["model.py"]
    assert (path.parent / "book.xlsx").read_bytes() == book
    assert sorted(file.name for file in path.parent.iterdir()) == ["book.xlsx", "gate.toml", "model.py"]
    assert run_gate(path, jobs=3).recording == result.recording


def test_build_is_told_its_frame_and_may_return_arrays(tmp_path):
    model = """
    from array import array
    def build(p):
        assert p.station is None
        return {"x": ([array("d", (int(p.frame[1]), 0)), (9, 0)] for _ in "1")}
    """
    result = run_gate(write_gate(tmp_path, {}, {"x": "max_x = 9"}, model=model, frames=2))
    assert [frame.parts["x"].curves[0].points[0] for frame in result.recording.baseline.frames.values()] == [
        (0, 0),
        (1, 0),
    ]


@KINDS
@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("sys.exit(0)", "SystemExit|wrote no snapshot"),
        ("os._exit(7)", "exit code 7"),
        ("if", "SyntaxError"),
    ],
)
def test_a_model_that_fails_today_could_not_run(tmp_path, geometry, line, said):
    with pytest.raises(GateError, match=said):
        run_gate(gate(tmp_path, geometry, line))


@pytest.mark.parametrize(
    ("geometry", "line", "said"),
    [
        (PYTHON, "return {'x': [object()]}", r"Give each curve as \[x, y\] points"),
        (PYTHON, "return [1]", "must return {part name: curves}"),
        ('python = "model.py:make"', "pass", 'no function "make"'),
        ('python = "absent.py:build"', "pass", "cannot read"),
        ('command = ["no-such-program", "{out}"]', "pass", "there is no program"),
        (COMMAND, "open(sys.argv[2], 'w').write('{'); sys.exit()", "valid JSON"),
        (PYTHON + '\nfiles = ["lib/*.py"]', "pass", "no file matches"),
        ('host = "revit"', "pass", "inside Revit"),
    ],
)
def test_a_model_that_cannot_be_used_says_why(tmp_path, geometry, line, said):
    model = (WRITE if geometry == COMMAND else BUILD).format(line)
    with pytest.raises(GateError, match=said):
        run_gate(write_gate(tmp_path, PARAMETERS, PARTS, model=model, geometry=geometry))


B_IS = {PYTHON: 'p["b"]', COMMAND: 'read(sys.argv[1])["main"]["A2"]'}


@KINDS
def test_a_crash_in_a_case_gives_the_models_own_words(tmp_path, geometry):
    result = run_gate(gate(tmp_path, geometry, f'assert {B_IS[geometry]} <= 1000, "too wide"'))
    assert result.faults == {("MODEL_CRASHED", "y", "b")}
    assert "too wide" in result.findings[0].message
    assert str(tmp_path) not in result.findings[0].message


@KINDS
def test_a_case_that_hangs_is_stopped(tmp_path, geometry):
    result = run_gate(
        gate(tmp_path, geometry, f"time.sleep(600 * ({B_IS[geometry]} > 1000))", "time_limit_s = 3")
    )
    assert result.faults == {("MODEL_CRASHED", "y", "b")}
    assert "limit of 3 s" in result.findings[0].message


@pytest.mark.parametrize(
    "model",
    [
        "import random\nX = random.random()\ndef shift(): return X",
        "import itertools\ncalls = itertools.count()\ndef shift(): return next(calls) / 100",
    ],
    ids=["on import", "from call to call"],
)
def test_a_model_that_differs_between_two_runs(tmp_path, model):
    model += '\ndef build(p): return {"x": box(p["a"]), "y": box(p["b"], x=shift())}'
    result = run_gate(write_gate(tmp_path, PARAMETERS, PARTS, model=model))
    assert result.faults == {("MODEL_NOT_DETERMINISTIC", "y", "")}


def test_a_model_that_never_opens_the_file_it_is_given(tmp_path):
    result = run_gate(gate(tmp_path, COMMAND, 'sys.argv[1] = "book.xlsx"'))
    assert ("MODEL_IGNORES_WORKBOOK", "x y", "a b") in result.faults
    assert result.findings[0].code == "MODEL_IGNORES_WORKBOOK"


@pytest.mark.parametrize(
    ("width", "faults"),
    [('c["A2"]', set()), ('c["A1"] + c["B1"]', set()), ('c["A1"] + 400', {("PARAMETER_FROZEN", "y", "b")})],
)
def test_a_command_may_read_a_formula_or_its_inputs(tmp_path, width, faults):
    model = WRITE.format("").replace('c["A2"]', width)
    path = write_gate(
        tmp_path, {"a": 1000, "b": "=A1+B1"}, PARTS, model=model, geometry=COMMAND, cells={"B1": 400}
    )
    store_results(tmp_path / "book.xlsx", {"A2": 1400})
    assert run_gate(path).faults == faults


@pytest.mark.parametrize(
    ("change", "code"), [('frames.pop("S1")', "FRAME_MISSING"), ('frames["S9"] = {}', "FRAME_SURPLUS")]
)
def test_frames_must_match_the_contract(tmp_path, change, code):
    path = gate(tmp_path, COMMAND, frames=2)
    edit(tmp_path / "model.py", "def write(frames):\n", f"def write(frames):\n    {change}\n")
    assert run_gate(path).codes == {code}


def test_helpers_and_data_are_hashed_and_never_stale(tmp_path):
    path = gate(
        tmp_path, PYTHON, 'import lib.sizes; p["b"] += lib.sizes.EXTRA + float(open("extra.txt").read())'
    )
    (tmp_path / "lib").mkdir()
    (tmp_path / "extra.txt").write_text("0", encoding="utf-8")
    helper = tmp_path / "lib" / "sizes.py"
    helper.write_text("EXTRA = 0", encoding="utf-8")
    subprocess.run([sys.executable, "-m", "py_compile", helper], check=True)
    assert list(run_gate(path).recording.model_hashes) == ["extra.txt", "lib/sizes.py", "model.py"]
    stat = helper.stat()
    helper.write_text("EXTRA = 9", encoding="utf-8")
    os.utime(helper, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert run_gate(path).faults == {("DIMENSION_MISMATCH", "y", "b")}


def test_a_model_edited_under_the_run_is_refused(tmp_path):
    path = gate(tmp_path, PYTHON)
    with pytest.raises(GateError, match=r"model\.py changed while"):
        run_gate(path, progress=lambda done, _: done == 2 and edit(tmp_path / "model.py", "pass", "pass #"))


LOG = 'open("calls.log", "a").write(".")'


def calls(folder):
    log = folder / "calls.log"
    count = log.stat().st_size
    log.write_bytes(b"")
    return count


def interrupted(path):
    def stop(done, _):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_gate(path, progress=stop)
    calls(path.parent)


@KINDS
def test_a_stopped_run_resumes_and_a_finished_one_leaves_nothing_to_reuse(tmp_path, geometry):
    path, seen = gate(tmp_path, geometry, LOG), []
    interrupted(path)
    resumed = run_gate(path, progress=lambda *counts: seen.append(counts))
    assert seen[0][0] >= 3 and seen[-1] == (6, 6)
    assert calls(tmp_path) <= 3
    assert run_gate(path).recording == resumed.recording
    assert calls(tmp_path) == 6


@KINDS
@pytest.mark.parametrize(
    "change",
    [
        lambda folder: edit(folder / "model.py", "import os", "import  os"),
        lambda folder: set_cell(folder / "book.xlsx", "main", "C9", 5),
        lambda folder: (folder / "settings.ini").write_text("after", encoding="utf-8"),
        lambda folder: [file.write_bytes(file.read_bytes()[:-9]) for file in folder.glob("unfinished/*")],
    ],
    ids=["model", "source", "a file beside them", "damaged"],
)
def test_nothing_is_resumed_after_a_change(tmp_path, geometry, change):
    path = gate(tmp_path, geometry, LOG)
    (tmp_path / "settings.ini").write_text("", encoding="utf-8")
    interrupted(path)
    change(tmp_path)
    assert run_gate(path).findings == ()
    assert calls(tmp_path) == 6


def test_a_killed_run_resumes(tmp_path):
    wait = 'while os.path.getsize("calls.log") > 3 and not os.path.exists("go"): time.sleep(0.02)'
    gate(tmp_path, PYTHON, f"{LOG}\n    {wait}")
    words, log = [sys.executable, "-m", "sectiongate", "check"], tmp_path / "calls.log"
    with subprocess.Popen(words, cwd=tmp_path) as process:
        while process.poll() is None and not (log.exists() and log.stat().st_size > 3):
            time.sleep(0.02)
        process.kill()
    (tmp_path / "go").touch()
    assert calls(tmp_path) == 4
    assert subprocess.run(words, cwd=tmp_path).returncode == 0
    assert calls(tmp_path) == 3


def test_a_commands_script_is_hashed_with_its_imports_but_not_its_log(tmp_path):
    geometry = COMMAND.replace('"model.py"', '"-m", "model"').replace('"{out}"', '"{out}", "calls.log"')
    path = gate(tmp_path, geometry, f"import helper; {LOG}", 'files = ["*.dll"]')
    for name in ("helper.py", "unused.py", "kernel.dll", "calls.log"):
        (tmp_path / name).touch()
    assert list(run_gate(path).recording.model_hashes) == ["helper.py", "kernel.dll", "model.py"]


def test_the_models_files_do_not_depend_on_the_path_to_the_project(tmp_path):
    path = gate(tmp_path / "project", PYTHON, 'open("extra.txt").read(); open("book.xlsx", "rb").read()')
    (path.parent / "extra.txt").touch()
    (tmp_path / "elsewhere").mkdir()
    roundabout = tmp_path / "elsewhere" / ".." / "project" / "gate.toml"
    assert list(run_gate(roundabout).recording.model_hashes) == ["extra.txt", "model.py"]


def test_a_batch_file_is_not_given_words_that_its_shell_would_run(tmp_path):
    path = write_gate(tmp_path, {}, {"x": "width = 1"}, geometry='command = ["make.bat", "a&b", "{out}"]')
    (tmp_path / "make.bat").touch(0o755)
    with pytest.raises(GateError, match="would misread a&b"):
        run_gate(path)


def test_a_count_arrives_as_an_int_and_the_script_has_no_arguments(tmp_path):
    model = """
    import argparse
    argparse.ArgumentParser().parse_args()
    def build(p):
        return {"x": [box(5, x=20 * n)[0] for n in range(p["n"])]}
    """
    path = write_gate(
        tmp_path, {"n": (3, 'unit = "none", integer = true')}, {"x": 'count = "n"'}, model=model
    )
    assert run_gate(path).findings == ()


@KINDS
def test_output_hashes_are_steady_and_kept_cases_are_not_run_again(tmp_path, geometry):
    project, hashes = open_project(gate(tmp_path, geometry, LOG))[:3], []
    cases = plan_cases(*project, geometry == COMMAND)
    for keep, expected_calls in ((True, 6), (False, 0), (False, 6)):
        with Runner(*project, work_folder=tmp_path / "unfinished") as runner:
            runner.regenerate(cases)
            if keep:
                runner.keep()
        hashes.append(runner.output_hashes)
        assert calls(tmp_path) == expected_calls
    assert hashes[0] == hashes[1] == hashes[2]
    assert len(set(hashes[0].values())) == 5  # the repeat is the baseline again


def test_a_file_beside_the_model_may_have_the_name_of_a_library_module(tmp_path):
    path = gate(tmp_path, PYTHON, "import numbers; numbers.TUNNEL")
    (tmp_path / "numbers.py").write_text("TUNNEL = 1", encoding="utf-8")
    assert run_gate(path).findings == ()
