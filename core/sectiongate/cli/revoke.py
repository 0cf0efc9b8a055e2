"""sectiongate revoke"""

from pathlib import Path

import click

from sectiongate.cli._options import by_option, gate_argument, out_option, reason_option


@click.command()
@gate_argument
@out_option
@by_option
@reason_option
def command(gate: Path, out: Path | None, by: str, reason: str) -> None:
    """Withdraw this gate's approvals."""
    from sectiongate.gate.decide import revoke
    from sectiongate.reports.words import plural

    count = revoke(gate, out, by=by, reason=reason)
    click.echo(f"Revoked {plural(count, 'approval')}. Downstream work is shut.")
