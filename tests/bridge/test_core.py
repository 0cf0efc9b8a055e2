"""Starting the core. A script stands in for its interpreter wherever it has to misbehave."""

import os
import subprocess
import sys

import pytest

from sectiongate.version import __version__
from sectiongate_bridge import core
from sectiongate_bridge.core import ask
from sectiongate_bridge.errors import BridgeError
from tests.revit.revit import write_project
from tests.support import set_cell


@pytest.fixture(autouse=True)
def starts(monkeypatch):
    """The command lines that were run. Set `starts.instead` to Python code to run in their place."""

    class Starts(list):
        instead = ""

    started, run = Starts(), subprocess.run

    def watched(command, **options):
        started.append(command)
        return run([sys.executable, "-c", started.instead] if started.instead else command, **options)

    monkeypatch.setenv("SECTIONGATE_PYTHON", sys.executable)
    monkeypatch.setattr(core.subprocess, "run", watched)
    return started


def test_the_hosts_own_python_and_working_folder_do_not_reach_the_core(monkeypatch, tmp_path):
    (tmp_path / "click.py").write_text("raise SystemExit('shadowed')", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONHOME", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    answer = ask("version", echo={"터널": ["Ø", 0.1]})
    assert (answer["version"], answer["echo"]) == (__version__, {"터널": ["Ø", 0.1]})


def test_an_answer_is_repeated_from_memory_only_while_its_files_are_unchanged(starts, tmp_path):
    gate = str(write_project(tmp_path))
    first = ask("parameters", gate=gate)
    first["frames"].clear()
    assert ask("parameters", gate=gate)["frames"][0]["values"]["lining"] == 400
    assert len(starts) == 1
    set_cell(tmp_path / "tunnel.xlsx", "A", "B2", 450)
    assert ask("parameters", gate=gate)["frames"][0]["values"]["lining"] == 450
    (tmp_path / "tunnel.xlsx").unlink()
    with pytest.raises(BridgeError, match=r"tunnel\.xlsx.*Check the name"):
        ask("parameters", gate=gate)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import time; time.sleep(60)", "no answer in 2 s and was stopped"),
        ("import absent_library", "No module named 'absent_library'"),
        ("print('hello')", "exit code 0"),
        ("print('[]')", "without an answer"),
        ('print(\'{"state": "passed"}\'); raise SystemExit(3)', "exit code 3"),
    ],
)
def test_a_hung_or_broken_core_gives_a_message(starts, code, words):
    starts.instead = code
    with pytest.raises(BridgeError, match=words):
        ask("version", time_limit_s=2 if "sleep" in code else 60)


def test_a_missing_core_gives_a_message(monkeypatch, tmp_path):
    monkeypatch.setenv("SECTIONGATE_PYTHON", str(tmp_path / "python.exe"))
    with pytest.raises(BridgeError, match="cannot be started"):
        ask("version")
    monkeypatch.delitem(os.environ, "SECTIONGATE_PYTHON")
    with pytest.raises(BridgeError, match="not recorded"):
        ask("version")


@pytest.mark.parametrize("value", [float("nan"), object()])
def test_what_json_cannot_carry_is_refused_before_the_core_starts(starts, value):
    with pytest.raises(BridgeError, match="cannot be sent"):
        ask("version", echo=value)
    assert starts == []
