"""The short summary for a terminal."""

from collections.abc import Iterator, Sequence

from sectiongate.errors import listed
from sectiongate.evidence.report import Finding, Report
from sectiongate.reports import words

MOST_CAUSES = 10
MOST_LINES = 12


def summary(report: Report) -> str:
    return words.printable("\n".join(_lines(report)))


def findings_summary(findings: Sequence[Finding]) -> str:
    return words.printable(
        "\n".join(line for n, finding in enumerate(findings, 1) for line in _item(n, [finding]))
    )


def _lines(report: Report) -> Iterator[str]:
    yield words.headline(report)
    yield f"Scope: {report.scope}"
    yield words.tally(report)
    causes = words.causes(report)
    for number, findings in enumerate(causes[:MOST_CAUSES], 1):
        yield from _item(number, findings)
    if len(causes) > MOST_CAUSES:
        yield f"\n{len(causes) - MOST_CAUSES} more of the {len(causes)} items are in report.html."
    yield ""
    if report.authority_differences and not report.approval:
        yield f"To decide when approving: {listed(report.authority_differences)}"
    if report.not_checked:
        yield "Not checked:"
        yield from (f"  - {line}" for line in report.not_checked)
    yield f"Terms: {words.terms_line(report)}"


def _named(finding: Finding) -> str:
    on_part = f" on {finding.parts[0]}" if len(finding.parts) == 1 else ""
    return f"{finding.code}{on_part} (id {finding.id})"


def _item(number: int, findings: Sequence[Finding]) -> Iterator[str]:
    first, *others = findings
    note = "" if first.blocking else ", does not block"
    yield f"\n{number}. {first.code} (id {first.id}{note})"
    messages = words.messages(first)
    details = [
        *messages[:MOST_LINES],
        len(messages) > MOST_LINES and f"And {len(messages) - MOST_LINES} more.",
        words.where(first) and f"Where: {words.where(first)}",
        first.places[0].authority and f"Authority: {first.places[0].authority}",
        others and "Also shows as: " + listed(map(_named, others), 4),
        words.next_step(first, "To do: "),
    ]
    yield from (f"   {detail}" for detail in details if detail)
