"""Faults that do not show at today's values."""

from itertools import permutations

import pytest

from sectiongate.gate.project import open_project
from tests.models.gates import box, run_function, try_model, write_gate

PARAMETERS = {"left_w": 1200, "right_w": 1200, "depth": 800, "other": 5000}
PARTS = {
    "left": 'width = "left_w"\nheight = "depth"',
    "right": 'width = "right_w"',
    "slab": 'width = "other"',
}


def model(left=lambda p: p["left_w"], right=lambda p: p["right_w"], slab_x=lambda p: 0):
    return lambda p: {
        "left": box(left(p), p["depth"]),
        "right": box(right(p)),
        "slab": box(p["other"], x=slab_x(p)),
    }


def test_a_sound_model_passes_with_no_follow_ups(tmp_path):
    result = try_model(tmp_path, PARAMETERS, PARTS, model())
    assert result.findings == ()
    assert result.wiring.follow_ups == 0
    assert result.wiring.matrix["left"] == {
        "depth": "moved",
        "left_w": "moved",
        "other": "still",
        "right_w": "still",
    }
    assert result.wiring.tried["depth"].least < 800 < result.wiring.tried["depth"].most


@pytest.mark.parametrize(
    ("code", "width"),
    [
        ("PARAMETER_FROZEN", lambda w: 1200),
        ("WRONG_GAIN", lambda w: 1200 + 2 * (w - 1200)),
        ("WRONG_GAIN", lambda w: 2400 - w),
        ("WRONG_GAIN", lambda w: 1200 + 1.03 * (w - 1200)),
        ("PARAMETER_CLAMPED", lambda w: min(w, 1200)),
        ("PARAMETER_CLAMPED", lambda w: max(w, 1200)),
        ("PARAMETER_CLAMPED", lambda w: min(w, 1210)),
        ("PARAMETER_ROUNDED", lambda w: round(w / 2) * 2),
        ("PARAMETER_ROUNDED", lambda w: round(w / 5) * 5),
        ("PARAMETER_ROUNDED", lambda w: round(w / 10) * 10),
        ("PARAMETER_ROUNDED", lambda w: round(w / 25) * 25),
        ("WRONG_RESPONSE", lambda w: w + (w - 1200) ** 2),
    ],
)
def test_one_miswired_width_is_one_finding(tmp_path, code, width):
    result = try_model(tmp_path, PARAMETERS, PARTS, model(left=lambda p: width(p["left_w"])))
    assert result.faults == {(code, "left", "left_w")}
    assert len(result.findings) == 1
    assert result.wiring.matrix["left"]["left_w"] == ("frozen" if code == "PARAMETER_FROZEN" else "wrong")


def test_rounding_within_the_tolerance_is_sound(tmp_path):
    assert try_model(tmp_path, PARAMETERS, PARTS, model(left=lambda p: round(p["left_w"]))).findings == ()


def test_a_frozen_constant_is_explained_in_the_modellers_words(tmp_path):
    (finding,) = try_model(tmp_path, PARAMETERS, PARTS, model(left=lambda p: 1200)).findings
    assert finding.message.startswith("left_w went from 1200 to 1")
    assert "and the width of left stayed at 1200 mm" in finding.message


def test_two_equal_values_swapped(tmp_path):
    result = try_model(tmp_path, PARAMETERS, PARTS, model(lambda p: p["right_w"], lambda p: p["left_w"]))
    assert result.faults == {
        ("WRONG_PARAMETER", "left", "left_w right_w"),
        ("WRONG_PARAMETER", "right", "left_w right_w"),
        ("PARAMETER_LEAKS", "left", "right_w"),
        ("PARAMETER_LEAKS", "right", "left_w"),
    }


def test_one_side_mirrored_from_the_other(tmp_path):
    result = try_model(tmp_path, PARAMETERS, PARTS, model(right=lambda p: p["left_w"]))
    assert result.faults == {
        ("WRONG_PARAMETER", "right", "left_w right_w"),
        ("PARAMETER_LEAKS", "right", "left_w"),
    }


def test_two_values_swapped_inside_one_part(tmp_path):
    parts = {"duct": 'width = "a"\nheight = "b"'}
    result = try_model(tmp_path, {"a": 600, "b": 600}, parts, lambda p: {"duct": box(p["b"], p["a"])})
    assert ("WRONG_PARAMETER", "duct", "a b") in result.faults


@pytest.mark.parametrize(
    "leak", [lambda d: 0.01 * (d != 800), lambda d: 0.01 * (d < 800), lambda d: (d - 800) / 1e6]
)
def test_a_tiny_leak_names_its_parameter(tmp_path, leak):
    result = try_model(tmp_path, PARAMETERS, PARTS, model(slab_x=lambda p: leak(p["depth"])))
    assert result.faults == {("PARAMETER_LEAKS", "slab", "depth")}
    assert result.wiring.matrix["slab"]["depth"] == "leaked"


def test_a_large_leak_does_not_blame_the_parts_own_parameter(tmp_path):
    result = try_model(tmp_path, PARAMETERS, PARTS, model(right=lambda p: p["right_w"] + p["depth"] - 800))
    assert result.faults == {("PARAMETER_LEAKS", "right", "depth")}


def test_a_curve_drawn_twice_under_another_parameter(tmp_path):
    def build(p):
        return model()(p) | {"rail": [[[0, 0], [50, 0]]] * (1 if p["depth"] == 800 else 2)}

    result = try_model(tmp_path, PARAMETERS, PARTS | {"rail": "length = 50"}, build)
    assert result.faults == {("PARAMETER_LEAKS", "rail", "depth")}


def test_a_property_stays_still_under_the_parts_other_parameters(tmp_path):
    leaking = model(left=lambda p: p["left_w"] + 0.01 * (p["depth"] != 800))
    result = try_model(tmp_path, PARAMETERS, PARTS, leaking)
    assert result.faults == {("PARAMETER_LEAKS", "left", "depth")}
    assert result.findings[0].key == "parts.left.width"


def test_a_leak_inside_the_bounding_box(tmp_path):
    def build(p):
        notch = 50 + 0.01 * (p["depth"] != 800)
        return model()(p) | {"right": [*box(p["right_w"]), [[notch, 20], [notch, 80]]]}

    assert try_model(tmp_path, PARAMETERS, PARTS, build).faults == {("PARAMETER_LEAKS", "right", "depth")}


@pytest.mark.parametrize("gone", [None, []])
def test_a_part_that_vanishes(tmp_path, gone):
    def build(p):
        parts = model()(p) | ({"slab": gone} if p["depth"] > 800 else {})
        return {name: curves for name, curves in parts.items() if curves is not None}

    assert try_model(tmp_path, PARAMETERS, PARTS, build).faults == {("PART_VANISHED", "slab", "depth")}


@pytest.mark.parametrize("reads", [{"S1": "S0"}, {"S2": "S3"}, {"S4": "S0"}])
@pytest.mark.parametrize("keys", ["", "integer = true", "choices = [1200, 1500]"])
def test_a_frame_that_reads_another_frames_sheet(tmp_path, reads, keys):
    project = open_project(write_gate(tmp_path, {"w": (1200, keys)}, {"slab": 'width = "w"'}, frames=5))
    result = run_function(project, lambda _, frame, every: {"slab": box(every[reads.get(frame, frame)]["w"])})
    assert result.faults == {("WRONG_FRAME", "slab", "w")}
    assert [place.frame for place in result.findings[0].places] == list(reads)


@pytest.mark.parametrize("key", ["moves_with", "may_move_with"])
def test_a_frame_that_reads_another_where_no_amount_is_stated(tmp_path, key):
    parts = {"slab": f'width = "w"\n{key} = ["x", "h"]'}
    project = open_project(write_gate(tmp_path, {"w": 1200, "x": 70, "h": 300}, parts, frames=5))
    assert run_function(project, lambda p, *_: {"slab": box(p["w"], p["h"], p["x"])}).findings == ()
    for reader, read in permutations([f"S{n}" for n in range(5)], 2):

        def build(p, frame, every, reader=reader, read=read):
            return {"slab": box(p["w"], p["h"], every[read if frame == reader else frame]["x"])}

        found = {(f.code, f.parameters, f.places[0].frame) for f in run_function(project, build).findings}
        assert ("WRONG_FRAME", ("x",), reader) in found


def test_rounding_is_named_though_the_ends_of_a_range_lie_on_its_grid(tmp_path):
    parameters = PARAMETERS | {"left_w": (1200, "range = [500, 2000]")}
    result = try_model(tmp_path, parameters, PARTS, model(left=lambda p: round(p["left_w"], -1)))
    assert result.faults == {("PARAMETER_ROUNDED", "left", "left_w")}


def test_a_model_in_metres_is_not_called_frozen(tmp_path):
    result = try_model(tmp_path, PARAMETERS, PARTS, model(left=lambda p: p["left_w"] / 1000))
    assert result.codes == {"DIMENSION_MISMATCH", "WRONG_GAIN"}
    assert "give m in place of mm" in result.findings[0].message


@pytest.mark.parametrize("word", "BCD")
def test_a_leak_at_just_one_value_of_a_choice(tmp_path, word):
    parameters = PARAMETERS | {"kind": ("A", 'unit = "none", choices = ["A", "B", "C", "D"]')}
    parts = PARTS | {"kerb": 'moves_with = ["kind"]'}
    for name in PARTS:

        def build(p, name=name):
            made = model()(p) | {"kerb": box(ord(p["kind"]))}
            made[name] = [[[x + 0.01 * (p["kind"] == word), y] for x, y in made[name][0]]]
            return made

        assert try_model(tmp_path, parameters, parts, build).faults == {("PARAMETER_LEAKS", name, "kind")}


def test_a_constant_frozen_in_one_frame_only(tmp_path):
    project = open_project(write_gate(tmp_path, {"w": 1200}, {"slab": 'width = "w"'}, frames=4))
    result = run_function(project, lambda p, frame, _: {"slab": box(1200 if frame == "S2" else p["w"])})
    assert result.faults == {("PARAMETER_FROZEN", "slab", "w")}
    assert [place.frame for place in result.findings[0].places] == ["S2"]


@pytest.mark.parametrize("clamp", [lambda w: min(w, 1990), lambda w: max(w, 510)])
def test_a_clamp_near_the_end_of_a_declared_range(tmp_path, clamp):
    parameters = PARAMETERS | {"left_w": (1200, "range = [500, 2000]")}
    result = try_model(tmp_path, parameters, PARTS, model(left=lambda p: clamp(p["left_w"])))
    assert result.faults == {("PARAMETER_CLAMPED", "left", "left_w")}
    assert (result.wiring.tried["left_w"].least, result.wiring.tried["left_w"].most) == (500, 2000)


def test_one_of_several_terms_frozen(tmp_path):
    parts = {"face": 'width = "a + b + c"'}
    result = try_model(
        tmp_path, {"a": 900, "b": 300, "c": 50}, parts, lambda p: {"face": box(p["a"] + 300 + p["c"])}
    )
    assert result.faults == {("PARAMETER_FROZEN", "face", "b")}


@pytest.mark.parametrize("today", [0, 2.5])
def test_a_weak_dependence_gets_a_step_that_shows(tmp_path, today):
    parameters, parts = {"fall": (today, 'unit = "%"')}, {"road": 'height = "200 + 400 * fall"'}
    sound = try_model(tmp_path, parameters, parts, lambda p: {"road": box(400, 200 + 400 * p["fall"])})
    assert sound.findings == ()
    frozen = try_model(tmp_path, parameters, parts, lambda p: {"road": box(400, 200 + 4 * today)})
    assert frozen.faults == {("PARAMETER_FROZEN", "road", "fall")}


@pytest.mark.parametrize("elsewhere", [{}, {"slab": 'width = "w"'}])
def test_a_constant_frozen_behind_a_factor_of_zero(tmp_path, elsewhere):
    parameters, parts = (
        {"w": 4000, "fall": (0, 'unit = "%"')},
        {"road": 'height = "200 + w * fall"'} | elsewhere,
    )

    def tried(width):
        def build(p):
            return {"road": box(50, 200 + width(p["w"]) * p["fall"])} | dict.fromkeys(elsewhere, box(p["w"]))

        return try_model(tmp_path, parameters, parts, build)

    sound = tried(lambda w: w)
    assert (sound.findings, sound.measured.not_checked) == ((), ())
    assert tried(lambda w: 4000).faults == {("PARAMETER_FROZEN", "road", "w")}


def test_a_step_too_small_to_tell_blocks_only_if_nothing_moved(tmp_path):
    parameters = PARAMETERS | {"left_w": (1200, "step = 0.1")}
    frozen = try_model(tmp_path, parameters, PARTS, model(left=lambda p: 1200))
    assert frozen.faults == {("STEP_TOO_SMALL", "left", "left_w")}
    sound = try_model(tmp_path, parameters, PARTS, model())
    assert sound.findings == ()
    assert "How the width of left follows left_w" in sound.measured.not_checked[0]


MOVING = {"pipe": 'width = "d"\nmoves_with = ["x", "y"]'}


@pytest.mark.parametrize(
    ("y", "faults"),
    [
        (lambda y: y, set()),
        (lambda y: 700, {("PARAMETER_FROZEN", "pipe", "y")}),
        (lambda y: min(y, 700), {("PARAMETER_CLAMPED", "pipe", "y")}),
    ],
)
def test_each_name_in_moves_with_must_move_the_part_itself(tmp_path, y, faults):
    result = try_model(
        tmp_path,
        {"d": 300, "x": 500, "y": 700},
        MOVING,
        lambda p: {"pipe": box(p["d"], 9, p["x"], y(p["y"]))},
    )
    assert result.faults == faults


def test_may_move_with_permits_and_does_not_demand(tmp_path):
    parts = PARTS | {"slab": 'width = "other"\nmay_move_with = ["depth", "left_w"]'}
    result = try_model(tmp_path, PARAMETERS, parts, model(slab_x=lambda p: p["depth"]))
    assert result.findings == ()
    assert result.wiring.matrix["slab"]["left_w"] == "still"


def test_a_crash_is_split_until_one_parameter_is_left(tmp_path):
    def build(p):
        if p["depth"] > 800:
            raise ValueError("too deep")
        return model()(p)

    result = try_model(tmp_path, PARAMETERS, PARTS, build)
    assert result.faults == {("MODEL_CRASHED", "left", "depth")}
    assert "too deep" in result.findings[0].message


def test_a_combination_that_crashes_blames_nobody_and_hides_nothing(tmp_path):
    names = [f"p{n}" for n in range(12)]

    def build(p, leak=0):
        if sum(p[name] != 1000 for name in names) > 3:
            raise ValueError("too much at once")
        return {name: box(p[name], x=leak * (name == "p3" and p["p7"] != 1000)) for name in names}

    arguments = tmp_path, dict.fromkeys(names, 1000), {name: f'width = "{name}"' for name in names}
    sound = try_model(*arguments, build)
    assert (sound.faults, sound.codes) == (set(), {"COMBINATION_CRASHED"})
    assert "untested" not in {link for row in sound.wiring.matrix.values() for link in row.values()}
    assert try_model(*arguments, lambda p: build(p, 0.01)).faults == {("PARAMETER_LEAKS", "p3", "p7")}
