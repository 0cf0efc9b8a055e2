import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.errors import GateError
from sectiongate.sources.search.query import parse_query


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("6.0 m", "c/c 6000 mm"),
        ("6.0 m", "600cm"),
        ("6.0 m", "@6,000"),
        ("6.0 m", "6 000 mm"),
        ("6.0 m", "간격 ６ｍ"),
        ("6000", "every 6,0 m"),
        ("6", "6.00"),
        ("300 mm", "H-300x150"),
        ("1,200", "1.2 m"),
        ("200", "8000 700 200"),
        ("11 ft", "11'-0\""),
        ("3352.8 mm", "11'-0\""),
        ("0.5 in", '1/2"'),
        ("2.5 %", "fall 25‰"),
        ("-800", "EL-800"),
        ("0", "x = 0.000"),
        ("표준단면도", "표 준 단 면 도"),
        ("STRASSE", "Straße"),
        ("pr\u030ci\u0301loha", "Příloha"),
        ("Ø25", "∅ 25"),
        ("rock bolt", "Rock\nbolts"),
        ("b-2", "type B–2 500"),
        ("every 6", "every 6.0 m"),
        ("every 6000 mm", "Install every 6.0 m."),
    ],
)
def test_hits(query, text):
    assert parse_query(query).in_text(text)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("6.0 m", "16.0 m"),
        ("6.0 m", "6.0 mm"),
        ("6.0 m", "6.05 m"),
        ("6.0 m", "6000°"),
        ("6.0 m", "600"),
        ("6.0 m", "type B-6"),
        ("6.0 m", "P6-120"),
        ("600", "6000"),
        ("600", "1,600"),
        ("600", "0.600"),
        ("600", "600.5"),
        ("800", "-800"),
        ("-800", "-8000"),
        ("B-2", "B-20"),
        ("2 lanes", "12 lanes"),
        ("every 6", "every 6.5 m"),
        ("every 6.0 m", "every 6.0 mm"),
        ("every 6000 mm", "every 60 m"),
        ("a.c", "abc"),
    ],
)
def test_misses(query, text):
    assert not parse_query(query).in_text(text)


@given(st.integers(1, 10**7), st.sampled_from(["{} mm", "R={}", "({})"]))
def test_a_length_finds_itself_in_millimetres_and_not_its_neighbour(mm, form):
    query = parse_query(f"{mm / 1000:.4f} m")
    assert query.in_text(form.format(mm))
    assert query.is_number(mm / 1000 * 1000)
    assert not query.in_text(form.format(mm + 1))


@given(st.text(min_size=1).filter(lambda text: text.split() and text.isprintable()))
def test_any_text_finds_itself(text):
    assert parse_query(text).in_text(text)


@pytest.mark.parametrize("text", ["", " \u3000", "x" * 1001])
def test_a_query_that_says_nothing_or_too_much_is_refused(text):
    with pytest.raises(GateError):
        parse_query(text)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("200 mm", "T16-200"),
        ("rock bolt", "ROCK-BOLT"),
        ("rock-", "rock_bolt"),
        ("R=5850", "R5850"),
        ("R5850", "R = 5850"),
        ("2x300", "2×300"),
        ("driver's", "driver’s"),
        ("shotcrete", "shot\xadcrete"),
    ],
)
def test_joining_marks_and_typography_are_ignored(query, text):
    assert parse_query(query).in_text(text)
