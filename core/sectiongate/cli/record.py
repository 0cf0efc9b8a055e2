"""sectiongate record"""

from pathlib import Path

import click

from sectiongate.cli._options import PATH, gate_argument, jobs_option
from sectiongate.cli._progress import case_progress


@click.command()
@gate_argument
@click.option("--out", "--to", type=PATH, help="File to write.  [default: gate.recording.json beside GATE]")
@jobs_option
def command(gate: Path, out: Path | None, jobs: int) -> None:
    """Regenerate every case and save the geometry, to be replayed with no model present.

    It gives no verdict: `check --recording FILE` does. This runs the contract's model.
    """
    from sectiongate.gate.record import record

    with case_progress() as progress:
        path, count = record(gate, out, jobs=jobs, progress=progress)
    click.echo(f"Recorded {count} cases in {path}.")
    click.echo(f'Replay them with: sectiongate check "{gate}" --recording "{path}"')
