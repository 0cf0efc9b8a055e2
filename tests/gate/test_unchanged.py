"""A run in which nothing has changed is spared the measuring, and that never changes its result."""

import shutil

import pytest
from PIL import Image, ImageDraw

from sectiongate import approve, check, revoke, verify
from sectiongate.cache import cache_folder
from sectiongate.gate import check as checking
from tests.support import blocking_codes, edit, set_cell

# Reads what no hash can see, and counts its calls outside the project.
WATCHED = """
import os
def build(p):
    with open(os.environ["CALLS"], "a") as calls:
        calls.write(".")
    width, depth = p["width"], p["depth"] if os.environ["WIRED"] == "yes" else 300.0
    return {"slab": [[[0, 0], [width, 0], [width, depth], [0, depth], [0, 0]]]}
"""


@pytest.fixture
def measured(monkeypatch):
    """Has an item for each run that measured."""
    runs, gather = [], checking.gather_evidence
    monkeypatch.setattr(checking, "gather_evidence", lambda *given: runs.append(1) or gather(*given))
    return runs


def results(project):
    return {path.name: path.read_bytes() for path in (project / "gate-results").glob("[!.]*.*")}


@pytest.mark.parametrize("model", ['p["pipe"]', "600"], ids=["sound", "frozen"])
def test_it_writes_the_same_files_as_a_whole_run(culvert, measured, model):
    edit(culvert / "model.py", 'p["pipe"]', model)
    first = check(culvert)
    assert (check(culvert), len(measured)) == (first, 1)
    spared = results(culvert)
    assert b"Nothing has changed." in spared["report.html"] and verify(culvert).holds
    shutil.rmtree(cache_folder())
    assert (check(culvert), len(measured)) == (first, 2)
    whole = results(culvert)
    # A workbook holds the time at which it was made.
    assert [name for name in whole | spared if whole.get(name) != spared.get(name)] in (
        [],
        ["punch-list.xlsx"],
    )


def test_the_model_always_runs_and_no_case_runs_twice(slab, measured, monkeypatch, tmp_path):
    (slab / "model.py").write_text(WATCHED, encoding="utf-8")
    monkeypatch.setenv("CALLS", str(calls := tmp_path / "calls"))
    for wired, passes, measurings in (("yes", True, 1), ("yes", True, 1), ("no", False, 2), ("yes", True, 3)):
        monkeypatch.setenv("WIRED", wired)
        calls.write_text("")
        report = check(slab)
        assert (report.technical_pass, len(measured)) == (passes, measurings)
        assert len(calls.read_text()) == report.evidence.wiring.regenerations


def erase_the_pipe(project):
    with Image.open(project / "drawing.png") as drawing:
        grey = drawing.convert("L")
    ImageDraw.Draw(grey).rectangle((472, 447, 550, 603), fill=255)
    grey.save(project / "drawing.png")


@pytest.mark.parametrize(
    "change",
    [
        erase_the_pipe,
        lambda project: set_cell(project / "culvert.xlsx", "Culvert", "B7", 800),
        lambda project: edit(project / "gate.toml", 'diameter = "pipe"', 'diameter = "pipe + 5"'),
        lambda project: edit(project / "model.py", 'p["pipe"]', "600"),
    ],
    ids=["picture", "cell", "contract", "model"],
)
def test_a_change_is_measured(culvert, change):
    assert check(culvert).technical_pass
    change(culvert)
    assert blocking_codes(check(culvert))


@pytest.mark.parametrize("frame", ['frame = "main"', ""], ids=["stated", "the only one"])
def test_a_picture_that_is_named_after_its_frame_is_watched(culvert, frame):
    edit(culvert / "gate.toml", 'image = "drawing.png"', f'image = "scans [a]/{{frame}}.png"\n{frame}')
    (scans := culvert / "scans [a]").mkdir()
    shutil.copy(culvert / "drawing.png", scans / "main.png")
    assert check(culvert).technical_pass
    erase_the_pipe(culvert)
    shutil.copy(culvert / "drawing.png", scans / "main.png")
    assert blocking_codes(check(culvert))


def test_decisions_and_comments_in_the_model_count(slab):
    check(slab)
    approve(slab, by="Checker")
    assert check(slab).downstream_allowed and check(slab).downstream_allowed
    revoke(slab, by="Checker", reason="Too soon")
    assert not check(slab).downstream_allowed
    approve(slab, by="Checker")
    assert check(slab).downstream_allowed
    edit(slab / "model.py", "def build", "# Reviewed.\ndef build")
    assert not check(slab).downstream_allowed


def test_damaged_geometry_or_a_damaged_cache_is_made_again(slab, measured):
    first = check(slab)
    (slab / "gate-results/checked-geometry.json").write_text("{}")
    assert check(slab) == first and verify(slab).holds
    for entry in cache_folder().glob("*.entry"):
        entry.write_bytes(entry.read_bytes().replace(b"One slab", b"All work"))
    assert (check(slab), len(measured)) == (first, 3)
