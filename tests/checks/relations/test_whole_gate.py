"""Relations and lofts through the command line."""

import json

from tests.checks.relations.scenes import box
from tests.support import edit, run, write_book

MODEL = """
def arch(radius):
    return [{"arc": [[radius, 0], [0, radius], [-radius, 0]]}]

def build(p):
    return {"inner": arch(p["r"]), "outer": arch(p["r"] + p["t"])}
"""
CONTRACT = """schema = 1
scope = "Test"
sources.book = "book.xlsx"
geometry.python = "model.py:build"
[parameters]
r = { cell = "book:S!A1", unit = "mm" }
t = { cell = "book:S!A2", unit = "mm" }
[relations]
radius = { part = "inner", radius = "r" }
lining = { part = "outer", offset_from = "inner", by = "t" }
own = { part = "outer", python = "own.py:check" }
"""


def check(folder):
    result = run("check", folder / "gate.toml", "--out", folder / "out")
    report = json.loads((folder / "out" / "report.json").read_text(encoding="utf-8"))
    return result.exit_code, {finding["code"] for finding in report["findings"] if finding["blocking"]}


def test_a_typed_in_thickness_fails_and_an_edited_check_makes_the_result_stale(tmp_path):
    write_book(tmp_path / "book.xlsx", {"S": {"A1": 5000, "A2": 300}})
    files = {
        "model.py": MODEL,
        "gate.toml": CONTRACT,
        "own.py": "def check(parts, p):\n    return p['t'] > 0\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert check(tmp_path) == (0, set())
    assert run("verify", tmp_path / "gate.toml", "--out", tmp_path / "out").exit_code == 0
    edit(tmp_path / "own.py", "p['t'] > 0", "True")
    assert run("verify", tmp_path / "gate.toml", "--out", tmp_path / "out").exit_code == 1
    edit(tmp_path / "own.py", "True", "p['t'] > 0")
    edit(tmp_path / "model.py", 'p["t"]', "300")
    assert check(tmp_path) == (1, {"OFFSET_DIFFERS"})


def test_a_contract_of_one_loft_and_a_snapshot(tmp_path):
    def export(stations):
        frames = {
            f"F{n}": {"station": s, "parts": {"slab": [box(0, 0, 9, 1)]}} for n, s in enumerate(stations)
        }
        (tmp_path / "s.json").write_text(
            json.dumps({"schema": 1, "units": "m", "frames": frames}), encoding="utf-8"
        )

    contract = 'schema = 1\nscope = "Test"\ngeometry.snapshot = "s.json"\n[[lofts]]\npart = "slab"\n'
    (tmp_path / "gate.toml").write_text(contract, encoding="utf-8")
    export([0, 5, 10])
    assert check(tmp_path) == (0, set())
    export([0, 5, 5])
    assert check(tmp_path) == (1, {"LOFT_DUPLICATE_STATION"})
