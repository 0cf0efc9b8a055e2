"""Traces and boxes as people pick them: few points, and more in the box than the part."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.checks.raster.drafting import Drafted, arc, codes, ink_line, path, score

ANCHORS = [{"pixel": [5, 5], "at": [50, -50]}, {"pixel": [495, 5], "at": [4950, -50]}]
OPENING = [(60, 60), (400, 60), (400, 300), (60, 300), (60, 60)]
ROUND_THE_OPENING = {"box": [52, 55, 409, 304]}


def inked(*lines, pen_px=3):
    grey = np.full((400, 500), 255, np.uint8)
    for line in lines:
        ink_line(grey, line, pen_px)
    return grey


def ring(radius_px, start_deg=0, end_deg=360):
    return arc(2500, 2000, 10 * radius_px, start_deg, end_deg) / 10


def judged(grey, role, *lines, anchors=ANCHORS):
    """The role's evidence, for a model given in pixels."""
    drafted = Drafted(grey, {"image": "scan.png", "anchors": anchors, "roles": {"part": role}}, None)
    return score(drafted, {"part": [np.multiply(line, (10, -10)) for line in lines]})["part"]


def passes(*arguments, **options):
    return not codes({"part": judged(*arguments, **options)})


@pytest.mark.parametrize("points", [5, 7, 10])
@pytest.mark.parametrize("pen_px", [1, 9])
def test_a_few_points_on_a_curve_select_the_curve_and_not_its_chords(points, pen_px):
    angles = np.linspace(0, 2 * np.pi, points)
    clicks = (250, 200) + 190 * np.column_stack([np.cos(angles), np.sin(angles)])
    grey, role = inked(ring(190), pen_px=pen_px), {"trace": clicks.round().tolist()}
    assert passes(grey, role, ring(190))
    assert not passes(grey, role, clicks)
    assert not passes(grey, role, ring(183))


def test_a_trace_on_a_light_line_is_not_drawn_to_the_edge_of_a_heavy_one():
    light, heavy = [(50, 100), (450, 100)], [(50, 109), (450, 109)]
    grey = np.minimum(inked(light, pen_px=1), inked(heavy, pen_px=9))
    assert passes(grey, {"trace": light}, light)
    assert not passes(grey, {"trace": light}, heavy)


def test_a_trace_on_the_top_of_close_layers_selects_the_top():
    grey, top = inked(), [(50, 100), (450, 100)]
    grey[100:116:3, 50:451] = 0
    assert passes(grey, {"trace": top}, top)
    assert not passes(grey, {"trace": top}, np.add(top, (0, 7)))


def test_a_stroke_that_ends_just_past_an_anchor():
    line = [(50, 100), (450, 100)]
    anchors = [ANCHORS[0], {"pixel": [443, 100], "at": [4430, -1000]}]
    assert passes(inked(line, pen_px=12), {"trace": [(45, 100), (455, 100)]}, line, anchors=anchors)


@pytest.mark.parametrize("text", ["utility opening", "1350 x 700", "C30/37\nTYPE IV"])
@pytest.mark.parametrize(("size_px", "weight_px", "pen_px"), [(14, 0, 1), (22, 1, 3), (36, 1, 2)])
def test_a_label_in_a_box_is_no_stroke(text, size_px, weight_px, pen_px):
    image = Image.fromarray(inked(OPENING, pen_px=pen_px))
    font = ImageFont.load_default(size_px)
    ImageDraw.Draw(image).text((230, 180), text, 0, font, anchor="mm", stroke_width=weight_px)
    assert passes(np.asarray(image), ROUND_THE_OPENING, OPENING)
    assert not passes(np.asarray(image), ROUND_THE_OPENING, OPENING[:-1])


def test_a_bank_of_ducts_is_no_word():
    ducts = [ring(15) + np.array([dx, 0]) for dx in (-80, -40, 0, 40, 80)]
    grey, role = inked(*ducts), {"box": [150, 180, 350, 220]}
    assert passes(grey, role, *ducts)
    assert judged(grey, role, *ducts[1:]).local_faults[0].kind == "missing piece"


def test_evenly_spaced_webs_are_no_hatching():
    webs = [[(x, 60), (x, 300)] for x in (128, 196, 264, 332)]
    grey = inked(OPENING, *webs)
    assert passes(grey, ROUND_THE_OPENING, OPENING, *webs)
    assert not passes(grey, ROUND_THE_OPENING, OPENING)


def test_a_side_at_the_angle_of_the_hatching_is_kept():
    haunched = [(60, 60), (300, 60), (400, 160), (400, 300), (60, 300), (60, 60)]
    grey = inked(haunched, *([(x, 0), (x + 400, 400)] for x in range(-405, 500, 30)), pen_px=1)
    assert passes(grey, ROUND_THE_OPENING, haunched)
    assert not passes(grey, ROUND_THE_OPENING, OPENING)


def test_a_long_member_that_stops_just_inside_a_hatched_box_is_kept():
    tee = [[(40, 20), (460, 20)], [(250, 20), (250, 380)]]
    grey = np.minimum(inked(*tee), inked(*([(x, 0), (x + 400, 400)] for x in range(-400, 500, 12)), pen_px=1))
    assert passes(grey, {"box": [36, 16, 464, 381]}, *tee)
    assert not passes(grey, {"box": [36, 16, 464, 381]}, tee[0])


@pytest.mark.parametrize("dash_px", [8, 11, 13, 16])
def test_dashes_hardly_longer_than_dots(dash_px):
    arch = ring(180, 200, 340)
    dashes = [arch[start : start + dash_px] for start in range(0, len(arch) - 4, dash_px + 10)]
    assert passes(inked(*dashes, pen_px=1), {"box": [76, 15, 424, 143]}, arch)


def test_a_side_that_is_a_pixel_lighter_is_kept():
    grey = inked()
    grey[60:62, 60:401] = grey[60:301, 60:62] = grey[60:301, 399:401] = grey[300, 60:401] = 0
    assert passes(grey, ROUND_THE_OPENING, OPENING)
    assert not passes(grey, ROUND_THE_OPENING, [OPENING[3], *OPENING[:3]])


def test_a_side_that_an_extension_line_carries_on_is_kept():
    slab = [(60, 60), (400, 60), (400, 85), (60, 85), (60, 60)]
    grey = inked(slab)
    grey[85:, [60, 400]] = 0
    assert passes(grey, {"box": [50, 52, 412, 100]}, slab)
    assert not passes(grey, {"box": [50, 52, 412, 100]}, slab[:2], np.add(slab[2:4], (0, 7)))


def test_a_neighbour_that_clips_the_corners_of_a_box():
    grey = inked(ring(150, 180, 360), ring(185, 180, 360))
    assert passes(grey, {"box": [98, 48, 402, 202]}, ring(150, 180, 360))
    assert not passes(grey, {"box": [98, 48, 402, 202]}, ring(142, 180, 360))


@pytest.mark.parametrize("radius_px", [9, 15, 30])
@pytest.mark.parametrize("touching", ["nothing", "a tangent", "a leader"])
def test_a_small_pipe(radius_px, touching):
    rim = np.array([250, 200]) + 0.707 * (radius_px + 2)
    others = {
        "a tangent": [[rim + np.array([-150, 150]), rim + np.array([20, -20])]],
        "a leader": [[rim, rim + 99]],
    }
    grey, reach = inked(ring(radius_px), *others.get(touching, ())), radius_px + 4
    role = {"box": [250 - reach, 200 - reach, 250 + reach, 200 + reach]}
    assert passes(grey, role, ring(radius_px))
    assert not passes(grey, role, ring(radius_px + 6))


def test_a_dashed_outline_is_closed_round_a_corner_that_has_no_dash():
    outline = path(*np.multiply(OPENING, 10)) / 10
    dashes = [outline[start : start + 36] for start in range(11, len(outline) - 36, 58)]
    assert passes(inked(*dashes), ROUND_THE_OPENING, OPENING)
