"""Arguments and output that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)

gate_argument = click.argument("gate", type=PATH, default="gate.toml")
out_option = click.option("--out", type=PATH, help="Results folder.  [default: gate-results beside GATE]")
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), default=1, show_default=True, help="Cases to regenerate side by side."
)
by_option = click.option("--by", required=True, metavar="NAME", help="The person who decides.")
reason_option = click.option("--reason", required=True, metavar="TEXT", help="Why. It goes on record.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def echo_json(value: object) -> None:
    """Prints ASCII-only JSON, which survives every console code page."""
    import json

    import msgspec

    click.echo(json.dumps(msgspec.to_builtins(value), indent=2))
