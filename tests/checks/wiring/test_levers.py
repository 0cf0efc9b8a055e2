"""Switches, choices, counts, and the audit that every lever does something."""

import pytest

from tests.models.gates import box, try_model

NONE = 'unit = "none"'
SWITCHED = {"slab": 'width = "w"', "niche": 'when = "has_niche"\nwidth = "niche_w"'}


def switched(today, keys=", choices = [true, false]"):
    return {"w": 4000, "has_niche": (today, NONE + keys), "niche_w": 900}


def niche_model(on=lambda p: p["has_niche"], width=lambda p: p["niche_w"], x=lambda p: 0):
    return lambda p: {"slab": box(p["w"])} | ({"niche": box(width(p), x=x(p))} if on(p) else {})


@pytest.mark.parametrize("today", [True, False, "yes", "OFF", 0, 1])
@pytest.mark.parametrize("keys", ["", ", choices = [true, false]"])
def test_a_part_behind_a_switch_is_sound_on_or_off(tmp_path, today, keys):
    result = try_model(tmp_path, switched(today, keys), SWITCHED, niche_model())
    assert result.findings == ()
    assert result.wiring.matrix["niche"] == {"has_niche": "moved", "niche_w": "moved", "w": "still"}


@pytest.mark.parametrize(
    ("today", "model", "fault"),
    [
        (True, niche_model(on=lambda p: True), ("PART_UNEXPECTED", "niche", "has_niche")),
        (False, niche_model(on=lambda p: False), ("PART_MISSING", "niche", "has_niche")),
        (True, niche_model(on=lambda p: False), ("PART_MISSING", "niche", "")),
        (False, niche_model(width=lambda p: 900), ("PARAMETER_FROZEN", "niche", "niche_w")),
        (False, niche_model(width=lambda p: p["niche_w"] + 7), ("DIMENSION_MISMATCH", "niche", "niche_w")),
        (False, niche_model(x=lambda p: 0.01 * (p["w"] != 4000)), ("PARAMETER_LEAKS", "niche", "w")),
    ],
)
def test_a_switched_part_is_checked_in_full_even_when_it_is_off_today(tmp_path, today, model, fault):
    assert try_model(tmp_path, switched(today), SWITCHED, model).faults == {fault}


def test_a_part_that_needs_two_switches(tmp_path):
    parameters = {"a": (False, NONE), "b": (False, NONE), "w": 500}
    parts = {"slab": "width = 100", "door": 'when = "a and b"\nwidth = "w"'}

    def model(width):
        return lambda p: {"slab": box(100)} | ({"door": box(width(p))} if p["a"] and p["b"] else {})

    assert try_model(tmp_path, parameters, parts, model(lambda p: p["w"])).findings == ()
    assert try_model(tmp_path, parameters, parts, model(lambda p: 500)).faults == {
        ("PARAMETER_FROZEN", "door", "w")
    }


def test_a_part_that_appears_when_a_size_leaves_zero(tmp_path):
    parts = {"slab": "width = 100", "haunch": 'when = "h > 0"\nheight = "h"'}

    def build(p):
        return {"slab": box(100)} | ({"haunch": box(50, p["h"])} if p["h"] > 0 else {})

    assert try_model(tmp_path, {"h": 0}, parts, build).findings == ()


@pytest.mark.parametrize("table", ['when = "w > 1e9"', 'frames = ["Q*"]'])
def test_a_part_that_nothing_calls_for(tmp_path, table):
    parts = {"slab": 'width = "w"', "ghost": f"width = 5\n{table}"}
    result = try_model(tmp_path, {"w": 100}, parts, lambda p: {"slab": box(p["w"])})
    assert result.faults == {("PART_NEVER_MADE", "ghost", "")}


KINDS = {"kind": ("A", NONE + ', choices = ["A", "B", "C"]')}


@pytest.mark.parametrize(
    ("heights", "faults"),
    [
        ((100, 200, 300), set()),
        ((100, 200, 100), {("CHOICE_INERT", "kerb", "kind")}),
        ((100, 200, 200), {("CHOICE_INERT", "kerb", "kind")}),
        ((100, 100, 100), {("PARAMETER_FROZEN", "kerb", "kind")}),
    ],
)
def test_every_value_of_a_choice_must_change_something(tmp_path, heights, faults):
    height = dict(zip("ABC", heights, strict=True))
    parts = {"kerb": 'width = "w"\nmoves_with = ["kind"]'}
    result = try_model(
        tmp_path, KINDS | {"w": 300}, parts, lambda p: {"kerb": box(p["w"], height[p["kind"]])}
    )
    assert result.faults == faults
    assert result.wiring.tried["kind"].choices == ("A", "B", "C")


def test_a_parameter_that_matters_only_under_another_choice(tmp_path):
    parameters = {"kind": ("A", NONE + ', choices = ["A", "B"]'), "a": 300, "b": 450}
    parts = {"kerb": "width = \"a if kind == 'A' else b\""}

    def model(b):
        return lambda p: {"kerb": box(p["a"] if p["kind"] == "A" else b(p))}

    assert try_model(tmp_path, parameters, parts, model(lambda p: p["b"])).findings == ()
    assert try_model(tmp_path, parameters, parts, model(lambda p: 450)).faults == {
        ("PARAMETER_FROZEN", "kerb", "b")
    }


@pytest.mark.parametrize("more", ["", 'may_move_with = ["spare"]'])
def test_a_parameter_that_changes_nothing(tmp_path, more):
    result = try_model(
        tmp_path, {"w": 100, "spare": 7}, {"slab": f'width = "w"\n{more}'}, lambda p: {"slab": box(p["w"])}
    )
    assert result.faults == {("PARAMETER_INERT", "slab" if more else "", "spare")}


def test_a_parameter_may_do_its_work_on_a_part_with_no_table(tmp_path):
    parameters, parts = (
        {"w": 100, "used": 70, "spare": 70},
        {"slab": 'width = "w"', "logo": 'unchecked = "art"'},
    )
    result = try_model(
        tmp_path, parameters, parts, lambda p: {"slab": box(p["w"]), "logo": box(p["used"] + p["w"])}
    )
    assert result.faults == {("PARAMETER_INERT", "", "spare")}
    assert result.measured.not_checked == ("The part logo: art",)


@pytest.mark.parametrize("keys", ["", ", integer = true"])
def test_a_count_follows_its_source(tmp_path, keys):
    parameters, parts = {"n": (4, NONE + keys)}, {"bolts": 'count = "n"'}

    def model(count):
        return lambda p: {"bolts": [box(10, x=50 * n)[0] for n in range(count(p["n"]))]}

    assert try_model(tmp_path, parameters, parts, model(int)).findings == ()
    assert try_model(tmp_path, parameters, parts, model(lambda n: int(n) - 1)).faults == {
        ("MEMBERS_MISSING", "bolts", "n")
    }
    assert try_model(tmp_path, parameters, parts, model(lambda n: 4)).faults == {
        ("PARAMETER_FROZEN", "bolts", "n")
    }


@pytest.mark.parametrize(("today", "keys"), [(0, ""), (2, ", range = [0, 5]")])
def test_a_count_of_none_calls_for_no_part(tmp_path, today, keys):
    parameters = {"n": (today, f"{NONE}, integer = true{keys}"), "h": 300}

    def faults(count=int, height=lambda h: h):
        def build(p):
            return {"bolts": [box(10, height(p["h"]), x=50 * n)[0] for n in range(count(p["n"]))]}

        return try_model(tmp_path, parameters, {"bolts": 'count = "n"\nheight = "h"'}, build).faults

    assert faults() == set()
    assert faults(height=lambda h: 300) == {("PARAMETER_FROZEN", "bolts", "h")}
    assert {fault[:2] for fault in faults(count=lambda n: max(int(n), 1))} == {("PART_UNEXPECTED", "bolts")}


def test_a_parameter_with_no_other_legal_value_is_not_proven(tmp_path):
    parameters = {"w": 100, "n": (4, NONE + ", integer = true, range = [3.5, 4.5]")}
    result = try_model(tmp_path, parameters, {"slab": 'width = "w * n"'}, lambda p: {"slab": box(p["w"] * 4)})
    assert result.faults == {("MUTATION_NOT_RUN", "", "")}
