import datetime

import pytest
import xlsxwriter

from sectiongate.errors import GateError
from sectiongate.sources.workbook import open_workbook
from tests.sources.books import book_of, codes_of, gate_of, inputs_of, refusal_of, value_of, with_sheet_data


def bound(unit, more=""):
    return f'cell = "book:S!B2", unit = "{unit}"{more and ", "}{more}'


def holding(value, code=None, label="Size", header=None, beside=None):
    return book_of([[None, header], [label, value, beside]], formats=code and {"B2": code})


@pytest.mark.parametrize(
    ("stored", "unit", "value"),
    [
        (1.005, "m", 1005),
        (2, "ft", 609.6),
        (2, "in", 50.8),
        (0.5, "rad", pytest.approx(28.6478898)),
        (0, "mm", 0),
        ("R=6.5m", "m", 6500),
        ("-12°30'36\"", "deg", -12.51),
        ("1,5  cm", "cm", 15),
        ("\u200e1\u202f200\u200b", "mm", 1200),
        ("K1+200", "m", 1_200_000),
        (True, "none", 1),
        (" Off ", "none", 0),
        ("YES", "none", 1),
    ],
)
def test_values_arrive_in_mm_and_degrees(tmp_path, stored, unit, value):
    assert value_of(tmp_path, holding(stored), bound(unit)) == value


@pytest.mark.parametrize(
    ("stored", "code", "unit", "stored_per_value"),
    [
        (2.5, "General", "%", 100),
        (0.025, "0.0%", "%", 1),
        (0.025, "0.00%", "%", 1),
        (0.025, "0.0%", "none", 1),
        (0.025, "General", "none", 1),
        (2.5, '0.0"%"', "%", 100),
        (2.5, "0.0\\%", "%", 100),
        ("2.5 %", "General", "%", 100),
        ("2,5%", "0.0%", "none", 100),
    ],
)
def test_a_percentage_arrives_as_a_fraction_however_it_is_stored(
    tmp_path, stored, code, unit, stored_per_value
):
    inputs = inputs_of(tmp_path, holding(stored, code), f"p = {{ {bound(unit)} }}")
    value = inputs.frames[0].values["p"]
    assert (value.value, value.stored_per_value, codes_of(inputs)) == (0.025, stored_per_value, [])


def test_a_small_bare_percentage_needs_a_label_to_settle_it(tmp_path):
    assert "ambiguous" in refusal_of(tmp_path, holding(0.025), bound("%"))
    assert value_of(tmp_path, holding(0.1, label="Gradient (%)"), bound("%")) == 0.001


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (None, "blank"),
        ("  ", "blank"),
        ("#DIV/0!", "error #DIV/0!"),
        ("=1+1", "no stored result"),
        (datetime.date(2024, 5, 1), "date"),
        (True, "TRUE"),
        ("1,200", 'decimal = ","'),
        ("100+200", "several numbers"),
        ("700 200", "one number or two"),
        ("see drawing", "not a number"),
    ],
)
def test_what_is_no_number_is_never_zero(tmp_path, stored, cause):
    message = refusal_of(tmp_path, holding(stored), bound("mm"))
    assert cause in message and "book.xlsx, S!B2" in message and "parameters.p" in message


def test_the_source_may_state_its_decimal_mark(tmp_path):
    sources = 'book = { path = "book.xlsx", decimal = "." }'
    assert value_of(tmp_path, holding("1,200"), bound("mm"), sources=sources) == 1200


@pytest.mark.parametrize(
    ("cell", "right", "wrong"),
    [
        ({"value": "6.5 m"}, "m", "mm"),
        ({"value": "6.5 m", "header": "Size (mm)"}, "m", "mm"),
        ({"value": 6.5, "code": '0.0" m"'}, "m", "mm"),
        ({"value": 6.5, "code": "0\\ \\m\\m"}, "mm", "m"),
        ({"value": 0.025, "code": "0%"}, "%", "deg"),
        ({"value": 6.5, "label": "Radius [m]"}, "m", "mm"),
        ({"value": 6.5, "label": "Radius (m)", "header": "Value (mm)"}, "m", "mm"),
        ({"value": 6.5, "label": "Radius m"}, "m", "mm"),
        ({"value": 6.5, "label": "半径/m"}, "m", "mm"),
        ({"value": 6.5, "label": "Level (m AOD)"}, "m", "mm"),
        ({"value": 6.5, "label": "Thickness (t, cm)"}, "cm", "mm"),
        ({"value": 6.5, "code": '0" mm c/c"'}, "mm", "m"),
        ({"value": 6.5, "beside": "m"}, "m", "cm"),
        ({"value": 6.5, "label": "m"}, "m", "ft"),
        ({"value": 6.5, "header": "Radius (m)"}, "m", "mm"),
        ({"value": 6.5, "header": "Value (m)"}, "m", "mm"),
        ({"value": 2.5, "header": "Crossfall (%)"}, "%", "none"),
    ],
)
def test_a_unit_in_or_around_the_cell_contradicts_the_contract(tmp_path, cell, right, wrong):
    assert value_of(tmp_path, holding(**cell), bound(right)) > 0
    (fault,) = inputs_of(tmp_path, None, f"p = {{ {bound(wrong)} }}").measured.faults
    assert (fault.code, fault.expected, fault.found, fault.parameters) == (
        "UNIT_CONTRADICTED",
        wrong,
        right,
        ("p",),
    )


@pytest.mark.parametrize(
    ("rows", "cell", "unit", "contradicted"),
    [
        ([["Type", "Width"], [None, "(m)"], ["A", 5], [], ["B", "-"], ["C", 6]], "B6", "mm", True),
        ([["Item", "S1", "S2", "Unit"], ["Width", 5, 6, "m"]], "B2", "mm", True),
        ([["Width (m)", 5, 6, 7]], "D1", "mm", True),
        ([["Item", "Value (m)"], ["Width", 5], ["Type", "B-2"], ["Height", 6]], "B4", "mm", True),
        ([["Item", "Value (mm)"], ["Bolts", 8]], "B2", "none", False),
        ([["Width", 5, "m", 300]], "D1", "mm", False),
        ([["Width", 5, "m", 300, "mm"]], "D1", "m", True),
        ([["Width", "m", 5, "mm", 300]], "C1", "m", False),
        ([["A", "Span (m)"], ["x1", 5], [], ["B", "Depth"], ["x2", 300]], "B5", "mm", False),
        ([["Item", "Unit", "S1", "S2"], ["Width", "m", 5, 6]], "D2", "mm", True),
        ([["Item", "Symbol", "Value"], ["Modular ratio", "m", 15]], "C2", "none", False),
        ([["Radius (in)", 5], ["Radius (out)", 6]], "B1", "m", False),
        ([["Radius (in)", 5], ["Width (in)", 6]], "B1", "m", True),
        ([["Foot", 300]], "B1", "mm", False),
        ([["Load per m", 300]], "B1", "none", False),
        ([["Lining (unit: cm)"], ["Crown", 30]], "B2", "mm", True),
        ([["Item", "Value (m)"], ["Span", 5], [], ["Lining (mm)"], ["Crown", 300]], "B5", "mm", False),
    ],
)
def test_only_a_cells_own_label_and_header_speak_for_it(tmp_path, rows, cell, unit, contradicted):
    inputs = inputs_of(tmp_path, rows, f'p = {{ cell = "book:{cell}", unit = "{unit}" }}')
    assert codes_of(inputs) == ["UNIT_CONTRADICTED"] * contradicted


@pytest.mark.parametrize(
    ("limit", "unit", "allowed", "refused"),
    [
        ("range = [0.3, 0.6]", "m", 0.6, 0.601),
        ("range = [1, 7]", "%", 7, 0.5),
        ("integer = true", "none", 8, 8.5),
        ("choices = [0.3, 0.45]", "m", 0.45, 0.4),
        ("choices = [true, false]", "none", "on", 2),
        ('choices = ["Left", "Right"]', "none", "left", "middle"),
    ],
)
def test_a_value_outside_its_limits_is_a_finding(tmp_path, limit, unit, allowed, refused):
    assert value_of(tmp_path, holding(allowed), bound(unit, limit))
    assert codes_of(inputs_of(tmp_path, holding(refused), f"p = {{ {bound(unit, limit)} }}")) == [
        "VALUE_NOT_ALLOWED"
    ]


def test_a_text_choice_arrives_as_the_contract_spells_it(tmp_path):
    assert value_of(tmp_path, holding(" b – 2"), bound("none", 'choices = ["B-1", "B-2"]')) == "B-2"


@pytest.mark.parametrize(
    ("binding", "cause"),
    [
        (bound("m", "range = [2, 1]"), "least value"),
        (bound("m", "range = [1, 2], step = 3"), "wider than range"),
        (bound("m", "step = 0"), "> 0"),
        (bound("none", "integer = true, step = 0.5"), "whole step"),
        (bound("m", "choices = [1, 1.0]"), "all different"),
        (bound("m", "choices = [1, 2], step = 1"), "cannot go with"),
        (bound("m", 'choices = ["a", "b"]'), 'unit = "none"'),
        (bound("none", 'choices = ["a", 1]'), "mixes"),
        (bound("m", 'label = "x"'), "exactly one"),
        (bound("m", 'row = "x"'), "needs the key column"),
        (bound("m", 'confirm = { cell = "book:C1" }'), "unit of its own"),
        (bound("m", 'confirm = { cell = "book:C1", unit = "deg" }'), "cannot confirm"),
        (bound("m", 'confirm = { note = "plans:every" }'), 'no source "plans"'),
        ('cell = "book:S!B0", unit = "m"', "not a cell address"),
        ('cell = "S!B2", unit = "m"', "names no source"),
        ('cell = "book:{frme}!B2", unit = "m"', '"frame"'),
    ],
)
def test_a_parameter_that_makes_no_sense_is_refused(tmp_path, binding, cause):
    with pytest.raises(GateError, match=r"parameters\.p") as caught:
        gate_of(tmp_path, f"p = {{ {binding} }}")
    assert cause in str(caught.value)


def test_cells_without_addresses_keep_their_format(tmp_path):
    with_sheet_data(tmp_path / "book.xlsx", '<row/><row><c><v>7</v></c><c s="1"><v>0.025</v></c></row>')
    assert value_of(tmp_path, None, bound("%")) == 0.025


def test_a_format_that_shows_thousands_says_nothing_of_the_stored_unit(tmp_path):
    assert value_of(tmp_path, holding(6500, '0.0," m"'), bound("mm")) == 6500


def test_the_zero_that_stands_in_for_an_uncalculated_formula_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("S").write_row("A2", [0, "=A2+5"])
    assert "no stored result" in refusal_of(tmp_path, None, bound("mm"))
    assert value_of(tmp_path, None, 'cell = "book:A2", unit = "mm"') == 0
    assert open_workbook(tmp_path / "book.xlsx").unread() == ['formulas with no stored result on sheet "S"']
