"""`find`, `inspect` and `extract`, which need no contract."""

from pathlib import Path

from sectiongate.gate.results import AnyPath
from sectiongate.sources import inventory, search
from sectiongate.sources.dxf.contents import DxfInventory


def find(text: str, *files: AnyPath, encoding: str | None = None) -> search.Found:
    """Searches for text or a number. Read `.unread` before concluding that something is absent."""
    return search.find(text, map(Path, files), encoding)


def inspect(
    file: AnyPath, *, encoding: str | None = None
) -> inventory.WorkbookInventory | DxfInventory | inventory.DrawingInventory:
    """What a workbook, CSV, DXF, PDF or image holds, hidden things too."""
    return inventory.inspect_file(Path(file), encoding)


def extract(workbook: AnyPath, out: AnyPath) -> list[Path]:
    """Writes the workbook's pictures into the folder `out`."""
    return inventory.extract_pictures(Path(workbook), Path(out))
