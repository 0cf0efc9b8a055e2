"""sectiongate find"""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sectiongate.cli._options import PATH, echo_json, json_option
from sectiongate.errors import GateError

if TYPE_CHECKING:
    from sectiongate.sources.search import Found

_MOST_HITS_SHOWN = 100
_MOST_NOTES_SHOWN = 12
_MOST_CHARACTERS_SHOWN = 400


# Without the setting, a level such as -800 would be taken for an option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("text")
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("--encoding", help="Of DXF and CSV files whose text comes out garbled, such as cp949.")
@json_option
def command(text: str, files: tuple[Path, ...], encoding: str | None, as_json: bool) -> None:
    """Search workbooks, CSV, DXF and PDF files for text or a number.

    Case, spacing and Unicode form are ignored, and "6.0 m" also finds 6000 mm. Exit 0 is at least one
    hit, 1 is none, and 2 is none while some file could not be read.
    """
    from sectiongate.sources.search import find

    found = find(text, files, encoding)
    if as_json:
        echo_json(found)
    else:
        _show(found, text)
    if found.inconclusive:
        first = next((entry for entry in found.unread if entry.failed), found.unread[0])
        problem = first.what if first.failed else f"{first.what} cannot be searched."
        raise GateError(first.file, problem, "Until then the text may still be there." * first.failed)
    click.get_current_context().exit(0 if found.hits else 1)


def _show(found: "Found", text: str) -> None:
    for file, hits in groupby(found.hits[:_MOST_HITS_SHOWN], lambda hit: hit.file):
        click.secho(_line(file), bold=True)
        for hit in hits:
            about = ", ".join(filter(None, (hit.kind, hit.label, hit.state)))
            place = click.style(_line(hit.where), fg="cyan")
            click.echo(f"  {place}  ({_line(about)})\n      {_line(hit.text)}")
    count = len(found.hits)
    if count:
        shortened = f" The first {_MOST_HITS_SHOWN} are shown; --json has all." * (count > _MOST_HITS_SHOWN)
        click.secho(f"\n{count} hit{'s' * (count > 1)}.{shortened}", bold=True)
    elif found.searched:
        click.secho(f'No hit for "{_line(text)}" in what was searched.', bold=True)
    for heading, notes, colour in (("Searched", found.searched, None), ("Not read", found.unread, "yellow")):
        if notes:
            click.secho(f"\n{heading}:", fg=colour)
        for file, entries in groupby(notes, lambda note: note.file):
            click.echo(f"  {_line(file)}")
            whats = [entry.what for entry in entries]
            for what in whats[:_MOST_NOTES_SHOWN]:
                click.echo(f"    {_line(what)}")
            if len(whats) > _MOST_NOTES_SHOWN:
                click.echo(f"    and {len(whats) - _MOST_NOTES_SHOWN} more; --json has all")


def _line(text: str) -> str:
    from sectiongate.reports.words import printable

    line = " ".join(printable(text).split())
    return line if len(line) <= _MOST_CHARACTERS_SHOWN else f"{line[:_MOST_CHARACTERS_SHOWN]}..."
