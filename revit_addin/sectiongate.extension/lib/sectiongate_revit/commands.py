"""What each button does."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sectiongate_bridge.core import ask
from sectiongate_bridge.errors import BridgeError
from sectiongate_revit import dialogs, lofting
from sectiongate_revit.dialogs import tell
from sectiongate_revit.layout import Layout, Strokes
from sectiongate_revit.mutation import Recorder
from sectiongate_revit.session import Session


def validate(session: Session) -> None:
    elements = session.chosen()
    if not session.gate:
        frames = Layout(session.document, elements, None).frames()
        session.keep_checked(elements)
        session.present(ask("preloft", frames=frames, out=str(session.memory.folder)))
        return
    # The baseline goes first, so that a document that is wrong as it stands is told so at once.
    # Earlier cases are never reused: a dimension can lose its label with nothing moving.
    recorder = _recorder(session, elements, ask("plan", gate=session.gate))
    session.present(recorder.verdict(session.gate), recorder.account)


def mutation_test(session: Session) -> None:
    plan = ask("plan", gate=(gate := session.require_gate()))
    recorder = _recorder(session, session.chosen(), plan)
    recorder.regenerate(plan["cases"][1:])
    session.present(recorder.verdict(gate), recorder.account)


def _recorder(session: Session, elements: Sequence[Any], plan: Mapping[str, Any]) -> Recorder:
    layout = Layout(session.document, elements, plan)
    session.keep_checked(elements)
    return Recorder(layout, plan)


def show(session: Session) -> None:
    findings = session.memory.get("findings")
    if not findings:
        tell("Nothing to show", "The last check left no finding that points at an element.")
        return
    size, first = dialogs.MOST_CHOICES - 1, 0
    while len(findings) > 1:
        page = findings[first : first + size]
        choices = [finding["message"] for finding in page] + ["More findings"] * (len(findings) > size)
        choice = tell(
            "Show which finding?", f"{first + 1} to {first + len(page)} of {len(findings)}", choices
        )
        if choice is None:
            return
        if choice < len(page):
            first += choice
            break
        first = first + size if first + size < len(findings) else 0
    session.show(findings[first])


def trial_loft(session: Session) -> None:
    contract = ask("parameters", gate=session.gate) if session.gate else None
    layout = Layout(session.document, session.chosen(), contract)
    strokes = layout.strokes()
    plans = ask("lofts", gate=session.gate, frames=layout.frames(strokes))["lofts"]
    if lofts := _lofted(session, strokes, plans, "The trial loft failed"):
        text = "\n".join(loft.sentence for loft in lofts)
        tell(
            "The trial loft gave a solid", f"{text}\n\nNothing was kept, and this is not the gate's verdict."
        )


def loft(session: Session) -> None:
    layout = session.checked_layout()
    strokes = layout.strokes()
    verdict = ask("status", gate=session.gate, frames=layout.frames(strokes), withLofts=True)
    if verdict["downstreamAllowed"] is not True:
        session.present(verdict, "Nothing was lofted: only a passed and approved result may be.")
        return
    earlier = lofting.lofts_in(session.document)
    if same := [shape for shape in earlier if shape.ApplicationDataId == verdict["evidenceHash"]]:
        session.select(same)
        tell("This result is already lofted", "Its solid is selected. Delete it to loft again.")
    elif lofts := _lofted(session, strokes, verdict["lofts"], "Nothing was lofted"):
        session.select(lofting.create(session.document, lofts, verdict["evidenceHash"]))
        lines = [
            *(loft.sentence for loft in lofts),
            f"Evidence {verdict['evidenceHash'][:12]}. Undo takes it away.",
        ]
        lines += ["Solids from earlier results are still in the model."] * bool(earlier)
        tell("Lofted", "\n".join(lines))


def _lofted(
    session: Session, strokes: Strokes, plans: Sequence[Mapping[str, Any]], headline: str
) -> list[lofting.Lofted]:
    """Every loft, or none and a dialog that says why."""
    if not plans:
        raise BridgeError("The contract lofts nothing. Name the part under [[lofts]].")
    lofts = [lofting.loft_part(session.application, strokes, plan) for plan in plans]
    if all(loft.solids for loft in lofts):
        return lofts
    blamed = [element_id for loft in lofts for element_id in loft.element_ids]
    text = "\n".join(loft.sentence for loft in lofts)
    if tell(headline, text, ["Show the curves"] * bool(blamed)) is not None:
        session.show({"elementIds": blamed, "places": []})
    return []


def approve(session: Session) -> None:
    frames = session.checked_layout().frames()
    verdict = ask("status", gate=session.gate, frames=frames)
    if verdict["state"] != "awaiting approval":
        session.present(verdict, "Nothing was recorded.")
        return
    name = session.application.Username
    if tell("Approve this result?", verdict["body"], [f"Approve as {name}"]) is not None:
        approved = ask("approve", gate=session.gate, by=name, evidenceHash=verdict["evidenceHash"])
        # Only an answer that had the geometry knows the elements behind its notes.
        session.present({**approved, "findings": verdict["findings"]})


def export(session: Session) -> None:
    frames = session.checked_layout().frames()
    suggested = str(Path(session.require_gate()).with_name("revit-recording.json"))
    if path := dialogs.file_to_save("Export for CI", "Recording (*.json)|*.json", suggested):
        answer = ask("record", gate=session.gate, frames=frames, to=path)
        tell(
            "Exported",
            f"Commit it with the contract. This gives the same verdict without Revit:\n\n{answer['command']}",
        )


def choose_contract(session: Session) -> None:
    if session.gate:
        choice = tell("This document has a contract", session.gate, ["Choose another", "Use none"])
        if choice == 1:
            session.memory.keep(contract=None, findings=[])
        if choice != 0:
            return
    if path := dialogs.file_to_open("Choose the contract", "Contract (*.toml)|*.toml"):
        contract = ask("parameters", gate=path)
        session.memory.keep(contract=path, findings=[])
        lines = [path, f"Scope: {contract['scope']}"]
        if not session.document.PathName:
            lines.append("The document is not saved, so choose it again once it is.")
        tell("The contract is set", "\n".join(lines))
