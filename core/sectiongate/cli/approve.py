"""sectiongate approve"""

from pathlib import Path

import click

from sectiongate.cli._options import by_option, gate_argument, out_option


@click.command()
@gate_argument
@out_option
@by_option
@click.option("--note", default="", metavar="TEXT", help="What was looked at, or any condition.")
@click.option(
    "--decide", multiple=True, metavar="NAME=TEXT", help="The decision on one authority difference."
)
def command(gate: Path, out: Path | None, by: str, note: str, decide: tuple[str, ...]) -> None:
    """Record that a person approves the result.

    It holds for exactly this evidence and scope. It is a record, not a signature.
    """
    from sectiongate.gate.decide import approve
    from sectiongate.reports.summary import summary
    from sectiongate.reports.words import RECORD_NOT_SIGNATURE

    decisions = {name.strip(): text.strip() for name, _, text in (one.partition("=") for one in decide)}
    click.echo(summary(approve(gate, out, by=by, note=note, decisions=decisions)))
    click.echo(RECORD_NOT_SIGNATURE)
