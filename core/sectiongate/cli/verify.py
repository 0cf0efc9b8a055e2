"""sectiongate verify"""

from pathlib import Path

import click

from sectiongate.cli._options import gate_argument, out_option


@click.command()
@gate_argument
@out_option
@click.option("--approved", is_flag=True, help="Also require that a person approved exactly this result.")
def command(gate: Path, out: Path | None, approved: bool) -> None:
    """Check that a saved result is fresh and intact.

    It replays the saved geometry, so it needs no host and runs no model.
    """
    from sectiongate.gate.verify import verify
    from sectiongate.reports.summary import findings_summary, summary
    from sectiongate.reports.words import printable

    result = verify(gate, out)
    if result.holds and result.report:
        click.echo(f"The saved result is fresh and intact. Its verdict:\n{summary(result.report)}")
    else:
        click.echo(
            printable(f"The saved result DOES NOT HOLD, so nothing counts as checked.\nScope: {result.scope}")
        )
        click.echo(findings_summary(result.findings))
    if approved and result.technical_pass and not result.downstream_allowed:
        click.echo("Downstream work stays shut: nobody has approved this result. See `sectiongate approve`.")
    raise SystemExit(0 if (result.downstream_allowed if approved else result.technical_pass) else 1)
