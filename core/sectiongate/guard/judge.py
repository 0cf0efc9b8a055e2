"""The guard's one entrance: a verdict that has been audited, by a guard that has tested itself."""

from msgspec.structs import replace

from sectiongate.evidence.report import Evidence, Report
from sectiongate.files import hash_value
from sectiongate.guard.claim_rules import claim_faults
from sectiongate.guard.selftest import self_test
from sectiongate.guard.verdict import Standing, verdict


def judge(evidence: Evidence, standing: Standing) -> Report:
    report = verdict(evidence, standing)
    if faults := [*self_test(), *claim_faults(report, standing)]:
        report = verdict(evidence, standing, faults)
    return replace(report, seal=hash_value(report))


def is_intact(report_data: dict[str, object]) -> bool:
    """Whether report.json, decoded, is as it was written."""
    return hash_value(report_data | {"seal": ""}) == report_data.get("seal")
