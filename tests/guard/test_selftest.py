import msgspec
import pytest
from msgspec.structs import replace

from sectiongate.evidence.readings import Fault
from sectiongate.guard import claim_rules, evidence_rules, selftest
from sectiongate.guard.judge import is_intact, judge
from sectiongate.guard.selftest import CLEAN, STANDING, self_test
from tests.guard.cases import fault, with_drawings

EVERY_RULE = [(module, rule) for module in (evidence_rules, claim_rules) for rule in module.RULES]


def codes(report):
    return {finding.code for finding in report.findings}


def test_a_sound_guard_passes_its_own_test():
    assert self_test() == []
    assert judge(CLEAN, STANDING).technical_pass


@pytest.mark.parametrize(("module", "rule"), EVERY_RULE, ids=[rule.__name__ for _, rule in EVERY_RULE])
def test_disabling_any_rule_fails_every_run(module, rule, monkeypatch):
    monkeypatch.setattr(module, "RULES", [other for other in module.RULES if other is not rule])
    report = judge(CLEAN, STANDING)
    assert (report.technical_pass, codes(report)) == (False, {"MUTATION_NOT_CAUGHT"})
    assert report.findings[0].message.startswith("The guard missed a planted ")


MISJUDGED = Fault(code="MUTATION_NOT_CAUGHT", key="guard", message="The guard misjudged clean evidence.")


@pytest.mark.parametrize("module", [evidence_rules, claim_rules])
def test_a_rule_that_cries_wolf_fails_the_self_test(module, monkeypatch):
    monkeypatch.setattr(module, "RULES", [*module.RULES, lambda *_: [fault(code="NUMERIC_AUTHORITY_DIFF")]])
    assert self_test() == [MISJUDGED]


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        ({"technical_pass": False}, MISJUDGED),
        ({"downstream_allowed": True}, MISJUDGED),
        ({"technical_pass": True}, replace(MISJUDGED, message="The guard missed a planted NO_CHECKS.")),
    ],
)
def test_a_verdict_that_ignores_its_findings_fails_the_self_test(claims, expected, monkeypatch):
    sound = selftest.verdict
    for module in (selftest, claim_rules):
        monkeypatch.setattr(module, "verdict", lambda *arguments: replace(sound(*arguments), **claims))
    assert expected in self_test()


def test_a_new_report_is_audited_too():
    assert codes(judge(with_drawings(), STANDING)) == {"HOLDOUT_MISSING"}


def test_the_seal_shows_any_edit():
    data = msgspec.json.decode(msgspec.json.encode(judge(CLEAN, STANDING)))
    assert is_intact(data)
    assert not is_intact(data | {"note": ""})
    assert not is_intact(data | {"technicalPass": False})
