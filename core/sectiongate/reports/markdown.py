"""A Markdown summary, for a CI job's page or a pull request."""

import re

from sectiongate.evidence.report import Report
from sectiongate.reports import words

MOST_CAUSES = 50


def _text(text: str) -> str:
    """Escapes everything that Markdown could take for markup, a link or a mention."""
    one_line = " ".join(words.printable(text).split())
    return re.sub(r"[\\`*_\[\]<>|~&!#$@:]|^[-+]|(?<=www)\.|(?<=\d)[.)](?= )", r"\\\g<0>", one_line)


def markdown_summary(report: Report) -> str:
    lines = [
        f"## sectiongate: {_text(words.headline(report))}",
        "",
        f"**Scope:** {_text(report.scope)}",
        "",
        words.tally(report),
    ]
    if causes := words.causes(report):
        lines += ["", "| Blocks | Code | What | Where | Symptoms | To do |", "| --- " * 6 + "|"]
    for cause, (first, *_) in zip(report.punch_list[:MOST_CAUSES], causes, strict=False):
        cells = [
            " ".join(words.messages(first)),
            words.where(first),
            str(cause.symptoms),
            words.next_step(first),
        ]
        lines.append(
            f"| {'yes' if cause.blocking else 'no'} | `{first.code}` | {' | '.join(map(_text, cells))} |"
        )
    if len(causes) > MOST_CAUSES:
        lines += ["", f"{len(causes) - MOST_CAUSES} more of the {len(causes)} items are in report.html."]
    if report.not_checked:
        lines += ["", "**Not checked:**", "", *(f"- {_text(line)}" for line in report.not_checked)]
    return "\n".join([*lines, "", f"**Terms:** {words.terms_line(report)}", ""])
