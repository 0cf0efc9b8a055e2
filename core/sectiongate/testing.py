"""Turns a gate into pytest cases."""

from collections.abc import Callable
from os import PathLike

import pytest

from sectiongate.gate.check import check
from sectiongate.reports.junit import Outcome, outcomes


def gate_tests(
    gate: str | PathLike[str],
    out: str | PathLike[str] | None = None,
    *,
    locked: bool = True,
    recording: str | PathLike[str] | None = None,
) -> Callable[[Outcome], None]:
    """Runs the gate now, and gives a test with a case per result: `test_gate = gate_tests("gate.toml")`."""
    cases = outcomes(check(gate, out, locked=locked, recording=recording))

    @pytest.mark.parametrize("outcome", cases, ids=[f"{case.group}: {case.name}" for case in cases])
    def test_gate(outcome: Outcome) -> None:
        if outcome.failure:
            pytest.fail(outcome.failure, pytrace=False)
        if outcome.skipped:
            pytest.skip(outcome.skipped)

    return test_gate
