import random
from math import cos, radians, sin

import numpy as np
import pytest
import shapely

from sectiongate.checks.lofts import measure_lofts
from sectiongate.checks.lofts.pairing import rings_of
from sectiongate.checks.lofts.survey import loft_bodies
from sectiongate.codes import CATALOGUE
from sectiongate.codes.lofts import CODES
from sectiongate.errors import GateError
from sectiongate.evidence.runs import Recording
from tests.checks.relations.scenes import arc, box, chords, circle, gate_of, inputs_of, polar, raised, run_of

SQUARE = box(-1000, -1000, 1000, 1000)
STITCHED, TRIANGLES = "stitched = true", 'stitched = true\nfaces = "triangles"'
SURVEY = (785e6, 4150e6)


def restarted(loop, start):
    return [*loop[start:-1], *loop[: start + 1]]


def round_loop(radius, pieces=2, first=0, center=(0, 0), way=1):
    step = 360 / pieces * way
    return [arc(radius, first + n * step, first + (n + 1) * step, center) for n in range(pieces)]


def cee(way=1):
    corners = [(0, 0), (30, 0), (30, 2), (2, 2), (2, 28), (30, 28), (30, 30), (0, 30), (0, 0)]
    return [[way * (x - 15) * 100, y * 100] for x, y in corners]


def ell_with_hole(x, y):
    outline = [[0, 0], [5000, 0], [5000, 600], [600, 600], [600, 5000], [0, 5000], [0, 0]]
    return [outline, box(x, y, x + 200, y + 200)]


def notched_with_hole(x, y):
    return [
        polygon((0, 0), (5000, 0), (5000, 3000), (3000, 3000), (3000, 5000), (0, 5000)),
        box(x, y, x + 100, y + 100),
    ]


def polygon(*corners):
    return [list(corner) for corner in (*corners, corners[0])]


def thick_arch(inner, start=0):
    return [restarted(polygon(*chords(inner + 400, 0, 180, 60), *chords(inner, 180, 0, 60)), start)]


def on_bend(radius, step_deg, bank_deg=0):
    """The planes of an alignment that turns toward the sections' +x."""

    def plane(number):
        turn, bank = radians(step_deg * number), radians(bank_deg * number)
        across = (cos(turn), -sin(turn))
        return {
            "origin": [radius * (1 - cos(turn)), radius * sin(turn), 0],
            "x_axis": [across[0] * cos(bank), across[1] * cos(bank), sin(bank)],
            "y_axis": [-across[0] * sin(bank), -across[1] * sin(bank), cos(bank)],
        }

    return plane


def frames_of(*profiles, stations=None, plane=lambda _: None):
    stations = stations or [5000 * number for number in range(len(profiles))]
    return {
        str(n + 1): {"station": station, "plane": plane(n), "parts": {} if made is None else {"a": made}}
        for n, (station, made) in enumerate(zip(stations, profiles, strict=True))
    }


def loft(frames, keys=""):
    gate = gate_of(f'[[lofts]]\npart = "a"\n{keys}')
    return measure_lofts(gate, inputs_of({}), Recording(runs=(run_of(frames),)))


def second_is(profile, usual=(SQUARE,)):
    return frames_of(list(usual), profile, list(usual))


def moved(value, key=""):
    """To survey coordinates: by its plane if a frame has one, or else by its curves."""
    if isinstance(value, dict):
        if value.get("plane"):
            return value | {"plane": moved(value["plane"])}
        return {name: item if name.endswith("_axis") else moved(item, name) for name, item in value.items()}
    if isinstance(value, list) and isinstance(value[0], int | float):
        return [value[0] + SURVEY[0], value[1] + SURVEY[1], *value[2:]]
    if isinstance(value, list):
        return [moved(item) for item in value]
    return value + SURVEY[0] if key == "station" and value is not None else value


def mirrored_second(number):
    return {"origin": [0, 5000 * number, 0], "x_axis": [-1 if number == 1 else 1, 0, 0], "y_axis": [0, 0, 1]}


TWO = [SQUARE], [SQUARE]
HOLLOW = [SQUARE, box(-500, -500, 500, 500)]
EXTRA_VERTEX = [SQUARE[0], [0, -1000], *SQUARE[1:]]
CASES = {
    "prism": (frames_of(*TWO), "", ""),
    "loose curves": (second_is([SQUARE[0:2], SQUARE[2:4], SQUARE[2:0:-1], SQUARE[3:]]), "", ""),
    "rings": (frames_of(*(round_loop(r) + round_loop(r - 300) for r in (5000, 5600, 4800))), "", ""),
    "gentle bend": (frames_of(*TWO, *TWO, plane=on_bend(1100, 20)), "", ""),
    "hairpin": (frames_of(*TWO, *TWO, plane=on_bend(9000, 100)), "", ""),
    "listed out of order": (frames_of(*TWO, [SQUARE], stations=[9000, 0, 4000]), "", ""),
    "stitched taper": (frames_of(HOLLOW, [box(-2e3, -2e3, 2e3, 2e3), HOLLOW[1]]), STITCHED, ""),
    "stitched clockwise": (frames_of([SQUARE[::-1]], [SQUARE[::-1]]), STITCHED, ""),
    "stitched arcs on a bend": (frames_of(*[round_loop(900)] * 4, plane=on_bend(9000, 10)), STITCHED, ""),
    "banked triangles": (frames_of(*TWO, *TWO, plane=on_bend(9e4, 3, 4)), TRIANGLES, ""),
    "banked quads": (frames_of(*TWO, *TWO, plane=on_bend(9e4, 3, 4)), STITCHED, "SHELL_FACE_WARPED"),
    "one frame": (frames_of([SQUARE]), "", "LOFT_TOO_FEW_PROFILES"),
    "one frame with a gap": (
        frames_of([[*SQUARE[:-1], [-1000, -999]]]),
        "",
        "LOFT_TOO_FEW_PROFILES LOFT_GAP",
    ),
    "reference": (frames_of(*TWO), "[parts.a]\nreference = true", "LOFT_OF_REFERENCE"),
    "missing": (second_is(None), "", "LOFT_PROFILE_MISSING"),
    "absent": (frames_of(*TWO, None, *TWO), '[parts.a]\nframes = ["[1245]"]', ""),
    "absent everywhere": (frames_of(None, None), "[parts.a]\nwhen = 0", "LOFT_TOO_FEW_PROFILES"),
    "stranded": (frames_of(*TWO, None, [SQUARE]), '[parts.a]\nframes = ["[124]"]', "LOFT_TOO_FEW_PROFILES"),
    "some frames": (frames_of(*TWO, None), 'frames = ["1", "2"]', ""),
    "no station": (frames_of(*TWO, stations=[0, None]), "", "LOFT_STATION_MISSING"),
    "same station": (frames_of(*TWO, stations=[100, 100.5]), "", "LOFT_DUPLICATE_STATION"),
    "one plane": (
        frames_of(*TWO, plane=lambda n: mirrored_second(0) if n else None),
        "",
        "LOFT_PLANE_MISSING",
    ),
    "off plane": (second_is({"curves": [SQUARE], "off_plane": 0.3}), "", "LOFT_OUT_OF_PLANE"),
    "open": (second_is([SQUARE[:-1]]), "", "LOFT_OPEN_LOOP"),
    "gap": (second_is([[*SQUARE[:-1], [-1000, -999.8]]]), "", "LOFT_GAP"),
    "no gap to speak of": (second_is([[*SQUARE[:-1], [-1000, -999.9]]]), "", ""),
    "overshoot": (second_is([[*SQUARE[:-1], [-1000, -1005]]]), "", "LOFT_GAP"),
    "spur at a corner": (second_is([SQUARE, [SQUARE[0], [0, 0]]]), "", "LOFT_BRANCH"),
    "spur on a side": (second_is([SQUARE, [[0, -1000], [0, 0]]]), "", "LOFT_BRANCH"),
    "doubled side": (second_is([SQUARE, SQUARE[:2]]), "", "LOFT_BRANCH"),
    "bow tie": (second_is([[SQUARE[n] for n in (0, 2, 1, 3, 0)]]), "", "LOFT_SELF_INTERSECTION"),
    "flat": (second_is([[[0, 0], [900, 0], [400, 0], [0, 0]]]), "", "LOFT_ZERO_AREA"),
    "there and back": (second_is([[[0, 0], [900, 0], [0, 0]]]), "", "LOFT_ZERO_AREA"),
    "short": (frames_of(*[[[SQUARE[0], [-999.3, -1000], *SQUARE[1:]]]] * 2), "", "LOFT_SHORT_SEGMENT"),
    "just long enough": (frames_of(*[[[SQUARE[0], [-999.2, -1000], *SQUARE[1:]]]] * 2), "", ""),
    "no length": (second_is([SQUARE, [SQUARE[0], SQUARE[0]]]), "", "LOFT_SHORT_SEGMENT"),
    "circle": (frames_of([circle(500)], [circle(600)]), "", "LOFT_SINGLE_CURVE"),
    "spline": (
        frames_of(*[[{"points": chords(500, 0, 360, 90), "accuracy": 0.3}]] * 2),
        "",
        "LOFT_SINGLE_CURVE",
    ),
    "hole crosses": (second_is([SQUARE, box(0, 0, 1200, 500)], HOLLOW), "", "LOFT_HOLE_ESCAPES"),
    "hole outside": (second_is([SQUARE, box(2000, 0, 2500, 500)], HOLLOW), "", "LOFT_HOLE_ESCAPES"),
    "hole tangent": (second_is([SQUARE, *round_loop(300, 2, 13, (700, 0))], HOLLOW), "", "LOFT_HOLE_ESCAPES"),
    "hole a hair from the wall": (
        second_is([SQUARE, box(0, 0, 999.9, 500)], HOLLOW),
        "",
        "LOFT_HOLE_ESCAPES",
    ),
    "thin wall": (frames_of(*[[SQUARE, *round_loop(300, 2, 13, (699.7, 0))]] * 2), "", ""),
    "pinched": (
        second_is([polygon((0, 0), (3000, 1000), (3000, 3000), (1000, 333.4), (0, 3000))]),
        "",
        "LOFT_SELF_INTERSECTION",
    ),
    "hair spike": (
        second_is([polygon((0, 0), (900, 0), (900, 900), (500.05, 900), (500, 2000), (500, 900), (0, 900))]),
        "",
        "LOFT_SELF_INTERSECTION",
    ),
    "cusps": (frames_of(*[[[[1000, 0], [0, 0], [0, 1000]], arc(1000, 180, 270, (1000, 1000))]] * 2), "", ""),
    "hole clips a corner briefly": (
        frames_of(notched_with_hole(4800, 1030), notched_with_hole(1400, 4430)),
        "",
        "LOFT_SURFACE_CUTS_ITSELF",
    ),
    "hole just clears a corner": (
        frames_of(notched_with_hole(4760, 1030), notched_with_hole(1360, 4430)),
        "",
        "",
    ),
    "hole lost": (second_is([SQUARE], HOLLOW), "", "LOFT_LOOP_COUNT"),
    "tight bend": (frames_of(*TWO, plane=on_bend(900, 20)), "", "LOFT_PROFILES_CROSS"),
    "turns back": (
        frames_of(*TWO, *TWO, plane=lambda n: on_bend(9e4, 1)((0, 2, 1, 3)[n])),
        "",
        "LOFT_PROFILES_CROSS",
    ),
    "flipped channel": (frames_of([cee()], [cee(-1)[::-1]]), "", "LOFT_SURFACE_CUTS_ITSELF LOFT_START_POINT"),
    "hole cuts a corner": (
        frames_of(ell_with_hole(4000, 200), ell_with_hole(200, 4000)),
        "",
        "LOFT_SURFACE_CUTS_ITSELF",
    ),
    "reversed": (second_is([SQUARE[::-1]]), "", "LOFT_WINDING"),
    "mirrored plane": (frames_of(*TWO, [SQUARE], plane=mirrored_second), "", "LOFT_WINDING"),
    "restarted": (second_is([restarted(SQUARE, 2)]), "", "LOFT_START_POINT"),
    "extra vertex": (second_is([EXTRA_VERTEX]), "", "LOFT_SEGMENT_COUNT"),
    "stitched restarted": (second_is([restarted(SQUARE, 1)]), TRIANGLES, "STITCH_START_POINT"),
    "stitched fine arch": (frames_of(*map(thick_arch, (5000, 5500, 6000))), TRIANGLES, ""),
    "stitched fine arch, one vertex out": (
        frames_of(thick_arch(5000), thick_arch(5500, 1), thick_arch(6000)),
        TRIANGLES,
        "STITCH_START_POINT",
    ),
    "stitched reversed quads": (
        frames_of([SQUARE[::-1]], *TWO),
        STITCHED,
        "STITCH_WINDING SHELL_ORIENTATION",
    ),
    "one short segment": (second_is([[SQUARE[0], [-999.5, -1000], *SQUARE[1:]]]), "", "LOFT_SHORT_SEGMENT"),
    "stitched extra vertex": (second_is([EXTRA_VERTEX]), TRIANGLES, "STITCH_SEGMENT_COUNT SHELL_OPEN"),
    "stitched reversed": (frames_of(*TWO, [SQUARE[::-1]]), TRIANGLES, "STITCH_WINDING SHELL_ORIENTATION"),
    "stitched twice at one station": (
        frames_of(*TWO, *TWO, stations=[0, 900, 900, 1800]),
        STITCHED,
        "LOFT_DUPLICATE_STATION SHELL_NOT_MANIFOLD",
    ),
    "stitched in one plane": (
        frames_of(*TWO, plane=on_bend(-900, 0)),
        STITCHED,
        "LOFT_PROFILES_CROSS SHELL_VOLUME SHELL_NOT_MANIFOLD",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_is_the_same_at_the_origin_and_at_survey_coordinates(name):
    frames, keys, codes = CASES[name]
    assert raised(loft(frames, keys)) == set(codes.split())
    assert raised(loft(moved(frames), keys)) == set(codes.split())


def test_every_code_has_a_case():
    assert {code for _, _, codes in CASES.values() for code in codes.split()} == CODES.keys()


@pytest.mark.parametrize(
    ("name", "frame", "at_mm"),
    [
        ("gap", "2", (-1000, -1000)),
        ("spur on a side", "2", (0, -1000)),
        ("bow tie", "2", (0, 0)),
        ("hole outside", "2", (2000, 0)),
        ("tight bend", "2", (1000, -1000)),
    ],
)
def test_a_problem_is_located(name, frame, at_mm):
    (fault,) = loft(*CASES[name][:2]).faults
    assert (fault.frame, fault.at_mm) == (frame, at_mm)


@pytest.mark.parametrize("odd", [0, 11, 13])
@pytest.mark.parametrize("start", range(8))
def test_the_remedy_mends_the_frame_that_is_the_odd_one_out(odd, start):
    profiles = [[[[x * (1 + n / 20), y] for x, y in cee()]] for n in range(14)]
    profiles[odd] = [restarted(profiles[odd][0], start)[::-1]]
    (fault,) = loft(frames_of(*profiles), TRIANGLES).faults
    and_start = f" and start it at vertex {start + 1}" if start else ""
    assert fault.remedy == f"Reverse frame {odd + 1}{and_start}."
    assert fault.at_mm == pytest.approx(profiles[odd][0][start])
    profiles[odd] = [restarted(profiles[odd][0], start)[::-1]]
    assert raised(loft(frames_of(*profiles), TRIANGLES)) == set()


def test_the_shell_blames_the_frame_that_is_out_of_step():
    measured = loft(*CASES["stitched reversed quads"][:2])
    (opposed,) = next(check.readings for check in measured.checks if check.code == "SHELL_ORIENTATION")
    assert opposed.frame == measured.faults[0].frame == "1"


def test_a_profile_must_stay_closed_in_every_case():
    def measured(second):
        runs = (
            run_of(frames_of(*TWO), {"w": 2000}),
            run_of(frames_of([SQUARE], second), {"w": 2040}, "case 1"),
        )
        return measure_lofts(gate_of('[[lofts]]\npart = "a"', ["w"]), inputs_of({}), Recording(runs=runs))

    assert raised(measured([box(-1020, -1000, 1020, 1000)])) == set()
    (fault,) = measured([[[-1020, -1000], *SQUARE[1:]]]).faults
    assert (fault.code, fault.frame, fault.case) == ("LOFT_GAP", "2", "case 1")
    assert fault.message.endswith("after changing w from 2000 mm to 2040 mm.")


@pytest.mark.parametrize("seed", range(4))
def test_the_ruled_surface_agrees_with_thousands_of_sections(seed):
    chance, verdicts = random.Random(seed), set()

    def jagged():
        while True:
            corners = [(chance.uniform(0, 9000), chance.uniform(0, 9000)) for _ in range(7)]
            if (outline := shapely.LinearRing(corners)).is_simple and outline.minimum_clearance > 200:
                return polygon(*corners)

    for _ in range(12):
        frames = frames_of([jagged()], [jagged()])
        recording, gate = Recording(runs=(run_of(frames),)), gate_of('[[lofts]]\npart = "a"')
        (body,) = loft_bodies(gate, inputs_of({}), recording, gate.contract.lofts[0])
        a, b = (np.roll(ring.path, -ring.home) for ring in rings_of(body, 0))
        sections = a + np.linspace(0, 1, 4000)[:, None] * (b - a)
        cuts = not shapely.is_simple(shapely.linearrings(sections.real, sections.imag)).all()
        assert ("LOFT_SURFACE_CUTS_ITSELF" in raised(loft(frames))) == cuts
        verdicts.add(cuts)
    assert verdicts == {True, False}


def test_the_volume_of_a_hollow_shell():
    checks = loft(frames_of(HOLLOW, HOLLOW, HOLLOW), STITCHED).checks
    (volume,) = next(check.readings for check in checks if check.code == "SHELL_VOLUME")
    assert volume.found == (2000**2 - 1000**2) * 10_000


def test_a_pass_says_what_it_does_not_promise():
    assert any("does not promise" in sentence for sentence in loft(frames_of(*TWO)).not_checked)


def test_a_pattern_that_matches_no_frame_is_refused():
    with pytest.raises(GateError, match='no frame matches "7"'):
        loft(frames_of(*TWO), 'frames = ["1", "7"]')


def test_holes_are_followed_through_the_frames_whatever_their_order():
    left, right = box(-800, -200, -400, 200), box(400, -200, 800, 200)
    recording = Recording(runs=(run_of(frames_of([SQUARE, left, right], [right, left, SQUARE])),))
    gate = gate_of('[[lofts]]\npart = "a"')
    ((first, second),) = loft_bodies(gate, inputs_of({}), recording, gate.contract.lofts[0])
    assert [loop.chain.curves for loop in first.loops] == [loop.chain.curves for loop in second.loops]
    assert [loop.depth for loop in second.loops] == [0, 1, 1]


def scrambled(loop, chance):
    """With more vertices, another start, and perhaps reversed."""
    loop = list(loop)
    for _ in range(chance.randrange(4)):
        side = chance.randrange(len(loop) - 1)
        loop.insert(side + 1, [(a + b) / 2 for a, b in zip(loop[side], loop[side + 1], strict=True)])
    return restarted(loop, chance.randrange(len(loop) - 1))[:: chance.choice((1, -1))]


def ring(chance):
    radius = chance.uniform(3000, 7000)
    radii = (radius, radius + chance.uniform(50, 600))
    return [
        a
        for r in radii
        for a in round_loop(r, chance.randint(2, 5), chance.uniform(0, 360), way=chance.choice((1, -1)))
    ]


def horseshoe(chance):
    """One thin loop: an arch on two walls."""
    inner, wall = chance.uniform(4000, 6500), chance.uniform(500, 3000)
    outer, count = inner + chance.uniform(100, 600), chance.randint(12, 30)
    loop = [[outer, -wall], *chords(outer, 0, 180, count), [-outer, -wall], [-inner, -wall]]
    return [scrambled([*loop, *chords(inner, 180, 0, count), [inner, -wall], [outer, -wall]], chance)]


def arch_of_arcs(chance):
    inner, cuts = (
        chance.uniform(4000, 6500),
        [0, *sorted(chance.sample(range(10, 170, 10), chance.randrange(3))), 180],
    )
    outer = inner + chance.uniform(50, 600)
    curves = [arc(outer, *cuts[n : n + 2]) for n in range(len(cuts) - 1)] + [arc(inner)]
    curves += [[polar(inner, angle), polar(outer, angle)] for angle in (0, 180)]
    return chance.sample(curves, len(curves))


def twin_box(chance):
    half, high, wall = chance.uniform(3000, 7000), chance.uniform(2000, 5000), chance.uniform(150, 600)
    cells = [box(wall - half, wall, -wall, high - wall), box(wall, wall, half - wall, high - wall)]
    return [scrambled(loop, chance) for loop in chance.sample([box(-half, 0, half, high), *cells], 3)]


@pytest.mark.parametrize("shape", [ring, horseshoe, arch_of_arcs, twin_box])
@pytest.mark.parametrize("seed", range(4))
def test_sound_lofts_raise_no_blocking_alarm(shape, seed):
    chance = random.Random(seed)
    plane = on_bend(chance.uniform(3e4, 3e5), chance.uniform(1, 15), chance.uniform(0, 1))
    measured = loft(frames_of(*(shape(chance) for _ in range(12)), plane=plane))
    assert [code for code in raised(measured) if CATALOGUE[code].blocking] == []
