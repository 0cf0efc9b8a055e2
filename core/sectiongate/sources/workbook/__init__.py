"""Opens xlsx, xlsm, xlsb, xls and CSV files. Values come through calamine, the rest from the file's parts."""

from functools import cache, partial
from io import BytesIO
from pathlib import Path
from typing import cast
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetMetadata, SheetTypeEnum, SheetVisibleEnum

from sectiongate.contract.addresses import Area
from sectiongate.errors import GateError
from sectiongate.files import hash_bytes, read_bytes
from sectiongate.sources.workbook.book import Workbook, reading
from sectiongate.sources.workbook.cells import CellValue, Markup, Sheet
from sectiongate.sources.workbook.contents import (
    MAX_CELLS,
    MAX_MERGED_CELLS,
    MAX_UNPACKED_BYTES,
    MAX_WORKBOOK_CELLS,
    Contents,
)
from sectiongate.sources.workbook.delimited import read_csv
from sectiongate.sources.workbook.package import part_name
from sectiongate.sources.workbook.xlsx import Xlsx

__all__ = ["SUFFIXES", "Sheet", "Workbook", "open_workbook"]

_TEXT_SUFFIXES = (".csv", ".tsv")
SUFFIXES = (".xlsx", ".xlsm", ".xltx", ".xltm", ".xlsb", ".xls", *_TEXT_SUFFIXES)

# A sheet this large is mostly the empty rows above a stray cell, which need not be kept or walked.
_SPARSE_FROM_CELLS = 1_000_000
_SAVE_AGAIN = "Open it in Excel and save it as .xlsx."


def open_workbook(path: Path, encoding: str | None = None) -> Workbook:
    """The format is told from the content, so a workbook under the wrong extension still opens."""
    content = read_bytes(path)
    if not content.strip():
        raise GateError(path, "this file is empty.", "Save or copy it again.")
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        with reading(path):
            return _open_excel(path, content)
    if path.suffix.lower() not in _TEXT_SUFFIXES:
        if path.name.startswith("~$"):
            raise GateError(path, "this is Excel's lock file.", f'Name "{path.name[2:]}" itself.')
        kind = "a web page or XML" if content.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"<" else "something else"
        problem = f"this is not an Excel workbook, but {kind}."
        raise GateError(path, problem, f"{_SAVE_AGAIN} If it is CSV text, name it .csv.")
    rows, delimiter, decimal = read_csv(path, content, encoding)
    sheet = Sheet(path.stem, "visible", lambda: (cast(list[list[CellValue]], rows), []))
    return Workbook(
        path, "csv", hash_bytes(content + str(encoding).encode()), (sheet,), Contents(), delimiter, decimal
    )


def _contents(path: Path, content: bytes) -> tuple[str, Contents]:
    if not content.startswith(b"PK"):
        from sectiongate.sources.workbook.xls import Xls

        return "xls", Xls(path, content)
    archive = ZipFile(BytesIO(content))
    count = int.from_bytes(content[content.rfind(b"PK\5\6") + 10 :][:2], "little")
    if len(archive.infolist()) < count < 0xFFFF:
        raise EOFError("some of its parts are lost")
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise GateError(path, "unpacked, this workbook is over the limit of 1 GiB.", "Split it.")
    parts = set(map(part_name, archive.namelist()))
    if "xl/workbook.bin" in parts:
        from sectiongate.sources.workbook.xlsb import Xlsb

        return "xlsb", Xlsb(archive)
    if not any(part.endswith("workbook.xml") for part in parts):
        raise GateError(
            path, "this is a zip file or another kind of document, not an Excel workbook.", _SAVE_AGAIN
        )
    return "xlsx", Xlsx(archive)


def _open_excel(path: Path, content: bytes) -> Workbook:
    kind, contents = _contents(path, content)
    reader = _SheetReader(path, content, contents)
    sheets = tuple(
        Sheet(
            entry.name, _state(entry.visible), partial(reader.grid, entry), partial(reader.markup, entry.name)
        )
        for entry in reader.values.sheets_metadata
    )
    if not sheets:
        raise GateError(path, "this workbook has no sheets.", _SAVE_AGAIN)
    return Workbook(path, kind, hash_bytes(content), sheets, contents)


class _SheetReader:
    def __init__(self, path: Path, content: bytes, contents: Contents) -> None:
        self.values = CalamineWorkbook.from_filelike(BytesIO(content))
        self._path, self._contents = path, contents
        self._whole_markup = cache(contents.markup)
        self._spanned: dict[str, int] = {}

    def markup(self, name: str, row: int | None) -> Markup:
        with reading(self._path):
            return (row is not None and self._contents.row_markup(name, row)) or self._whole_markup(name)

    def grid(self, entry: SheetMetadata) -> tuple[list[list[CellValue]], list[Area]]:
        if entry.typ in (SheetTypeEnum.ChartSheet, SheetTypeEnum.DialogSheet):
            return [], []
        with reading(self._path):
            # Calamine sets memory aside for every blank cell too, up to 3 GB, before its own limit stops it.
            if extent := self._contents.oversize(entry.name):
                self._admit(entry.name, extent)
            sheet = self.values.get_sheet_by_name(entry.name, load_merged_cells=True)
            self._admit(entry.name, extent := Area(0, 0, *(sheet.end or (0, 0))))
            merged = [Area(*first, *last) for first, last in sheet.merged_cell_ranges]
            if sum(area.within(extent).size for area in merged) > MAX_MERGED_CELLS:
                problem = f"its merged ranges are over the limit of {MAX_MERGED_CELLS:,} cells."
                raise GateError(f"{self._path}, {entry.name}", problem, "Unmerge whole rows and columns.")
            rows = cast(list[list[CellValue]], sheet.to_python(skip_empty_area=False, preserve_errors=True))
        if extent.size > _SPARSE_FROM_CELLS:
            rows = [row if row.count("") < len(row) else [] for row in rows]
        return rows, merged

    def _admit(self, name: str, extent: Area) -> None:
        if extent.within(Area()) != extent:
            raise ValueError("a cell lies outside its sheet")
        self._spanned[name] = extent.size
        if extent.size > MAX_CELLS or sum(self._spanned.values()) > MAX_WORKBOOK_CELLS:
            limit = f"{MAX_CELLS:,} cells a sheet and {MAX_WORKBOOK_CELLS:,} in all"
            raise GateError(
                f"{self._path}, {name}",
                f"its values spread across {extent}, which passes the limit of {limit}.",
                "Delete the stray cells far from the rest (Ctrl+End leads there), or split the workbook.",
            )


def _state(visible: SheetVisibleEnum) -> str:
    if visible == SheetVisibleEnum.Visible:
        return "visible"
    return "hidden" if visible == SheetVisibleEnum.Hidden else "veryHidden"
