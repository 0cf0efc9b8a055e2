"""What a contract still lacks before it can pass. This is advice: only the check judges."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

from sectiongate.checks.raster.scoring import role_use
from sectiongate.contract.coverage import parts_named_elsewhere
from sectiongate.contract.drawings import Drawing
from sectiongate.contract.policy import POLICY
from sectiongate.errors import GateError, listed
from sectiongate.immutable import Immutable
from sectiongate.reports.words import plural
from sectiongate.sources.dxf.naming import names_dxf
from sectiongate.studio.drawings import calibration_of, drawing_of
from sectiongate.studio.editing import Raw
from sectiongate.studio.sketch import Sketcher, advice, entries, table

Step = Literal["project", "cells", "parts", "drawing"]


class Need(Immutable):
    step: Step
    text: str


def needs(
    sketcher: Sketcher, terms: Raw, asked: Sequence[str], parts: Sequence[str] | None, problems: Raw
) -> Iterator[Need]:
    """`asked` are the names that the model reads, and `parts` those that it makes, if they are known."""
    if not str(terms.get("scope", "")).strip():
        yield Need(step="project", text="Say what this gate checks.")
    geometry = table(terms, "geometry")
    if not geometry:
        yield Need(step="project", text="Choose the model.")
    elif "dxf" in geometry and not table(terms, "mutation"):
        yield Need(step="project", text="Say why the model cannot be regenerated.")
    if terms.get("draft"):
        yield Need(step="project", text="Confirm this drafted contract, once you have been through it.")
    parameters = table(terms, "parameters")
    if unbound := [name for name in asked if name not in parameters]:
        yield Need(step="cells", text=f"Click the cells that the model reads: {listed(unbound, 12)}.")
    elif not parameters and not table(terms, "mutation"):
        yield Need(step="cells", text="Click each cell that the model should follow.")
    if problems["parameters"]:
        yield Need(step="cells", text=f"Look at what is read for {listed(problems['parameters'])}.")
    if problems["parts"]:
        yield Need(step="parts", text=f"Mend what is stated for {listed(problems['parts'])}.")
    yield from (Need(step="parts", text=text) for text in _of_parts(sketcher, terms, parts))
    yield from _of_drawings(sketcher, terms)


def _of_drawings(sketcher: Sketcher, terms: Raw) -> Iterator[Need]:
    wanting = defaultdict(list)
    for name in entries(terms, "drawings"):
        try:
            drawing = drawing_of(sketcher, terms, name)
            is_dxf = names_dxf(sketcher.gate(terms, "sources"), drawing.image)
            texts = list(_of_drawing(drawing, is_dxf))
        except GateError as error:
            texts = [advice(error)]
        for text in texts:
            wanting[text].append(name)
    for text, names in wanting.items():
        prefix = f"{listed(names, 3)}: " if len(table(terms, "drawings")) > 1 else ""
        yield Need(step="drawing", text=prefix + text)


def _of_parts(sketcher: Sketcher, terms: Raw, parts: Sequence[str] | None) -> Iterator[str]:
    if parts is None and not table(terms, "parts"):
        yield "List the model's parts, and say what each must measure."
    # A table that cannot be read has a need of its own.
    with suppress(GateError):
        drawings: Raw = {name: entry | {"anchors": []} for name, entry in entries(terms, "drawings").items()}
        kept = ("sources", "parameters", "parts", "unchecked", "relations", "lofts")
        contract = sketcher.gate(terms, *kept, drawings=drawings).contract
        covered = contract.parts.keys() | parts_named_elsewhere(contract)
        if uncovered := [name for name in parts or () if name not in covered]:
            yield f"Nothing checks {listed(uncovered)} yet."
        elif contract.parts and not contract.mutation.skip:
            named = {name for _, (kind, name) in contract.all_references() if kind == "parameter"}
            if idle := [name for name in contract.parameters if name not in named]:
                yield f"Say which part follows {listed(idle)}."


def _of_drawing(drawing: Drawing, is_dxf: bool) -> Iterator[str]:
    if not is_dxf:
        if len(drawing.anchors) < 2:
            yield f"Place {'a second anchor' if drawing.anchors else 'two anchors'}, and better a third."
        else:
            try:
                calibration_of(drawing)
            except GateError:
                yield "Mend the anchors: they give no scale."
    uses = [role_use(drawing, name) for name in drawing.roles]
    blocking, limits = uses.count("holdout"), POLICY.raster
    scored = blocking + uses.count("authority_diff")
    if (short := max(limits.holdout_roles - scored, limits.blocking_holdout_roles - blocking)) > 0:
        yield f"Under Roles, pick the ink of {plural(short, 'more stroke')}."
