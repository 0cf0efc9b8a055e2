"""Layouts that people really type, each of which gives the right value or a refusal."""

import pytest

from tests.sources.books import book_of, codes_of, inputs_of, refusal_of, value_of

_ = None
HEAD = ["Type", "Spacing"]
SPACING = 'row = "B-2", column = "Spacing", unit = "m"'


@pytest.mark.parametrize(
    ("rows", "merged"),
    [
        ([HEAD, ["B-2", 1.2]], ["A2:A3", "B2:B3"]),
        ([HEAD, ["B-1", 1.2], ["B-2"]], ["B2:B3"]),
        ([HEAD, ["B-1", 1], ["Weak rock"], ["B-2", 1.2]], ["A3:B3"]),
        ([HEAD, ["A-1", 2], ["B-1", "as required"], ["B-2", 1.2]], []),
        ([[*HEAD, "Length"], ["A-1", 2, 3], [], ["B-1", "spot", 3], ["B-2", 1.2, 3]], []),
        ([HEAD, ["B-1", 1], HEAD, ["B-2", 1.2]], []),
        ([HEAD, [], [_, "(m)"], ["B-2", 1.2]], []),
        ([[_, "Spacing"], [], ["Type", "Length", "Spacing"], ["B-2", 3, 1.2]], []),
        ([["Type", _, "Spacing"], ["B-2", _, 1.2]], []),
        ([["Type", "Spacing / m"], ["B-2", 1.2]], []),
    ],
)
def test_a_table_goes_on_past_subheadings_words_and_margins(tmp_path, rows, merged):
    assert value_of(tmp_path, book_of(rows, merged), SPACING) == 1200


@pytest.mark.parametrize(
    "rows",
    [
        [HEAD, ["B-1", 1], ["Class", "Depth"], ["B-2", 9]],
        [HEAD, ["B-1", "spot"], [], ["Class", "Depth"], ["B-2", 9]],
        [HEAD, ["B-1", 1], ["Depths"], ["Class", "D16"], ["B-2", 9]],
        [HEAD, ["B-1", 1], [_, "Depth"], ["B-2", 9]],
        [[_, "Spacing"], [], ["Type", "Length"], ["B-2", 3]],
        [["Type", "Length", "Spacing"], ["B-1", 1, 1], [], ["Class", "Depth"], ["B-2", 9, 5]],
        [["Type", "Depth", _, "Class", "Spacing"], ["B-2", 1, _, "C-1", 2]],
    ],
)
def test_a_value_never_comes_from_the_next_table(tmp_path, rows):
    assert "no table has" in refusal_of(tmp_path, rows, SPACING)


@pytest.mark.parametrize("column", ["B-2", "Value"])
def test_a_list_of_parameters_may_hold_words(tmp_path, column):
    rows = [["Item", column], ["Length", 4], ["Anchor", "resin"], ["Spacing", 1.2]]
    assert value_of(tmp_path, rows, f'row = "Spacing", column = "{column}", unit = "m"') == 1200


def test_a_key_that_is_left_blank_goes_on_like_a_merged_one(tmp_path):
    rows = [["Type", "Side", "Spacing"], ["B-2", "Left", 1.2], [_, "Right", 1.5], ["B-3", "Left", 2]]
    assert "fits 2 cells" in refusal_of(tmp_path, rows, SPACING)
    assert value_of(tmp_path, None, SPACING.replace('"B-2"', '["B-2", "Right"]')) == 1500


def test_a_figure_in_the_body_is_no_header(tmp_path):
    binding, body = SPACING.replace("Spacing", "20"), [["B-1", 20, 3], ["B-2", 1, 1.2]]
    assert value_of(tmp_path, [["Type", 16, 20], *body], binding) == 1200
    assert 'no header "20"' in refusal_of(tmp_path, [["Type", "Bar", "Length"], *body], binding)


@pytest.mark.parametrize("between", [["R"], ["R", "="], ["R1 ="], ["R", "m"]])
def test_a_symbol_may_stand_between_a_label_and_its_figure(tmp_path, between):
    assert value_of(tmp_path, [["Radius", *between, 6.5]], 'label = "Radius", unit = "m"') == 6500


@pytest.mark.parametrize(("word", "unit"), [("x", "m"), ("var", "m"), ("n/a", "m"), ("no", "none")])
def test_a_word_in_a_values_place_is_not_stepped_over(tmp_path, word, unit):
    assert "fits 2 cells" in refusal_of(tmp_path, [["Drain", word, 6]], f'label = "Drain", unit = "{unit}"')


@pytest.mark.parametrize(
    ("above", "contradicted"),
    [
        ([["Section A"], [_, "(단위: mm)"]], True),
        ([["Section A", "Units: millimetres"]], True),
        ([["Sheet 1", "All dimensions are in mm unless noted"], [], ["Supports"]], True),
        ([["Notes", "Dimensions in mm, levels in m"]], False),
        ([["Lining", "(Unit: mm)"], [], ["Supports"]], False),
    ],
)
def test_a_note_above_a_table_gives_its_unit(tmp_path, above, contradicted):
    inputs = inputs_of(tmp_path, [*above, HEAD, ["B-2", 1200]], f"p = {{ {SPACING} }}")
    assert codes_of(inputs) == ["UNIT_CONTRADICTED"] * contradicted


def test_a_unit_past_a_margin_counts(tmp_path):
    inputs = inputs_of(tmp_path, [["Radius", 6500, _, "mm"]], 'p = { label = "Radius", unit = "m" }')
    assert codes_of(inputs) == ["UNIT_CONTRADICTED"]
