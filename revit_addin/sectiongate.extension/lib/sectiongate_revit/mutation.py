"""Regenerates the document for each planned case, and leaves it as it was."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

from sectiongate_bridge.errors import BridgeError
from sectiongate_revit.api import Exceptions
from sectiongate_revit.layout import Layout
from sectiongate_revit.parameters import Parameters, confirm, write
from sectiongate_revit.transactions import RefusedError, committed, require_editable, undone

_CANCELLED = "The mutation test was cancelled."
_NOT_RESTORED = "After the rollback, the document does not measure as it did before the mutation test."


class Recorder:
    """Measures the baseline when it is made. `request()` is what the core's `check` takes."""

    def __init__(self, layout: Layout, plan: Mapping[str, Any]) -> None:
        self._layout, self._plan = layout, plan
        self._parameters = Parameters(layout, plan)
        self._frames, self._values = layout.frames(), self._parameters.present()
        self._runs = [{"case": plan["cases"][0]["id"], "frames": self._frames}]
        self._faults: list[dict[str, Any]] = []

    def request(self) -> dict[str, Any]:
        return {
            "stamp": self._plan["stamp"],
            "runs": self._runs,
            "documentValues": self._values,
            "faults": self._parameters.faults + self._faults,
        }

    def regenerate(self) -> str:
        """Says what was done, and whether the document came back as it was."""
        require_editable(self._layout.document)
        try:
            for case in self._plan["cases"][1:]:
                if escape_is_down():
                    raise BridgeError(_CANCELLED)
                self._runs.append(self._run(case))
        except Exception as error:
            cancelled = isinstance(error, Exceptions.OperationCanceledException)
            cause = _CANCELLED if cancelled else str(error).partition("\n")[0]
            raise BridgeError(f"{cause} {self._measure_again()}") from error
        return f"Cases regenerated: {len(self._runs) - 1}. {self._measure_again()}"

    def _run(self, case: Mapping[str, Any]) -> dict[str, Any]:
        changes = self._parameters.changes(self._plan["cases"][0]["values"], case["values"])
        with undone(self._layout.document):
            try:
                with committed(self._layout.document, f"sectiongate case {case['id']}"):
                    write(changes)
                confirm(changes)
            except RefusedError as refusal:
                changed = ", ".join(case["changed"]) or "nothing"
                self._faults.append(
                    {
                        "code": "REVIT_REGENERATION_REFUSED",
                        "key": f"cases.{case['id']}",
                        "message": f"Revit refused a change of {changed}: {refusal}",
                        "case": case["id"],
                        "parameters": case["changed"],
                    }
                )
                return {"case": case["id"], "error": str(refusal)}
            return {"case": case["id"], "frames": self._layout.frames()}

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
