"""JUnit XML for CI, and the same cases for pytest."""

from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from sectiongate.evidence.report import Report
from sectiongate.reports import words
from sectiongate.reports.summary import findings_summary, summary


class Outcome(NamedTuple):
    group: str
    name: str
    failure: str = ""
    skipped: str = ""


def outcomes(report: Report) -> list[Outcome]:
    """The verdict, what passed, each cause and what was not checked. None fails unless the gate does."""
    found = [Outcome("verdict", report.scope, "" if report.technical_pass else summary(report))]
    for check, verdict in zip(report.evidence.measured.checks, report.check_verdicts, strict=True):
        if verdict.passed:
            found.append(Outcome(check.kind, f"{check.key}: {check.subject}"))
    found += [Outcome("drawing", f"{row.drawing}.{row.role}") for row in report.role_verdicts if row.passed]
    for findings in words.causes(report):
        name, text = (
            f"{findings[0].code} {findings[0].key} ({findings[0].id})",
            findings_summary(findings).strip(),
        )
        found.append(
            Outcome("finding", name, text) if findings[0].blocking else Outcome("finding", name, "", text)
        )
    return found + [Outcome("not checked", line, skipped=line) for line in report.not_checked]


def junit_xml(report: Report) -> bytes:
    cases = outcomes(report)
    root = Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name=words.printable(f"sectiongate: {report.scope}"),
        tests=str(len(cases)),
        failures=str(sum(bool(case.failure) for case in cases)),
        skipped=str(sum(bool(case.skipped) for case in cases)),
        errors="0",
    )
    properties = SubElement(suite, "properties")
    for name, value in (
        ("state", report.state),
        ("scope", report.scope),
        ("terms", words.terms_line(report)),
    ):
        SubElement(properties, "property", name=name, value=words.printable(value))
    for case in cases:
        element = SubElement(suite, "testcase", classname=case.group, name=words.printable(case.name))
        if text := words.printable(case.failure or case.skipped):
            kind = "failure" if case.failure else "skipped"
            SubElement(element, kind, message=" ".join(text.split("\n")[:2])).text = text
    xml: bytes = tostring(root, "utf-8", xml_declaration=True)
    return xml
