"""Dimensions, presence, and stillness of curves that are sampled or far from the origin."""

from math import cos, nan, pi, sin

import pytest

from sectiongate.errors import GateError
from sectiongate.gate.project import open_project
from tests.models.gates import box, run_gate, try_model, write_gate
from tests.support import edit

SLAB = {"slab": 'width = "w"'}


def readings(result, kind):
    return {check.key: check.readings[0] for check in result.measured.checks if check.kind == kind}


def test_each_dimension_names_its_authority(tmp_path):
    parts = {
        "slab": 'width = "w"\nheight = 100\nmax_x = "w + 0"\nmin_y = { equals = 0, authority = "detail B" }'
    }
    result = try_model(tmp_path, {"w": (4.5, 'unit = "m"')}, parts, lambda p: {"slab": box(p["w"])})
    assert {key: reading.authority for key, reading in readings(result, "dimension").items()} == {
        "parts.slab.width": "w = 4.5 m in book:main!A1",
        "parts.slab.height": "the drawing, as drawn",
        "parts.slab.max_x": "the rule w + 0, with w = 4.5 m in book:main!A1",
        "parts.slab.min_y": "detail B",
    }


@pytest.mark.parametrize(("error", "faults"), [(0.5, set()), (0.51, {("DIMENSION_MISMATCH", "slab", "w")})])
def test_a_dimension_holds_within_half_a_millimetre(tmp_path, error, faults):
    assert try_model(tmp_path, {"w": 1000}, SLAB, lambda p: {"slab": box(p["w"] + error)}).faults == faults


def test_a_wide_tolerance_does_not_loosen_the_response(tmp_path):
    parts = {"slab": 'width = { equals = "w", tolerance = 5000 }'}
    assert try_model(tmp_path, {"w": 1000}, parts, lambda p: {"slab": box(1000)}).codes == {
        "PARAMETER_FROZEN"
    }


@pytest.mark.parametrize(("error", "codes"), [(0.5, set()), (5, {"DIMENSION_MISMATCH"})])
def test_an_area_has_a_tolerance_of_its_own_kind(tmp_path, error, codes):
    parts = {"slab": 'area = "w * 1000"'}
    assert (
        try_model(tmp_path, {"w": 1000}, parts, lambda p: {"slab": box(p["w"] + error, 1000)}).codes == codes
    )


@pytest.mark.parametrize(
    ("table", "made", "code"),
    [
        ('width = "w"', {}, "PART_MISSING"),
        ('width = "w"', {"slab": []}, "PART_EMPTY"),
        ('width = "w"', {"slab": box(nan)}, "PART_DEFECTIVE"),
        ('radius = "w"', {"slab": box(1000)}, "NOT_ONE_CIRCLE"),
        ('area = "w"', {"slab": [[[0, 0], [9, 0], [9, 9]]]}, "NO_AREA"),
    ],
)
def test_what_cannot_be_measured_is_one_finding(tmp_path, table, made, code):
    assert try_model(tmp_path, {"w": 1000}, {"slab": table}, lambda p: made).faults == {(code, "slab", "")}


def test_an_expression_with_no_value_never_agrees(tmp_path):
    result = try_model(tmp_path, {"w": 1000}, {"slab": 'width = "sqrt(-w)"'}, lambda p: {"slab": box(p["w"])})
    assert result.codes == {"DIMENSION_MISMATCH"}


@pytest.mark.parametrize("made_when", [lambda w: True, lambda w: w > 1000])
def test_a_part_that_nothing_covers(tmp_path, made_when):
    def build(p):
        return {"slab": box(p["w"])} | ({"extra": box(5)} if made_when(p["w"]) else {})

    assert try_model(tmp_path, {"w": 1000}, SLAB, build).faults == {("PART_UNCOVERED", "extra", "")}


def test_skipped_mutation_runs_once_and_says_so(tmp_path):
    more = '[mutation]\nskip = "drawn by hand"'
    result = try_model(tmp_path, {"w": 1000}, SLAB, lambda p: {"slab": box(1000)}, more=more)
    assert (result.findings, result.wiring.exercised, result.wiring.regenerations) == ((), "nothing", 1)
    assert result.measured.not_checked[0].endswith("drawn by hand")


def ring(radius, count, accuracy, x=0.0, turn=0.0):
    points = [
        [x + radius * cos(turn + 2 * pi * n / count), radius * sin(turn + 2 * pi * n / count)]
        for n in range(count)
    ]
    return [{"points": [*points, points[0]], "accuracy": accuracy}]


RING = SLAB | {
    "ring": 'radius = "r"\nwidth = "2 * r"\nlength = "2 * pi * r"\narea = "pi * r ^ 2"\nmoves_with = ["x"]'
}
RING_PARAMETERS = {"w": 1000, "r": 500, "x": 40}


@pytest.mark.parametrize(
    ("accuracy", "leak", "passes"), [(0.05, 0, True), (0.05, 0.2, False), (50, 2, False), (0, 0, False)]
)
def test_a_sampled_curve_is_still_within_its_capped_accuracy(tmp_path, accuracy, leak, passes):
    def build(p):
        x = p["x"] + leak * (p["w"] != 1000)
        return {
            "slab": box(p["w"]),
            "ring": ring(p["r"], 240 + int(p["w"] + p["x"]) % 97, accuracy, x, p["w"]),
        }

    result = try_model(tmp_path, RING_PARAMETERS, RING, build)
    assert result.findings == () if passes else ("PARAMETER_LEAKS", "ring", "w") in result.faults
    assert any('"accuracy"' in finding.message for finding in result.findings) == (not accuracy)
    if passes:
        assert readings(result, "still")["parts.ring"].tolerance == 0.1


def test_resampling_alone_does_not_count_as_moving(tmp_path):
    def build(p):
        return {"slab": box(p["w"]), "ring": ring(p["r"], 300, 0.05, turn=p["x"])}

    assert try_model(tmp_path, RING_PARAMETERS, RING, build).faults == {("PARAMETER_FROZEN", "ring", "x")}


def test_cutting_exact_curves_differently_is_no_movement(tmp_path):
    def build(p):
        cut, angle = p["w"] / 7, p["w"] / 1000
        on = [[500 * cos(a), 500 * sin(a)] for a in (0, angle / 3, angle, 2.5, pi)]
        arch = [{"arc": on[:3]}, {"arc": on[:1:-1]}, [[-500, 0], [cut, 0]], [[500, 0], [cut, 0]]]
        return {"slab": box(p["w"]), "arch": arch[:: 1 if p["w"] > 1000 else -1]}

    assert try_model(tmp_path, {"w": 1000}, SLAB | {"arch": "width = 1000"}, build).findings == ()


@pytest.mark.parametrize(("leak", "faults"), [(0, set()), (0.01, {("PARAMETER_LEAKS", "pier", "w")})])
def test_survey_coordinates_allow_for_rounding_and_no_more(tmp_path, leak, faults):
    def build(p):
        north = 9.3e9 + p["w"] * 1e7 / 3 - p["w"] * 1e7 / 3 + leak * (p["w"] != 1000)
        arc = [[0, north], [1000, north + 100 + p["x"] / 3 - p["x"] / 3], [2000, north]]
        return {"slab": box(p["w"]), "pier": [{"arc": [[x + p["x"], y] for x, y in arc]}]}

    parts = SLAB | {"pier": 'radius = 5050\nmin_x = "x"'}
    assert try_model(tmp_path, {"w": 1000, "x": 70}, parts, build).faults == faults


@pytest.mark.parametrize(
    ("geometry", "table", "said"),
    [
        ('python = "a.py:b"\nsnapshot = "a.json"', "", "exactly one of"),
        ('python = "model.py"', "", "model.py:build"),
        ('command = ["make {book} {out}"]', "", "word by word"),
        ('command = ["make", "{bok}", "{out}"]', "", 'Did you mean "book"'),
        ('snapshot = "a.json"\nunit = "m"', "", "dxf model only"),
        ('python = "a.py:b"', 'widht = "w"', 'Did you mean "width"'),
        ('python = "a.py:b"', 'width = "w +"', "width: "),
        ('python = "a.py:b"', 'moves_with = ["v"]', 'no parameter "v"'),
        ('python = "a.py:b"', 'width = 1\nunchecked = "later"', "marked unchecked"),
        ('python = "a.py:b"', 'moves_with = ["w"]\nmay_move_with = ["w"]', "under both"),
    ],
)
def test_a_contradictory_table_is_refused(tmp_path, geometry, table, said):
    with pytest.raises(GateError, match=said):
        open_project(write_gate(tmp_path, {"w": 1}, {"slab": table}, geometry=geometry))


@pytest.mark.parametrize("unit", ["mm", "m"])
def test_the_example_is_sound_even_with_arcs_kilometres_long(example, unit):
    edit(example / "gate.toml", 'B4", unit = "mm"', f'B4", unit = "{unit}"')
    assert run_gate(example / "gate.toml").findings == ()


def test_the_example_with_a_typed_trough_width_fails_on_mutation_alone(example):
    edit(example / "model.py", 'p["trough_width"]', "8520")
    findings = run_gate(example / "gate.toml").findings
    assert {(finding.code, finding.parameters) for finding in findings} == {
        ("PARAMETER_FROZEN", ("trough_width",))
    }
    assert {finding.parts for finding in findings} == {("trough",), ("left_walkway",), ("right_walkway",)}
    assert "8520 mm in book:Section!B7" in findings[0].places[0].authority
