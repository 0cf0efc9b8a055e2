"""report.html: one file that can be mailed and printed, and needs scripts only to zoom."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sectiongate.errors import listed
from sectiongate.evidence.drawings import millimetres
from sectiongate.evidence.report import Report
from sectiongate.reports import words
from sectiongate.reports.changes import with_changes
from sectiongate.units import figure, inner_unit
from sectiongate.version import __version__

if TYPE_CHECKING:
    from sectiongate.checks.raster import Overlay


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(words=words, version=__version__, zip=zip)
    templates.filters.update(figure=figure, inner_unit=inner_unit, listed=listed, millimetres=millimetres)
    return templates


def report_page(report: Report, overlays: "Sequence[Overlay]", previous: Report | None = None) -> str:
    pictures = []
    if overlays:
        from sectiongate.reports.page.pictures import picture

        pictures = [picture(report, *pair) for pair in zip(report.evidence.drawings, overlays, strict=True)]
    page = _templates().get_template("report.html").render(report=report, pictures=pictures)
    return with_changes(page, previous, report)
