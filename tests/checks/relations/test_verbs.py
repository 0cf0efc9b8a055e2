"""Each verb on shapes whose answers can be worked out by hand."""

import random
from itertools import pairwise
from math import cos, isfinite, pi, radians, sin

import pytest

from sectiongate.checks.relations.linework import SAG_MM
from sectiongate.contract.relations import VERBS
from sectiongate.geometry.curves import Polyline, sweep
from sectiongate.geometry.snapshot import parse_part
from tests.checks.relations.scenes import (
    arc,
    box,
    chords,
    circle,
    polar,
    raised,
    reading_of,
    relate,
    scribble,
)

SQUARE, ARCH, FLOOR = [box(0, 0, 1000, 1000)], [arc(5000)], [[[-5000, 0], [5000, 0]]]
RING = [circle(5000), circle(5400)]
ELL = [[[0, 0], [2000, 0], [2000, 1000], [1000, 1000], [1000, 2000], [0, 2000], [0, 0]]]
MITRED_ELL = [[[-50, -50], [2050, -50], [2050, 1050], [1050, 1050], [1050, 2050], [-50, 2050], [-50, -50]]]
# Its centre lies on the line from the origin through the end of arc(5000, 30, 150), so the two are tangent.
HAUNCH_CENTER = polar(3000, 30)
VAULT = [arc(5000), arc(5300), [[5000, 0], [5300, 0]], [[-5000, 0], [-5300, 0]]]
SLAB = [box(-5400, -300, 5400, 0)]
STEP_MM = 5000 * pi / 12


def fan(angles=range(30, 151, 15), start=5000, end=8000):
    return [[polar(start, angle), polar(end, angle)] for angle in angles]


def leaning_bolt(degrees):
    """It crosses the crown of ARCH a third of the way along."""
    return [[polar(-1000, degrees, (0, 5000)), polar(2000, degrees, (0, 5000))]]


# The relation, the parts a and b, the figure to be found, and the code if it disagrees.
CASES = [
    ("closed = true", SQUARE, None, 0, None),
    ("closed = true", ARCH + FLOOR, None, 0, None),
    ("closed = true", RING, None, 0, None),
    ("closed = true", [*SQUARE, box(1000, 1000, 2000, 2000)], None, 0, None),
    ("closed = true", [[[0, 0], [900, 0], [900, 900], [0, 1]]], None, 1, "NOT_CLOSED"),
    ("closed = true", ARCH, None, 10000, "NOT_CLOSED"),
    ("closed = true", [*SQUARE, [[0, 0], [-30, -40]]], None, 50, "NOT_CLOSED"),
    ("closed = true", [[[0, 0], [900, 0], [0, 0]]], None, None, "NOT_CLOSED"),
    ("polygon_sides = 6", ELL, None, 6, None),
    (
        "polygon_sides = 4",
        [[[0, 0], [333, 111.001], [900, 300], [900, 900], [0, 900], [0, 0]]],
        None,
        4,
        None,
    ),
    ("polygon_sides = 4", ELL, None, 6, "POLYGON_SIDES"),
    ("polygon_sides = 4", [[[0, 0], [900, 900], [900, 0], [0, 900], [0, 0]]], None, None, "POLYGON_SIDES"),
    ("polygon_sides = 4", [*SQUARE, box(2000, 0, 3000, 900)], None, None, "POLYGON_SIDES"),
    ("polygon_sides = 3", [SQUARE[0][:-1]], None, None, "POLYGON_SIDES"),
    ("polygon_sides = 2", ARCH + FLOOR, None, None, "POLYGON_SIDES"),
    ("axis_aligned = true", ELL, None, 0, None),
    ("axis_aligned = true", [[[0, 0], [300, 0.4], [700, 0.8], [1000, 1.2]]], None, 1.2, "NOT_AXIS_ALIGNED"),
    ("axis_aligned = true", ARCH, None, None, "NOT_AXIS_ALIGNED"),
    ("radius = 5000", ARCH, None, 5000, None),
    ("radius = 5000", [chords(5002, 20, 160, 14)], None, 5002, None),
    ("radius = 5000", [chords(5003, 20, 160, 14)], None, 5003, "RADIUS_DIFFERS"),
    ("radius = 707.107", SQUARE, None, None, "RADIUS_DIFFERS"),
    ('meets = "b"', ARCH, FLOOR, 0, None),
    ('meets = "b"', ARCH, [[[-5000, 0], [4997, 0]]], 3, "ENDS_APART"),
    ('meets = "b"\nend = "left"', ARCH, [[[-5000, 0], [4997, 0]]], 0, None),
    ('meets = "b"\nend = "right"', ARCH, [[[-5000, 0], [4997, 0]]], 3, "ENDS_APART"),
    ('meets = "b"\nend = "one"', ARCH, [[[-5001, 0], [0, 0]]], 1, None),
    ('meets = "b"', ARCH, [[[-6000, 0], [6000, 0]]], 1000, "ENDS_APART"),
    ('meets = "b"', ARCH, SQUARE, None, "ENDS_APART"),
    ('meets = "b"', SQUARE, ARCH, None, "ENDS_APART"),
    ('ends_on = "b"', ARCH, [[[-6000, 0], [6000, 0]]], 0, None),
    ('ends_on = "b"\nend = "one"', fan(), ARCH, 0, None),
    ('ends_on = "b"\nend = "one"', fan() + fan([10], start=5005), ARCH, 5, "END_MISSES"),
    ('ends_on = "b"\nend = "top"\nat = "bottom_right"', [[[1000, 0], [0, -900]]], SQUARE, 0, None),
    ('ends_on = "b"\nend = "top"\nat = "bottom_left"', [[[1000, 0], [0, -900]]], SQUARE, 1000, "END_MISSES"),
    ('ends_on = "b"\nend = "top"\nat = "corner"', [[[400, 0], [0, -900]]], SQUARE, 400, "END_MISSES"),
    ('ends_on = "b"\nend = "top"\nat = "center"', [[[0, 0], [0, -900]]], RING, 0, None),
    ('ends_on = "b"\nat = "corner"', FLOOR, RING, None, "END_MISSES"),
    ('tangent_to = "b"\nend = "right"', [arc(5000, 30, 150)], [arc(2000, -20, 30, HAUNCH_CENTER)], 0, None),
    (
        'tangent_to = "b"\nend = "right"',
        [chords(5000, 30, 150, 8)],
        [chords(2000, -20, 30, 4, HAUNCH_CENTER)],
        0,
        None,
    ),
    ('tangent_to = "b"\nend = "right"', ARCH, [[[5000, 0], polar(900, -86, (5000, 0))]], 4, "NOT_TANGENT"),
    ('tangent_to = "b"\nend = "right"', ARCH, [[[5000, 0], [5000, 900]]], 180, "NOT_TANGENT"),
    ('tangent_to = "b"\nend = "right"', ARCH, [[[5000, -900], [5000, 900]]], 0, None),
    ('tangent_to = "b"\nend = "right"', ARCH, [[[5003, 0], [5003, -900]]], None, "NOT_TANGENT"),
    ('tangent_to = "b"', ARCH, [[[5000, 0], [5000, -900]]], None, "NOT_TANGENT"),
    ('offset_from = "b"\nby = 300', [arc(5301)], ARCH, 301, None),
    ('offset_from = "b"\nby = 300', [arc(5302)], ARCH, 302, "OFFSET_DIFFERS"),
    ('offset_from = "b"\nby = 300', [arc(4700)], ARCH, -300, "OFFSET_DIFFERS"),
    ('offset_from = "b"\nby = 300\nside = "inside"', [arc(4700)], ARCH, 300, None),
    ('offset_from = "b"\nby = 300', [circle(4700)], [circle(5000)], -300, "OFFSET_DIFFERS"),
    ('offset_from = "b"\nby = 300', [circle(5300, (0, 5))], [circle(5000)], ..., "OFFSET_DIFFERS"),
    ('offset_from = "b"\nby = 300', [arc(5300, 60, 120)], ARCH, ..., "OFFSET_DIFFERS"),
    ('offset_from = "b"\nby = 300\npartial = true', [arc(5300, 60, 120)], ARCH, 300, None),
    ('offset_from = "b"\nby = 300', [arc(5300, 28, 152)], [arc(5000, 30, 150)], 300, None),
    ('offset_from = "b"\nby = 50', MITRED_ELL, ELL, 50, None),
    ('offset_from = "b"\nby = 50\nside = "inside"', ELL, MITRED_ELL, 50, None),
    ('offset_from = "b"\nby = 50', [box(-50, -50, 1050, 1060)], SQUARE, 60, "OFFSET_DIFFERS"),
    ('offset_from = "b"\nby = 80\nside = "below"', [[[-5000, -80], [5000, -80]]], FLOOR, 80, None),
    (
        'offset_from = "b"\nby = 80\nside = "above"',
        [[[-5000, -80], [5000, -80]]],
        FLOOR,
        -80,
        "OFFSET_DIFFERS",
    ),
    ('offset_from = "b"\nby = 80', [[[-5000, -80], [5000, -80]]], FLOOR, None, "OFFSET_DIFFERS"),
    ('offset_from = "b"\nby = 300', [arc(5300, 0, 40), arc(5300, 40.2, 180)], ARCH, None, "OFFSET_DIFFERS"),
    ('offset_from = "b"\nby = 300', [arc(5300, 0, 40), arc(5300, 40.01, 180)], ARCH, 300, None),
    ('offset_from = "b"\nby = 300', [arc(5300, 1, 359)], [circle(5000)], None, "OFFSET_DIFFERS"),
    ('offset_from = "b"\nby = 0', ARCH, ARCH, 0, None),
    ('distance_to = "b"\nequals = 850', [circle(150, polar(4000, 71))], ARCH, 850, None),
    ('distance_to = "b"\nat_least = 900', [circle(150, polar(4000, 71))], ARCH, 850, "DISTANCE_DIFFERS"),
    ('distance_to = "b"\nat_most = 900', [circle(150, polar(4000, 71))], ARCH, 850, None),
    ('distance_to = "b"\nequals = 10', leaning_bolt(70), ARCH, 0, "DISTANCE_DIFFERS"),
    ('inside = "b"', [box(-3000, 500, 3000, 4000)], ARCH + FLOOR, 0, None),
    ('inside = "b"', [box(-3000, 500, 3000, 4001)], ARCH + FLOOR, -0.8, "NOT_INSIDE"),
    ('inside = "b"\nby = 200', [circle(100, (0, 250))], ARCH + FLOOR, 150, "NOT_INSIDE"),
    ('inside = "b"', [circle(100, (0, 250))], [*ARCH, [[-4999, 0], [4999, 0]]], 150, None),
    ('inside = "b"', [circle(100, (0, 3250))], [*ARCH, [[-4000, 3000], [4000, 3000]]], 150, None),
    ('inside = "b"', [circle(100, (0, 6000))], ARCH + FLOOR, -1100, "NOT_INSIDE"),
    ('inside = "b"', [circle(100, (0, 5200))], RING, 100, None),
    ('inside = "b"', [circle(5000)], RING, ..., "NOT_INSIDE"),
    ('inside = "b"', [circle(900)], [circle(5000), circle(100)], -800, "NOT_INSIDE"),
    ('inside = "b"', [circle(100, (0, 250))], ARCH, None, "NOT_INSIDE"),
    ('clear_of = "b"\nby = 100', [circle(4900)], RING, 100, None),
    ('clear_of = "b"\nby = 101', [circle(4900)], RING, 100, "NOT_CLEAR"),
    ('clear_of = "b"', [box(-3000, 500, 3000, 4001)], ARCH, -0.6, "NOT_CLEAR"),
    ('clear_of = "b"', [circle(50, (500, 500))], SQUARE, ..., "NOT_CLEAR"),
    ('clear_of = "b"', [[*SQUARE[0][:-1], [0, 30]]], [circle(50, (500, 500))], ..., "NOT_CLEAR"),
    ('clear_of = "b"\nby = 100', [box(-2000, 200, 2000, 3000)], VAULT + SLAB, 200, None),
    ('clear_of = "b"', [circle(50, (0, 5150))], VAULT + SLAB, ..., "NOT_CLEAR"),
    ('clear_of = "b"', [circle(20, (750, 750))], [*SQUARE, box(500, 500, 1700, 1700)], ..., "NOT_CLEAR"),
    ('not_overlapping = "b"', [box(1000, 0, 2000, 1000)], SQUARE, 0, None),
    ('not_overlapping = "b"', [circle(5000)], RING, 0, None),
    ('not_overlapping = "b"', [box(998, 0, 2000, 1000)], SQUARE, -2, "PARTS_OVERLAP"),
    ('not_overlapping = "b"', SQUARE, SQUARE, ..., "PARTS_OVERLAP"),
    ('not_overlapping = "b"', [[[0, 0], [0, 900]]], FLOOR, 0, None),
    ('not_overlapping = "b"', [[[0, -7], [0, 900]]], FLOOR, -7, "PARTS_OVERLAP"),
    ('not_overlapping = "b"', [[[-900, 900], [0, 0], [900, 900]]], FLOOR, 0, None),
    ('centered_on = "b"', [circle(50, (500, 500))], SQUARE, 0, None),
    ('centered_on = "b"', [circle(50, (503, 504))], SQUARE, 5, "OFF_CENTER"),
    ('centered_on = "b"\naxis = "x"', [circle(50, (500, 100))], SQUARE, 0, None),
    ("count = 9", fan(), None, 9, None),
    ("count = 10", fan(), None, 9, "MEMBER_COUNT"),
    ("each_length = 3000", fan(), None, 3000, None),
    ("each_length = 3000", fan() + fan([10], end=7990), None, 2990, "MEMBER_LENGTH"),
    ("spacing = 400", [circle(50, (x, 0)) for x in (0, 400, 800, 1200)], None, 400, None),
    ("spacing = 400", [circle(50, (x, 0)) for x in (0, 400, 1200, 1600)], None, 800, "MEMBER_SPACING"),
    ("spacing = 400", [circle(50)], None, None, "MEMBER_SPACING"),
    (f'spacing = {STEP_MM}\nalong = "b"', fan(), ARCH, STEP_MM, None),
    (f'spacing = {STEP_MM}\nalong = "b"', fan(range(-30, 211, 15), 4900), [circle(5000)], STEP_MM, None),
    (f'spacing = {STEP_MM}\nalong = "b"', fan([30, 45, 75]), ARCH, 2 * STEP_MM, "MEMBER_SPACING"),
    ('angle_to = "b"\nequals = 90', fan(), ARCH, 90, None),
    ('angle_to = "b"\nequals = 90', fan(), [chords(5000, 0, 180, 20)], 90, None),
    ('angle_to = "b"\nequals = 90', leaning_bolt(80), ARCH, 80, "MEMBER_ANGLE"),
    ('angle_to = "b"\nequals = 100', leaning_bolt(80), ARCH, 100, None),
    ('angle_to = "b"\nequals = 90', [circle(50, (0, 5000))], ARCH, None, "MEMBER_ANGLE"),
    ('angle_to = "b"\nequals = 90', [box(-57, 5000, 57, 8000)], ARCH, 90, None),
    (
        'angle_to = "b"\nequals = 90',
        fan([90]),
        [[[x, 5000 + (y - 5000) * 0.7] for x, y in chords(5000, 0, 180, 24)]],
        ...,
        None,
    ),
    ("required = true", ARCH, None, 1, None),
    ('not_copy_of = "b"', [arc(5010)], ARCH, ..., None),
    ('not_copy_of = "b"', [arc(5000, 180, 0)], ARCH, 0, "COPY_OF_PART"),
    ('not_copy_of = "b"', [arc(5000, 40, 90)], ARCH, 0, "COPY_OF_PART"),
    ('not_copy_of = "b"', [chords(5000, 0, 180, 20)], ARCH, 0, "COPY_OF_PART"),
    ('not_copy_of = "b"', [chords(5000, 0, 180, 3)], ARCH, ..., None),
    ('not_copy_of = "b"', ARCH + FLOOR, ARCH, 0, "COPY_OF_PART"),
    ('not_copy_of = "b"', [arc(5000, center=(70, 300))], ARCH, 0, "COPY_OF_PART"),
    ('not_mirror_of = "b"\nunless_equal = [[1, 2]]', [box(-3000, 0, -2100, 1000)], SQUARE, 50, None),
    (
        'not_mirror_of = "b"\nunless_equal = [[1, 2]]',
        [box(-3000, 0, -2000, 1000)],
        SQUARE,
        0,
        "MIRRORED_SIDE",
    ),
    (
        'not_mirror_of = "b"\nunless_equal = [[1, 2]]\nabout_x = 0',
        [box(-1200, 0, -200, 1000)],
        SQUARE,
        200,
        None,
    ),
]
each_case = pytest.mark.parametrize(
    ("relation", "a", "b", "found", "code"),
    CASES,
    ids=[f"{n}-{c[0].split()[0]}" for n, c in enumerate(CASES)],
)


@each_case
def test_figure_and_code(relation, a, b, found, code):
    measured = relate(relation, a=a, b=b or [])
    assert raised(measured) == {code} - {None}
    reading = reading_of(measured)
    if found is None:
        assert reading.found is None and reading.note
    elif found is not ...:
        # A depth is found among chords; every other figure on the arcs.
        assert reading.found == pytest.approx(found, abs=SAG_MM if found < 0 else 0.01)
    assert reading.at_mm is not None


def recut(curves, chance, shift):
    """The same linework moved by `shift`, cut at random, with the pieces shuffled and some reversed."""
    pieces = []
    for curve in parse_part(curves).curves:
        for side in pairwise(curve.points) if isinstance(curve, Polyline) else [None]:
            for first, last in pairwise([0, *sorted(chance.sample(range(1, 20), chance.randint(1, 3))), 20]):
                if side:
                    (x, y), (u, v) = side
                    points = [(x + (u - x) * step / 20, y + (v - y) * step / 20) for step in (first, last)]
                else:
                    points = [sweep(curve).point(step / 40) for step in (2 * first, first + last, 2 * last)]
                points = [[x + shift[0], y + shift[1]] for x, y in points][:: chance.choice((1, -1))]
                pieces.append(points if side else {"arc": points})
    chance.shuffle(pieces)
    return pieces


@each_case
@pytest.mark.parametrize("shift", [(0, 0), (0, 12345.678), (785e6, 4150e6)], ids=["home", "up", "survey"])
def test_cuts_order_direction_and_place_do_not_matter(relation, a, b, found, code, shift):
    chance = random.Random(f"{relation}{shift}")
    whole = reading_of(relate(relation, a=a, b=b or []))
    relation = relation.replace("about_x = 0", f"about_x = {shift[0]}")
    measured = relate(relation, a=recut(a, chance, shift), b=recut(b or [], chance, shift))
    assert raised(measured) == {code} - {None}
    if found is not ...:
        assert reading_of(measured).found == pytest.approx(whole.found, abs=0.05)


FIRST_OF_EACH = list({case[0].split()[0]: case for case in reversed(CASES)}.values())


def test_every_verb_has_a_case():
    tested_elsewhere = {"required_frames", "not_traced_from", "python"}
    assert {case[0].split()[0] for case in FIRST_OF_EACH} == VERBS.keys() - tested_elsewhere


@pytest.mark.parametrize("nothing", [None, [], [[[0, 0], [0, 0]]], [[[0, float("nan")], [1, 1]]]])
@pytest.mark.parametrize("case", FIRST_OF_EACH, ids=lambda case: case[0].split()[0])
def test_a_missing_or_empty_part_never_agrees(case, nothing):
    relation, a, b, _, _ = case
    for name in "ab" if b else "a":
        parts = {key: curves for key, curves in {"a": a, "b": b, name: nothing}.items() if curves is not None}
        code = "REQUIRED_PART_MISSING" if "required" in relation else "RELATION_PART_MISSING"
        assert raised(relate(relation, **parts)) == {code}


def test_a_dent_in_a_finely_sampled_offset_is_found_and_placed():
    inner, outer = chords(5000, 0, 180, 1500), chords(5300, 0, 180, 1100)
    assert raised(relate('offset_from = "b"\nby = 300', a=[outer], b=[inner])) == set()
    outer[550] = [0, 5295]
    reading = reading_of(relate('offset_from = "b"\nby = 300', a=[outer], b=[inner]))
    assert (reading.found, reading.at_mm) == (pytest.approx(295, abs=0.01), pytest.approx((0, 5295)))


def test_an_offset_that_fails_by_the_sag_of_its_chords_says_so():
    for a, b in (([chords(5300, 0, 180, 30)], ARCH), ([arc(5300)], [chords(5000, 0, 180, 30)])):
        assert "Chords stand for an arc" in reading_of(relate('offset_from = "b"\nby = 300', a=a, b=b)).note
    assert not reading_of(relate('offset_from = "b"\nby = 300', a=[chords(5350, 0, 180, 30)], b=ARCH)).note


def test_polylines_rounded_to_millimetres_keep_the_direction_of_their_arcs():
    def rounded(points):
        return [[[round(x), round(y)] for x, y in points]]

    crown = rounded(chords(5000, 30, 150, 16))
    for lean, codes in ((0, set()), (5, {"NOT_TANGENT"})):
        haunch = chords(2000, -20, 30 + lean, 5, polar(-2000, 30 + lean, polar(5000, 30)))
        assert raised(relate('tangent_to = "b"\nend = "right"', a=crown, b=rounded(haunch))) == codes
    assert raised(relate('angle_to = "b"\nequals = 90', a=fan([31, 50, 77]), b=crown)) == set()


def test_clearance_is_measured_to_each_other_part_on_its_own():
    relation = 'clear_of = ["b", "c"]'
    assert reading_of(relate(relation, a=[box(-2000, 200, 2000, 3000)], b=ARCH, c=FLOOR)).found == 200
    nested = relate(relation, a=[circle(20, (500, 500))], b=SQUARE, c=[box(300, 300, 700, 700)])
    assert raised(nested) == {"NOT_CLEAR"}


def test_named_members_that_share_a_point_each_have_their_own_ends():
    spokes = [{"points": [[0, 0], polar(900, 40 * n)], "member": f"bolt {n}"} for n in range(3)]
    assert reading_of(relate("count = 3", a=spokes)).found == 3
    assert reading_of(relate('ends_on = "b"\nend = "one"\nat = "center"', a=spokes, b=RING)).found == 0


def test_distance_between_circles_matches_the_formula():
    chance = random.Random(1)
    for _ in range(40):
        near, far, gap, angle = (chance.uniform(*span) for span in ((20, 8e3), (20, 8e3), (1, 500), (0, 360)))
        center = ((near + far + gap) * cos(radians(angle)), (near + far + gap) * sin(radians(angle)))
        measured = relate('distance_to = "b"\nequals = 0', a=[circle(near)], b=[circle(far, center)])
        assert reading_of(measured).found == pytest.approx(gap, abs=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_degenerate_linework_gives_a_figure_or_a_reason(seed):
    chance = random.Random(seed)
    a, b = scribble(chance), [*scribble(chance), [[0, 0], [0.1, 0]]]
    for relation, *_ in FIRST_OF_EACH:
        reading = reading_of(relate(relation, a=a, b=b))
        assert reading.note if reading.found is None else isfinite(reading.found)
