"""sectiongate demo"""

from pathlib import Path

import click

from sectiongate.cli._options import PATH


@click.command()
@click.option("--out", type=PATH, help="Where to put the two projects.  [default: a temporary folder]")
def command(out: Path | None) -> None:
    """See a sound model pass and a frozen one fail."""
    from tempfile import mkdtemp

    from sectiongate.gate.demo import FROZEN, WIRED, demo
    from sectiongate.gate.results import results_of
    from sectiongate.reports.summary import summary

    folder = out or Path(mkdtemp(prefix="sectiongate-demo-"))
    sound, frozen = demo(folder)
    click.echo(f"=== A box culvert whose model reads its span from the workbook: {WIRED}\n")
    click.echo(summary(sound))
    click.echo(f"\n=== The same model with today's span typed in: {FROZEN}")
    click.echo("Its geometry is identical, so every dimension and the drawing still agree.\n")
    click.echo(summary(frozen))
    click.echo("\nOpen the reports:")
    for name in ("sound", "frozen"):
        click.echo(f"  {results_of(folder / name).page}")
    raise SystemExit(0 if sound.technical_pass and not frozen.technical_pass else 1)
