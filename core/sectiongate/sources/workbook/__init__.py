"""Opens xlsx, xlsm, xlsb, xls and CSV files. Values come through calamine, the rest from the file's parts."""

from functools import partial
from io import BytesIO
from pathlib import Path
from typing import cast
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetMetadata, SheetTypeEnum, SheetVisibleEnum

from sectiongate.contract.addresses import Area
from sectiongate.errors import GateError
from sectiongate.files import hash_bytes, read_bytes
from sectiongate.sources.workbook.book import Workbook, reading
from sectiongate.sources.workbook.cells import CellValue, Markup, Sheet
from sectiongate.sources.workbook.contents import MAX_CELLS, MAX_UNPACKED_BYTES, Contents
from sectiongate.sources.workbook.delimited import read_csv
from sectiongate.sources.workbook.xlsx import Xlsx

__all__ = ["SUFFIXES", "Sheet", "Workbook", "open_workbook"]

_TEXT_SUFFIXES = (".csv", ".tsv")
SUFFIXES = (".xlsx", ".xlsm", ".xltx", ".xltm", ".xlsb", ".xls", *_TEXT_SUFFIXES)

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
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise GateError(path, "unpacked, this workbook is over the limit of 1 GiB.", "Split it.")
    parts = {name.replace("\\", "/").lower() for name in archive.namelist()}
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
    values = CalamineWorkbook.from_filelike(BytesIO(content))

    def markup(name: str) -> Markup:
        with reading(path):
            return contents.markup(name)

    sheets = tuple(
        Sheet(
            sheet.name,
            _state(sheet.visible),
            partial(_grid, path, values, contents, sheet),
            partial(markup, sheet.name),
        )
        for sheet in values.sheets_metadata
    )
    if not sheets:
        raise GateError(path, "this workbook has no sheets.", _SAVE_AGAIN)
    return Workbook(path, kind, hash_bytes(content), sheets, contents)


def _grid(
    path: Path, values: CalamineWorkbook, contents: Contents, entry: SheetMetadata
) -> tuple[list[list[CellValue]], list[Area]]:
    def too_large(extent: Area | None) -> GateError:
        remedy = "Delete the stray cells far from the rest (Ctrl+End leads there), or split the sheet."
        problem = f"its values spread across {extent or 'a range'}, over the limit of {MAX_CELLS:,} cells."
        return GateError(f"{path}, {entry.name}", problem, remedy)

    with reading(path):
        if entry.typ == SheetTypeEnum.ChartSheet:
            return [], []
        # Calamine sets memory aside for every blank cell too, up to 3 GB, before its own limit stops it.
        if extent := contents.oversize(entry.name):
            raise too_large(extent)
        try:
            sheet = values.get_sheet_by_name(entry.name, load_merged_cells=True)
        except CalamineError as error:
            if "Cell limit" in str(error):
                raise too_large(None) from error
            raise
        if (extent := Area(0, 0, *(sheet.end or (0, 0)))).size > MAX_CELLS:
            raise too_large(extent)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        return cast(list[list[CellValue]], rows), [
            Area(*first, *last) for first, last in sheet.merged_cell_ranges
        ]


def _state(visible: SheetVisibleEnum) -> str:
    if visible == SheetVisibleEnum.Visible:
        return "visible"
    return "hidden" if visible == SheetVisibleEnum.Hidden else "veryHidden"
