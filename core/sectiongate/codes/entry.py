"""One entry of the catalogue."""

from typing import NamedTuple


class Code(NamedTuple):
    meaning: str
    remedy: str
    blocking: bool = True
    # An integrity finding says that the gate itself cannot be trusted, so nobody can waive it.
    integrity: bool = False
