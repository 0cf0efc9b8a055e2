"""sectiongate init"""

from pathlib import Path

import click

from sectiongate.cli._options import PATH


@click.command()
@click.argument("files", type=PATH, nargs=-1)
@click.option("--geometry", help="The model, where it is a DXF file or a function such as model.py:make.")
@click.option("--to", type=PATH, default="gate.toml", show_default=True, help="Where to write the contract.")
def command(files: tuple[Path, ...], geometry: str | None, to: Path) -> None:
    """Write a commented starting contract.

    FILES are any of: a workbook, DXF notes, drawings, and the model (.py, a .json snapshot, .dyn or .rvt).
    A python model is code, and this runs it once.
    """
    from sectiongate.contract.load import contract_path
    from sectiongate.gate.starter import write_starter

    if not files and not geometry:
        raise click.UsageError("Name the project's files, as in: sectiongate init section.xlsx model.py")
    to_do = write_starter(files, to, geometry)
    click.echo("\n  ".join([f"Wrote {contract_path(to)}. Next:", *to_do]))
