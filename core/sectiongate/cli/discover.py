"""sectiongate discover"""

from pathlib import Path

import click

from sectiongate.cli._options import PATH, echo_json, json_option
from sectiongate.cli._progress import case_progress


@click.command()
@click.argument("workbook", type=PATH)
@click.argument("model", nargs=-1, required=True)
@click.option("--to", type=PATH, default="gate.toml", show_default=True, help="Where to write the draft.")
@click.option("--cells", multiple=True, help='Try only this sheet or range, such as "Section!B4:B20".')
@json_option
def command(workbook: Path, model: tuple[str, ...], to: Path, cells: tuple[str, ...], as_json: bool) -> None:
    """Find which cells move which parts, and draft a contract.

    MODEL is a python function, or after -- a command that reads {book} and writes a snapshot to {out}.
    It is code, and this runs it. Exit 1 means that no cell moves anything.

    \b
      sectiongate discover section.xlsx model.py:build
      sectiongate discover section.xlsx -- make-model "{book}" "{out}"
    """
    from sectiongate.errors import listed
    from sectiongate.gate.discover import discover

    with case_progress() as progress:
        found = discover(workbook, model, to, within=cells, progress=progress)
    if as_json:
        echo_json(found._asdict() | {"contract": found.contract and str(found.contract)})
    else:
        for title, lines in {
            "Cells that move parts": [
                f"{cell} -> {listed(parts, 12)}" for cell, parts in found.moves.items()
            ],
            "Cells that move nothing": found.inert_cells,
            "Cells that could not be tried": [f"{cell}; {why}" for cell, why in found.untried_cells.items()],
            "Parts that no cell moves": found.still_parts,
        }.items():
            if lines:
                click.echo("\n  ".join([f"{title} ({len(lines)}):", *lines]))
        click.echo(f"That took {found.regenerations} regenerations.")
        if found.contract:
            click.echo(
                f"Wrote {found.contract}. It mirrors the model: confirm it, then delete `draft = true`."
            )
        else:
            click.echo("No cell moves anything, so there is no draft. Does the model read what it is given?")
    raise SystemExit(0 if found.contract else 1)
