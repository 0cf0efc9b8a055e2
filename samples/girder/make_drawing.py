"""Writes the midspan drawing, with none of the model's code."""

from pathlib import Path

import ezdxf

GIRDER = [(-350, 0), (350, 0), (350, 200), (100, 400), (100, 1550), (600, 1680), (600, 1800)]
GIRDER += [(-600, 1800), (-600, 1680), (-100, 1550), (-100, 400), (-350, 200)]
DECK = [(-1200, 1800), (1200, 1800), (1200, 2020), (-1200, 2020)]

document = ezdxf.new("R2010", units=ezdxf.units.MM)
space = document.modelspace()
for layer in ("GIRDER", "DECK", "DUCTS", "NOTES"):
    document.layers.add(layer)
space.add_lwpolyline(GIRDER, close=True, dxfattribs={"layer": "GIRDER"})
space.add_lwpolyline(DECK, close=True, dxfattribs={"layer": "DECK"})
for level in (150, 330):
    space.add_circle((0, level), 45, dxfattribs={"layer": "DUCTS"})
for row, note in enumerate(("SECTION AT MIDSPAN", "Girder depth 1800 mm", "Duct diameter 90 mm")):
    space.add_text(note, height=60, dxfattribs={"layer": "NOTES", "insert": (-500, -200 - 110 * row)})
document.saveas(Path(__file__).parent / "midspan.dxf")
