import errno
import json
import os
import subprocess
import sys

import pytest

import sectiongate
from sectiongate import GateError, check
from tests.support import blocking_codes, edit, run, set_cell


def test_gate_and_out_have_defaults(slab, monkeypatch):
    monkeypatch.chdir(slab)
    result = run("check")
    assert result.exit_code == 0
    assert all(words in result.output for words in ("PASSED", "Scope: One slab", "Not checked:", "Terms: "))
    assert run("verify").exit_code == 0


def test_every_public_name_is_there():
    assert all(getattr(sectiongate, name) for name in sectiongate.__all__)


def test_a_missing_contract_is_one_message_and_leaves_nothing(tmp_path):
    result = run("check", tmp_path / "gaet.toml")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert result.stderr.count("\n") == 1
    assert "gaet.toml" in result.stderr


def test_a_contract_with_no_checks_never_passes(slab):
    (slab / "model.py").write_text("def build(p):\n    return {'slab': [[[0, 0], [1, 1]]]}")
    text = 'schema = 1\nscope = "x"\n[geometry]\npython = "model.py:build"\n[unchecked]\nslab = "Later"'
    (slab / "gate.toml").write_text(text)
    assert blocking_codes(check(slab)) == {"NO_CHECKS"}


def test_a_draft_passes_only_once_confirmed(slab):
    edit(slab / "gate.toml", "schema = 1", "schema = 1\ndraft = true")
    assert blocking_codes(check(slab)) == {"CONTRACT_IS_DRAFT"}
    edit(slab / "gate.toml", "draft = true", "")
    assert check(slab).technical_pass


def test_the_lock_is_there_before_the_model_runs(slab):
    edit(slab / "model.py", "def build", f"open({str(slab / 'gate.lock')!r}).close()\ndef build")
    assert check(slab).technical_pass


def test_ci_never_writes_the_lock(slab):
    assert run("check", slab, "--locked").exit_code == 2
    assert not (slab / "gate.lock").exists()
    check(slab)
    assert run("check", slab, "--locked").exit_code == 0


def test_drift_fails_until_a_reason_is_recorded(slab):
    check(slab)
    edit(slab / "gate.toml", 'height = "depth"', 'height = { equals = "depth", tolerance = 5 }')
    for _ in range(2):
        result = run("check", slab)
        assert result.exit_code == 1
        assert "LOCKED_THRESHOLD_DRIFT" in result.output
        assert "parts.slab.height.tolerance changed from 0.5 to 5" in result.output
    assert run("lock", slab, "--reason", " ").exit_code == 2
    assert "version 2" in run("lock", slab, "--reason", "Formwork tolerance").output
    report = check(slab)
    assert (report.technical_pass, report.evidence.basis.comparison_version) == (True, 2)


def test_an_added_check_needs_no_reason_but_cannot_be_taken_back(slab):
    check(slab)
    edit(slab / "gate.toml", "[parts.slab]", "[parts.slab]\ncount = 2")
    assert "LOCKED_THRESHOLD_DRIFT" not in blocking_codes(check(slab))
    edit(slab / "gate.toml", "count = 2", "")
    assert blocking_codes(check(slab)) == {"LOCKED_THRESHOLD_DRIFT"}


def test_new_values_are_not_drift(slab):
    check(slab)
    set_cell(slab / "book.xlsx", "S", "B1", 1500)
    assert check(slab).technical_pass


@pytest.mark.parametrize("out", [None, "elsewhere"])
def test_deleting_the_lock_gains_nothing(slab, out):
    check(slab)
    (slab / "gate.lock").unlink()
    for _ in range(2):
        with pytest.raises(GateError, match="the lock is missing"):
            check(slab, out and slab / out)
    assert not (slab / "gate.lock").exists()


def test_a_typing_error_on_the_first_run_needs_no_reason(slab):
    edit(slab / "gate.toml", "model.py", "modle.py")
    assert run("check", slab).exit_code == 2
    edit(slab / "gate.toml", "modle.py", "model.py")
    assert check(slab).technical_pass


def shown(folder):
    return {path.name for path in folder.iterdir() if path.suffix in (".html", ".xml", ".md", ".png")} | {
        path.name for path in folder.glob("report.json")
    }


@pytest.mark.parametrize(
    ("name", "old", "new"), [("gate.toml", "schema", "shema"), ("model.py", "return", "retrun")]
)
def test_a_run_that_stops_leaves_no_old_green(culvert, name, old, new):
    check(culvert)
    (culvert / "gate-results/notes.txt").write_text("Mine")
    edit(culvert / name, old, new)
    assert run("check", culvert).exit_code == run("verify", culvert).exit_code == 2
    assert shown(culvert / "gate-results") == set()
    assert (culvert / "gate-results/notes.txt").read_text() == "Mine"


@pytest.mark.parametrize("writes", range(5))
def test_a_full_disk_loses_nothing_and_shows_no_verdict(slab, monkeypatch, writes):
    check(slab)
    (slab / "gate-results/checked-geometry.json").unlink()
    lock, left = (slab / "gate.lock").read_bytes(), iter(range(writes))

    def fsync(_):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(GateError, match="No space left"):
        check(slab)
    assert (shown(slab / "gate-results"), (slab / "gate.lock").read_bytes()) == (set(), lock)
    assert not list(slab.rglob("*.tmp"))


def test_two_first_runs_at_once_agree(slab):
    command = [sys.executable, "-m", "sectiongate", "check", slab]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in runs] == [0, 0]
    assert run("verify", slab).exit_code == 0


@pytest.mark.parametrize("code_page", ["cp1252", "cp949"])
def test_a_console_that_cannot_show_a_name_still_gets_the_verdict(slab, code_page):
    edit(slab / "gate.toml", "One slab", "터널 Příloha")
    command = [sys.executable, "-m", "sectiongate", "check", slab]
    result = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": code_page})
    assert (result.returncode, result.stderr) == (0, b"")
    assert json.loads((slab / "gate-results/report.json").read_bytes())["scope"] == "터널 Příloha"


def test_the_sources_can_be_looked_at_with_plain_paths(slab):
    book = str(slab / "book.xlsx")
    assert len(sectiongate.find("1.2 m", book).hits) == 1
    assert [sheet.name for sheet in sectiongate.inspect(book).sheets] == ["S"]
    assert sectiongate.extract(book, str(slab / "pictures")) == []


def test_a_wrong_unit_that_stops_the_model_is_still_the_finding(slab):
    set_cell(slab / "book.xlsx", "S", "B2", "0.3 m")
    edit(slab / "model.py", "    return", "    assert depth > 1\n    return")
    report = check(slab)
    assert {"UNIT_CONTRADICTED", "NO_GEOMETRY"} <= blocking_codes(report)
    assert 'its text "0.3 m"' in report.punch_list[0].title
