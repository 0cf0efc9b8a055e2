from pathlib import Path

import pytest

from sectiongate.contract.load import parse_gate
from sectiongate.guard.terms import drift, terms_of
from tests.support import ROOT

TEXT = (ROOT / "samples/culvert/gate.toml").read_text(encoding="utf-8")
LOFT = '\n[[lofts]]\npart = "opening"\n'
ROLE = "\nextra = { part = 'pipe', box = [1, 1, 50, 50]"
DRAWING = """
[drawings.two]
image = "a.png"
anchors = [{ pixel = [0, 9], at = [0, 0] }, { pixel = [900, 9], at = [90, 0] }]
[drawings.two.roles]"""


def terms(text=TEXT, frames=("main",)):
    return terms_of(parse_gate(text, Path("gate.toml")).contract, frames)


def changed(old, new):
    assert old in TEXT
    return TEXT.replace(old, new, 1)


@pytest.mark.parametrize(
    "text",
    [
        "# A remark\n" + TEXT.replace("\n", "\r\n"),
        changed(
            'width = "span"\nheight = "rise"',
            'height = "rise"\nwidth = { equals = " span", tolerance = 0.5 }',
        ),
        changed('"culvert.xlsx"', '{ path = "culvert.xlsx" }'),
        changed("schema = 1", "schema = 1\ndraft = true"),
        changed("[geometry]", "[geometry]\ntime_limit_s = 5"),
    ],
)
def test_spelling_is_no_change(text):
    assert terms(text) == terms()


@pytest.mark.parametrize(
    "text",
    [
        changed("[parts.pipe]", "[parts.pipe]\ncount = 1"),
        changed("[sources]", '[sources]\nplan = "a.xlsx"'),
        changed("[parameters]", '[parameters]\nkerb = { cell = "book:Culvert!B9", unit = "mm" }'),
        changed('B2", unit = "m"', 'B2", unit = "m", confirm = { cell = "book:Culvert!E2", unit = "m" }'),
        TEXT + "\n[parts.kerb]\nwidth = 3\nwhen = 'span > 1'",
        TEXT + ROLE + " }",
        TEXT + DRAWING + ROLE + " }",
        TEXT + LOFT,
    ],
)
def test_adding_a_check_is_not_drift_and_removing_it_is(text):
    assert drift(terms(), terms(text)) == []
    (line,) = drift(terms(text), terms())
    assert " was removed; it was " in line


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (
            changed('width = "span"', 'width = { equals = "span", tolerance = 0.500000001 }'),
            "parts.opening.width.tolerance changed from 0.5 to 0.500000001.",
        ),
        (changed('unit = "m"', 'unit = "cm"'), 'parameters.span.unit changed from "m" to "cm".'),
        (
            changed("[700, 600]", "[700, 601]"),
            "drawings.section.anchors.3.pixel.2 changed from 600.0 to 601.0.",
        ),
        (
            changed("Box culvert, one 2D section", "터널"),
            'scope changed from "Box culvert, one 2D section" to "터널".',
        ),
        (
            changed("[parts.pipe]", "[parts.pipe]\nmay_move_with = ['span']"),
            'parts.pipe.may_move_with was added: ["span"].',
        ),
        (
            changed('["haunch"]', '["haunch", "wall"]'),
            'parts.opening.moves_with changed from ["haunch"] to ["haunch", "wall"].',
        ),
        (
            changed("pipe = { box", "pipe = { partial = true, box"),
            "drawings.section.roles.pipe.partial was added: true.",
        ),
        (TEXT + "\n[mutation]\nskip = 'Slow'", 'mutation.skip was added: "Slow".'),
        (TEXT + "\n[unchecked]\nsign = 'Later'", 'parts.sign was added: {"unchecked": "Later"}.'),
    ],
)
def test_drift_shows_the_difference(text, line):
    assert drift(terms(), terms(text)) == [line]


@pytest.mark.parametrize(
    "exemption", [", invalid = 'Smudged' }", ", class = 'NUMERIC_AUTHORITY_DIFF', reason = 'Symbol' }"]
)
@pytest.mark.parametrize("table", ["", DRAWING])
def test_a_new_exemption_needs_a_reason(table, exemption):
    assert len(drift(terms(), terms(TEXT + table + ROLE + exemption))) == 1


@pytest.mark.parametrize("narrowing", ["when = 'span > 9'", "frames = ['A']"])
def test_excusing_a_lofted_part_from_some_frames_is_drift(narrowing):
    lofted = TEXT + '\n[[lofts]]\npart = "kerb"\n'
    assert len(drift(terms(lofted), terms(lofted + "[parts.kerb]\nwidth = 3\n" + narrowing))) == 1


def test_frames_and_thresholds_are_terms():
    assert drift(terms(frames="A"), terms(frames="AB")) == []
    assert drift(terms(frames="AB"), terms(frames="A")) == ["frame_names.B was removed; it was true."]
    assert terms()["thresholds"]["raster"]["p95Px"] == 8


def test_each_loft_is_held_whatever_the_order():
    part_way = LOFT + "frames = ['A*']\n"
    assert terms(TEXT + LOFT + part_way) == terms(TEXT + part_way + LOFT)
    assert list(terms(TEXT + LOFT + LOFT + part_way)["lofts"]) == ["opening", "opening'", "opening in A*"]


def test_a_long_value_is_cut():
    assert drift({"scope": "x" * 198}, {}) == [f'scope was removed; it was "{"x" * 198}".']
    assert drift({"scope": "x" * 199}, {}) == [f'scope was removed; it was "{"x" * 199}....']
