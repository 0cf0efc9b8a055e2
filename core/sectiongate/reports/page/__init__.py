"""report.html: one file that can be mailed and printed, and needs scripts only to zoom."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sectiongate.errors import listed
from sectiongate.evidence.drawings import millimetres
from sectiongate.evidence.inputs import Value
from sectiongate.evidence.report import Report
from sectiongate.reports import words
from sectiongate.reports.changes import with_changes
from sectiongate.units import figure, inner_unit
from sectiongate.version import __version__

if TYPE_CHECKING:
    from sectiongate.checks.raster import Overlay

_FAULTS = ("frozen", "wrong", "leaked")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(words=words, version=__version__, zip=zip, FAULTS=_FAULTS)
    templates.filters.update(figure=figure, inner_unit=inner_unit, listed=listed, millimetres=millimetres)
    return templates


def _provenance(report: Report) -> dict[str, dict[Value, list[str]]]:
    """For each parameter, the frames that share each of its cells."""
    found: dict[str, dict[Value, list[str]]] = {}
    for frame in report.evidence.frames:
        for name, value in frame.values.items():
            found.setdefault(name, {}).setdefault(value, []).append(frame.name)
    return found


def report_page(report: Report, overlays: "Sequence[Overlay]", previous: Report | None = None) -> str:
    pictures, causes, wiring = [], words.causes(report), report.evidence.wiring
    rings: list[int | None] = [None] * len(causes)
    if overlays:
        from sectiongate.reports.page.pictures import picture, ring_of

        pictures = [picture(report, *pair) for pair in zip(report.evidence.drawings, overlays, strict=True)]
        pictures.sort(key=lambda one: (not one.failing, not one.rings))
        rings = [ring_of(pictures, findings) for findings in causes]
    template = _templates().get_template("report.html")
    page = template.render(
        report=report,
        pictures=pictures,
        causes=zip(report.punch_list, causes, rings, strict=True),
        provenance=_provenance(report),
        miswired=[
            name
            for name in wiring.tried
            if any(links.get(name) in _FAULTS for links in wiring.matrix.values())
        ],
    )
    return with_changes(page, previous, report)
