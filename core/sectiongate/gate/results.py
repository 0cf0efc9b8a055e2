"""The results folder. It is disposable, and never shows a result that is not the last run's."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from sectiongate.contract.load import contract_path
from sectiongate.errors import GateError
from sectiongate.evidence.report import Report
from sectiongate.files import exclusively, explained, read_bytes, write_atomically
from sectiongate.reports.changes import with_changes

if TYPE_CHECKING:
    from sectiongate.checks.raster import Overlay

AnyPath = str | PathLike[str]
Views = dict[str, bytes]  # a report in each of its forms, by file name
JUNIT, MARKDOWN, PUNCH_LIST = "junit.xml", "summary.md", "punch-list.xlsx"


class Results(NamedTuple):
    folder: Path

    @property
    def report(self) -> Path:
        return self.folder / "report.json"

    @property
    def page(self) -> Path:
        return self.folder / "report.html"

    @property
    def geometry(self) -> Path:
        """Every case as the model gave it, which `verify` replays."""
        return self.folder / "checked-geometry.json"

    @property
    def previous(self) -> Path:
        """The last finished run's report, kept to say what has changed."""
        return self.folder / "superseded-report.json"

    @property
    def unfinished(self) -> Path:
        """The finished cases of a run that is not over."""
        return self.folder / "unfinished-cases"

    def sheet(self, number: int, drawing: str) -> Path:
        # The number keeps apart names that differ only in case or punctuation.
        plain = re.sub(r"[^\w-]+", "_", drawing)[:60]
        return self.folder / f"verdict-{number}-{plain}.png"

    def any_saved(self) -> bool:
        return self.report.exists() or self.previous.exists()

    def previous_report(self) -> Report | None:
        """Unverified, so only for saying what has changed."""
        with suppress(GateError, msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(read_bytes(self.previous), type=Report)
        return None

    def retire(self) -> None:
        """Sets the last result aside, so that a run which stops leaves no old green behind."""
        with explained(self.folder, "write"):
            if self.report.exists():
                self.report.replace(self.previous)
        self._clear()

    def _clear(self) -> None:
        shown = [self.report, self.page, *(self.folder / name for name in (JUNIT, MARKDOWN, PUNCH_LIST))]
        for path in (*shown, *self.folder.glob("verdict-[0-9]*-*.png")):
            with explained(path, "write"):
                path.unlink(missing_ok=True)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps other runs out of the folder."""
        with exclusively(self.report):
            yield

    def publish(self, report: Report, views: Views) -> None:
        self._clear()
        page = with_changes(views[self.page.name].decode(), self.previous_report(), report)
        try:
            for name, content in (views | {self.page.name: page.encode()}).items():
                write_atomically(self.folder / name, content)
        except BaseException:
            with suppress(GateError):
                self._clear()
            raise

    def views(self, report: Report, overlays: "Sequence[Overlay]") -> Views:
        from sectiongate.reports.junit import junit_xml
        from sectiongate.reports.markdown import markdown_summary
        from sectiongate.reports.page import report_page

        views = {}
        for number, (drawing, overlay) in enumerate(zip(report.evidence.drawings, overlays, strict=True), 1):
            from sectiongate.reports.sheet import render_sheet

            views[self.sheet(number, drawing.name).name] = render_sheet(report, drawing, overlay)
        views[self.page.name] = report_page(report, overlays).encode()
        views[JUNIT] = junit_xml(report)
        views[MARKDOWN] = markdown_summary(report).encode()
        if any(finding.blocking or finding.waiver for finding in report.findings):
            from sectiongate.reports.spreadsheet import punch_list_xlsx

            views[PUNCH_LIST] = punch_list_xlsx(report)
        # Last, since it is what says that the run finished.
        views[self.report.name] = msgspec.json.encode(report)
        return views


def results_of(gate: AnyPath, out: AnyPath | None = None) -> Results:
    """`out`, or gate-results beside gate.toml."""
    path = contract_path(Path(gate))
    return Results(path.with_name(f"{path.stem}-results") if out is None else Path(out).absolute())
