"""`sectiongate install`."""

from pathlib import Path
from typing import Literal

import click

from sectiongate.cli._options import PATH


@click.command("install")
@click.argument("host", type=click.Choice(["dynamo", "revit"], case_sensitive=False))
@click.option("--to", type=PATH, help="Dynamo's packages folder, or pyRevit's extensions folder.")
@click.option(
    "--engine",
    type=click.Choice(["CPython3", "PythonNet3"], case_sensitive=False),
    help="Dynamo's Python engine.  [default: by its version]",
)
@click.option("--uninstall", is_flag=True, help="Remove it instead.")
def command(
    host: str, to: Path | None, engine: Literal["CPython3", "PythonNet3"] | None, uninstall: bool
) -> None:
    """Install or upgrade the Dynamo package or the Revit add-in, for this user."""
    from sectiongate.hosts import install_dynamo, install_revit

    if engine and host != "dynamo":
        raise click.UsageError("--engine is for Dynamo only.")
    if uninstall:
        removed = (install_dynamo if host == "dynamo" else install_revit).uninstall(to)
        click.echo("\n".join(f"Removed from {folder}" for folder in removed) or "It was not installed there.")
        return
    if host == "dynamo":
        places = [f"{folder} ({chosen})" for folder, chosen in install_dynamo.install(to, engine).items()]
    else:
        places = [str(folder) for folder in install_revit.install(to)]
    for place in places:
        click.echo(f"Installed in {place}")
    click.echo("Restart Revit or Dynamo, then run the self-check.")
