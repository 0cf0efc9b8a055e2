"""Writes the tunnel's workbook and DXF into the folder above this one."""

from pathlib import Path

from design import sections
from drawings import scans
from notes import write_notes
from workbook import write_workbook

SEED = 7

folder = Path(__file__).resolve().parents[1]
write_workbook(folder / "tunnel.xlsx", sections(SEED), scans(SEED))
write_notes(folder / "notes.dxf")
