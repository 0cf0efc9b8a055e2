import pytest
from msgspec.structs import replace

from sectiongate.contract.drawings import RasterPolicy
from sectiongate.evidence.drawings import DrawingEvidence, Overhang, RoleEvidence, summarise
from sectiongate.evidence.readings import Fault
from sectiongate.guard.roles import percentile_breaches, role_faults, role_passes

POLICY = RasterPolicy()
DRAWING = DrawingEvidence(name="sheet", image="", image_hash="", frame="F1", calibration_parts=(), roles=())
WAYS = {"forward": "model to ink", "reverse": "ink to model"}
PERCENTILES = "95 % within 8 px and 75 % within 4 px, both ways"


def spread(pixels_by_distance):
    return summarise(tuple(pixels_by_distance.items()))


def role(**changes):
    sound = RoleEvidence(
        name="top",
        part="crown",
        frame="F1",
        use="holdout",
        side="left",
        forward=spread({0: 100}),
        reverse=spread({1: 1}),
        stroke_px=100,
        diagnosis="Shifted.",
        at_mm=(1, 2),
        detection_floor_mm=40,
    )
    return replace(sound, **changes)


def fault(code, told, **fields):
    message = f'Role "top" of drawing "sheet" {told}'
    fields = {"at_mm": (1, 2)} | fields
    return Fault(code=code, key="drawings.roles.top", message=message, parts=("crown",), frame="F1", **fields)


def faults_of(judged):
    return role_faults(DRAWING, judged, POLICY)


def overhang(length_px):
    return Overhang(pixel=(5, 6), at_mm=(7, 8), length_px=length_px, length_mm=10 * length_px)


@pytest.mark.parametrize("direction", ["forward", "reverse"])
class TestEachDirection:
    def test_passes_exactly_on_every_limit(self, direction):
        on_limits = role(**{direction: spread({4: 75, 8: 20, 12: 5})})
        assert role_passes(on_limits, POLICY)
        assert faults_of(on_limits) == []

    @pytest.mark.parametrize(
        ("histogram", "found", "size"),
        [
            ({4: 94, 9: 6}, "95 % within 9 px from {0}", 9),
            ({4: 749, 5: 251}, "74 % within 4 px from {0}", 5),
            ({0: 100, 30: 100}, "95 % within 30 px from {0}, 50 % within 4 px from {0}", 30),
        ],
    )
    def test_percentiles(self, direction, histogram, found, size):
        off = role(**{direction: spread(histogram)})
        told, found = "does not match the drawing. Shifted.", found.format(WAYS[direction])
        assert not role_passes(off, POLICY)
        assert faults_of(off) == [
            fault("RASTER_MISMATCH", told, expected=PERCENTILES, found=found, size=size, diagnosis="Shifted.")
        ]

    @pytest.mark.parametrize("diagnosis", ["", "A dent."])
    def test_one_pixel_past_the_worst(self, direction, diagnosis):
        dented = role(**{direction: spread({0: 999, 13: 1})}, diagnosis=diagnosis)
        told, expected = f"leaves the drawing locally. {diagnosis}".strip(), "every pixel within 12 px"
        assert not role_passes(dented, POLICY)
        assert faults_of(dented) == [
            fault("RASTER_LOCAL_FAULT", told, expected=expected, found="13 px", size=13, diagnosis=diagnosis)
        ]

    def test_saved_figures_do_not_outvote_the_histogram(self, direction):
        assert not role_passes(role(**{direction: replace(spread({0: 9}), histogram=((20, 9),))}), POLICY)

    @pytest.mark.parametrize("histogram", [None, (), ((0, 0),), ((0, 9), (20, -5))])
    def test_what_was_not_measured_never_passes(self, direction, histogram):
        distances = None if histogram is None else replace(spread({0: 9}), histogram=histogram)
        assert not role_passes(role(**{direction: distances}), POLICY)
        assert [fault.code for fault in faults_of(role(**{direction: distances}))] == ["ROLE_HAS_NO_INK"]


@pytest.mark.parametrize("use", ["holdout", "authority_diff"])
@pytest.mark.parametrize(
    ("lacking", "code", "why"),
    [
        ("part", "ROLE_PART_MISSING", "the model has no curves for this part"),
        ("ink", "ROLE_HAS_NO_INK", "its region holds no stroke"),
        ("paper", "ROLE_CANNOT_FAIL", "its region is solid ink, which agrees with anything"),
    ],
)
def test_a_role_with_nothing_to_measure_says_why(use, lacking, code, why):
    empty = role(use=use, forward=None, reverse=None, lacking=lacking)
    assert faults_of(empty) == [fault(code, f"was not measured: {why}.")]


@pytest.mark.parametrize("direction", ["forward", "reverse"])
@pytest.mark.parametrize(
    ("histogram", "breaches"),
    [
        ({4: 95, 9: 5}, []),
        ({4: 949, 9: 51}, ["95 % within 9"]),
        ({4: 75, 5: 25}, []),
        ({4: 7499, 5: 2501}, ["74 % within 4"]),
        ({4: 1, 8: 1}, ["50 % within 4"]),
        ({5: 1}, ["0 % within 4"]),
    ],
)
def test_each_percentile_on_both_sides_of_its_limit(direction, histogram, breaches):
    found = percentile_breaches(role(**{direction: spread(histogram)}), POLICY)
    assert found == [f"{breach} px from {WAYS[direction]}" for breach in breaches]


def test_both_directions_breaches_and_every_long_overhang_are_told():
    off = role(forward=spread({5: 1}), reverse=spread({0: 9, 9: 1}), overhangs=(overhang(17), overhang(40)))
    assert [(fault.code, fault.found, fault.size, fault.diagnosis) for fault in faults_of(off)] == [
        (
            "RASTER_MISMATCH",
            "0 % within 4 px from model to ink, 95 % within 9 px from ink to model",
            9,
            "Shifted.",
        ),
        ("RASTER_OVERHANG", "17 px", 17, ""),
        ("RASTER_OVERHANG", "40 px", 40, ""),
    ]


def test_a_pass_without_a_floor_is_no_pass():
    told = "still passed when the model was moved well off its stroke."
    assert faults_of(role(detection_floor_mm=None)) == [fault("ROLE_CANNOT_FAIL", told)]


@pytest.mark.parametrize(("stroke_px", "limit_px"), [(100, 16), (300, 30)])
def test_overhang_limits(stroke_px, limit_px):
    assert role_passes(role(stroke_px=stroke_px, overhangs=(overhang(limit_px),) * 2), POLICY)
    past = role(
        stroke_px=stroke_px, overhangs=(overhang(3), overhang(limit_px + 0.5)), detection_floor_mm=None
    )
    told = f"overhangs its stroke by {limit_px}5 mm at pixel (5, 6)."
    figures = {"expected": f"at most {limit_px} px", "found": f"{limit_px}.5 px", "size": limit_px + 0.5}
    assert not role_passes(past, POLICY)
    assert faults_of(past) == [fault("RASTER_OVERHANG", told, at_mm=(7, 8), **figures)]
    assert role_passes(replace(past, partial=True), POLICY)


def test_an_authority_difference_keeps_the_figures_of_its_first_fault():
    exempt = role(use="authority_diff", reason="Not to scale")
    assert faults_of(exempt) == []
    differing = replace(exempt, reverse=spread({4: 94, 9: 6}), overhangs=(overhang(50),))
    told = "differs from the cell that rules it (Not to scale). Shifted."
    figures = {"expected": PERCENTILES, "found": "95 % within 9 px from ink to model", "size": 9}
    assert faults_of(differing) == [fault("NUMERIC_AUTHORITY_DIFF", told, **figures)]


def test_invalid_and_calibration_roles_are_not_judged():
    unmeasured = role(forward=None, reverse=None, reason="A leader at X.")
    assert faults_of(replace(unmeasured, use="calibration")) == []
    assert faults_of(replace(unmeasured, use="invalid", reason="At X.."))[0].message.endswith(": At X.")
    assert faults_of(replace(unmeasured, use="invalid")) == [
        fault("ROLE_RULED_INVALID", "is not scored: A leader at X.")
    ]


def test_figures_come_from_the_histogram():
    figures = spread({0: 40, 2: 10, 3: 25, 8: 20, 40: 5})
    assert (figures.pixel_count, figures.median_px, figures.p95_px, figures.max_px) == (100, 2, 8, 40)
    assert (figures.coverage_2_px, figures.coverage_4_px, figures.coverage_8_px) == (0.5, 0.75, 0.95)
