"""sectiongate check"""

from pathlib import Path

import click

from sectiongate.cli._options import PATH, gate_argument, jobs_option, out_option
from sectiongate.cli._progress import case_progress


@click.command()
@gate_argument
@out_option
@click.option("--locked", is_flag=True, help="Refuse to write gate.lock. Use this in CI.")
@click.option("--recording", type=PATH, help="Replay this recording in place of the model.")
@jobs_option
def command(gate: Path, out: Path | None, locked: bool, recording: Path | None, jobs: int) -> None:
    """Run every check and write the verdict.

    A contract's `python` or `command` model is code, and this runs it.
    """
    from sectiongate.gate.check import check
    from sectiongate.gate.results import results_of
    from sectiongate.reports.summary import summary

    with case_progress() as progress:
        report = check(gate, out, locked=locked, recording=recording, jobs=jobs, progress=progress)
    click.echo(summary(report))
    click.echo(f"Report: {results_of(gate, out).page}")
    raise SystemExit(0 if report.technical_pass else 1)
