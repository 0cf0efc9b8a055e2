"""What the page may ask for. Each public method of `Desk` is one request, checked against its annotations."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from sectiongate.contract.addresses import MAX_COLUMNS, MAX_ROWS, Area
from sectiongate.contract.drawings import Role
from sectiongate.contract.load import contract_path
from sectiongate.errors import GateError
from sectiongate.gate import check, decide, relock
from sectiongate.models.runner import Progress
from sectiongate.sources.numbers import read_number
from sectiongate.sources.workbook import SUFFIXES, Sheet, Workbook
from sectiongate.studio import cells, running
from sectiongate.studio.document import Document, parsed
from sectiongate.studio.drawings import drawing_of, drawing_view
from sectiongate.studio.editing import Change, Raw, changed
from sectiongate.studio.folder import Folder
from sectiongate.studio.following import follow
from sectiongate.studio.jobs import Job
from sectiongate.studio.overview import asked_by_model, overview
from sectiongate.studio.pictures import Gallery
from sectiongate.studio.sketch import Sketcher, advice
from sectiongate.studio.snapping import snap
from sectiongate.studio.ways import suggestion
from sectiongate.units import MM_PER

Cell = tuple[Annotated[int, Meta(ge=0, lt=MAX_ROWS)], Annotated[int, Meta(ge=0, lt=MAX_COLUMNS)]]
Count = Annotated[int, Meta(ge=0, le=500)]
Pixel = tuple[Annotated[float, Meta(ge=0, le=2**16)], Annotated[float, Meta(ge=0, le=2**16)]]
Dpi = Annotated[float, Meta(gt=0)]


class Desk:
    def __init__(self, gate: Path) -> None:
        path = contract_path(gate)
        if not path.parent.is_dir() or path.suffix.lower() != ".toml":
            remedy = "Name the project's folder, or a .toml file in it."
            raise GateError(path, "this is no contract, and no folder to begin one in.", remedy)
        self._folder = Folder(path.parent.resolve())
        self.path = self._folder.file(path.name)
        self.document = Document.resumed(self.path)
        # The readers of workbooks and PDF files may be used by one thread at a time.
        self.turn = Lock()
        self._sketcher = Sketcher(self.path, self._folder)
        self._gallery = Gallery(self._sketcher)
        self._parts: tuple[object, list[str]] | None = None  # with the [geometry] that made them
        self._job: Job | None = None
        self._outcome = running.Outcome(self.path, self._folder)

    # The contract

    def state(self) -> Raw:
        document, broken, terms = self.document, "", {}
        document.follow_file()
        try:
            terms = document.terms()
        except GateError as error:
            broken = advice(error)
        parts = self._parts[1] if self._parts and self._parts[0] == terms.get("geometry") else None
        return overview(self._sketcher, terms, parts) | {
            "name": f"{self.path.parent.name}/{self.path.name}",
            "folder": str(self.path.parent),
            "text": document.text,
            "revision": document.revision,
            "unsaved": document.unsaved,
            "canUndo": bool(document.past),
            "canRedo": bool(document.future),
            "broken": broken,
            "recovered": document.recovered,
        }

    def edit(self, revision: str, changes: list[Change]) -> Raw:
        """All of the changes or none. `revision` is of the contract that the page was showing."""
        self._require_current(revision)
        text, before = self.document.text, self.document.terms()
        for key, value in [(("schema",), before.get("schema", 1)), *changes]:
            text = changed(text, key, value)
        after = parsed(text, self.path)
        for key, _ in changes:
            # What was faulty already must be open to mending, a term at a time.
            if not self._sketcher.problem(before, key):
                self._sketcher.require_sound(after, key)
        self.document.write(text)
        return self.state()

    def rewrite(self, revision: str, text: str) -> Raw:
        self._require_current(revision)
        self.document.write(text)
        return self.state()

    def _require_current(self, revision: str) -> None:
        if revision != self.document.revision:
            raise GateError(self.path, "this changed in another window.", "Look it over, and try again.")

    def undo(self) -> Raw:
        self.document.undo()
        return self.state()

    def redo(self) -> Raw:
        self.document.redo()
        return self.state()

    def save(self) -> Raw:
        self._folder.file(self.path.name)
        self.document.save()
        return self.state()

    def combine(self) -> Raw:
        note = self.document.combine()
        return self.save() | {"note": note}

    def files(self) -> Raw:
        return {"workbooks": self._folder.names(SUFFIXES), "models": self._folder.models()}

    # Workbooks

    def sheets(self) -> list[Raw]:
        sources = self._sketcher.sources(self.document.terms())
        return [
            {"source": source, "sheet": sheet.name, "state": sheet.state}
            for source in filter(sources.is_workbook, sources.gate.contract.sources)
            for sheet in sources.workbook(source).sheets
        ]

    def _sheet(self, source: str, sheet: str) -> Sheet:
        return self._book(source).sheet(sheet)

    def _book(self, source: str) -> Workbook:
        sources = self._sketcher.sources(self.document.terms())
        if source not in sources.gate.contract.sources:
            raise GateError(
                self.path, f'there is no source "{source}".', "Choose the workbook under Project."
            )
        return sources.workbook(source)

    def window(self, source: str, sheet: str, corner: Cell, rows: Count, columns: Count) -> Raw:
        return cells.window(self._sheet(source, sheet), Area(*corner, corner[0] + rows, corner[1] + columns))

    def find(self, source: str, sheet: str, text: str, after: Cell) -> tuple[str, Cell]:
        return cells.find_cell(self._book(source), self._sheet(source, sheet), text, after)

    def suggest(self, source: str, sheet: str, cell: Cell) -> Raw:
        terms, name = self.document.terms(), self._sheet(source, sheet).name
        return suggestion(self._sketcher, terms, source, name, cell, asked_by_model(self._sketcher, terms))

    def preview(self, parameter: Raw, frames: Raw | None) -> list[cells.Reading]:
        terms = self.document.terms() | ({"frames": frames} if frames else {})
        return cells.readings(self._sketcher.sources(terms, "frames", parameters={"this": parameter}), "this")

    # Drawings

    def pictures(self) -> list[str]:
        return self._gallery.names(self.document.terms())

    def thumbnail(self, image: str) -> bytes:
        return self._gallery.thumbnail(self.document.terms(), image)

    def tile(
        self, image: str, dpi: Dpi, level: Annotated[int, Meta(ge=0, le=8)], x: Count, y: Count
    ) -> bytes:
        return self._gallery.picture(self.document.terms(), image, dpi).tile(level, x, y)

    def drawing(self, name: str) -> Raw:
        terms = self.document.terms()
        return drawing_view(self._gallery, terms, drawing_of(self._sketcher, terms, name))

    def snap(
        self,
        image: str,
        dpi: Dpi,
        click: Pixel,
        reach_px: Annotated[float, Meta(gt=0, le=100)],
        to_crossing: bool,
    ) -> Raw:
        grey = self._gallery.picture(self.document.terms(), image, dpi).sheet.grey
        pixel, onto = snap(grey, np.array(click), reach_px, to_crossing=to_crossing)
        return {"pixel": pixel.clip(0, None).round(1).tolist(), "onto": onto}

    def follow(self, image: str, dpi: Dpi, start: Pixel, end: Pixel) -> Raw:
        picture = self._gallery.picture(self.document.terms(), image, dpi)
        if start == end:
            return {"path": [end], "inked": True}
        path = follow(picture.sheet.grey, np.array(start), np.array(end)).tolist()
        return {"path": path, "inked": bool(picture.ink_of(Role(trace=tuple(map(tuple, path))))["lines"])}

    def millimetres(self, text: str) -> float:
        try:
            value, unit = read_number(text)
        except ValueError as error:
            raise GateError("", str(error), "Write it like -4260 or 1.75 m.") from error
        if unit and unit not in MM_PER:
            raise GateError("", f'"{text}" is not a length.', "Write it like -4260 or 1.75 m.")
        return round(value * MM_PER[unit or "mm"], 6)

    # The model and the verdict

    def list_parts(self, recording: str = "") -> None:
        terms = self.document.terms()
        if "geometry" not in terms:
            raise GateError(self.path, "there is no model yet.", "Choose it under Project.")
        sources = self._sketcher.sources(terms, "frames", "parameters", "geometry", "mutation")
        running.require_inside(sources.gate, self._folder)

        def work(_: Progress) -> None:
            self._parts = terms["geometry"], running.part_names(sources, self._recording(recording))

        self._start("Asking the model for its parts", work)

    def _recording(self, name: str) -> Path | None:
        return self._folder.file(name) if name else None

    def unaccepted(self) -> list[str]:
        return running.unaccepted_changes(self.path, self._folder)

    def lock(self, reason: str, changes: list[str]) -> None:
        """`changes` are those that the reason was given for."""
        if changes != self.unaccepted():
            raise GateError(self.path, "the terms changed again meanwhile.", "Run the check again.")
        relock.lock(self.path, reason=reason)

    def check(self, recording: str = "") -> None:
        self.unaccepted()
        replayed = self._recording(recording)
        self._start(
            "Checking", lambda progress: check.check(self.path, recording=replayed, progress=progress)
        )

    def _start(self, title: str, work: Callable[[Progress], Any]) -> None:
        def in_turn(progress: Progress) -> None:
            with self.turn:
                work(progress)

        if self._job and self._job.thread.is_alive():
            raise GateError(self.path, "the model is running already.", "Wait until it has finished.")
        self._job = Job(title, in_turn)

    def job(self, stop: bool = False) -> Raw | None:
        """None once it has ended. It is the one request that does not wait its turn."""
        if not (job := self._job):
            return None
        job.stopping |= stop
        job.thread.join(0.25)
        if job.thread.is_alive():
            return {"title": job.title, "done": job.done, "total": job.total, "stopping": job.stopping}
        self._job = None
        if job.error:
            raise job.error
        return None

    def result(self) -> Raw:
        return self._outcome.view()

    def report(self) -> str:
        return self._outcome.page

    def approve(self, by: str, note: str, decisions: dict[str, str], evidence_hash: str) -> None:
        if self.document.unsaved:
            raise GateError(self.path, "the result is of the saved contract, not this one.", "Run the check.")
        self.unaccepted()
        decide.approve(self.path, by=by, note=note, decisions=decisions, evidence_hash=evidence_hash)

    def revoke(self, by: str, reason: str) -> None:
        decide.revoke(self.path, by=by, reason=reason)
