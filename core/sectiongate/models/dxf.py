"""Sections exported from CAD as the model: a part for each layer."""

from sectiongate.contract.schema import Gate
from sectiongate.evidence.inputs import Inputs
from sectiongate.geometry.curves import Frame
from sectiongate.sources.dxf import Dxf
from sectiongate.sources.dxf.naming import open_named, path_of
from sectiongate.sources.library import Sources


def dxf_frames(gate: Gate, sources: Sources, inputs: Inputs) -> dict[str, Frame]:
    # CAD ignores the case of a layer's name, and saving as R12 puts it in capitals.
    named = [
        *gate.contract.parts,
        *(use.name for _, use in gate.contract.all_references() if use.kind == "part"),
    ]
    spelling = {name.casefold(): name for name in named}
    names = _names(gate, inputs)
    parts = {}
    for name in dict.fromkeys(names.values()):
        dxf, mm_per_unit = _open(gate, sources, name)
        layers = dxf.linework(mm_per_unit).by_layer()
        parts[name] = {spelling.get(layer.casefold(), layer): part for layer, part in layers.items()}
    return {frame.name: Frame(parts[names[frame.name]], frame.station_mm) for frame in inputs.frames}


def dxf_hashes(gate: Gate, sources: Sources, inputs: Inputs) -> dict[str, str]:
    """The content hash of each of the model's files, by its path from the contract's folder."""
    names = dict.fromkeys(_names(gate, inputs).values())
    return {path_of(gate, name): _open(gate, sources, name)[0].content_hash for name in names}


def _names(gate: Gate, inputs: Inputs) -> dict[str, str]:
    pattern = gate.contract.geometry.dxf or ""
    return {frame.name: pattern.replace("{frame}", frame.name) for frame in inputs.frames}


def _open(gate: Gate, sources: Sources, name: str) -> tuple[Dxf, float]:
    return open_named(gate, sources, name, gate.contract.geometry.unit, gate.place("geometry"))
