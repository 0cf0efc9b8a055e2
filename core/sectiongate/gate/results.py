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

if TYPE_CHECKING:
    from sectiongate.checks.raster import Overlay

AnyPath = str | PathLike[str]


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

    def sheet(self, number: int, drawing: str) -> Path:
        # The number keeps apart names that differ only in case or punctuation.
        plain = re.sub(r"[^\w-]+", "_", drawing)[:60]
        return self.folder / f"verdict-{number}-{plain}.png"

    def any_saved(self) -> bool:
        return self.report.exists() or self.previous.exists()

    def last_report(self) -> Report | None:
        """Unverified, so only for saying what has changed."""
        for path in (self.report, self.previous):
            with suppress(GateError, msgspec.DecodeError):
                return msgspec.json.decode(read_bytes(path), type=Report)
        return None

    def retire(self) -> None:
        """Takes away everything that shows a verdict, so that a run which stops leaves no old green behind."""
        with explained(self.folder, "write"):
            if self.report.exists():
                self.report.replace(self.previous)
            shown = [self.page, *(self.folder / name for name in EXPORTS)]
            for path in (*shown, *self.folder.glob("verdict-[0-9]*-*.png")):
                path.unlink(missing_ok=True)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps other runs out of the folder."""
        with exclusively(self.report):
            yield

    def publish(self, report: Report, overlays: "Sequence[Overlay]") -> None:
        self.retire()
        try:
            for number, (drawing, overlay) in enumerate(
                zip(report.evidence.drawings, overlays, strict=True), 1
            ):
                from sectiongate.reports.sheet import render_sheet

                write_atomically(self.sheet(number, drawing.name), render_sheet(report, drawing, overlay))
            # Last, since it is what says that the run finished.
            write_atomically(self.report, msgspec.json.encode(report))
        except BaseException:
            with suppress(GateError):
                self.retire()
            raise


EXPORTS = ("junit.xml", "summary.md", "punch-list.xlsx")


def results_of(gate: AnyPath, out: AnyPath | None = None) -> Results:
    """`out`, or gate-results beside gate.toml."""
    path = contract_path(Path(gate))
    return Results(path.with_name(f"{path.stem}-results") if out is None else Path(out).absolute())
