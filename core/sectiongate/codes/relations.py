"""Codes for relations between parts."""

from sectiongate.codes.entry import Code

CODES: dict[str, Code] = {
    "RELATION_PART_MISSING": Code(
        "A relation names a part that the model did not make, or made empty.",
        "Correct the name or the model. If the part exists only sometimes, give it `when` or `frames`.",
    ),
    "NOT_CLOSED": Code(
        "An outline that must be closed has a gap or a loose end.", "Build both ends from one point."
    ),
    "POLYGON_SIDES": Code(
        "The part is not one simple polygon with the stated number of sides.",
        "Look for a missing or surplus corner, and check the order of the points.",
    ),
    "NOT_AXIS_ALIGNED": Code(
        "A side is neither horizontal nor vertical.", "Give both ends of that side the same x or the same y."
    ),
    "RADIUS_DIFFERS": Code(
        "The part does not lie on one circle of the stated radius.",
        "Build the arc from its centre and that radius.",
    ),
    "ENDS_APART": Code(
        "The ends of two parts do not meet.", "Start one part from the end point of the other."
    ),
    "END_MISSES": Code(
        "An end does not land on the other part, or on the stated point of it.",
        "Take the end from the other part's geometry, not from a figure of its own.",
    ),
    "NOT_TANGENT": Code(
        "Two parts meet with a kink, or do not meet.",
        "For two arcs, put both centres on one line through the junction.",
    ),
    "OFFSET_DIFFERS": Code(
        "The part is not at the stated offset from the other, all the way along and on the stated side.",
        "Offset the other part by that figure, and check that every term of it reaches the model.",
    ),
    "DISTANCE_DIFFERS": Code(
        "The least distance between two parts is not as stated.", "Check the figures that place each part."
    ),
    "NOT_INSIDE": Code(
        "The part sticks out of the outline that must contain it, or comes too near it.",
        "Check both parts at the place given. A figure below zero is how far it sticks out.",
    ),
    "NOT_CLEAR": Code(
        "Two parts are nearer than their clearance allows.",
        "Check both parts at the place given. A figure below zero is how far one reaches into the other.",
    ),
    "PARTS_OVERLAP": Code("Two parts overlap or cross.", "Trim one part against the other."),
    "OFF_CENTER": Code("The part is not centred on the other.", "Place it from the other part's centre."),
    "MEMBER_COUNT": Code(
        "The part has the wrong number of members.",
        "Check the ends of the range that places them. Unnamed members that touch count as one.",
    ),
    "MEMBER_LENGTH": Code(
        "A member has the wrong length.", "Check the member at the place given, and the unit."
    ),
    "MEMBER_SPACING": Code(
        "Two neighbouring members are not at the stated spacing.",
        "Look for a missing or doubled member, and for a chord used in place of a length along the face.",
    ),
    "MEMBER_ANGLE": Code(
        "A member is not at the stated angle to its face.",
        "Take its direction from the face's normal at that point.",
    ),
    "REQUIRED_PART_MISSING": Code(
        "A required part is missing or empty.", "Make the model produce it under this name."
    ),
    "REQUIRED_FRAME_MISSING": Code(
        "A required frame is missing or has no geometry.",
        "Look for a sheet or a row that was renamed or removed.",
    ),
    "COPY_OF_PART": Code(
        "The part is only a copy of another: no case tells the two apart.",
        "Build it from its own dimensions.",
    ),
    "COPY_OF_TRACE": Code(
        "The part is only a copy of a drawing's linework: no case moves it off that.",
        "Build it from dimensions, and keep the trace as a separate part with `reference = true`.",
    ),
    "MIRRORED_SIDE": Code(
        "One side is the mirror image of the other, although their sources differ.",
        "Build each side from its own cells. If the sources only place the sides, add `about_x`.",
    ),
    "CUSTOM_CHECK_FAILED": Code(
        "One of the project's own checks disagrees. Where it answers True or False, those show as 1 and 0.",
        "Read the function that the relation names, and correct the model.",
    ),
    "CUSTOM_CHECK_BROKEN": Code(
        "One of the project's own checks raised an error or gave no usable answer.",
        "Correct the function. It must return a finite number, or True or False.",
    ),
}
