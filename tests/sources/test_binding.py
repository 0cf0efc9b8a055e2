import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

from sectiongate.contract.addresses import cell_name, parse_cell
from sectiongate.sources.labels import describe_cell
from sectiongate.sources.workbook import open_workbook
from tests.sources.books import book_of, gate_of, inputs_of, refusal_of, value_of

SUPPORTS = [
    ["Support pattern"],
    [],
    ["Type", "Rock bolt", None, None, "Steel rib"],
    [None, "Length (m)", "Spacing (m)", None, "Spacing (m)"],
    [None, None, "Longitudinal", "Transverse"],
    ["B-1", 3, 2.0, 1.8, 1.5],
    [],
    ["B-2", 4, 1.2, 1.6, 1.0],
]
MERGED = ("A3:A5", "B3:D3", "B4:B5", "C4:D4", "E4:E5")


@given(st.integers(0, 2**20 - 1), st.integers(0, 2**14 - 1))
def test_an_address_survives_being_written_and_read(row, column):
    assert parse_cell(cell_name((row, column)).lower()) == (row, column)


@pytest.mark.parametrize(
    "address", ["book:Bob's set!B1", "book:'Bob''s set'!$B$1", "book: BOB'S SET!b1", "book:B1"]
)
def test_a_cell_as_excel_users_write_it(tmp_path, address):
    assert value_of(tmp_path, {"Bob's set": [[1, 2]]}, f'cell = "{address}", unit = "mm"') == 2


def test_the_spelling_of_an_address_is_no_change_of_terms(tmp_path):
    one, other = (
        gate_of(tmp_path, f'p = {{ cell = "{cell}", unit = "m" }}') for cell in ("book:'S'!$b$1", "book:S!B1")
    )
    assert one == other


def test_a_wrong_address_says_what_is_there(tmp_path):
    book = book_of({"Section": [[1], [2, 3]], "Other": []}, merged=["A1:B1"])
    assert 'Did you mean "Section"' in refusal_of(tmp_path, book, 'cell = "book:Sektion!A1", unit = "m"')
    assert "must name one of its sheets" in refusal_of(tmp_path, None, 'cell = "book:A1", unit = "m"')
    assert "merged range A1:B1" in refusal_of(tmp_path, None, 'cell = "book:Section!B1", unit = "m"')


def test_defined_names(tmp_path):
    book = book_of({"A": [[1, 2]], "B b": [[3]]})
    for name, target in {
        "Radius": "'B b'!$A$1",
        "Both": "A!$A$1:$B$1",
        "Lost": "#REF!",
        "Moving": "A!A1",
    }.items():
        book.defined_names[name] = DefinedName(name, attr_text=target)
    book["A"].defined_names["Width"] = DefinedName("Width", attr_text="A!$B$1")
    book["B b"].defined_names["Width"] = DefinedName("Width", attr_text="'B b'!$A$1")
    assert value_of(tmp_path, book, 'name = "book:radius", unit = "mm"') == 3
    assert value_of(tmp_path, None, 'name = "book:A!Width", unit = "mm"') == 2
    assert "defined 2 times" in refusal_of(tmp_path, None, 'name = "book:Width", unit = "mm"')
    assert '"Radius"' in refusal_of(tmp_path, None, 'name = "book:Radios", unit = "mm"')
    for name in ("Both", "Lost", "Moving"):
        assert "not one fixed cell" in refusal_of(tmp_path, None, f'name = "book:{name}", unit = "mm"')


@pytest.mark.parametrize(
    "rows",
    [
        [["Inner radius", 6.5], ["Inner radius of the portal", 9]],
        [["Title"], [], [None, " INNER  RADIUS (m): ", None, 6.5, "m"]],
        [["Inner radius", "m", 6.5]],
        [["• Inner radius :", 6.5, "(m.)"]],
        [["Inner radius", "=", "6,5"]],
        [["Item", "Symbol", "Unit", "Value"], ["Inner radius", "R", "m", 6.5]],
    ],
)
def test_the_value_beside_a_label(tmp_path, rows):
    assert value_of(tmp_path, rows, 'label = "Inner radius", unit = "m"') == 6500


def test_the_value_below_a_label(tmp_path):
    assert (
        value_of(tmp_path, [["Width", "Height"], [4, 5]], 'label = "Height", below = true, unit = "mm"') == 5
    )


@pytest.mark.parametrize(
    ("sheets", "cause"),
    [
        ({"A": [["Spacing", 1]], "B": [["spacing", 1]]}, "fits 2 cells: book:A!A1, book:B!A1"),
        ([["Spacing", 1.2, 1.5]], "fits 2 cells: book:S!B1, book:S!C1"),
        ([["Spacing", None, 9], ["Width", 1, 2]], "S!B1: this cell is blank"),
        ([["Spacings", 1]], 'Did you mean "Spacings"'),
    ],
)
def test_a_label_is_never_guessed(tmp_path, sheets, cause):
    assert cause in refusal_of(tmp_path, sheets, 'label = "Spacing", unit = "m"')


@pytest.mark.parametrize("merged", [MERGED, ()])
@pytest.mark.parametrize(
    ("column", "value"),
    [
        ('"Longitudinal"', 1200),
        ('"Length"', 4000),
        ('["Spacing", "Transverse"]', 1600),
        ('["Rock bolt", "Transverse"]', 1600),
        ('["Steel rib", "Spacing (m)"]', 1000),
    ],
)
def test_row_key_by_column_header(tmp_path, merged, column, value):
    assert (
        value_of(tmp_path, book_of(SUPPORTS, merged), f'row = "b-2", column = {column}, unit = "m"') == value
    )


@pytest.mark.parametrize("merged", [MERGED, ()])
def test_a_header_over_several_columns_lists_them_all(tmp_path, merged):
    book = book_of(SUPPORTS, merged)
    assert "book:S!C8, book:S!D8, book:S!E8" in refusal_of(
        tmp_path, book, 'row = "B-2", column = "Spacing", unit = "m"'
    )
    column = '["Rock bolt", "Spacing"]'
    assert "book:S!C8, book:S!D8." in refusal_of(
        tmp_path, None, f'row = "B-2", column = {column}, unit = "m"'
    )


@pytest.mark.parametrize("merged", [MERGED, ()])
def test_the_unit_of_an_upper_header_counts(tmp_path, merged):
    inputs = inputs_of(
        tmp_path, book_of(SUPPORTS, merged), 'p = { row = "B-2", column = "Transverse", unit = "mm" }'
    )
    assert [fault.found for fault in inputs.measured.faults] == ["m"]


def test_the_levels_of_a_header_may_be_read_as_one_phrase(tmp_path):
    for phrase in ("Longitudinal spacing", "Spacing longitudinal"):
        assert (
            value_of(tmp_path, book_of(SUPPORTS, MERGED), f'row = "B-2", column = "{phrase}", unit = "m"')
            == 1200
        )


def test_the_key_may_come_from_a_cell_of_the_frame(tmp_path):
    book = book_of({"Supports": SUPPORTS, "T1": [["Support", "B-2"]], "T2": [["Support", "B-1"]]}, MERGED)
    book["Supports"].sheet_state = "veryHidden"
    parameters = """
        p = { sheet = "book:Supports", row = { cell = "book:{frame}!B1" }, column = "Transverse", unit = "m" }
        q = { sheet = "book:Supports", row = { label = "Support" }, column = "Length", unit = "m" }
    """
    frames = inputs_of(tmp_path, book, parameters, 'sheets = "book:T?"').frames
    assert [(frame.values["p"].place, frame.values["q"].value) for frame in frames] == [
        ("book:Supports!D8", 4000),
        ("book:Supports!D6", 3000),
    ]


@pytest.mark.parametrize(
    ("rows", "key", "cause"),
    [
        ([["Type", "Span"], ["B-2", 1], ["B-2", 1]], '"B-2"', "fits 2 cells"),
        ([["Type", "Span"], ["B-1", 1], [], ["Type", "Depth"], ["B-2", 2]], '"B-2"', "no table has"),
        ([["Type", "Depth", None, "Type", "Span"], ["B-2", 1, None, "B-1", 2]], '"B-2"', "no table has"),
        ([["Type", "Depth", "Type", "Span"], ["B-2", 1, "B-1", 2]], '"B-2"', "no table has"),
        ([["No.", "Depth", "Span"], [1, 2, 7]], "2", "no table has"),
        ([["Type", "Else use", "Span"], ["B-1", "B-2", 7]], '"B-2", key = "Type"', "no table has"),
        ([["Type", "Span", "Else use"], ["B-1", 7, "B-2"]], '"B-2"', "no table has"),
        ([["Type", "Span"], ["B-1", "-"], [], ["Type", "Depth"], ["B-2", 2]], '"B-2"', "no table has"),
        ([["Type", "Span"], ["B-1", 1], ["Type", 16], ["B-2", 2]], '"B-2"', "no table has"),
        ([["Type", "B-2"], ["Span", 1]], '"B-2"', "wrong way round"),
        ([["Type", "Span"], ["B-20", 1]], '"B-2"', 'no row key "B-2"'),
    ],
)
def test_a_key_from_another_table_or_column_is_no_match(tmp_path, rows, key, cause):
    assert cause in refusal_of(tmp_path, rows, f'row = {key}, column = "Span", unit = "m"')


def test_numeric_keys_several_keys_ranges_and_excel_tables(tmp_path):
    rows = [
        ["No.", "Side", "Span"],
        [1, "Left", 2],
        [2, "Left", 3],
        [None, "Right", 4],
        [],
        ["No.", "Side", "Span"],
        [1, "Left", 9],
    ]
    book = book_of(rows, merged=["A3:A4"])
    book["S"].add_table(Table(displayName="Later", ref="A6:C7"))
    assert value_of(tmp_path, book, 'row = ["2", "Right"], column = "Span", unit = "mm"') == 4
    assert value_of(tmp_path, None, 'sheet = "book:S!A1:C4", row = 1, column = "Span", unit = "mm"') == 2
    assert value_of(tmp_path, None, 'sheet = "book:Later", row = 1, column = "Span", unit = "mm"') == 9


def test_symbols_that_differ_in_case_are_told_apart(tmp_path):
    rows = [["Shape", "b (mm)", "B (mm)"], ["L1", 1, 2]]
    assert [value_of(tmp_path, rows, f'row = "l1", column = "{symbol}", unit = "mm"') for symbol in "bB"] == [
        1,
        2,
    ]


def test_a_real_steel_table(corpus, tmp_path):
    sources = f"book = '{corpus / 'workbooks/real_aisc_shapes_v15.xlsx'}'"
    depth = 'sheet = "book:Database v15.0", row = "W44X335", column = "d", unit = "mm"'
    assert value_of(tmp_path, None, depth, sources=sources) == 1120


def csv_value(folder, text, reader=value_of):
    (folder / "t.csv").write_bytes(text.encode())
    return reader(folder, None, 'row = "B-2", column = "Spacing", unit = "m"', sources='book = "t.csv"')


@pytest.mark.parametrize(
    "text",
    [
        "Type,Spacing\nB-2,1.200\n",
        "\ufeffSupports, issue 2\r\n\r\nTYPE;SPACING (M)\r\nb-1;1,5\r\n;\r\n b-2 ;1,200\r\n",
        'Type,Spacing\rB-2,"1,2"',
        "sep=|\nType|Spacing\nB-2|1.2",
        "Spacing\tType\n1,2\tB-2\n",
        'Type, Note, Spacing\nB-2, "a, b", 1.2\n',
        "Supports, rev 2, 2024\n\nType;Spacing\nB-2;1,2\n",
        "Type,Spacing,Note\nB-2,1.2,bolts; mesh\nB-3,1.5,ribs; mesh\n",
        'Type,Note,Spacing\nB-2,"a; b\nc",1.2,,\n',
    ],
)
def test_a_csv_table_binds_the_same_way(tmp_path, text):
    assert csv_value(tmp_path, text) == 1200


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Type;Spacing\nB-2;1,200\n", "ambiguous"),
        ('Type,Spacing\nB-2,"1,200"\n', "ambiguous"),
        ("No.;Type;Spacing\n1.1;B-2;1.200\n", "ambiguous"),
        ("Type,Spacing\nB-2,1,2\n", "more cells than its header"),
        ('Type,Spacing\nB-2,"1.2\n', "stray quote"),
        ("Type,Spacing\nB-2\n", "blank"),
    ],
)
def test_an_unclear_csv_table_is_refused(tmp_path, text, cause):
    assert cause in csv_value(tmp_path, text, refusal_of)


@pytest.mark.parametrize("first", [b"Item,Value", b"Width,4"])
def test_a_decimal_comma_that_splits_a_cell_is_refused_by_address_too(tmp_path, first):
    (tmp_path / "t.csv").write_bytes(first + b"\nRadius,6,5\n")
    message = refusal_of(tmp_path, None, 'cell = "book:B2", unit = "m"', sources='book = "t.csv"')
    assert "more cells than its header" in message


@pytest.mark.parametrize(
    ("rows", "cell", "description"),
    [
        (
            [["Dimension", "Value", "Unit"], ["Inner radius", 5850, "mm"]],
            "B2",
            ("Inner radius", "mm", "inner_radius"),
        ),
        ([["Lining (cm):", 30]], "B1", ("Lining", "cm", "lining")),
        (SUPPORTS, "B8", ("B-2 Length", "m", "b_2_length")),
        ([["두께", "t=300mm"]], "B1", ("두께", "mm", "두께")),
        ([["De\u0301lka", 1]], "B1", ("De\u0301lka", None, "délka")),
        ([["2nd width", 1]], "B1", ("2nd width", None, "p_2nd_width")),
        ([[1]], "A1", ("", None, "a1")),
        ([[1]], "F9", ("", None, "f9")),
    ],
)
def test_a_clicked_cell_gets_a_label_a_unit_and_a_name(tmp_path, rows, cell, description):
    book_of(rows).save(tmp_path / "book.xlsx")
    assert describe_cell(open_workbook(tmp_path / "book.xlsx").sheets[0], parse_cell(cell)) == description
