"""Progress of a long run, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic

import click

# A run that is over sooner than this shows nothing.
QUIET_S = 2.0


@contextmanager
def case_progress() -> Iterator[Callable[[int, int], None]]:
    """Gives the function to call with the cases finished and the cases planned."""
    in_place = sys.stderr.isatty()
    first: tuple[float, int] | None = None
    shown_at: float | None = None

    def show(done: int, total: int) -> None:
        nonlocal first, shown_at
        # Cases that a resumed run already had say nothing about the pace.
        started, resumed = first = first or (monotonic(), done)
        if done > resumed and monotonic() - (shown_at or started) >= QUIET_S:
            shown_at = monotonic()
            left = timedelta(seconds=round((shown_at - started) / (done - resumed) * (total - done)))
            line = f"Regenerated {done} of {total} cases; about {left} to go. Ctrl-C keeps what is done."
            click.echo(f"\r{line}" if in_place else line, nl=not in_place, err=True)

    try:
        yield show
    finally:
        if in_place and shown_at:
            click.echo(err=True)
