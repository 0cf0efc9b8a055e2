"""sectiongate extract"""

from pathlib import Path

import click

from sectiongate.cli._options import PATH


@click.command()
@click.argument("file", type=PATH)
@click.option("--out", type=PATH, help="Folder to write to.  [default: FILE-pictures beside FILE]")
def command(file: Path, out: Path | None) -> None:
    """Write out the pictures of a workbook.

    Each is written as it is stored, before any cropping or turning, so its pixels are those that
    anchors and roles count in. Exit 1 means that the workbook has none.
    """
    from sectiongate.sources.inventory import extract_pictures

    written = extract_pictures(file, out or file.parent / f"{file.stem}-pictures")
    click.echo("\n".join(map(str, written)) or f"{file} has no pictures.")
    click.get_current_context().exit(0 if written else 1)
