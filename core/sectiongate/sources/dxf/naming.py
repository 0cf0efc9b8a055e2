"""A DXF as a contract names it: by its path, or by its key under [sources]."""

from pathlib import Path

from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError
from sectiongate.sources.dxf import Dxf, is_cad, open_dxf
from sectiongate.sources.library import Sources
from sectiongate.units import MM_PER


def path_of(gate: Gate, name: str) -> str:
    """From the contract's folder, with /."""
    return (gate.contract.source(name).path if name in gate.contract.sources else name).replace("\\", "/")


def names_dxf(gate: Gate, name: str) -> bool:
    return is_cad(Path(path_of(gate, name)))


def open_named(gate: Gate, sources: Sources, name: str, unit: str | None, where: str) -> tuple[Dxf, float]:
    """The file and the millimetres in one of its units."""
    if name in gate.contract.sources:
        dxf, source_unit = sources.dxf(name), gate.contract.source(name).unit
    else:
        dxf, source_unit = open_dxf(gate.file(name)), None
    if unit and source_unit and unit != source_unit:
        raise GateError(where, f"the unit is {unit} here, but {source_unit} under [sources].", "Keep one.")
    if not (unit := unit or source_unit):
        problem = "a DXF needs its unit stated, since the one in its header is often absent or wrong."
        raise GateError(where, problem, 'Add unit = "mm" (or cm, m, in, ft).')
    return dxf, MM_PER[unit]
