import shutil

import ezdxf
import pytest
from openpyxl.comments import Comment

from tests.sources.books import book_of, codes_of, inputs_of, rewrite, with_sheet_data

WITH_PLAN = 'book = "book.xlsx"\nplan = { path = "plan.dxf", unit = "mm" }'


def confirmed(folder, book, confirm, **options):
    return inputs_of(
        folder, book, f'p = {{ cell = "book:S!A1", unit = "m", confirm = {confirm} }}', **options
    )


def plan_with(folder, *notes):
    drawing = ezdxf.new()
    for note in notes:
        drawing.modelspace().add_mtext(note)
    drawing.blocks.new("OLD").add_text("install every 9 m")
    drawing.layers.add("install every 8 m")
    drawing.saveas(folder / "plan.dxf")


@pytest.mark.parametrize(
    ("notes", "confirm", "codes"),
    [
        (["Type 2: INSTALL  every 6.0 m, 4 m long"], '"plan:install every"', []),
        (["install every 6.0\\Pm"], '"plan:install every"', []),
        (["install every: 6000mm"], '"plan:install every {}"', []),
        (["4 m bolts at 6 m centres"], '"plan:{} centres"', []),
        (["install every 6 m"], '"plan:every {} m"', []),
        (["install every 600"], '"plan:install every", unit = "cm"', []),
        (["install every 6.5 m"], '"plan:install every"', ["SOURCES_DISAGREE"]),
        (["install every 6 m", "install every 5 m"], '"plan:install every"', ["SOURCES_DISAGREE"]),
        (["install every 6.01 m"], '"plan:install every", tolerance = 10', []),
        (["install every 6 mm"], '"plan:install every", unit = "m"', ["UNIT_CONTRADICTED"]),
        (["install every 6000°"], '"plan:install every"', ["UNIT_CONTRADICTED"]),
        (["install every 6"], '"plan:install every"', ["CONFIRMATION_MISSING"]),
        (["install every 6,000 m"], '"plan:install every"', ["CONFIRMATION_MISSING"]),
        (["install every 6-8 m"], '"plan:install every", unit = "m"', ["CONFIRMATION_MISSING"]),
        (["install every other ring, 6 m long"], '"plan:install every"', ["CONFIRMATION_MISSING"]),
        (["cover=50 mm, R=6 m"], '"plan:R="', []),
        (["cover=6 m"], '"plan:R="', ["CONFIRMATION_MISSING"]),
        ([], '"plan:install every"', ["CONFIRMATION_MISSING"]),
    ],
)
def test_a_note_confirms_or_blocks(tmp_path, notes, confirm, codes):
    plan_with(tmp_path, *notes)
    assert codes_of(confirmed(tmp_path, [[6]], f"{{ note = {confirm} }}", sources=WITH_PLAN)) == codes


@pytest.mark.parametrize(
    ("text", "codes"), [("<>", []), ("6500", ["SOURCES_DISAGREE"]), ("VARIES", ["CONFIRMATION_MISSING"])]
)
def test_a_dimension_confirms_with_what_it_shows(tmp_path, text, codes):
    drawing = ezdxf.new()
    dimension = drawing.modelspace().add_aligned_dim(
        (0, 0), (3600, 4800), 100, text=text, dimstyle="Standard"
    )
    dimension.render()
    drawing.saveas(tmp_path / "plan.dxf")
    confirm = f'{{ dimension = "plan:{dimension.dimension.dxf.handle.lower()}" }}'
    assert codes_of(confirmed(tmp_path, [[6]], confirm, sources=WITH_PLAN)) == codes


def test_provenance_names_each_second_source(tmp_path):
    book = book_of({"S": [[6]], "Check": [[6000]]})
    book["Check"]["B2"].comment = Comment("Ribs every 6 m", "Checker")
    confirm = '[{ cell = "book:Check!A1", unit = "mm" }, { note = "book:ribs every" }]'
    inputs = confirmed(tmp_path, book, confirm)
    assert codes_of(inputs) == []
    assert inputs.frames[0].values["p"].confirmed_by == (
        'book:Check!A1 "6000" (mm)',
        'book: comment in Check!B2 "Ribs every 6 m" (m)',
    )


def test_another_cell_that_disagrees_blocks_and_confirms_nothing(tmp_path):
    inputs = confirmed(tmp_path, [[6, 6001]], '{ cell = "book:B1", unit = "mm" }')
    assert codes_of(inputs) == ["SOURCES_DISAGREE"]
    assert inputs.frames[0].values["p"].confirmed_by == ()


@pytest.mark.parametrize(("second", "codes"), [("LEFT", []), ("Right", ["SOURCES_DISAGREE"])])
def test_text_is_confirmed_by_text(tmp_path, second, codes):
    parameter = (
        'p = { cell = "book:A1", unit = "none", choices = ["Left", "Right"], confirm = { cell = "book:B1" } }'
    )
    assert codes_of(inputs_of(tmp_path, [["left", second]], parameter)) == codes


@pytest.mark.parametrize(
    ("formulas", "independent"),
    [
        ({}, True),
        ({"B1": "C1*1"}, True),
        ({"B1": 'C1+LEN("A1")*0'}, True),
        ({"A1": "C1*E1", "B1": "D1*E1"}, True),
        ({"B1": "A1"}, False),
        ({"A1": "$B$1"}, False),
        ({"B1": "ROUND('S'!C1,2)", "C1": "s!a1*1"}, False),
        ({"B1": "MAX(A:A)"}, False),
        ({"B1": "Span"}, False),
        ({"A1": "C1", "B1": "C1"}, False),
        ({"B1": 'INDIRECT("A"&amp;1)'}, False),
        ({"B1": "C1", "C1": "B1+A1"}, False),
    ],
)
def test_a_formula_cannot_confirm_what_it_rests_on(tmp_path, formulas, independent):
    cells = "".join(
        f'<c r="{cell}">{f"<f>{formulas[cell]}</f>" if cell in formulas else ""}<v>6</v></c>'
        for cell in ("A1", "B1", "C1", "D1", "E1")
    )
    path = with_sheet_data(tmp_path / "book.xlsx", f'<row r="1">{cells}</row>')
    name = b'</sheets><definedNames><definedName name="Span">S!$A$1</definedName></definedNames>'
    rewrite(
        path, "xl/workbook.xml", lambda xml: xml.replace(b"<definedNames />", b"").replace(b"</sheets>", name)
    )
    inputs = confirmed(tmp_path, None, '{ cell = "book:B1", unit = "m" }')
    assert codes_of(inputs) == ([] if independent else ["SELF_CONFIRMATION"])
    assert bool(inputs.frames[0].values["p"].confirmed_by) == independent


@pytest.mark.parametrize(
    "confirm",
    [
        '{ cell = "book:s!$a$1", unit = "m" }',
        '{ cell = "copy:A1", unit = "m" }',
        '{ cell = "alias:A1", unit = "m" }',
        '{ note = "book:Span =" }',
    ],
)
def test_a_source_cannot_confirm_itself(tmp_path, confirm):
    book_of([["Span = 6 m"]]).save(tmp_path / "book.xlsx")
    shutil.copy(tmp_path / "book.xlsx", tmp_path / "copy.xlsx")
    sources = 'book = "book.xlsx"\ncopy = "copy.xlsx"\nalias = "./book.xlsx"'
    assert codes_of(confirmed(tmp_path, None, confirm, sources=sources)) == ["SELF_CONFIRMATION"]


def test_a_link_to_another_workbook_is_not_independent(tmp_path):
    with_sheet_data(tmp_path / "other.xlsx", '<row r="1"><c r="A1"><f>[1]S!A1</f><v>6</v></c></row>')
    sources = 'book = "book.xlsx"\nother = "other.xlsx"'
    assert codes_of(confirmed(tmp_path, [[6]], '{ cell = "other:A1", unit = "m" }', sources=sources)) == [
        "SELF_CONFIRMATION"
    ]


def test_garbled_text_is_reported(tmp_path):
    plan_with(tmp_path, "록볼트 종방향 간격".encode("cp949").decode("latin-1"))
    assert codes_of(inputs_of(tmp_path, [[6]], "", sources=WITH_PLAN)) == ["TEXT_GARBLED"]
