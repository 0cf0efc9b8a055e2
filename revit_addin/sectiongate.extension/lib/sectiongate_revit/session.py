"""What the buttons share: the document, its contract, the elements to check, and showing a verdict."""

from __future__ import annotations

import traceback
import webbrowser
from collections.abc import Mapping, Sequence
from typing import Any, Callable

from sectiongate_bridge.core import ask
from sectiongate_bridge.errors import BridgeError
from sectiongate_revit.api import MM_PER_FOOT, UI, Exceptions, xyz
from sectiongate_revit.dialogs import tell
from sectiongate_revit.layout import Layout
from sectiongate_revit.memory import Memory
from sectiongate_revit.strokes import ids_of, with_members

# Half the width of the view around a finding's point: enough to see a gap of half a millimetre in context.
_ZOOM_FT = 150 / MM_PER_FOOT


class Session:
    """One press of a button, in the active document."""

    def __init__(self, revit: Any) -> None:
        self.ui_document = revit.ActiveUIDocument
        if self.ui_document is None:
            raise BridgeError("No document is open. Open the project or family that has the sections.")
        self.application, self.document = revit.Application, self.ui_document.Document
        self.memory = Memory(self.document)
        self.gate: str | None = self.memory.get("contract")

    def require_gate(self) -> str:
        if not self.gate:
            raise BridgeError("This document has no contract yet. Press Contract and choose its gate.toml.")
        return self.gate

    def last_checked(self) -> list[Any]:
        """Those that have been deleted since are left out, and the core misses them."""
        return with_members(self.document, map(self.document.GetElement, self.memory.get("elements") or ()))

    def checked_layout(self) -> Layout:
        contract = ask("parameters", gate=self.require_gate())
        if not (elements := self.last_checked()):
            raise BridgeError(
                "Nothing in this document has been checked. Select the sections and press Validate."
            )
        return Layout(self.document, elements, contract)

    def chosen(self) -> list[Any]:
        """The selection, or else what was checked last time, or else what the user now picks."""
        selection, last = self.ui_document.Selection, self.last_checked()
        selected = [self.document.GetElement(element_id) for element_id in selection.GetElementIds()]
        ids = {element.UniqueId for element in with_members(self.document, selected)}
        if last and (not ids or ids == set(self.memory.get("shown") or ())):
            return last
        # After mending one line, that line is still selected.
        if ids and ids < {element.UniqueId for element in last}:
            choices = [f"All {len(last)}, as last time", f"Only the {len(ids)} selected"]
            if (choice := tell("Which elements?", choices=choices)) is None:
                raise CancelledError
            return selected if choice else last
        if selected:
            return selected
        picked = selection.PickObjects(
            UI.Selection.ObjectType.Element, "Pick the sections, then press Finish"
        )
        return [self.document.GetElement(reference) for reference in picked]

    def keep_checked(self, elements: Sequence[Any]) -> None:
        self.memory.keep(elements=[element.UniqueId for element in elements], findings=[])

    def select(self, elements: Sequence[Any]) -> None:
        self.ui_document.Selection.SetElementIds(ids_of(elements))
        self.ui_document.ShowElements(ids_of(elements))
        self.memory.keep(shown=[element.UniqueId for element in elements])

    def present(self, verdict: Mapping[str, Any], lead: str = "") -> None:
        located = [finding for finding in verdict["findings"] if finding["elementIds"]]
        if verdict["state"] != "stale":
            self.memory.keep(findings=located)
        actions: dict[str, Callable[[], object]] = {}
        if verdict["report"]:
            # A path, which Windows opens as it is. A file URI would have a Korean folder's name escaped.
            actions["Open the report"] = lambda: webbrowser.open(verdict["report"])
        if located:
            actions["Show the first finding"] = lambda: self.show(located[0])
        choice = tell(verdict["headline"], f"{lead}\n\n{verdict['body']}".strip(), list(actions))
        if choice is not None:
            list(actions.values())[choice]()

    def show(self, finding: Mapping[str, Any]) -> None:
        if not (
            elements := with_members(self.document, map(self.document.GetElement, finding["elementIds"]))
        ):
            raise BridgeError("The elements behind this finding are gone. Press Validate again.")
        self.select(elements)
        if point := next((place["point"] for place in finding["places"] if place["point"]), None):
            view = self.ui_document.ActiveView
            centre = xyz(mm / MM_PER_FOOT for mm in point)
            for window in self.ui_document.GetOpenUIViews():
                if window.ViewId.Equals(view.Id):
                    diagonal = view.RightDirection.Add(view.UpDirection).Multiply(_ZOOM_FT)
                    window.ZoomAndCenterRectangle(centre.Subtract(diagonal), centre.Add(diagonal))


class CancelledError(Exception):
    """The user closed a question."""


def run(command: Callable[[Session], None], revit: Any) -> None:
    """Whatever goes wrong ends in a dialog, never in pyRevit's window of tracebacks."""
    try:
        command(Session(revit))
    except (CancelledError, Exceptions.OperationCanceledException):
        pass
    except BridgeError as error:
        tell("Could not run", str(error))
    except Exception as error:
        cause = str(error).partition("\n")[0]
        tell(
            "Could not run",
            f"{cause}\n\nPress Self-check, and report the details.",
            (),
            traceback.format_exc(),
        )
