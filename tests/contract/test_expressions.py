import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.contract.expressions import expression, is_parameter_name

VALUES = {"r1": 5850.0, "lining": 300.0, "slope": 0.025, "support": "B-2", "on": 1.0, "폭": 4.0}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("r1 + lining", 6150),
        ("=r1 * slope", 146.25),
        ("2 * lining^2 + 1", 180_001),
        ("lining * sin(30)", 150),
        ("ATAN2(1, 1)", 45),
        ("round(2.5) + round(-2.5) + floor(1.9)", 1),
        ("lining if support == 'B-2' else 0", 300),
        ("on and r1 > 6000", 0),
        ("폭 * pi / pi", 4),
        (12, 12),
    ],
)
def test_values(text, value):
    assert expression(text).value(VALUES) == pytest.approx(value)


@pytest.mark.parametrize(
    "text", ["sqrt(-r1)", "r1 / (on - 1)", "9^9^9^9", "support * 3", "(-8)^0.5", "1e300*1e300"]
)
def test_no_answer_is_none(text):
    assert expression(text).value(VALUES) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os')", "no function"),
        ("r1.real", "not allowed"),
        ("1,5 * r1", "decimal point"),
        ("2.5 %", "not arithmetic"),
        ("r1 # + lining", "not arithmetic"),
        ("sqr(4)", 'Did you mean "sqrt"'),
        ("sin(1, 2)", "cannot take 2"),
        ("-" * 150 + "1", "nested past"),
        ("1+" * 2000 + "1", "over the limit"),
        ("1e999", "too large"),
    ],
)
def test_anything_but_arithmetic_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        expression(text)


def test_spacing_is_normalised_and_names_are_listed():
    assert expression("r1+  (lining)").text == expression("r1 + lining").text
    assert expression("max(r1, lining) - r1").names == ("r1", "lining")


@pytest.mark.parametrize("name", ["pi", "left w", "2nd", "if", "a-b"])
def test_names_that_no_expression_could_spell(name):
    assert not is_parameter_name(name)


@given(st.lists(st.sampled_from([*VALUES, *"+-*/^(),<", "1", "0.5", " ", "min(", "sqrt(", " if ", " else "])))
def test_any_text_is_refused_or_has_a_stable_normal_form(pieces):
    try:
        parsed = expression("".join(pieces))
    except ValueError:
        return
    values = dict.fromkeys(parsed.names, 2.0) | VALUES
    assert expression(parsed.text).value(values) == parsed.value(values)
