"""The linework that `not_traced_from` names, in the model's millimetres."""

import numpy as np

from sectiongate.checks.raster.calibration import Transform, calibrate
from sectiongate.checks.relations.edges import strokes
from sectiongate.contract.drawings import Drawing
from sectiongate.contract.policy import POLICY
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError, suggest
from sectiongate.geometry.curves import Part, Polyline
from sectiongate.sources.drawings import open_drawing
from sectiongate.sources.dxf.naming import names_dxf, open_named
from sectiongate.sources.library import Sources


def traces_of(gate: Gate, key: str, name: str) -> list[Part]:
    """Each role or layer, and all of them as one. `name` is a drawing, or a DXF source and maybe ":layer"."""
    where, contract = gate.place(f"{key}.not_traced_from"), gate.contract
    source, _, layer = name.partition(":")
    if name in contract.drawings:
        traces = _of_drawing(gate, contract.drawings[name], gate.place(f"drawings.{name}"))
    elif source in contract.sources:
        dxf, mm_per_unit = open_named(gate, Sources(gate), source, None, where)
        linework = dxf.linework(mm_per_unit)
        traces = [linework.select(layer)] if layer else list(linework.by_layer().values())
    else:
        known = [*contract.drawings, *(source for source in contract.sources if names_dxf(gate, source))]
        raise GateError(where, f'there is no drawing or DXF source "{source}".', suggest(source, known))
    if not (traces := [trace for trace in traces if strokes(trace)]):
        remedy = "Name a drawing that has a role with a trace, or a layer that has linework."
        raise GateError(where, f'"{name}" has no linework that the part could be a copy of.', remedy)
    whole = Part(tuple(curve for trace in traces for curve in trace.curves))
    return [*traces, whole] if len(traces) > 1 else traces


def _of_drawing(gate: Gate, drawing: Drawing, where: str) -> list[Part]:
    if names_dxf(gate, drawing.image) and (cad := open_drawing(gate, Sources(gate), drawing).cad):
        return list(cad.roles.values())
    transform = Transform.of(calibrate(drawing.anchors, drawing.exaggeration, POLICY.raster, where).matrix)
    in_mm = (transform.to_mm(np.array(role.trace)) for role in drawing.roles.values() if role.trace)
    return [Part((Polyline(tuple(map(tuple, points.tolist()))),)) for points in in_mm]
