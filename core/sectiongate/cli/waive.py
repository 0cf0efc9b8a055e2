"""sectiongate waive"""

from datetime import datetime
from pathlib import Path

import click

from sectiongate.cli._options import by_option, gate_argument, out_option, reason_option


@click.command()
@gate_argument
@out_option
@click.option("--finding", required=True, metavar="ID", help="The id that the result shows for it.")
@by_option
@reason_option
@click.option("--until", required=True, type=click.DateTime(["%Y-%m-%d"]), help="Its last day.")
def command(gate: Path, out: Path | None, finding: str, by: str, reason: str, until: datetime) -> None:
    """Let one finding stand until a date.

    It stays visible, and blocks again when the waiver expires or the figure worsens.
    """
    from sectiongate.gate.decide import waive
    from sectiongate.reports.summary import summary

    click.echo(summary(waive(gate, out, finding=finding, by=by, reason=reason, until=until.date())))
