"""The DXF of general notes, which repeats two of the workbook's figures."""

from pathlib import Path

import ezdxf

NOTES = (
    "GENERAL NOTES",
    "1. Dimensions are in millimetres unless noted.",
    "2. Support types follow the ground class mapped at the face.",
    "3. Install rock bolts at 90%%d to the excavation line.",
    "4. Drill grout holes every 1.5 m along the grouting ring.",
    "5. Lap forepoling by at least 6.0 m.",
)


def write_notes(path: Path) -> None:
    document = ezdxf.new("R2010")
    document.layers.add("NOTES")
    document.layers.add("BORDER")
    space = document.modelspace()
    space.add_lwpolyline([(0, 0), (297, 0), (297, 210), (0, 210)], close=True, dxfattribs={"layer": "BORDER"})
    for row, note in enumerate(NOTES):
        space.add_text(note, height=4, dxfattribs={"layer": "NOTES", "insert": (20, 180 - 10 * row)})
    document.saveas(path)
