"""Writes the tunnel's workbook and DXF: python samples/tunnel/make [FOLDER]"""

import sys
from pathlib import Path

from design import sections
from drawings import scans
from notes import write_notes
from workbook import write_workbook

SEED = 7

folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1]
folder.mkdir(parents=True, exist_ok=True)
write_workbook(folder / "tunnel.xlsx", sections(SEED), scans(SEED))
write_notes(folder / "notes.dxf")
