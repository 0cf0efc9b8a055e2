"""What traces and boxes select. No model takes part."""

import numpy as np
import pytest

from sectiongate.checks.raster.boxes import read_box
from sectiongate.checks.raster.pixels import Window
from sectiongate.checks.raster.traces import follow_trace
from tests.checks.raster.drafting import (
    DASHES,
    POLICY,
    SECTIONS,
    Scan,
    codes,
    draft,
    ink_line,
    score,
    speckled,
)

ALONG = np.array([[50.0, 100], [450, 100]])


def paper():
    return np.full((200, 500), 255, np.uint8)


def by_trace(grey):
    return follow_trace(grey, ALONG, POLICY)


def by_box(grey):
    return read_box(grey, Window(50, 88, 451, 113), POLICY)


either_way = pytest.mark.parametrize("read", [by_trace, by_box])


@either_way
@pytest.mark.parametrize("pen_px", [1, 2, 5, 9, 16])
def test_the_centre_line_is_the_inks_and_not_the_regions(read, pen_px):
    grey = paper()
    grey[103 - pen_px // 2 : 103 - pen_px // 2 + pen_px, 40:460] = 0
    stroke = read(grey)
    (line,) = stroke.lines
    assert abs(line[:, 1] - 103).max() <= 1
    assert stroke.pen_px == pen_px
    assert stroke.length_px == pytest.approx(400, abs=10)


@either_way
def test_ink_is_darker_than_180(read):
    greys = [paper(), paper()]
    greys[0][100], greys[1][100] = 179, 180
    assert [len(read(grey).lines) for grey in greys] == [1, 0]


def test_a_hairline_on_the_diagonal_is_followed():
    grey = np.where(np.eye(300), 0, 255).astype(np.uint8)
    assert follow_trace(grey, np.array([[20.0, 22], [280, 282]]), POLICY).length_px == pytest.approx(
        368, abs=4
    )


@either_way
@pytest.mark.parametrize("speck_px", [1, 2, 4])
@pytest.mark.parametrize("share", [0, 0.003, 0.02, 0.1, 0.3])
def test_paper_and_speckle_hold_no_stroke(read, share, speck_px):
    assert not read(speckled(paper(), share, np.random.default_rng(speck_px), speck_px)).lines


@either_way
@pytest.mark.parametrize("lean_px", [0, 200, 500])
@pytest.mark.parametrize("spacing_px", [12, 30])
def test_hatching_alone_holds_no_stroke(read, spacing_px, lean_px):
    grey = paper()
    for x in range(-600, 600, spacing_px):
        ink_line(grey, [(x, 0), (x + lean_px, 200)], 1)
    assert not read(grey).lines


@either_way
def test_solid_ink_is_no_stroke(read):
    stroke = read(paper() * 0)
    assert (stroke.lines, stroke.solid) == ((), True)


def test_a_trace_follows_the_edge_of_a_fill():
    grey = paper()
    grey[102:] = 0
    assert set(by_trace(grey).lines[0][:, 1]) == {102}


def test_a_trace_does_not_reach_past_its_corridor():
    greys = [paper(), paper()]
    greys[0][105], greys[1][106] = 0, 0
    assert [len(by_trace(grey).lines) for grey in greys] == [1, 0]


@either_way
@pytest.mark.parametrize(("gap_px", "pieces"), [(20, 1), (45, 2), (90, 2)])
def test_only_a_short_gap_in_a_solid_line_is_bridged(read, gap_px, pieces):
    grey = paper()
    grey[99:102, 50:451] = 0
    grey[:, 200 : 200 + gap_px] = 255
    grey[:, 200 + gap_px // 2] = 0
    assert len(read(grey).lines) == pieces


def test_a_box_just_off_the_page_holds_no_stroke():
    assert not read_box(paper(), Window(4, -12, 8, -5), POLICY).lines


def test_a_trace_that_is_mostly_on_paper_holds_no_stroke():
    grey = paper()
    grey[100, :220] = 0
    assert not by_trace(grey).lines


def test_a_box_keeps_every_member_of_a_part_and_drops_its_label():
    grey = paper()
    for x in range(70, 440, 60):
        ink_line(grey, [(x, 40), (x, 160)], 3)
    ink_line(grey, [(90, 90), (96, 100), (102, 90)], 3)
    assert len(read_box(grey, Window(60, 35, 440, 165), POLICY).lines) == 7


@pytest.mark.parametrize("boxes", [False, True], ids=["traces", "boxes"])
@pytest.mark.parametrize(
    "style",
    [
        *({"pen_px": pen_px, "smooth": pen_px % 2 == 0} for pen_px in (1, 2, 7, 16)),
        *({"dashes": dashes} for dashes in list(DASHES)[1:]),
        {"hatch_px": 20},
        {"pen_px": 1, "hatch_px": 30},
        {"leaders": 8},
        {"speckle": 0.01},
        {"jpeg": 30},
        {"turn_deg": 2.5, "stretch": 1.06},
        {"turn_deg": 90, "mirrored": True},
    ],
    ids=str,
)
def test_sound_geometry_passes_whatever_the_pen_and_the_scan(style, boxes):
    rng = np.random.default_rng(list(str(style).encode()))
    section = SECTIONS[rng.integers(len(SECTIONS))](rng)
    assert codes(score(draft(section, Scan(**style, boxes=boxes, mm_per_px=14), rng), section)) == {}
