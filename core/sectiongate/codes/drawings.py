"""Codes for the comparison with drawings."""

from sectiongate.codes.entry import Code

CODES: dict[str, Code] = {
    "RASTER_MISMATCH": Code(
        "Too much of a part lies too far from its stroke in the drawing, or the stroke from the part.",
        "Correct the model or the cell that drives it. If the picture shows that the role selects other ink "
        "too, trace it more closely.",
    ),
    "RASTER_LOCAL_FAULT": Code(
        "A part follows its stroke except in one place: a dent, gap, spur, chord or end that stops short.",
        "Look at the ringed place in the picture, and correct the model there. If the ink is "
        "another part's, trace the role more closely.",
    ),
    "RASTER_OVERHANG": Code(
        "A part carries on well past the end of its stroke.",
        "Shorten the part or extend the trace. If the drawing shows only a piece of it, set partial = true.",
    ),
    "ROLE_PART_MISSING": Code(
        "The drawing shows a part for which the model has no curves in this frame.",
        "Make the model produce the part, or correct the role's part name.",
    ),
    "ROLE_HAS_NO_INK": Code(
        "A role's trace, box or layer holds no stroke: only paper, speckle or lines that cross it.",
        "Move the role onto the drawn line. Pixels count from the top left of the image as stored.",
    ),
    "ROLE_CANNOT_FAIL": Code(
        "A role would pass wherever the model lay, as on solid ink, so its pass would prove nothing.",
        "Select a line with paper beside it. For a filled shape, trace its edge.",
    ),
    "NUMERIC_AUTHORITY_DIFF": Code(
        "A cell and the drawn symbol disagree. The cell rules, and a person must decide the difference.",
        "Decide it by name when you approve, or have the drawing corrected.",
        blocking=False,
    ),
    "ROLE_RULED_INVALID": Code(
        "The contract rules that a role's stroke is no valid evidence, so it is not scored.",
        "Nothing, while the reason holds. Remove `invalid` once the drawing is corrected.",
        blocking=False,
    ),
    "INVALID_STROKE_SCORED": Code(
        "A stroke that one role rules invalid is scored by another.",
        "Move or remove the role that scores it, or withdraw the ruling.",
        integrity=True,
    ),
    "CALIBRATION_PART_OFF_ANCHORS": Code(
        "A calibration part is missing, or passes through fewer than two anchors.",
        "Correct the part or the anchors. List under calibration only the parts that the anchors came from.",
    ),
    "CONDITIONAL_PART_NOT_SCORED": Code(
        "A part that only some frames have is in this frame and drawn, but no role scores it here.",
        "Give it a role in this frame's drawing, or list it under not_drawn with the reason.",
    ),
    "DRAWING_BLIND_SPOT": Code(
        "The drawing has long strokes that no role claims, so the model was not compared with them.",
        "Look at them in the picture. If one is a part of the section, model it and give it a role.",
        blocking=False,
    ),
}
