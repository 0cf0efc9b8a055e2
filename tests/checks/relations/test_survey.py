"""Relations across frames and cases, users' own checks, traces, and the contract's wording."""

import subprocess
import sys

import ezdxf
import pytest

from sectiongate.checks.relations import custom_check_files, measure_relations
from sectiongate.errors import GateError
from sectiongate.evidence.runs import Case, Recording, Run
from tests.checks.relations.scenes import arc, box, gate_of, inputs_of, raised, reading_of, relate, run_of

ARCH, SQUARE = [arc(5000)], [box(0, 0, 1000, 1000)]
OFFSET = 'offset_from = "b"\nby = "shotcrete + overbreak"'


def lined(shotcrete, overbreak, built_mm):
    return {"shotcrete": shotcrete, "overbreak": overbreak}, {"a": [arc(5000 + built_mm)], "b": ARCH}


def test_a_relation_that_only_holds_today_fails_in_the_case_that_breaks_it():
    assert raised(relate(OFFSET, lined(200, 100, 300), lined(250, 100, 350), lined(200, 140, 340))) == set()
    measured = relate(OFFSET, lined(200, 100, 300), lined(250, 100, 350), lined(200, 140, 300))
    reading = reading_of(measured)
    assert (raised(measured), reading.case) == ({"OFFSET_DIFFERS"}, "case 2")
    assert (reading.expected, reading.found) == (340, 300)
    assert reading.parameters == ("overbreak",)
    assert "overbreak = 100 mm in book:S!A1 (changed in this case)" in reading.authority


def test_a_relation_that_is_wrong_today_is_reported_with_todays_figures():
    reading = reading_of(relate(OFFSET, lined(200, 100, 200), lined(200, 140, 200)))
    assert (reading.case, reading.expected, reading.found) == ("baseline", 300, 200)


def test_a_figure_without_a_value_never_agrees():
    assert raised(relate('radius = "sqrt(-r)"', ({"r": 1}, {"a": ARCH}))) == {"RADIUS_DIFFERS"}


def test_a_part_is_excused_only_where_the_contract_says_that_it_is_absent():
    relation = 'radius = 5000\n[parts.a]\nwhen = "on"'
    assert raised(relate(relation, ({"on": 0}, {}), ({"on": 1}, {"a": ARCH}))) == set()
    assert raised(relate(relation, ({"on": 0}, {}), ({"on": 1}, {}))) == {"RELATION_PART_MISSING"}


@pytest.mark.parametrize("keys", ["when = 0", "[parts.a]\nwhen = 0", "[parts.b]\nwhen = 0"])
def test_a_relation_that_applies_nowhere_is_listed_as_not_checked(keys):
    measured = relate(f'meets = "b"\n{keys}', a=ARCH)
    assert not measured.checks
    assert measured.not_checked == ('The relation "it" was not checked: no frame calls for it.',)


def test_several_other_parts_are_measured_as_one():
    parts = {"a": [box(-900, 100, 900, 900)], "b": ARCH, "c": [[[-5000, 0], [5000, 0]]]}
    assert reading_of(relate('inside = ["b", "c"]', **parts)).found == 100


def in_frames(tables, *runs):
    return measure_relations(gate_of(tables), inputs_of({}), Recording(runs=runs))


FRAMES = run_of({"S1": {"parts": {"a": SQUARE}}, "S2": {"parts": {"a": ARCH}}, "S3": {"parts": {}}})


def test_frames_narrow_a_relation_and_a_crashed_case_is_left_to_its_own_finding():
    crashed = Run(case=Case(id="crash", values={"main": {}}), frames={}, error="boom")
    measured = in_frames('[relations.it]\npart = "a"\nclosed = true\nframes = "S[12]"', FRAMES, crashed)
    assert [(r.frame, r.found) for r in measured.checks[0].readings] == [("S1", 0), ("S2", 10000)]
    with pytest.raises(GateError, match=r'no frame matches "s1"\. Did you mean "S1"'):
        in_frames('[relations.it]\npart = "a"\nclosed = true\nframes = "s1"', FRAMES)


def test_required_frames():
    assert raised(in_frames('[relations.it]\nrequired_frames = ["S1", "S*"]', FRAMES)) == set()
    for name in ("S3", "S4"):
        measured = in_frames(f'[relations.it]\nrequired_frames = ["S1", "{name}"]', FRAMES)
        assert raised(measured) == {"REQUIRED_FRAME_MISSING"}


def test_parts_that_agree_today_are_no_copy_if_a_case_parts_them():
    same = {"r": 5000}, {"a": ARCH, "b": ARCH}
    assert raised(relate('not_copy_of = "b"', same, ({"r": 5100}, {"a": [arc(5100)], "b": ARCH}))) == set()
    together = {"r": 5100}, {"a": [arc(5100)], "b": [arc(5100)]}
    assert raised(relate('not_copy_of = "b"', same, together)) == {"COPY_OF_PART"}


def test_a_mirrored_side_shows_in_the_case_where_its_sources_differ():
    def sides(left, right, built_left):
        parts = {"a": [box(-2000 - built_left, 0, -2000, 500)], "b": [box(2000, 0, 2000 + right, 500)]}
        return {"left": left, "right": right}, parts

    relation = 'not_mirror_of = "b"\nunless_equal = [["left", "right"]]'
    assert "never differ" in relate(relation, sides(900, 900, 900)).not_checked[0]
    assert raised(relate(relation, sides(900, 900, 900), sides(950, 900, 950))) == set()
    assert raised(relate(relation, sides(900, 900, 900), sides(950, 900, 900))) == {"MIRRORED_SIDE"}


def test_a_crossfall_does_not_hide_a_mirrored_side():
    def codes(left_level, pairs):
        parts = {"a": [box(-2900, left_level, -2000, left_level + 500)], "b": [box(2000, 0, 2900, 500)]}
        return raised(relate(f'not_mirror_of = "b"\nunless_equal = {pairs}', **parts))

    assert codes(155, [[700, 900]]) == {"MIRRORED_SIDE"}
    assert codes(155, [[255, 100]]) == set()
    assert codes(0, [[255, 100]]) == {"MIRRORED_SIDE"}


def test_a_clearance_that_only_a_case_breaks_says_so_and_can_be_held_to_today():
    cases = [({"r": r}, {"a": SQUARE, "b": [arc(r)]}) for r in (1600, 1500)]
    note = reading_of(relate('clear_of = "b"\nby = 100', *cases)).note
    assert "after changing r from 1600 mm to 1500 mm" in note and "today_only" in note
    relation = 'clear_of = "b"\nby = 100\ntoday_only = "No room to spare"'
    measured = relate(relation, *cases)
    assert raised(measured) == set() and measured.not_checked[0].endswith("only: No room to spare")
    assert raised(relate(relation, cases[1])) == {"NOT_CLEAR"}


def test_frames_that_are_alike_each_get_their_own_reading():
    twins = run_of({name: {"parts": {"a": ARCH}} for name in ("S1", "S2")})
    (check,) = in_frames('[relations.it]\npart = "a"\nradius = 5000', twins).checks
    assert [reading.frame for reading in check.readings] == ["S1", "S2"]


SCAN = """not_traced_from = "scan"
[drawings.scan]
image = "scan.png"
anchors = [{ pixel = [100, 900], at = [0, 0] }, { pixel = [1100, 900], at = [10000, 0] }]
roles.a = { trace = [[100, 900], [204, 611], [600, 402]] }
"""
TRACE = [[0, 0], [1040, 2890], [5000, 4980]]


@pytest.mark.parametrize("points", [TRACE, TRACE[::-1], TRACE[1:]])
def test_a_copy_of_a_drawings_trace(points):
    assert raised(relate(SCAN, a=[points])) == {"COPY_OF_TRACE"}


def test_a_part_that_is_only_near_its_trace_is_no_copy():
    assert raised(relate(SCAN, a=[[[0, 0], [1046, 2885], [5000, 4980]]])) == set()


def test_a_copy_of_dxf_linework_is_one_that_no_case_moves(tmp_path):
    document = ezdxf.new()
    document.modelspace().add_arc((0, 0), 5, 0, 180, dxfattribs={"layer": "LINING"})
    document.modelspace().add_line((9, 9), (12, 9), dxfattribs={"layer": "ROAD"})
    document.saveas(tmp_path / "plan.dxf")
    today = {"r": 5000}, {"a": ARCH}

    def codes(name, built_mm):
        relation = f'not_traced_from = "{name}"\n[sources.plan]\npath = "plan.dxf"\nunit = "m"'
        return raised(relate(relation, today, ({"r": 5100}, {"a": [arc(built_mm)]}), folder=tmp_path))

    assert codes("plan", 5000) == codes("plan:lining", 5000) == {"COPY_OF_TRACE"}
    assert codes("plan", 5100) == codes("plan:ROAD", 5000) == set()
    drawing = (
        'not_traced_from = "cad"\n[drawings.cad]\nimage = "plan.dxf"\nunit = "m"\nroles.a.layer = "LINING"'
    )
    assert raised(relate(drawing, today, folder=tmp_path)) == {"COPY_OF_TRACE"}
    with pytest.raises(GateError, match='Did you mean "plan"'):
        codes("plam", 5000)


def custom(tmp_path, body, keys=""):
    (tmp_path / "helper.py").write_text("HALF = 0.5\n", encoding="utf-8")
    imports = "import sys, numpy, helper\nfrom sectiongate.geometry.measure import measure\n"
    (tmp_path / "own.py").write_text(f"{imports}def check(parts, p):\n    {body}\n", encoding="utf-8")
    cases = [({"w": w}, {"a": SQUARE, "b": ARCH}) for w in (2000, 3000)]
    return relate(f'python = "own.py:check"\n{keys}', *cases, folder=tmp_path)


@pytest.mark.parametrize(
    ("body", "keys", "code"),
    [
        ("print('noise'); return p.frame == 'main' and list(parts) == ['a', 'b']", 'uses = "b"', None),
        ("return numpy.float32(3) > 2", "", None),
        ("return p['w'] < 2500", "", "CUSTOM_CHECK_FAILED"),
        ("return measure(parts['a'], 'width')", 'at_most = "w"', None),
        ("return p['w'] * helper.HALF", "equals = 1000", "CUSTOM_CHECK_FAILED"),
        ("pass", "", "CUSTOM_CHECK_BROKEN"),
        ("return 1", "", "CUSTOM_CHECK_BROKEN"),
        ("return 'too narrow'", "", "CUSTOM_CHECK_BROKEN"),
        ("return True", "at_least = 0", "CUSTOM_CHECK_BROKEN"),
        ("return float('nan')", "at_least = 0", "CUSTOM_CHECK_BROKEN"),
        ("return float('inf')", "at_least = 0", "CUSTOM_CHECK_BROKEN"),
        ("return parts['b']", "", "CUSTOM_CHECK_BROKEN"),
        ("sys.exit(0)", "", "CUSTOM_CHECK_BROKEN"),
        ("return (", "", "CUSTOM_CHECK_BROKEN"),
    ],
)
def test_a_check_of_the_users_own(tmp_path, capsys, body, keys, code):
    assert raised(custom(tmp_path, body, keys)) == {code} - {None}
    assert capsys.readouterr().out == ""


def test_a_users_check_gives_its_place_and_the_line_of_its_error(tmp_path):
    assert reading_of(custom(tmp_path, "return False, (3, 4)")).at_mm == (3, 4)
    assert reading_of(custom(tmp_path, "return 1 / 0")).note.startswith(
        "own.py, line 4 raised ZeroDivisionError"
    )


def test_the_files_of_a_users_check_include_its_imports(tmp_path):
    gate = gate_of('[relations.it]\npart = "a"\npython = "own.py:check"', folder=tmp_path)
    with pytest.raises(GateError, match=r"own\.py"):
        custom_check_files(gate)
    custom(tmp_path, "return True")
    assert custom_check_files(gate) == [tmp_path / "own.py", tmp_path / "helper.py"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("", "does not say what must hold"),
        ('centred_on = "b"', 'Did you mean "centered_on"'),
        ("closed = true\nradius = 5", "separate relations"),
        ("closed = false", "checks nothing"),
        ('inside = "b"\nat_least = 5', '"at_least" goes with .* not with inside, which takes: by'),
        ('offset_from = "b"', "needs its distance"),
        ('offset_from = "b"\nby = "lning"', 'no parameter "lning". Did you mean "lining"'),
        ('distance_to = "b"', "takes one figure"),
        ('meets = "b"\nend = "lft"', 'Did you mean "left"'),
        ('clear_of = "a"', "to itself"),
        ("clear_of = []", "length >= 1"),
        ('not_mirror_of = "b"', "needs the sources"),
        ('not_copy_of = "b"\ntolerance = 0', "nothing could fail"),
        ("required = true\ntolerance = 1", "is exact"),
        ('python = "own.py:check"\ntolerance = 1', "is exact"),
        ('radius = 5\ntoday_only = "Why not"', "is for a limit"),
        ('required_frames = "S1"', "stands alone"),
        ('python = "own.py"', "a file and a function"),
    ],
)
def test_a_table_that_is_no_whole_sentence_is_refused(keys, message):
    with pytest.raises(GateError, match=rf"relations\.it.*{message}"):
        gate_of(f'[relations.it]\npart = "a"\n{keys}', ["lining"])


def test_spelling_out_the_defaults_changes_no_term():
    def terms(keys):
        return gate_of(f'[relations.it]\npart = "a"\n{keys}', ["t"]).contract.relations["it"]

    spelled = 'offset_from = ["b"]\nby = "t + 1"\nside = "outside"\npartial = false\ntolerance = 1.5'
    assert terms('offset_from = "b"\nby = "t+1"') == terms(spelled)


def test_shapely_is_not_loaded_until_a_contract_needs_it():
    code = (
        "import sys, sectiongate.checks.relations, sectiongate.checks.lofts; print('shapely' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
