"""sectiongate studio"""

from contextlib import suppress
from pathlib import Path

import click

from sectiongate.cli._options import gate_argument


@click.command()
@gate_argument
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(gate: Path, port: int, no_browser: bool) -> None:
    """Write, check and approve a contract by clicking.

    GATE need not exist yet. The page is for this computer only.
    """
    import webbrowser
    from threading import Thread

    from sectiongate.studio.server import Studio

    with Studio(gate, port) as studio:
        click.echo(f"The studio is at {studio.address}")
        click.echo("Keep this window open, and the address to yourself. Ctrl+C stops it.")
        if not no_browser:
            # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=(studio.address,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            studio.serve_forever()
    if studio.desk.document.unsaved:
        click.echo("There are unsaved changes. They will be back when you next start the studio.")
