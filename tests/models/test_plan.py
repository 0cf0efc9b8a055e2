import os
import subprocess
import sys

import pytest

from sectiongate.errors import GateError
from sectiongate.files import hash_value
from sectiongate.gate.project import open_project
from sectiongate.models.copies import BookCopies
from sectiongate.models.plan import plan_cases
from sectiongate.sources.workbook import open_workbook
from tests.models.gates import box, run_function, store_results, try_model, write_gate


def planned(folder, parameters, parts, through_workbook=False, **options):
    project = open_project(write_gate(folder, parameters, parts, **options))
    return plan_cases(project.gate, project.sources, project.inputs, through_workbook)


def taken(cases, name, frame="main"):
    return {case.values[frame][name] for case in cases}


def test_steps_go_both_ways_are_not_round_and_differ(tmp_path):
    cases = planned(tmp_path, {"a": 1000, "b": 1000}, {"x": 'width = "a + b"'}, frames=3)
    assert (cases[0].id, cases[-1].id, cases[-1].values) == ("baseline", "repeat", cases[0].values)
    steps = [
        v - 1000 for case in cases for values in case.values.values() for v in values.values() if v != 1000
    ]
    assert len(set(steps)) == len(steps) == 12
    assert sum(step > 0 for step in steps) == 6
    assert all(15 < abs(step) < 45 and step % 1 for step in steps)


@pytest.mark.parametrize(
    ("entry", "legal", "needed"),
    [
        ((400, "range = [200, 600]"), lambda v: 200 <= v <= 600, {200, 600}),
        ((600, "range = [200, 600]"), lambda v: 200 <= v <= 600, {200}),
        ((0.4, 'unit = "m", range = [0.39, 0.41]'), lambda v: 390 <= v <= 410, {390, 410}),
        ((400, "step = 10"), lambda v: v == 400 or 7 <= abs(v - 400) <= 10, set()),
        ((1, 'unit = "none", integer = true'), lambda v: v in (1, 2), {2}),
        ((3, 'unit = "none", integer = true, range = [0, 8]'), lambda v: v in range(9), {0, 8}),
        ((400, "integer = true, step = 50"), lambda v: v in (350, 400, 450), {350, 450}),
        ((0.3, 'unit = "m", choices = [0.3, 0.45, 0.6]'), lambda v: v in (300, 450, 600), {450, 600}),
        (8, lambda v: v > 0, set()),
        (0, lambda v: v >= 0, set()),
    ],
)
def test_only_legal_values_are_taken(tmp_path, entry, legal, needed):
    values = taken(planned(tmp_path, {"a": entry}, {"x": 'width = "a"'}), "a")
    assert len(values) > 1
    assert all(map(legal, values))
    assert needed <= values


def test_a_level_of_zero_goes_both_ways(tmp_path):
    values = taken(planned(tmp_path, {"a": 0}, {"x": 'min_y = "a"'}), "a")
    assert min(values) < -15 and max(values) > 15


def test_steps_keep_the_contracts_own_sizes_possible(tmp_path):
    parts = {"gap": 'width = "outer - inner"\nheight = "sqrt(outer ^ 2 - inner ^ 2)"'}
    cases = planned(tmp_path, {"outer": 5010, "inner": 5000}, parts)
    assert all(case.values["main"]["outer"] >= case.values["main"]["inner"] for case in cases)
    assert min(taken(cases, "outer")) < 5010 < max(taken(cases, "outer"))


def test_two_ranges_of_one_part_are_never_at_their_ends_together(tmp_path):
    parameters = dict.fromkeys("abc", (500, "range = [100, 900]"))
    cases = planned(tmp_path, parameters, {"x": 'width = "a"\nheight = "b"', "y": 'width = "b + c"'})
    for case in cases:
        ends = {name for name, value in case.values["main"].items() if value in (100, 900)}
        assert "b" not in ends or len(ends) == 1
    assert all({100, 900} <= taken(cases, name) for name in "abc")


def test_two_parameters_on_one_cell_move_together(tmp_path):
    parameters = {"a": 500, "b": (0, 'cell = "book:main!A1", range = [490, 900]')}
    cases = planned(tmp_path, parameters, {"x": 'width = "a"', "y": 'width = "b"'})
    assert all(case.values["main"]["a"] == case.values["main"]["b"] >= 490 for case in cases)
    result = try_model(
        tmp_path,
        parameters,
        {"x": 'width = "a"', "y": 'width = "b"'},
        lambda p: {"x": box(p["b"]), "y": box(p["b"])},
    )
    assert result.findings == ()
    assert "Which of a, b the model reads" in result.measured.not_checked[0]


def test_a_cell_shared_by_frames_has_one_value(tmp_path):
    cases = planned(tmp_path, {"a": (500, 'cell = "book:S0!A1"')}, {"x": 'width = "a"'}, frames=3)
    assert all(len({values["a"] for values in case.values.values()}) == 1 for case in cases)
    assert len(taken(cases, "a", "S2")) == 3


@pytest.mark.parametrize(
    ("today", "thrown"), [(True, False), ("Yes", "No"), ("OFF", "ON"), ("TRUE", "FALSE"), (0, 1)]
)
def test_a_switch_is_written_as_its_cell_spells_it(tmp_path, today, thrown):
    project = open_project(write_gate(tmp_path, {"on": (today, 'unit = "none"')}, {"x": 'when = "on"'}))
    case = plan_cases(project.gate, project.sources, project.inputs, True)[1]
    copy = BookCopies(project.gate, project.sources, project.inputs).write(case, tmp_path / "copy")["book"]
    assert open_workbook(copy).sheet("main").value((0, 0)) == thrown


def formula_gate(folder, formula, result, parts, **options):
    path = write_gate(folder, {"inner": 3000, "outer": formula}, parts, cells={"B1": 400}, **options)
    store_results(folder / "book.xlsx", {"A2": result})
    return open_project(path)


RINGS = {"in": 'width = "inner"', "out": 'width = "outer"'}


@pytest.mark.parametrize(
    ("formula", "result", "outer", "faults"),
    [
        ("=A1+B1", 3400, lambda p: p["outer"], set()),
        ("=A1+400", 3400, lambda p: p["inner"] + 400, set()),
        ("=A1+B1", 3400, lambda p: p["inner"] + 400, {("PARAMETER_FROZEN", "out", "outer")}),
        ("=A1+B1", 3400, lambda p: 3400, {("PARAMETER_FROZEN", "out", "outer")}),
        ("=ROUNDUP(A1/700,0)*700", 3500, lambda p: p["outer"], set()),
        ("=ROUNDUP(A1/700,0)*700", 3500, lambda p: 3500, {("PARAMETER_FROZEN", "out", "outer")}),
        ("=2*1700", 3400, lambda p: 3400, {("PARAMETER_FROZEN", "out", "outer")}),
        ("=MYADDIN(A1)", 3400, lambda p: p["outer"], set()),
    ],
)
def test_a_parameter_on_a_formula_follows_its_inputs(tmp_path, formula, result, outer, faults):
    project = formula_gate(tmp_path, formula, result, RINGS)
    assert run_function(project, lambda p, *_: {"in": box(p["inner"]), "out": box(outer(p))}).faults == faults


def test_a_workbook_that_cannot_be_recalculated_is_refused_by_name(tmp_path):
    project = formula_gate(tmp_path, "=MYADDIN(A1)", 3400, RINGS)
    with pytest.raises(GateError, match="MYADDIN"):
        plan_cases(project.gate, project.sources, project.inputs, True)


def test_the_range_of_a_formula_is_reached_through_its_input(tmp_path):
    path = write_gate(
        tmp_path, {"w": ("=B1*2+100", "range = [500, 2000]")}, {"x": 'width = "w"'}, cells={"B1": 400}
    )
    store_results(tmp_path / "book.xlsx", {"A1": 900})
    project = open_project(path)
    cases = plan_cases(project.gate, project.sources, project.inputs, True)
    assert {address for case in cases for move in case.moves.values() for address, _ in move.cells} == {
        ("book", "main", "B1")
    }
    assert {500, 2000} <= taken(cases, "w")


def test_the_plan_is_the_same_in_another_process(tmp_path):
    parameters = {f"p{n}": 1000 + n for n in range(14)} | {"on": (False, 'unit = "none"')}
    parts = {f"x{n}": f'width = "p{n} + p{(n * 5 + 1) % 14}"' for n in range(14)} | {
        "y": 'when = "on"\nwidth = "p1"'
    }
    here = hash_value(planned(tmp_path, parameters, parts, frames=2))
    code = (
        "from sectiongate.gate.project import *; from sectiongate.models.plan import *;"
        "from sectiongate.files import *; print(hash_value(plan_cases(*open_project('.')[:3], False)))"
    )
    there = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": "7"}
    )
    assert there.decode().strip() == here


def test_the_plan_is_the_same_on_every_platform(tmp_path):
    """Recordings hold the hash of their plan, so a change here makes every one of them stale."""
    parameters = {"r": (5.85, 'unit = "m"'), "a": (40, 'unit = "deg"'), "t": (300, "range = [200, 600]")}
    parts = {"x": 'width = "2 * r * cos(a)"', "y": 'height = "t"\nmoves_with = ["r"]'}
    assert hash_value(planned(tmp_path, parameters, parts, frames=2))[:16] == "a9fb943dd5f9f986"


def test_a_weak_dimension_does_not_stretch_a_step_that_another_shows_well(tmp_path):
    parts = {"road": 'width = "w"\nheight = "0.025 * w"'}
    assert all(abs(value - 5250) <= 200 for value in taken(planned(tmp_path, {"w": 5250}, parts), "w"))


def lookup_gate(folder, formula, result):
    """A table of 15 types with two columns. The second column of the last type is the parameter `bolt`."""
    cells = {"B1": 15}
    for row in range(1, 16):
        cells |= {f"D{row}": row, f"E{row}": 300 + 10 * row, f"F{row}": 3000 + row}
    parameters = {"lining": formula, "bolt": (0, 'cell = "book:main!F15"')}
    path = write_gate(folder, parameters, {"ring": 'width = "lining"', "rod": 'width = "bolt"'}, cells=cells)
    store_results(folder / "book.xlsx", {"A1": result})
    return open_project(path)


@pytest.mark.parametrize("through_workbook", [False, True])
def test_a_lookup_follows_its_own_cell_and_not_the_whole_table(tmp_path, through_workbook):
    project = lookup_gate(tmp_path, "=VLOOKUP(B1,D1:F15,2,FALSE)", 450)
    cases = plan_cases(*project[:3], through_workbook)
    moves = [move for case in cases for move in case.moves.values()]
    assert {(move.parameters, move.cells[0][0][2]) for move in moves} == {
        (("bolt",), "F15"),
        (("lining",), "E15" if through_workbook else "A1"),
    }

    def faults(ring):
        return run_function(
            project, lambda p, *_: {"ring": ring(p), "rod": box(p["bolt"])}, cases=cases
        ).faults

    assert faults(lambda p: box(p["lining"])) == set()
    assert faults(lambda p: box(450)) == {("PARAMETER_FROZEN", "ring", "lining")}
    assert faults(lambda p: box(p["lining"], x=p["bolt"] / 1e4)) == {("PARAMETER_LEAKS", "ring", "bolt")}


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("=VLOOKUP(B1,D1:F15,3,FALSE)/10", 301.5),
        # Only the steps of the plan fall into this window, so the cases must notice it themselves.
        ("=VLOOKUP(B1,D1:F15,2,FALSE)+IF(AND(F15>3070,F15<3200),50,0)", 450),
    ],
)
def test_a_lookup_that_does_follow_a_parameter_raises_no_alarm(tmp_path, formula, result):
    project = lookup_gate(tmp_path, formula, result)
    cases = plan_cases(*project[:3], True)
    assert any(move.parameters == ("bolt", "lining") for case in cases for move in case.moves.values())
    sound = run_function(
        project, lambda p, *_: {"ring": box(p["lining"]), "rod": box(p["bolt"])}, cases=cases
    )
    assert sound.findings == ()
