import json
import random
import shutil

import pytest
from msgspec.structs import replace

from sectiongate import check, lock, verify
from sectiongate.files import hash_value
from sectiongate.geometry.curves import Part
from sectiongate.geometry.snapshot import parse_frames
from tests.support import edit, run, set_cell


def codes(folder, **options):
    return {finding.code for finding in verify(folder, **options).findings}


def saved(folder):
    return json.loads((folder / "gate-results/report.json").read_bytes())


def save(folder, data, reseal=False):
    if reseal:
        data = data | {"seal": hash_value(data | {"seal": ""})}
    (folder / "gate-results/report.json").write_text(json.dumps(data, indent=1))


def test_a_result_holds_without_running_the_model(slab):
    edit(slab / "model.py", "def build", f"open({str(slab.parent / 'ran')!r}, 'w').close()\ndef build")
    check(slab)
    (slab.parent / "ran").unlink()
    assert (run("verify", slab).exit_code, run("verify", slab, "--approved").exit_code) == (0, 1)
    assert not (slab.parent / "ran").exists()


def test_a_failing_result_holds_but_does_not_pass(slab):
    edit(slab / "model.py", 'p["depth"]', "300")
    check(slab)
    result = verify(slab)
    assert (result.holds, result.technical_pass, run("verify", slab).exit_code) == (True, False, 1)
    with pytest.raises(TypeError):
        bool(result)


def test_moving_resaving_and_line_ends_void_nothing(culvert, tmp_path):
    check(culvert)
    moved = shutil.move(culvert, tmp_path / "새 폴더 2")
    set_cell(moved / "culvert.xlsx", "Culvert", "B4", 300)
    edit(
        moved / "gate.toml", 'width = "span"\nheight = "rise"', '# Reordered\nheight = "rise"\nwidth = "span"'
    )
    for path in moved.rglob("*"):
        if path.suffix in (".toml", ".py", ".lock", ".json"):
            path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert verify(moved).technical_pass


def paint(folder):
    from PIL import Image

    with Image.open(folder / "drawing.png") as image:
        image.putpixel((5, 5), 0)
        image.save(folder / "drawing.png")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda folder: set_cell(folder / "culvert.xlsx", "Culvert", "B6", 201), "culvert.xlsx"),
        (lambda folder: edit(folder / "model.py", "150", "151"), "model.py"),
        (lambda folder: edit(folder / "gate.toml", "[parts.pipe]", "[parts.pipe]\ncount = 1"), "contract"),
        (lambda folder: (folder / "model.py").unlink(), "model.py"),
        (paint, "drawing section"),
    ],
)
def test_a_change_makes_the_result_stale(culvert, change, named):
    check(culvert)
    change(culvert)
    result = run("verify", culvert)
    assert (result.exit_code, codes(culvert)) == (1, {"RESULT_STALE"})
    assert named in result.output


def test_a_new_comparison_version_or_a_lost_lock_voids_the_result(slab):
    check(slab)
    edit(slab / "gate.toml", "One slab", "Every slab")
    assert "LOCKED_THRESHOLD_DRIFT" in codes(slab)
    lock(slab, reason="Wider")
    assert "STALE_PAYLOAD_VERSION" in codes(slab)
    (slab / "gate.lock").unlink()
    assert codes(slab) == {"THRESHOLD_NOT_LOCKED_BEFORE_RUN"}


def test_a_host_must_still_have_the_geometry_that_was_checked(slab):
    check(slab)
    snapshot = json.loads((slab / "gate-results/checked-geometry.json").read_bytes())
    frames = parse_frames(snapshot["frames"], snapshot["units"], "saved")
    assert codes(slab, frames=frames) == set()
    assert codes(slab, frames={"main": replace(frames["main"], parts={"slab": Part(())})}) == {"RESULT_STALE"}


def test_edited_or_missing_geometry_is_caught(slab):
    check(slab)
    edit(slab / "gate-results/checked-geometry.json", "[1200.0,0.0]", "[1200.0,0.1]")
    assert not verify(slab).holds
    (slab / "gate-results/checked-geometry.json").unlink()
    assert codes(slab) == {"RESULT_EDITED"}


def leaves(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if isinstance(value, dict | list):
            yield from leaves(value)
        else:
            yield data, key


def altered(value):
    return (
        not value if isinstance(value, bool) else value + "x" if isinstance(value, str) else (value or 0) + 1
    )


@pytest.mark.parametrize("reseal", [False, True])
def test_any_edit_is_caught_even_with_a_new_seal(culvert, reseal):
    edit(culvert / "model.py", 'p["pipe"]', "600")
    check(culvert)
    data = saved(culvert)
    save(culvert, data, reseal)
    assert verify(culvert).holds
    tops = [(data, key) for key in ("technicalPass", "downstreamAllowed", "state", "scope", "format")]
    others = [(holder, key) for holder, key in leaves(data) if key != "seal"]
    for holder, key in tops + random.Random(6).sample(others, 15):
        value = holder[key]
        holder[key] = altered(value)
        save(culvert, data, reseal)
        assert not verify(culvert).holds, key
        holder[key] = value


def test_forged_figures_differ_from_the_replay(slab):
    check(slab)
    data = saved(slab)
    reading = data["evidence"]["measured"]["checks"][0]["readings"][0]
    reading["expected"] = reading["found"] = 5.0
    save(slab, data, reseal=True)
    assert "REPLAY_DIFFERS" in codes(slab)


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1, "technicalPass": true}', "[" * 100_000], ids=len)
def test_what_is_no_report_does_not_hold(slab, text):
    check(slab)
    (slab / "gate-results/report.json").write_text(text)
    assert codes(slab) == {"RESULT_EDITED"}
