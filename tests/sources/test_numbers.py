from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.sources.numbers import fold, numbers_in, read_chainage, read_number, split_unit


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("1200", 1200, None),
        (" 1,5 ", 1.5, None),
        ("0,250", 0.25, None),
        ("1234.567", 1234.567, None),
        ("1,200.5", 1200.5, None),
        ("1.200,5", 1200.5, None),
        ("1,200,000", 1_200_000, None),
        ("1\u00a0200", 1200, None),
        ("1'200.5", 1200.5, None),
        ("−0,8", -0.8, None),
        ("+1.75 m", 1.75, "m"),
        (".5", 0.5, None),
        ("5.85E+03", 5850, None),
        ("'650", 650, None),
        ("R=6.5m", 6.5, "m"),
        ("R1 = 6500 MM", 6500, "mm"),
        ("EL. -3.20", -3.2, None),
        ("R6500", 6500, None),
        ("Ø300", 300, None),
        ("６．５ｍ", 6.5, "m"),
        ("300㎜", 300, "mm"),
        ("300 (mm)", 300, "mm"),
        ("300 mm (typ.)", 300, "mm"),
        ("2,5 %", 2.5, "%"),
        ("120°", 120, "deg"),
        ("8 ea", 8, None),
        ("5'-6\"", 5.5, "ft"),
        ('3 1/2"', 3.5, "in"),
        ('11/16"', 11 / 16, "in"),
        ("6 in", 6, "in"),
    ],
)
def test_a_number_with_one_meaning_is_read(text, number, unit):
    assert read_number(text) == (number, unit)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[(text, "ambiguous") for text in ("1,200", "1.200", "R=6,500 m")],
        *[(text, "several numbers") for text in ("5-6", "2x300", "1/2", "12°75'", "300 (250)", "12 34")],
        *[
            (text, "not a number")
            for text in ("R1", "H12", "B-2", "H-300", "(800)", ">5", "<=5", "~5", "5 kN", "1.2.3")
        ],
        *[(text, "not a number") for text in ("nan", "inf", "1e999", "", "-", "800-", "12,34,56")],
    ],
)
def test_any_other_is_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_number(text)


def test_a_known_decimal_mark_settles_only_what_is_ambiguous():
    assert [read_number("1,200", mark)[0] for mark in ".,"] == [1200, 1.2]
    assert read_number("1,5", ".") == (1.5, None)


def test_every_number_in_running_text_keeps_its_own_unit():
    found = numbers_in("B-2: 6 in total, every 6.0 m, 2x300mm, 12 m2, 1,200")
    assert [(quantity.meanings, quantity.unit) for quantity in found if quantity.meanings != (2,)] == [
        ((6,), None),
        ((6,), "m"),
        ((300,), "mm"),
        ((12,), None),
        ((1.2, 1200), None),
    ]


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        ("K0+200", "m", (200, "m")),
        ("12+345.6", "m", (12345.6, "m")),
        ("DK12+045,5", "m", (12045.5, "m")),
        ("STA. 1+020", "m", (1020, "m")),
        ("STA. 1K+020", "m", (1020, "m")),
        ("K0-80.00", "m", (-80, "m")),
        ("-0+050", "m", (-50, "m")),
        ("12+50.25", "ft", (1250.25, "ft")),
        ("K1+200", "mm", (1200, "m")),
        ("200", "m", None),
        ("5-600", "m", None),
    ],
)
def test_chainage(text, unit, expected):
    assert read_chainage(text, unit, bare=True) == expected


def test_a_short_chainage_in_metres_is_ambiguous():
    with pytest.raises(ValueError, match="ambiguous"):
        read_chainage("5+10", "m", bare=True)


@pytest.mark.parametrize(
    ("label", "unit"),
    [
        *[
            (label, "m")
            for label in ("Radius (m)", "RADIUS [M]", "Radius, m", "radius_m", "Radius in metres")
        ],
        *[(label, "mm") for label in ("두께 (단위: mm)", "Width\nmm", "Width mm", "Width（mm）:")],
        *[
            (label, None)
            for label in ("Radius", "Load (kN/m)", "Load kN/m", "Area (m2)", "Bolts / m", "Bolt 25 mm")
        ],
        *[(label, None) for label in ("radius_in", "Width (min)", "Lead-in")],
    ],
)
def test_the_unit_of_a_label(label, unit):
    assert split_unit(label)[1] == unit


def test_folding_ignores_case_spacing_and_unicode_form():
    assert fold("Ｂ – 2\u00a0Größe") == fold("b-2 GRO\u0308SSE")


@given(
    st.integers(-(10**11), 10**11),
    st.sampled_from([0, 1, 2, 3, 4]),
    st.sampled_from([".", ",", ". ", ".,", ",."]),
)
def test_a_printed_number_is_read_exactly_or_refused(scaled, places, marks):
    number = scaled / 10**places
    text = f"{number:,.{places}f}".translate({ord("."): marks[0], ord(","): marks[1:]})
    assert read_number(text, marks[0])[0] == number
    with suppress(ValueError):
        assert read_number(text)[0] == number


@given(st.text("0123456789.,'\" /-+=eEmRK%()²٣", max_size=12))
def test_any_text_gives_a_finite_number_or_a_cause(text):
    with suppress(ValueError):
        assert abs(read_number(text)[0]) < float("inf")
    assert all(0 <= quantity.start < quantity.end <= len(text) for quantity in numbers_in(text))
