"""Looks for text or a number in source files, and accounts for everything that it did not search."""

from collections.abc import Iterable
from pathlib import Path

from sectiongate.errors import GateError
from sectiongate.files import explained
from sectiongate.immutable import Immutable
from sectiongate.sources.dxf import is_cad
from sectiongate.sources.search.places import Hit, Searched, search_dxf, search_pdf, search_workbook
from sectiongate.sources.search.query import Query, parse_query

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".emf", ".wmf")


class Note(Immutable):
    file: str
    what: str


class Unread(Note):
    failed: bool = False  # the whole file could not be opened


class Found(Immutable):
    hits: tuple[Hit, ...]
    searched: tuple[Note, ...]
    unread: tuple[Unread, ...]

    @property
    def inconclusive(self) -> bool:
        """No hit, but not because the text is absent."""
        return not self.hits and (not self.searched or any(entry.failed for entry in self.unread))


def find(text: str, paths: Iterable[Path], encoding: str | None = None) -> Found:
    """One bad file does not stop the search of the others. `encoding` is that of DXF and CSV files."""
    query = parse_query(text)
    hits: list[Hit] = []
    searched: list[Note] = []
    unread: list[Unread] = []
    for path in dict.fromkeys(map(Path, paths)):
        file = path.as_posix()
        try:
            with explained(path, "read"):
                result = _search(query, path, encoding)
        except GateError as error:
            where = error.where.removeprefix(str(path)).lstrip(", ")
            what = " ".join(filter(None, (where and f"{where}:", error.problem, error.remedy)))
            unread.append(Unread(file=file, what=what, failed=True))
            continue
        hits += result.hits
        searched += (Note(file=file, what=what) for what in result.covered)
        unread += (Unread(file=file, what=what) for what in result.unread)
    return Found(hits=tuple(hits), searched=tuple(searched), unread=tuple(unread))


def _search(query: Query, path: Path, encoding: str | None) -> Searched:
    if is_cad(path):
        return search_dxf(query, path, encoding)
    if path.suffix.lower() == ".pdf":
        return search_pdf(query, path)
    if path.suffix.lower() in PICTURE_SUFFIXES and path.is_file():
        return Searched([], [], ["text inside this picture"])
    # "*.xlsx" takes this in whenever a workbook is open.
    if path.name.startswith("~$") and path.is_file():
        return Searched([], [], ["what has not been saved yet in the workbook that this is Excel's lock on"])
    return search_workbook(query, path, encoding)
