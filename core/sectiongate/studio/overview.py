"""What every step of the page shows: the terms, what they read today, and what is still to do."""

from contextlib import suppress

from sectiongate.contract.expressions import expression
from sectiongate.errors import GateError
from sectiongate.gate.drafting.candidates import asked_names, python_model
from sectiongate.geometry.measure import PROPERTIES
from sectiongate.sources.frames import plan_frames
from sectiongate.studio.cells import Reading, readings
from sectiongate.studio.editing import Raw
from sectiongate.studio.guide import needs
from sectiongate.studio.sketch import Sketcher, advice, entries, table
from sectiongate.units import SCALE, figure, inner_unit

# A contract may have 20,000 frames, and the page shows a line for each parameter.
_MOST_MARKED = 500


def asked_by_model(sketcher: Sketcher, terms: Raw) -> list[str]:
    with suppress(GateError):
        file, function = python_model(str(table(terms, "geometry").get("python")))
        return asked_names(sketcher.folder.file(str(file)), function)
    return []


def overview(sketcher: Sketcher, terms: Raw, parts: list[str] | None) -> Raw:
    """`parts` are those that the model makes, if it has been asked."""
    read = {name: _read(sketcher, terms, name) for name in table(terms, "parameters")}
    problems = {
        "parameters": {
            name: (f"{odd[0].frame}: " if len(found) > 1 else "") + odd[0].exception
            for name, found in read.items()
            if (odd := [reading for reading in found if reading.exception])
        },
        "parts": {
            name: problem
            for name in table(terms, "parts")
            if (problem := sketcher.problem(terms, ("parts", name)))
        },
    }
    frames, asked = [], asked_by_model(sketcher, terms)
    with suppress(GateError):
        frames = [setting.frame for setting, _ in plan_frames(sketcher.sources(terms, "frames"))]
    today = {name: found[0].value for name, found in read.items() if found[0].value is not None}
    tables = {name: entries(terms, name) for name in ("parameters", "parts", "drawings")}
    tables |= {name: table(terms, name) for name in ("sources", "geometry", "mutation", "unchecked")}
    return {
        "terms": terms | tables,
        "frames": frames,
        "asked": asked,
        "modelParts": parts,
        "properties": list(PROPERTIES),
        "units": list(SCALE),
        "parameters": {name: _summary(found, tables["parameters"][name]) for name, found in read.items()},
        "stated": {name: _stated(part, today) for name, part in tables["parts"].items()},
        "problems": problems,
        "needs": list(needs(sketcher, terms, asked, parts, problems)),
    }


def _read(sketcher: Sketcher, terms: Raw, name: str) -> list[Reading]:
    try:
        sources = sketcher.sources(terms, "frames", parameters={name: terms["parameters"][name]})
        if (key := repr((terms.get("frames"), name, terms["parameters"][name]))) not in sketcher.read:
            sketcher.read[key] = readings(sources, name)
        found: list[Reading] = sketcher.read[key]
        return found
    except GateError as error:
        return [Reading(frame="", exception=advice(error))]


def _summary(found: list[Reading], parameter: Raw) -> Raw:
    unit = inner_unit(str(parameter.get("unit")))
    values = sorted({reading.value for reading in found if reading.value is not None})
    ends = [value if isinstance(value, str) else figure(value, unit) for value in values[:1] + values[-1:]]
    places = {(one.source, one.sheet, one.cell): one.place for one in found[:_MOST_MARKED] if one.cell}
    return {"value": " to ".join(dict.fromkeys(ends)), "places": list(places.values()), "cells": list(places)}


def _stated(part: Raw, today: dict[str, float | str]) -> dict[str, Raw]:
    """What each expression comes to in the first frame. The model's own figures are never offered."""
    stated = {}
    for name in (name for name in part if name in PROPERTIES):
        formula = part[name].get("equals", "") if isinstance(part[name], dict) else part[name]
        stated[name] = {"formula": str(formula), "value": "", "names": ()}
        with suppress(ValueError, KeyError):
            stated[name]["names"] = (parsed := expression(str(formula))).names
            value = parsed.value(today)
            stated[name]["value"] = "no answer" if value is None else figure(value, PROPERTIES[name])
    return stated
