from pathlib import Path

import pytest

from sectiongate.contract.load import load_gate, parse_gate
from sectiongate.errors import GateError

HEAD = """schema = 1
scope = "Příloha 2, 터널"
[sources]
book = "a.xlsx"
[geometry]
python = "model.py:build"
[parameters]
span = { cell = "book:S!B2", unit = "m" }
"""


@pytest.mark.parametrize(
    ("tail", "said"),
    [
        ("[parts.slab]\nwidht = 1", r'parts.slab.widht: unknown key "widht". Did you mean "width"\?'),
        ("[part.slab]\nwidth = 1", r'Did you mean "parts"\?'),
        ('[parts.slab]\nwidth = { equals = "span", tolerence = 1 }', r'Did you mean "tolerance"\?'),
        ('[parts.slab]\nwidth = "spam"', r'no parameter "spam". Did you mean "span"\?'),
        ('[parts.slab]\nwidth = { equals = "span", tolerance = inf }', "not a finite number"),
        ('[parts.slab]\nwidth = { equals = "span", tolerance = -1 }', r"parts.slab.width.tolerance: "),
        ('[parts.slab]\nwidth = "span +"', "parts.slab.*not arithmetic"),
        ('rise = { cell = "boo:S!B3", unit = "m" }', r'no source "boo". Did you mean "book"\?'),
        ('rise = { cell = "book:S!B3", unit = "cms" }', r'Did you mean "cm"\?'),
        ('rise = { cell = "book:S!B3" }', "parameters.rise: this needs the key `unit`"),
        ('"clear rise" = { cell = "book:S!B3", unit = "m" }', "cannot name a parameter"),
        ("[[lofts]]\nparts = 1", r'lofts\[1\].parts: unknown key "parts"'),
        ('[unchecked]\nslab = " "', "not blank"),
        ("[parts.slab]\nwidth = 1,5", "not valid TOML.*line 10"),
    ],
)
def test_a_mistake_is_named_with_its_place(tail, said):
    with pytest.raises(GateError, match=rf"^gate\.toml.*{said}"):
        parse_gate(HEAD + tail, Path("gate.toml"))


def test_notepad_changes_nothing(tmp_path):
    (tmp_path / "gate.toml").write_bytes(HEAD.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_gate(tmp_path).contract == parse_gate(HEAD, Path("gate.toml")).contract


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "gate.toml").write_bytes(HEAD.encode("utf-16"))
    with pytest.raises(GateError, match="Save it again as UTF-8"):
        load_gate(tmp_path)


def test_both_ways_to_leave_a_part_unchecked_mean_the_same():
    listed = parse_gate(HEAD + '[unchecked]\nsign = "Not built yet"', Path("g"))
    marked = parse_gate(HEAD + '[parts.sign]\nunchecked = "Not built yet"', Path("g"))
    assert listed == marked
