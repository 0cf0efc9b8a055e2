"""sectiongate host"""

import sys
from contextlib import redirect_stdout

import click


@click.command(hidden=True)
def command() -> None:
    """Answer one JSON request from the Dynamo package or the Revit add-in, read from standard input."""
    from sectiongate.hosts.protocol import reply_to

    # A user's own check may print, and that must not end up in the answer.
    with redirect_stdout(sys.stderr):
        reply = reply_to(sys.stdin.buffer.read())
    sys.stdout.buffer.write(reply)
