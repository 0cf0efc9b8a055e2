"""sectiongate inspect"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sectiongate.cli._options import PATH, echo_json, json_option
from sectiongate.errors import listed

if TYPE_CHECKING:
    from sectiongate.sources.dxf.contents import DxfInventory
    from sectiongate.sources.inventory import SheetInventory, WorkbookInventory
    from sectiongate.sources.workbook.contents import Picture

_MOST_LINES_SHOWN = 60


@click.command()
@click.argument("file", type=PATH)
@click.option("--encoding", help="Of a DXF or CSV file whose text comes out garbled, such as cp949.")
@json_option
def command(file: Path, encoding: str | None, as_json: bool) -> None:
    """List what a workbook, CSV, DXF, PDF or image holds, hidden parts included."""
    from sectiongate.reports.words import printable
    from sectiongate.sources.inventory import DrawingInventory, WorkbookInventory, inspect_file

    inventory = inspect_file(file, encoding)
    if as_json:
        return echo_json(inventory)
    if isinstance(inventory, WorkbookInventory):
        sections = _workbook(inventory)
    elif isinstance(inventory, DrawingInventory):
        at = f" at {inventory.dpi:g} dpi" if inventory.dpi else ""
        sections = {
            "Pages": [
                f"#{page.number}: {page.width_px} x {page.height_px} px{at}" for page in inventory.pages
            ]
        }
    else:
        sections = _dxf(inventory)
    click.secho(printable(str(file)), bold=True)
    for heading, lines in sections.items():
        if lines:
            click.secho(f"\n{heading} ({len(lines)})", bold=True)
        # Sheets are never left out: a hidden one is what this command is run to find.
        shown = lines if heading == "Sheets" else lines[:_MOST_LINES_SHOWN]
        for line in shown:
            click.echo(f"  {printable(' '.join(line.split()))}")
        if len(shown) < len(lines):
            click.echo(f"  and {len(lines) - len(shown)} more; --json has all")
    return None


def _workbook(book: "WorkbookInventory") -> dict[str, list[str]]:
    return {
        "Sheets": [f"{sheet.name}: {'; '.join(_sheet(sheet))}" for sheet in book.sheets],
        "Defined names": [
            f"{name.name} = {name.refers_to}" + (name.sheet and f" (on {name.sheet})")
            for name in book.defined_names
        ],
        "Tables": [f"{table.name} = {table.sheet}!{table.range}" for table in book.tables],
        "Comments": [f"{note.where}: {note.text}" for note in book.comments],
        "Text boxes": [f"{note.where}: {note.text}" for note in book.text_boxes],
        "Pictures": list(map(_picture, book.pictures)),
        "Not read": list(book.unread),
    }


def _sheet(sheet: "SheetInventory") -> Iterator[str]:
    yield {"visible": "visible", "hidden": "HIDDEN", "veryHidden": "VERY HIDDEN"}[sheet.state]
    yield f"{sheet.cells:,} filled in {sheet.range}" if sheet.cells else "no values"
    if sheet.formulas:
        yield f"{sheet.formulas:,} calculated"
    for words, places in (
        ("hidden rows", sheet.hidden_rows),
        ("hidden columns", sheet.hidden_columns),
        ("errors in", sheet.errors),
        ("no stored result in", sheet.uncalculated),
    ):
        if places:
            yield f"{words} {listed(places)}"


def _picture(picture: "Picture") -> str:
    traits = [trait for trait in ("grouped", "cropped", "rotated") if getattr(picture, trait)]
    place = f"{picture.placement} at {picture.cell}" if picture.cell else picture.placement
    return f"{picture.sheet}#{picture.number}: {', '.join([picture.format, place, *traits])}"


def _dxf(dxf: "DxfInventory") -> dict[str, list[str]]:
    header = {
        "version": dxf.version,
        "code page": dxf.code_page,
        "read as": dxf.encoding,
        "$INSUNITS": dxf.insunits,
    }
    return {
        "Header": [f"{key}: {'not given' if value is None else value}" for key, value in header.items()],
        "Layouts": list(dxf.layouts),
        "Layers": [f"{layer.name}: {layer.state}" for layer in dxf.layers],
        "Blocks": list(dxf.blocks),
        "Kinds of entity in model space": [f"{kind}: {count:,}" for kind, count in dxf.entities.items()],
        "Dimensions": [
            f'{dimension.place}: shows "{dimension.displayed}"'
            + " (typed over)" * dimension.overridden
            + ("" if dimension.measured is None else f", measures {dimension.measured:.10g}")
            for dimension in dxf.dimensions
        ],
        "Repaired": list(dxf.repairs),
        "Not read": list(dxf.unread),
    }
