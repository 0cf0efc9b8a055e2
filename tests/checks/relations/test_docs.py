import re
from pathlib import Path

import pytest

from sectiongate.codes import lofts, relations
from sectiongate.contract.load import parse_gate
from sectiongate.contract.relations import VERBS
from tests.checks.relations.scenes import gate_of
from tests.support import ROOT

PARAMETERS = ["shotcrete", "overbreak", "bolt_angle", "left_w", "right_w", "left_h", "right_h", "drain_cover"]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def examples(name):
    return re.findall(r"```toml\n(.*?)```", page(name), re.DOTALL)


def test_the_examples_are_valid_contracts():
    assert len(gate_of("".join(examples("relations")), PARAMETERS).contract.relations) == 8
    assert parse_gate(examples("lofts")[0], Path("gate.toml")).contract.lofts


@pytest.mark.parametrize(
    ("name", "words"), [("relations", [*VERBS, *relations.CODES]), ("lofts", lofts.CODES)]
)
def test_every_verb_and_code_is_described(name, words):
    assert [word for word in words if word not in page(name)] == []
