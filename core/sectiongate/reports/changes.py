"""What has changed since the last run."""

from collections.abc import Iterator
from html import escape

from sectiongate.errors import listed
from sectiongate.evidence.report import Report


def with_changes(page: str, before: Report | None, after: Report) -> str:
    """Fills in the one part of report.html that differs between identical runs."""
    if before is None:
        said = "<p>There is no earlier run in this folder.</p>"
    elif items := "".join(f"<li>{escape(line)}" for line in changes(before, after)):
        said = f"<ul>{items}</ul>"
    else:
        said = "<p>Nothing has changed.</p>"
    start, end = "<!--changes-->", "<!--/changes-->"
    return f"{page.partition(start)[0]}{start}{said}{end}{page.partition(end)[2]}"


def changes(before: Report, after: Report) -> Iterator[str]:
    if before.state != after.state:
        yield f'The verdict went from "{before.state}" to "{after.state}".'
    then, today = before.evidence.basis, after.evidence.basis
    if then.comparison_version != today.comparison_version:
        yield f"The comparison version went from {then.comparison_version} to {today.comparison_version}."
    yield from (f"{what} changed." for what in then.changed_in(today))
    values = {
        (frame.name, name): value.raw
        for frame in before.evidence.frames
        for name, value in frame.values.items()
    }
    moves: dict[tuple[str, str, str], list[str]] = {}
    for frame in after.evidence.frames:
        for name, value in frame.values.items():
            if (was := values.get((frame.name, name), value.raw)) != value.raw:
                moves.setdefault((name, was, value.raw), []).append(frame.name)
    for (name, was, raw), frames in moves.items():
        yield f"{name} went from {was} to {raw} in {listed(frames)}."
    for label, report, other in (("New", after, before), ("Gone", before, after)):
        shared = {finding.id for finding in other.findings}
        yield from (
            f"{label}: {cause.title}" for cause in report.punch_list if cause.finding_ids[0] not in shared
        )
