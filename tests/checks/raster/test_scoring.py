"""Local faults, overhang, several roles on one outline, diagnosis and detection floors."""

import re

import numpy as np
import pytest

from tests.checks.raster import faults
from tests.checks.raster.drafting import Drafted, Scan, arc, codes, draft, ink_line, path, score

CROWN = arc(500, 0, 4000, 20, 130)
RECTANGLE = [(0, 0), (4000, 0), (4000, 2000), (0, 2000), (0, 0)]


@pytest.fixture(scope="module")
def arch():
    return draft({"crown": CROWN}, Scan(pen_px=5), np.random.default_rng(1))


def ruled(lines, **roles):
    """At 10 mm a pixel, with the model's origin at pixel (100, 300). Traces are given in mm."""

    def to_px(points):
        return np.array(points) * (0.1, -0.1) + (100, 300)

    grey = np.full((400, 700), 255, np.uint8)
    for line in lines:
        ink_line(grey, to_px(line), 3)
    anchors = [{"pixel": to_px(at).tolist(), "at": at} for at in ([-900, -900], [5500, -900])]
    roles = {name: role | {"trace": to_px(role["trace"]).tolist()} for name, role in roles.items()}
    return Drafted(grey, {"image": "scan.png", "anchors": anchors, "roles": roles}, to_px)


@pytest.mark.parametrize("fault", faults.LOCAL)
def test_each_local_fault_is_caught_named_and_placed(arch, fault):
    role = score(arch, {"crown": fault(CROWN, 180, 0.4)})["crown"]
    assert set(codes({"crown": role})["crown"]) <= {"RASTER_LOCAL_FAULT", "RASTER_MISMATCH"}
    (found,) = role.local_faults
    place = CROWN[0 if fault is faults.short_end else round(0.4 * len(CROWN))]
    assert found.kind == fault.__name__.replace("_", " ")
    assert found.distance_mm == pytest.approx(180, abs=30)
    assert np.hypot(*(found.at_mm - place)) < 350
    assert found.pixel == pytest.approx(arch.to_px(found.at_mm), abs=0.6)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (CROWN + np.array([120, -90]), r"Shifted: the model lies 1[12]\d mm right of and [89]\d mm below"),
        (CROWN + np.array([3e6, 0]), r"Shifted: the model lies (30000|29999)\d\d mm right of"),
        (CROWN * 1.05, r"Wrong size: the model is (4\.[6-9]|5\.[0-4]) % too large"),
        (CROWN * (1.08, 1), r"Wrong size: the model is [45]\d\d mm too wide\."),
        (CROWN * (-1, 1), "Mirrored: the model is turned over left to right"),
        (CROWN * (1, -1), "Mirrored: the model is turned over top to bottom"),
        (CROWN * 1000, "Wrong unit: the model is multiplied by 1000,"),
        (CROWN / 1000, "Wrong unit: the model is divided by 1000,"),
        (CROWN * 25.4, "Wrong unit: the model is multiplied by 25.4,"),
        (CROWN * 0.3048, "Wrong unit: the model is multiplied by 0.3048,"),
        (CROWN / 304.8, "Wrong unit: the model is divided by 304.8,"),
        (CROWN[: len(CROWN) // 2], "Incomplete"),
        (CROWN[: len(CROWN) // 5], "Incomplete"),
        (arc(500, 0, 4000, 20, 150), r"Overhanging: the model runs 1[34]\d\d mm"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_diagnosed_in_words_and_millimetres(arch, model, words):
    roles = score(arch, {"crown": model})
    assert codes(roles)
    assert re.match(words, roles["crown"].diagnosis), roles["crown"].diagnosis


def test_the_detection_floor_is_a_move_that_really_fails(arch):
    floor_mm = score(arch, {"crown": CROWN})["crown"].detection_floor_mm
    across = np.array([np.cos(np.radians(75)), np.sin(np.radians(75))])
    assert 30 <= floor_mm <= 70
    for way in (across, -across):
        assert codes(score(arch, {"crown": CROWN + way * (floor_mm + 5)}))
        assert not codes(score(arch, {"crown": CROWN + way * (floor_mm - 25)}))


def test_how_a_part_is_cut_into_curves_changes_no_figure(arch):
    whole = score(arch, {"crown": CROWN})["crown"]
    cut = score(arch, {"crown": [CROWN[300:][::-1], CROWN[:301], CROWN[100:200]]})["crown"]
    assert (cut.forward, cut.reverse, cut.overhangs) == (whole.forward, whole.reverse, whole.overhangs)


def test_a_piece_far_off_the_page_is_not_lost(arch):
    assert codes(score(arch, {"crown": [CROWN, path((9e7, 0), (9e7 + 50, 0))]})) == {
        "crown": ["RASTER_LOCAL_FAULT"]
    }


@pytest.mark.parametrize(
    ("stroke_mm", "past_mm", "partial", "blocks"),
    [
        (1000, 140, False, False),
        (1000, 190, False, True),
        (4000, 370, False, False),
        (4000, 440, False, True),
        (1000, 3000, True, False),
    ],
)
def test_an_overhang_blocks_past_16_px_and_a_tenth(stroke_mm, past_mm, partial, blocks):
    stroke = [(0, 0), (stroke_mm, 0)]
    roles = score(
        ruled([stroke], face={"trace": stroke, "partial": partial}),
        {"face": path((0, 0), (stroke_mm + past_mm, 0))},
    )
    assert codes(roles) == ({"face": ["RASTER_OVERHANG"]} if blocks else {})
    assert roles["face"].forward.max_px <= 1
    assert [end.length_mm for end in roles["face"].overhangs] == [pytest.approx(past_mm, abs=15)]


@pytest.mark.parametrize(
    "extra",
    [
        [(1500, 0), (1500, 200)],
        [(1100, 0), (400, 300)],  # leans back past the stroke's end
        [(1500, 60), (1500, 400)],  # does not touch
    ],
)
def test_partial_hides_no_spur_along_the_stroke(extra):
    stroke = [(1000, 0), (3000, 0)]
    drafted = ruled([stroke], face={"trace": stroke, "partial": True})
    assert codes(score(drafted, {"face": path(*RECTANGLE)})) == {}
    assert codes(score(drafted, {"face": [path(*RECTANGLE), path(*extra)]}))


def test_the_far_face_of_a_thin_outline_is_not_a_partial_roles_business():
    stroke, outline = [(1000, 0), (3000, 0)], [(0, 0), (4000, 0), (4000, 150), (0, 150), (0, 0)]
    assert (
        codes(score(ruled([outline], face={"trace": stroke, "partial": True}), {"face": path(*outline)}))
        == {}
    )


@pytest.mark.parametrize("partial", [False, True])
def test_several_roles_share_one_outline(partial):
    sides = {
        f"side{number}": {"part": "box", "trace": RECTANGLE[number : number + 2], "partial": partial}
        for number in range(4)
    }
    drafted, outline = ruled([RECTANGLE], **sides), path(*RECTANGLE)
    assert codes(score(drafted, {"box": outline})) == {}
    assert codes(score(drafted, {"box": faults.dent(outline, 160, 0.1)})).keys() == {"side0"}
    assert codes(score(drafted, {"box": [outline, path((4000, 0), (4200, -200))]}))


def test_roles_that_meet_at_a_tee_each_judge_their_own_branch():
    slab, wall = [(0, 0), (4000, 0)], [(2000, 0), (2000, 2000)]
    drafted = ruled(
        [slab, wall],
        slab={"part": "tee", "trace": slab},
        wall={"part": "tee", "trace": [(2000, 100), (2000, 2000)]},
    )
    assert codes(score(drafted, {"tee": [path(*slab), path(*wall)]})) == {}
    assert codes(score(drafted, {"tee": [path(*slab), path((2000, 0), (2200, 2000))]})).keys() == {"wall"}


def test_a_model_that_runs_through_a_gap_in_the_ink_fails():
    drafted = ruled([[(0, 0), (1700, 0)], [(2300, 0), (4000, 0)]], slab={"trace": [(0, 0), (4000, 0)]})
    assert codes(score(drafted, {"slab": [path((0, 0), (1700, 0)), path((2300, 0), (4000, 0))]})) == {}
    assert codes(score(drafted, {"slab": path((0, 0), (4000, 0))}))


def test_the_anchors_discs_are_cleared_on_both_sides():
    line = [(-900, -900), (1100, -900)]
    role = score(ruled([line], base={"trace": line}), {"base": path(*line)})["base"]
    assert 2 * 185 <= role.forward.pixel_count <= role.reverse.pixel_count <= 2 * 194
