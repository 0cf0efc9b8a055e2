"""The one exception. It means "could not run"; a check that fails is a finding instead."""

from collections.abc import Iterable


class GateError(Exception):
    """One message that names the file, the place and the remedy. Commands print it and exit 2."""

    def __init__(self, where: object, problem: str, remedy: str) -> None:
        super().__init__(str(where), problem, remedy)
        self.where, self.problem, self.remedy = str(where), problem, remedy

    def __str__(self) -> str:
        return f"{self.where}: {self.problem} {self.remedy}".rstrip()


class Refused(GateError):
    """The result does not allow what was asked, such as approving a failure. Commands exit 1."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists the choices when none is near."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in known}
    if near := get_close_matches(name.casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[near[0]]}"?'
    return f"Choose from: {listed(by_folded.values(), 20)}." if by_folded else "None is defined."


def listed(names: Iterable[str], most: int = 6) -> str:
    """Names for a sentence. A shortened list says how many it left out."""
    names = list(names)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
