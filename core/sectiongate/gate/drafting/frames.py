"""Where a workbook keeps each frame: on a sheet of its own, in a row of a table, or nowhere in particular."""

from collections.abc import Collection, Sequence
from os.path import commonprefix
from typing import NamedTuple

from sectiongate.contract.addresses import Cell
from sectiongate.gate.drafting.document import Draft
from sectiongate.sources.frames import MAIN
from sectiongate.sources.layout import layout_of
from sectiongate.sources.numbers import fold, split_unit
from sectiongate.sources.workbook import Sheet, Workbook

# Sheets are alike when they have this share of their labels in the same cells.
_ALIKE = 0.6


class Home(NamedTuple):
    sheet: Sheet
    key: Cell | None = None  # in a table, the cell that names the frame's row


def guess_frames(book: Workbook, asked: Collection[str]) -> list[str]:
    """For a model that does not name its frames. `asked` are the parameters that it reads."""
    labels = {sheet.name: _labels(sheet) for sheet in book.sheets} if len(book.sheets) > 1 else {}
    groups = (
        [name for name, other in labels.items() if len(own & other) > _ALIKE * len(own | other)]
        for own in labels.values()
    )
    if len(alike := max(groups, key=len, default=[])) > 1:
        return alike
    wanted = {fold(name.replace("_", " ")) for name in asked}
    for sheet in book.sheets:
        for row, values in enumerate(sheet.rows[:30]):
            headers = {fold(split_unit(str(value))[0].replace("_", " ")) for value in values}
            if len(headers & wanted) >= max(2, len(wanted) / 2):
                left = next(column for column, value in enumerate(values) if value != "")
                rows = filter(layout_of(sheet).has_figures, range(row + 1, len(sheet.rows)))
                names = [name for below in rows if (name := sheet.text((below, left)))]
                if len(set(names)) == len(names) > 1:
                    return names
    return [MAIN]


def _labels(sheet: Sheet) -> set[tuple[Cell, str]]:
    """The words that stand in a row with figures."""
    layout = layout_of(sheet)
    rows = filter(layout.has_figures, range(min(len(sheet.rows), 200)))
    cells = ((row, column) for row in rows for column in range(len(sheet.rows[row])))
    return {(cell, sheet.text(cell)) for cell in cells if layout.is_words(cell)}


def homes_of(book: Workbook, frames: Sequence[str]) -> list[Home]:
    """One for each frame, or none if the workbook does not know the frames by these names."""
    sheets = {sheet.name: sheet for sheet in book.sheets}
    if frames == [MAIN]:
        return []
    if all(frame in sheets for frame in frames):
        return [Home(sheets[frame]) for frame in frames]
    for sheet in book.sheets if len(frames) > 1 else ():
        for _, column in layout_of(sheet).cells_saying(frames[0]):
            rows = {sheet.text((row, column)): row for row in range(len(sheet.rows))}
            if all(frame in rows for frame in frames):
                return [Home(sheet, (rows[frame], column)) for frame in frames]
    return []


def write_frames(draft: Draft, book: Workbook | None, frames: Sequence[str], homes: Sequence[Home]) -> None:
    """As a rule where one fits exactly, so that a section added to the workbook is checked too."""
    table = ("frames",)
    if book and homes and not homes[0].key:
        start = commonprefix(list(frames)).rstrip("0123456789")  # noqa: RUF071 (these are no paths)
        if start and [s.name for s in book.sheets if fold(s.name).startswith(fold(start))] == list(frames):
            return draft.set(table, "sheets", f"book:{start}*", f"{len(frames)} sheets today")
    if homes and (first := homes[0].key):
        sheet, (top, column) = homes[0].sheet, first
        header = sheet.text((top - 1, column))
        rows = [sheet.text((row, column)) for row in range(top, len(sheet.rows))]
        if header and rows == list(frames) and len(layout_of(sheet).cells_saying(header)) == 1:
            draft.set(table, "rows", f"book:{sheet.name}", f"{len(frames)} rows today")
            return draft.set(table, "key", header)
        listed = [
            {"name": f, "row": home.key[0] + 1} for f, home in zip(frames, homes, strict=True) if home.key
        ]
        return draft.set(table, "list", listed)
    if list(frames) != [MAIN]:
        draft.set(table, "list", [{"name": frame} for frame in frames])
