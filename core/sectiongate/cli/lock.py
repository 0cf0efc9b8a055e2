"""sectiongate lock"""

from pathlib import Path

import click

from sectiongate.cli._options import gate_argument, reason_option


@click.command()
@gate_argument
@reason_option
def command(gate: Path, reason: str) -> None:
    """Accept changed terms, with a reason."""
    from sectiongate.gate.relock import lock
    from sectiongate.reports.words import printable

    held = lock(gate, reason=reason)
    revision = held.history[-1] if held.history else None
    click.echo(f"The terms are locked as comparison version {held.comparison_version}.")
    if revision:
        click.echo(printable("\n".join([f"Reason: {revision.reason}", *revision.differences])))
    click.echo("Commit the lock, and run `sectiongate check`.")
