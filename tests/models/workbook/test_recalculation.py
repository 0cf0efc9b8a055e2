import subprocess
import sys

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.errors import GateError
from sectiongate.models.workbook.editor import WorkbookEditor
from tests.models.workbook.books import calamine_value, write_xlsx

A1, C2 = ("S", "A1"), ("S", "C2")
NAMES = [
    ("radius", "S!$A$1"),
    ("반경", "S!$A$1"),
    ("H0", "S!$A$1"),
    ("Zed1", "H0"),
    ("double", "radius*2"),
    ("growing", "OFFSET(S!$A$1,0,0,COUNT(S!$A:$A),1)"),
    ("own", "S!$A$2"),
    ("own", "S!$A$1", 0),
    ("above_left", "S!XFC1048576"),
    ("doubles", "S!$G$1:$G$3"),
    ("loop", "loop+loop+S!$A$1"),
    ("halved", "_xlfn.LAMBDA(_xlpm.x,_xlpm.x*S!$A$1/2)"),
    ("broken", "#REF!$A$1"),
]
TABLE = (
    'displayName="Sizes" ref="F1:G3"><tableColumns><tableColumn id="1" name="kind"/>'
    '<tableColumn id="2" name="size [m]"/></tableColumns>'
)


def book_with(folder, formula, stored, **more):
    """A1 is 2, and the formula stands in C2."""
    cells = {"A1": 2, "A2": 10, "A3": "7", "F1": "kind", "G1": "size [m]", "F2": "a", "F3": "b", "G3": 1}
    cells |= {"G2": ("A1*2", 4), "C2": (formula, stored)} | more
    sheets = {"S": cells, "it's 2": {"A1": ("S!A1+1", 3), "B1": 5}, "단면": {"A1": 100}}
    return write_xlsx(folder / "book.xlsx", sheets, NAMES, TABLE)


# Each with its result when A1 is 2, and when it is 3.
FORMULAS = [
    ("A1*A2", 20, 30),
    ("$A$1+A3", 9, 10),
    ("SUM(A:A)", 12, 13),
    ("SUM(1:1)", 2, 3),
    ("'it''s 2'!A1+단면!A1", 103, 104),
    ("SUM('it''s 2:단면'!A1)", 103, 104),
    ("RADIUS+반경", 4, 6),
    ("double^2", 16, 36),
    ("SUM(growing)", 12, 13),
    ("H0+Zed1", 4, 6),
    ("own", 2, 3),
    ("above_left", 2, 3),
    ("ROUND(ABS(doubles),0)", 4, 6),
    ("B9+A1-B9", 2, 3),
    ("TREND(G2:G3,{1;2},1)", 4, 6),
    ("doubles+1", 5, 7),
    ("SUM(Sizes[size '[m']])", 5, 7),
    ("Sizes[[#This Row],[size '[m']]]", 4, 6),
    ('VLOOKUP("a",Sizes,2,FALSE)', 4, 6),
    ('INDIRECT("A"&1)', 2, 3),
    ("INDIRECT(\"'it''s 2'!A\"&ROW(A1))", 3, 4),
    ('INDIRECT("radius")', 2, 3),
    ('INDIRECT("G"&A1)', 4, 1),
    ('SUM(OFFSET(INDIRECT("G1"),1,0,2,1))', 5, 7),
    ("OFFSET('it''s 2'!B1,0,-1)", 3, 4),
    ("OFFSET(G1,A1-1,0)", 4, 1),
    ("SUM(F2:INDEX(H:H,3))", 5, 7),
    ("OFFSET(C2,-1,-2)", 2, 3),
    ("SUM(A1:OFFSET(C2,-1,0))", 2, 3),
    ('SUMIF(F1:F3,"a",G1)', 4, 6),
    ("_xlfn.LET(_xlpm.x,A1,_xlpm.x+1)", 3, 4),
    ("_xlfn.SINGLE(G1:G3)", 4, 6),
    ("INDEX({5,6,7},A1)", 6, 7),
    ("IFERROR(broken,A1)", 2, 3),
    ("-A1^2 + LOG10( 1E+2 )", 6, 11),
    ('"R<"&A1&"> ""A2"""', 'R<2> "A2"', 'R<3> "A2"'),
    ('IF(A1>2,"",A1)', 2, ""),
    ("A1>2", False, True),
    ("DATE(2020,1,A1)", 43832, 43833),
    # Excel compares and prints at 15 digits, and rounds to a step as a person would.
    ('IF(A1/10+0.1=0.3,"OK","NG")', "OK", "NG"),
    ('"W"&A1/10+0.1', "W0.3", "W0.4"),
    ('CONCATENATE("W",A1*0.1)', "W0.2", "W0.3"),
    ("A1/10-0.2-0.1", -0.1, 0),
    ("-A1*-1+A3", 9, 10),
    ("INT(A1*1.15*100)", 230, 345),
    ("LEN(A1*0.1)", 3, 3),
    ('TEXT(A1*400.25,"0+000.00")', "0+800.50", "1+200.75"),
    ("FLOOR(A1/10,0.1)", 0.2, 0.3),
    ("CEILING(A1*0.7,0.3)", 1.5, 2.1),
    ("_xlfn.FLOOR.MATH(A1/10,0.1)", 0.2, 0.3),
    ('SUMPRODUCT((F2:F3="a")*G2:G3)', 4, 6),
]


@pytest.mark.parametrize(("formula", "before", "after"), FORMULAS)
def test_a_dependent_formula_is_recalculated(tmp_path, formula, before, after):
    editor = WorkbookEditor(book_with(tmp_path, formula, before), [C2])
    assert editor.values_after({A1: 3}) == {C2: after}
    assert editor.values_after({A1: 2}) == {C2: before}
    editor.write({A1: 3}, copy := tmp_path / "copy.xlsx")
    assert calamine_value(copy, *C2) == after
    assert (openpyxl.load_workbook(copy, data_only=True)["S"]["C2"].value or "") == (after or "")
    assert openpyxl.load_workbook(copy)["S"]["C2"].value == f"={formula}"
    assert A1 in editor.inputs_of(C2)


UNSUPPORTED = [
    ("IFERROR(MYUDF(A1),0)", "the function MYUDF"),
    ("IF(A1>5,_xll.BEAM(A1),0)", "the function _XLL.BEAM"),
    ("A1*0*RAND()", "the function RAND"),
    ("A1*[1]Rates!B2", "a link to another workbook"),
    ("A1*'[2]My rates'!B2", "a link to another workbook"),
    ("IFERROR(A1*nothing,0)", 'the undefined name "nothing"'),
    ('IFERROR(INDIRECT("R1C1",FALSE),0)', "R1C1"),
    ("IFERROR(SUM(A1:A2 A2:B2),0)", "intersection"),
    ("IFERROR(SUM((A1,A2)),0)", "union"),
    ("loop", "defined by itself"),
    ("halved(0)", "the function HALVED"),
    ("TRANSPOSE(A1:A2)", "does not fit"),
    ("C2+A1", "circular"),
]


@pytest.mark.parametrize(("formula", "named"), UNSUPPORTED)
def test_what_the_engine_lacks_is_named(tmp_path, formula, named):
    editor = WorkbookEditor(book_with(tmp_path, formula, 0))
    with pytest.raises(GateError, match=f"book.xlsx, S!C2: .*{named}"):
        editor.write({A1: 3}, tmp_path / "copy.xlsx")
    assert not (tmp_path / "copy.xlsx").exists()


@pytest.mark.parametrize(
    "formula", ["MYUDF(A2)", "[1]Rates!B2", 'MYUDF(INDIRECT("A"&2))', "MYUDF(OFFSET(A2,1,0))", "NOW()"]
)
def test_an_unsupported_formula_that_nothing_feeds_keeps_its_result(tmp_path, formula):
    path = book_with(tmp_path, formula, 50, D2=("C2+A1", 52))
    assert WorkbookEditor(path, [C2, ("S", "D2")]).values_after({A1: 3}) == {C2: 50, ("S", "D2"): 53}


def test_a_stale_result_is_refused_at_its_cause(tmp_path):
    path = book_with(tmp_path, "A1*2", 6, B1=("C2+1", 7))
    message = "S!C2: the workbook stores 6 here, but the formula gives 4"
    with pytest.raises(GateError, match=message):
        WorkbookEditor(path, [C2])
    editor = WorkbookEditor(path, [("S", "G2")])
    for _ in range(2):
        with pytest.raises(GateError, match=message):
            editor.values_after({A1: 3})
    assert editor.values_after({("S", "A2"): 3}) == {("S", "G2"): 4}


def test_an_error_result_is_written_as_an_error(tmp_path):
    editor = WorkbookEditor(
        book_with(tmp_path, "1/(A1-3)", -1, D2=("A1+E2", "#N/A"), E2=("NA()", "#N/A")), [C2]
    )
    assert editor.values_after({A1: 3}) == {C2: None}
    editor.write({A1: 3}, tmp_path / "copy.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "copy.xlsx", data_only=True)["S"]
    assert (sheet["C2"].value, sheet["C2"].data_type, sheet["D2"].value) == ("#DIV/0!", "e", "#N/A")


def test_formulas_saved_without_results_are_calculated(tmp_path):
    path = book_with(tmp_path, "A1+D2", None, D2=("A2*2", None))
    assert WorkbookEditor(path, [C2]).values_after({A1: 3}) == {C2: 23}


def test_a_circle_of_formulas_is_refused(tmp_path):
    with pytest.raises(GateError, match="circular"):
        WorkbookEditor(book_with(tmp_path, "A1+D2/2", 4, D2=("C2", 4))).values_after({A1: 3})


def test_array_formulas_fill_their_range(tmp_path):
    array = {"C2": ("TRANSPOSE(A1:A2*2)", 4, 't="array" ref="C2:D2"'), "D2": 20, "E2": ("D2+1", 21)}
    total = {"B5": ("SUM(IF(A1:A2>2,A1:A2))", 10, 't="array" ref="B5"')}
    watched = [C2, ("S", "D2"), ("S", "E2"), ("S", "B5")]
    editor = WorkbookEditor(book_with(tmp_path, "", 0, **array, **total), watched)
    assert editor.is_formula(("S", "D2"))
    assert list(editor.values_after({A1: 3, ("S", "A2"): 11}).values()) == [6, 22, 23, 14]
    editor.write({A1: 3, ("S", "D2"): 50}, tmp_path / "copy.xlsx")
    row = openpyxl.load_workbook(tmp_path / "copy.xlsx")["S"]["C2:E2"][0]
    assert [cell.value for cell in row] == [6, 50, "=D2+1"]
    assert calamine_value(tmp_path / "copy.xlsx", "S", "E2") == 51


def test_a_spill_is_followed_until_it_changes_size(tmp_path):
    spill = {"C2": ("_xlfn.SEQUENCE(A1,1,A2)", 10, 'cm t="array" ref="C2:C3"'), "C3": 11}
    path = book_with(tmp_path, "", 0, D2=("SUM(_xlfn.ANCHORARRAY(C2))", 21), **spill)
    editor = WorkbookEditor(path, [("S", "D2")])
    assert editor.values_after({("S", "A2"): 20}) == {("S", "D2"): 41}
    with pytest.raises(GateError, match=r"S!C2: .*does not fit"):
        editor.values_after({A1: 3})


def test_a_data_table_stops_only_the_changes_that_feed_it(tmp_path):
    table = {"B6": ("A1*A2", 20), "A7": 1, "B7": ("", 10, 't="dataTable" ref="B7" r1="A1"')}
    editor = WorkbookEditor(book_with(tmp_path, "G3", 1, **table), [C2])
    assert editor.values_after({("S", "G3"): 5}) == {C2: 5}
    with pytest.raises(GateError, match=r"S!B7: .*data table"):
        editor.values_after({("S", "A2"): 3})


def test_inputs_are_the_constants_at_the_end_of_every_chain(tmp_path):
    editor = WorkbookEditor(book_with(tmp_path, "단면!A1+G2+B9+D2+ROW(A2)", 112, D2=("2*3", 6)))
    assert editor.inputs_of(C2) == (A1, ("단면", "A1"))
    assert editor.inputs_of(A1) == (A1,)
    assert editor.inputs_of(("S", "D2")) == ()


def test_the_engine_stays_unloaded_when_no_formula_is_fed(tmp_path):
    script = (
        "import sys, pathlib; from sectiongate.models.workbook.editor import WorkbookEditor;"
        "path = pathlib.Path(sys.argv[1]);"
        "WorkbookEditor(path).write({('S', 'A2'): 1}, path.with_stem('copy'));"
        "sys.exit('formualizer' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, book_with(tmp_path, "A1", 2)], check=True)
    assert calamine_value(tmp_path / "copy.xlsx", "S", "A2") == 1


# Each as Excel and as Python write it, over the cells above: i and j are rows counted from 1.
STEPS = [
    ("A{i}+2*A{j}", lambda v, i, j: v[i] + 2 * v[j]),
    ("SUM(A$1:A{i})", lambda v, i, j: sum(v[1 : i + 1])),
    ("IF(A{i}>A{j},A{i},-A{j})", lambda v, i, j: v[i] if v[i] > v[j] else -v[j]),
    ('INDIRECT("A"&(MOD(A{i},{j})+1))', lambda v, i, j: v[v[i] % j + 1]),
    ("SUM($A$1:INDEX($A:$A,{i}))", lambda v, i, j: sum(v[1 : i + 1])),
    ("SUM($A$1:INDEX($B:$B,{i}))", lambda v, i, j: sum(v[1 : i + 1])),
    ("OFFSET($A$1,MOD(A{i},{j}),0)", lambda v, i, j: v[v[i] % j + 1]),
]


@given(st.data())
def test_any_run_of_changes_gives_what_plain_arithmetic_does(tmp_path_factory, data):
    numbers = st.integers(-9, 9)
    cells = [None, data.draw(numbers)]
    for row in range(2, 13):
        above = st.integers(1, row - 1)
        cells.append(data.draw(st.tuples(st.sampled_from(STEPS), above, above) | numbers))

    def column(changes):
        values = [0]
        for row, cell in enumerate(cells[1:], 1):
            values.append(changes.get(row, cell if isinstance(cell, int) else cell[0][1](values, *cell[1:])))
        return values[1:]

    sheet = {
        f"A{row}": cell if isinstance(cell, int) else (cell[0][0].format(i=cell[1], j=cell[2]), value)
        for row, (cell, value) in enumerate(zip(cells[1:], column({}), strict=True), 1)
    }
    folder = tmp_path_factory.mktemp("book")
    watched = [("S", cell) for cell in sheet if data.draw(st.booleans())]
    editor = WorkbookEditor(write_xlsx(folder / "book.xlsx", {"S": sheet}), watched)
    for changes in data.draw(
        st.lists(st.dictionaries(st.integers(1, 12), numbers, max_size=3), min_size=3, max_size=3)
    ):
        editor.write({("S", f"A{row}"): value for row, value in changes.items()}, folder / "copy.xlsx")
        copy = WorkbookEditor(folder / "copy.xlsx")
        assert [copy.stored(("S", cell)) for cell in sheet] == column(changes)
        assert [calamine_value(folder / "copy.xlsx", "S", cell) for cell in sheet] == column(changes)
