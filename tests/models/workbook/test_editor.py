import csv
import io
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.contract.addresses import cell_name
from sectiongate.errors import GateError
from sectiongate.models.copies import BookCopies
from sectiongate.models.workbook.cells import Spot
from sectiongate.models.workbook.delimited import patched_csv
from sectiongate.models.workbook.editor import WorkbookEditor
from sectiongate.models.workbook.spelling import spelled_like
from sectiongate.sources.inputs import read_inputs
from sectiongate.sources.library import Sources
from sectiongate.sources.numbers import read_number
from sectiongate.sources.workbook import open_workbook
from tests.models.workbook.books import calamine_value, parts_of, write_xlsx
from tests.sources.books import gate_of

A1 = ("S", "A1")
SHARED = {
    "A1": 1,
    "A2": 2,
    "A3": 3,
    "B1": ('A1*$A$1+SUM(A$1:A1)+LEN("A1")', 4, 't="shared" ref="B1:B3" si="0"'),
    "B2": ("", 7, 't="shared" si="0"'),
    "B3": ("", 11, 't="shared" si="0"'),
}


def copy_of(path, changes, **options):
    copy = path.with_stem("copy")
    WorkbookEditor(path, **options).write(changes, copy)
    return copy


def test_only_the_changed_values_differ(tmp_path):
    path = write_xlsx(tmp_path / "book.xlsx", {"S": SHARED, "T": {"A1": ("MYUDF()", 5)}})
    original, parts = path.read_bytes(), parts_of(path)
    sheet = parts["xl/worksheets/sheet1.xml"]
    for old, new in [
        (b'<c r="A3" t="n"><v>3</v>', b'<c r="A3"><v>4.25</v>'),
        (b'"B3" t="n"><f t="shared" si="0"></f><v>11<', b'"B3"><f t="shared" si="0"></f><v>13.5<'),
    ]:
        assert old in sheet
        sheet = sheet.replace(old, new)
    assert parts_of(copy_of(path, {("s", "$a$3"): 4.25})) == parts | {"xl/worksheets/sheet1.xml": sheet}
    assert copy_of(path, {}).read_bytes() == path.read_bytes() == original


@pytest.mark.parametrize(
    ("cell", "column"),
    [
        ("B1", [9, '=A2*$A$1+SUM(A$1:A2)+LEN("A1")', '=A3*$A$1+SUM(A$1:A3)+LEN("A1")']),
        ("B2", ['=A1*$A$1+SUM(A$1:A1)+LEN("A1")', 9, '=A3*$A$1+SUM(A$1:A3)+LEN("A1")']),
    ],
)
def test_overwriting_one_cell_of_a_shared_formula_leaves_the_others(tmp_path, cell, column):
    copy = copy_of(write_xlsx(tmp_path / "book.xlsx", {"S": SHARED}), {("S", cell): 9, ("S", "A3"): 4})
    assert [cell.value for cell in openpyxl.load_workbook(copy)["S"]["B"]] == column
    assert calamine_value(copy, "S", "B3") == 13
    assert not [name for name, part in parts_of(copy).items() if "calcChain" in name or b"calcChain" in part]


@pytest.mark.parametrize(
    ("old", "new", "written"),
    [
        ("4500", 4512.5, "4512.5"),
        ("4,5", 4.37, "4,37"),
        ("4.5", 4.512, "4.5120"),
        ("R1 = 6.5 m", 6.73, "R1 = 6.73 m"),
        ("-2,5 %", 1.25, "1,25 %"),
        ("2.5%", -1.25, "-1.25%"),
        ("1,200.5", 1300.25, "1300.25"),
        ("6'-3\"", 6.5, "6.5 ft"),
        ("Yes", 0, "No"),
        ("OFF", True, "ON"),
        ("type A", "<B> & 단면", "<B> & 단면"),
        (True, 0.0, False),
        (1, False, False),
        (1, 1e-7, 1e-7),
    ],
)
def test_a_cell_keeps_its_type_and_spelling(tmp_path, old, new, written):
    copy = copy_of(write_xlsx(tmp_path / "book.xlsx", {"S": {"A1": old}}), {A1: new})
    for value in (calamine_value(copy, *A1), openpyxl.load_workbook(copy)["S"]["A1"].value):
        assert (value, type(value)) == (written, type(written))


@pytest.mark.parametrize(
    ("before", "after", "encoding"),
    [
        ('name,value\r\n"a, ""b""\nc",4.5\r\nd,7', 'name,value\r\n"a, ""b""\nc",6.25\r\nd,7', None),
        ("\ufeffsep=;\nname;value\nšířka;4,5\n\n", "\ufeffsep=;\nname;value\nšířka;6,25\n\n", None),
        ('name,value\nr,"4,5"\n', 'name,value\nr,"6,25"\n', None),
        ("이름\t값\r\n폭\t4.5 m\r\n", "이름\t값\r\n폭\t6.25 m\r\n", "cp949"),
        ("a;b\r\nr;4.5\r\n", "a;b\r\nr;6.25\r\n", "utf-16"),
        ('a, b, c\n "r, s", 4.5, 1\n', 'a, b, c\n "r, s", 6.25, 1\n', None),
    ],
)
def test_a_csv_copy_differs_in_one_field(tmp_path, before, after, encoding):
    (path := tmp_path / "book.csv").write_bytes(before.encode(encoding or "utf-8"))
    cell = ("book", "B2")
    assert copy_of(path, {cell: 6.25}, encoding=encoding).read_bytes() == after.encode(encoding or "utf-8")
    editor = WorkbookEditor(path, [cell], encoding)
    assert editor.values_after({cell: "x"}) == {cell: "x"}
    assert (editor.is_formula(cell), editor.inputs_of(cell)) == (False, (cell,))


def test_a_case_is_written_with_the_decimal_mark_that_the_contract_states(tmp_path):
    (tmp_path / "t.csv").write_bytes(b"Span;4\n")
    sources = 'book = { path = "t.csv", decimal = "," }'
    gate = gate_of(tmp_path, 'p = { cell = "book:B1", unit = "m" }', sources=sources)
    copies = BookCopies(gate, Sources(gate), read_inputs(gate, Sources(gate)))
    copies.editor("book").write({("t", "B1"): 4.5}, tmp_path / "copy.csv")
    assert (tmp_path / "copy.csv").read_bytes() == b"Span;4,5\n"


FIELDS = st.text('a1",;\n ', min_size=1, max_size=4)


@given(st.lists(st.lists(FIELDS, min_size=2, max_size=3), min_size=2, max_size=3), FIELDS)
def test_any_csv_field_can_be_replaced(rows, new):
    csv.writer(file := io.StringIO()).writerows(rows)
    texts = file.getvalue(), patched_csv(file.getvalue(), ",", {Spot(0, 2, 2): new})
    before, after = (list(csv.reader(io.StringIO(text), skipinitialspace=True)) for text in texts)
    before[1][1] = new
    assert after == before


def test_cases_may_be_written_side_by_side(tmp_path):
    editor = WorkbookEditor(write_xlsx(tmp_path / "book.xlsx", {"S": SHARED}))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: editor.write({A1: n}, tmp_path / f"{n}.xlsx"), range(12)))
    assert [calamine_value(tmp_path / f"{n}.xlsx", "S", "B3") for n in range(12)] == list(range(7, 55, 4))


def test_what_cannot_be_changed_is_explained(tmp_path):
    path = write_xlsx(tmp_path / "book.xlsx", {"S": SHARED})
    original = path.read_bytes()
    with pytest.raises(GateError, match="cannot replace the workbook"):
        WorkbookEditor(path).write({A1: 5}, path)
    assert path.read_bytes() == original
    with pytest.raises(GateError, match="S!D9: this cell is empty"):
        copy_of(path, {("S", "D9"): 5})
    with pytest.raises(GateError, match='no sheet "T"'):
        copy_of(path, {("T", "A1"): 5})
    path.write_bytes(original[:300])
    with pytest.raises(GateError, match="damaged"):
        WorkbookEditor(path)


@pytest.mark.parametrize("name", ["calamine_any_sheets.xlsb", "calamine_picture.xls"])
def test_binary_workbooks_must_be_saved_as_xlsx(corpus, name):
    with pytest.raises(GateError, match=r"save it as \.xlsx"):
        WorkbookEditor(corpus / "workbooks" / name)


@pytest.mark.parametrize(
    "name",
    [
        "calamine_any_sheets.xlsx",
        "closedxml_Formulas.xlsx",
        "poi_64759.xlsx",
        "poi_InlineStrings.xlsx",
        "poi_SampleSS.strict.xlsx",
        "real_pile_foundation_kr.xlsx",
        "real_tunnel_segment_placement.xlsm",
    ],
)
def test_real_workbooks_keep_all_but_the_changes(corpus, tmp_path, name):
    path, copy = corpus / "workbooks" / name, tmp_path / name
    before = open_workbook(path)
    sheet, cell, value = next(
        (sheet, cell, value)
        for sheet in before.sheets
        for cell, value in sheet.filled()
        if cell not in sheet.formulas and type(value) in (int, float, str)
    )
    WorkbookEditor(path).write({(sheet.name, cell_name(cell)): "77" if isinstance(value, str) else 77}, copy)
    after = open_workbook(copy).sheet(sheet.name)
    differing = {place for place, _ in sheet.filled() if after.value(place) != sheet.value(place)}
    assert float(after.value(cell)) == 77
    assert differing - sheet.formulas.keys() == {cell}
    assert after.formulas == sheet.formulas
    old, new = parts_of(path), parts_of(copy)
    assert list(old) == list(new)
    assert sum(old[part] != new[part] for part in old) == 1


@given(st.floats(-359, 359))
def test_an_angle_in_degrees_and_minutes_is_written_so_again(angle):
    assert read_number(spelled_like("12°30'", angle, None)) == (pytest.approx(angle, abs=1e-8), "deg")
