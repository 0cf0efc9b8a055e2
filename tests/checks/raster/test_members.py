"""A member in a box is compared or said to be set aside. It never just vanishes."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from sectiongate.checks.raster.boxes import read_box
from sectiongate.checks.raster.pixels import Window
from tests.checks.raster.drafting import POLICY, Drafted, ink_line, lengths_along, score, speckled
from tests.checks.raster.test_rough_roles import (
    ANCHORS,
    OPENING,
    ROUND_THE_OPENING,
    inked,
    judged,
    passes,
    ring,
)

BOX = Window(*ROUND_THE_OPENING["box"])


def dashed(line, dash_px, gap_px):
    line = np.asarray(line, float)
    along = lengths_along(line)
    stations = (np.linspace(start, start + dash_px, 4) for start in np.arange(0, along[-1], dash_px + gap_px))
    return [np.column_stack([np.interp(at, along, axis) for axis in line.T]) for at in stations]


def with_member(lines, pen_px):
    return np.minimum(inked(OPENING, pen_px=4), inked(*lines, pen_px=pen_px))


def hatched(grey, spacing_px, both_ways=False):
    for x in range(-400, 500, spacing_px):
        ink_line(grey, [(x, 0), (x + 400, 400)], 1, smooth=False)
        if both_ways:
            ink_line(grey, [(x + 400, 0), (x, 400)], 1, smooth=False)
    return grey


@pytest.mark.parametrize(
    ("member", "pen_px", "dashes"),
    [
        (ring(10), 4, None),
        (ring(10), 1, None),
        (ring(60), 1, None),
        (ring(30), 2, (4, 5)),
        ([(200, 150), (280, 150), (280, 200), (200, 200), (200, 150)], 1, None),
        ([(200, 150), (232, 150)], 4, None),
    ],
    ids=["small", "small and light", "light", "finely dashed", "light opening", "short bar"],
)
def test_a_member_that_stands_alone_is_compared(member, pen_px, dashes):
    grey = with_member(dashed(member, *dashes) if dashes else [member], pen_px)
    assert passes(grey, ROUND_THE_OPENING, OPENING, member)
    assert not passes(grey, ROUND_THE_OPENING, OPENING)
    assert not read_box(grey, BOX, POLICY).set_aside


@pytest.mark.parametrize("seed", range(40))
def test_any_member_is_compared_or_set_aside_where_it_lies(seed):
    rng = np.random.default_rng(seed)
    size_px = rng.uniform(30, 110)
    shapes = ring(size_px / 2), [(250, 200), (250 + size_px, 170)], [(250, 300), (250, 300 - size_px)]
    member = np.array(shapes[rng.integers(3)], float)
    lines = [member] if seed % 2 else dashed(member, rng.uniform(1, 8), 5)
    grey = with_member(lines, int(rng.integers(1, 4)))
    if seed % 3 == 0:
        grey = hatched(grey, 40) if seed % 2 else speckled(grey, 0.002, rng)
    places = read_box(grey, BOX, POLICY).set_aside
    said = any(place.grown(6).holds(member).any() for place in places)
    assert said or not passes(grey, ROUND_THE_OPENING, OPENING)


@pytest.mark.parametrize("clutter", ["nothing", "speckle", "hatching", "a leader"])
def test_speckle_and_passing_lines_are_not_worth_a_word(clutter):
    grey = {
        "nothing": lambda: inked(OPENING),
        "speckle": lambda: speckled(inked(OPENING), 0.005, np.random.default_rng(1)),
        "hatching": lambda: hatched(inked(OPENING), 30),
        "a leader": lambda: with_member([[(200, 200), (480, 390)]], 1),
    }[clutter]()
    stroke = read_box(grey, BOX, POLICY)
    assert (len(stroke.lines), stroke.set_aside) == (1, ())


def test_a_neighbour_that_clips_a_corner_is_not_worth_a_word():
    stroke = read_box(inked(ring(120), ring(160)), Window(126, 76, 375, 325), POLICY)
    assert (len(stroke.lines), stroke.set_aside) == (1, ())


@pytest.mark.parametrize("spacing_px", [14, 20])
@pytest.mark.parametrize("both_ways", [False, True])
def test_a_fan_of_bolts_in_hatching(spacing_px, both_ways):
    bolts = [[(250 + 0.4 * dx, 280), (250 + dx, 80)] for dx in (-180, -90, 0, 90, 180)]
    grey, role = hatched(inked(*bolts, pen_px=4), spacing_px, both_ways), {"box": [60, 70, 440, 290]}
    assert passes(grey, role, *bolts)
    assert not any(passes(grey, role, *bolts[:gone], *bolts[gone + 1 :]) for gone in range(5))


@pytest.mark.parametrize(("dash_px", "gap_px", "pen_px"), [(5, 5, 1), (0.1, 22, 6), (40, 28, 5)])
@pytest.mark.parametrize("boxed", [False, True], ids=["trace", "box"])
def test_a_small_circle_in_dashes_or_dots(dash_px, gap_px, pen_px, boxed):
    grey = inked(*dashed(ring(45), dash_px, gap_px), pen_px=pen_px)
    role = {"box": [198, 147, 300, 252]} if boxed else {"trace": [*ring(45)[::20].tolist(), [295, 200]]}
    assert passes(grey, role, ring(45))
    assert not passes(grey, role, ring(52))


def test_no_circle_is_made_of_a_square_or_of_an_open_ring():
    role, square = {"box": [198, 147, 300, 252]}, [(205, 155), (295, 155), (295, 245), (205, 245), (205, 155)]
    assert not passes(inked(*dashed(square, 12, 8)), role, ring(45))
    for start_deg in (45, 135):
        assert not passes(inked(ring(45, start_deg, start_deg + 270)), role, ring(45))
    assert not passes(hatched(inked(square[:3]), 20), role, ring(45))


def test_a_short_stroke_of_three_dashes():
    walkway = [(200, 200), (290, 200)]
    assert passes(inked(*dashed(walkway, 20, 15)), {"trace": walkway}, walkway)


def test_a_floor_on_a_skewed_scan_is_read_without_its_walls():
    grey = np.full((200, 1300), 255, np.uint8)
    floor = [(50, 100), (1250, 160)]
    ink_line(grey, [(55, 0), *floor, (1258, 0)], 3)
    assert passes(grey, {"box": [42, 92, 1262, 168]}, floor)


def test_a_faulty_member_is_not_explained_by_its_sound_twin():
    left, right = [(50, 100), (200, 100)], [(300, 100), (450, 100)]
    dented = [(50, 100), (100, 100), (125, 130), (150, 100), (200, 100)]
    roles = {"left": {"part": "bolts", "trace": left}, "right": {"part": "bolts", "trace": right}}
    drafted = Drafted(inked(left, right), {"image": "scan.png", "anchors": ANCHORS, "roles": roles}, None)
    model = {"bolts": [np.multiply(line, (10, -10)) for line in (dented, right)]}
    assert score(drafted, model)["left"].diagnosis.startswith("A dent")


def test_an_extra_member_is_a_stray_piece_and_no_spur():
    role = judged(inked(OPENING), ROUND_THE_OPENING, OPENING, [(200, 100), (200, 140)])
    assert role.local_faults[0].kind == "stray piece"


def test_a_short_rib_in_the_parts_pen_is_compared():
    rib = [(250, 300), (250, 264)]
    assert passes(with_member([rib], 4), ROUND_THE_OPENING, OPENING, rib)
    assert not passes(with_member([rib], 4), ROUND_THE_OPENING, OPENING)


def test_a_leader_that_ends_at_its_label_is_set_aside():
    image = Image.fromarray(inked(OPENING, [(120, 60), (200, 180), (270, 180)], pen_px=1))
    ImageDraw.Draw(image).text((208, 154), "R=4250", 0, ImageFont.load_default(18))
    assert passes(np.asarray(image), ROUND_THE_OPENING, OPENING)
    assert read_box(np.asarray(image), BOX, POLICY).set_aside


def test_a_box_with_a_tiny_loop_among_its_lines(corpus):
    grey = np.asarray(Image.open(corpus / "drawings" / "fi_road_sections_in_sheet.png").convert("L"))
    box = Window(18, 407, 243, 621)
    assert all(box.grown(4).holds(line).all() for line in read_box(grey, box, POLICY).lines)


def test_a_heavy_pen_does_not_hide_a_short_end_where_the_line_leaves_its_box():
    grey, role = inked([(0, 200), (500, 200)], pen_px=16), {"box": [100, 188, 400, 212]}
    assert passes(grey, role, [(100, 200), (400, 200)])
    assert not passes(grey, role, [(117, 200), (400, 200)])
