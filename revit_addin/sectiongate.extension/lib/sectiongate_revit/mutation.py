"""Regenerates the document for each planned case, and leaves it as it was."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from sectiongate_bridge.core import ask
from sectiongate_bridge.errors import BridgeError
from sectiongate_revit.api import Exceptions
from sectiongate_revit.layout import Layout
from sectiongate_revit.parameters import Parameters, confirm, write
from sectiongate_revit.transactions import RefusedError, committed, require_editable, undone

_CANCELLED = "The mutation test was cancelled."
_NOT_RESTORED = "After the rollback, the document does not measure as it did before the mutation test."


class Recorder:
    """Measures the baseline when it is made."""

    def __init__(self, layout: Layout, plan: Mapping[str, Any]) -> None:
        self._layout, self._plan = layout, plan
        self._parameters = Parameters(layout, plan)
        self._frames, self._values = layout.frames(), self._parameters.present()
        self._runs = [{"case": plan["cases"][0]["id"], "frames": self._frames}]
        self._faults: list[dict[str, Any]] = []
        self.account = ""  # what was regenerated, and whether the document came back as it was

    def verdict(self, gate: str) -> dict[str, Any]:
        """Asks the core, and regenerates for as long as it wants more cases."""
        while True:
            verdict = ask(
                "check",
                gate=gate,
                stamp=self._plan["stamp"],
                runs=self._runs,
                documentValues=self._values,
                faults=self._parameters.faults + self._faults,
                canRunMore=True,
            )
            # A document that did not come back as it was is not changed any further.
            if not verdict["cases"] or self._faults:
                return verdict
            self.regenerate(verdict["cases"])

    def regenerate(self, cases: Sequence[Mapping[str, Any]]) -> None:
        require_editable(self._layout.document)
        try:
            for case in cases:
                if escape_is_down():
                    raise BridgeError(_CANCELLED)
                self._runs.append(self._run(case))
        except Exception as error:
            cancelled = isinstance(error, Exceptions.OperationCanceledException)
            cause = _CANCELLED if cancelled else str(error).partition("\n")[0]
            raise BridgeError(f"{cause} {self._measure_again()}") from error
        self.account = f"Cases regenerated: {len(self._runs) - 1}. {self._measure_again()}"

    def _run(self, case: Mapping[str, Any]) -> dict[str, Any]:
        run = {"case": case["id"], "follows": case["follows"], "levers": case["levers"]}
        changes = self._parameters.changes(self._plan["cases"][0]["values"], case["values"])
        with undone(self._layout.document):
            try:
                with committed(self._layout.document, f"sectiongate {case['id']}"):
                    write(changes)
                confirm(changes)
            except RefusedError as refusal:
                return {**run, "error": f"Revit refused: {refusal}"}
            return {**run, "frames": self._layout.frames()}

    def _measure_again(self) -> str:
        if _same([self._frames, self._values], [self._layout.frames(), self._parameters.present()]):
            return "Measured again, the document is unchanged."
        self._faults.append({"code": "REVIT_DOCUMENT_NOT_RESTORED", "key": "revit", "message": _NOT_RESTORED})
        return f"{_NOT_RESTORED} Do not save it."


def escape_is_down() -> bool:
    """Revit handles no input while a command runs, so the keyboard is asked directly."""
    if sys.platform != "win32":
        return False
    import ctypes

    return bool(ctypes.windll.user32.GetAsyncKeyState(0x1B) & 0x8000)


def _same(before: Any, after: Any) -> bool:
    """Equal but for the last digits of numbers."""
    if before == after:
        return True
    if isinstance(before, dict) and isinstance(after, dict):
        return before.keys() == after.keys() and all(_same(before[key], after[key]) for key in before)
    if isinstance(before, list) and isinstance(after, list):
        return len(before) == len(after) and all(map(_same, before, after))
    return isinstance(before, float) and isinstance(after, float) and abs(before - after) <= 1e-6
