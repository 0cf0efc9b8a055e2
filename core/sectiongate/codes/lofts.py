"""Codes for the pre-loft check."""

from sectiongate.codes.entry import Code

CODES: dict[str, Code] = {
    "LOFT_OF_REFERENCE": Code(
        "A part marked `reference = true` is audit linework, and cannot be lofted.",
        "Loft a part that is built from dimensions.",
    ),
    "LOFT_TOO_FEW_PROFILES": Code(
        "A loft needs at least two profiles in neighbouring frames.", "Add a frame where the part ends."
    ),
    "LOFT_PROFILE_MISSING": Code(
        "A frame lacks the part that is lofted through it.",
        "Correct the name or the model, or limit the loft or the part with `frames`.",
    ),
    "LOFT_STATION_MISSING": Code(
        "A frame has no station, so its place in the loft is unknown.", "Give it a station."
    ),
    "LOFT_DUPLICATE_STATION": Code(
        "Two frames of one loft have the same station.",
        "Correct the station. For a step in the section, split the loft in two with `frames`.",
    ),
    "LOFT_PLANE_MISSING": Code(
        "Some frames of the loft carry a plane in 3D, and this one does not.",
        "Export a plane for every frame.",
    ),
    "LOFT_OUT_OF_PLANE": Code(
        "A profile does not lie in its frame's plane.", "Project its curves onto the plane."
    ),
    "LOFT_OPEN_LOOP": Code("A profile is not a closed loop.", "Add the curve that closes it."),
    "LOFT_GAP": Code(
        "Two curves of a profile nearly meet, but leave a gap.", "Build both ends from one point."
    ),
    "LOFT_BRANCH": Code(
        "More than two curves of a profile meet at one point.", "Remove the stray or doubled curve."
    ),
    "LOFT_SELF_INTERSECTION": Code("A profile crosses or touches itself.", "Check the order of its points."),
    "LOFT_ZERO_AREA": Code(
        "A loop encloses no area.", "Look for a thickness of zero, or leave the loop out."
    ),
    "LOFT_SHORT_SEGMENT": Code(
        "A segment is under Revit's short-curve tolerance, so Revit cannot make it.",
        "Remove it, and join its neighbours.",
    ),
    "LOFT_SINGLE_CURVE": Code("A loop is one closed curve, which Revit refuses to loft.", "Split it in two."),
    "LOFT_HOLE_ESCAPES": Code(
        "A hole touches, crosses or has left the loop around it.",
        "Check the figures that size and place the hole.",
    ),
    "LOFT_LOOP_COUNT": Code(
        "The number of holes or of outlines changes between neighbouring frames.",
        "End one loft and start another there, with `frames`, or loft the void on its own and subtract it.",
    ),
    "LOFT_PROFILES_CROSS": Code(
        "Neighbouring profiles touch or cross in 3D, or the loft turns back on itself.",
        "Ease the bend or narrow the section, and check that the planes follow the stations.",
    ),
    "LOFT_SURFACE_CUTS_ITSELF": Code(
        "The ruled surface between two neighbouring profiles cuts itself.",
        "Add frames between the two, so that the shape changes gradually.",
    ),
    "LOFT_WINDING": Code(
        "A profile runs the other way round. A kernel allows it, but may twist the loft.",
        "Reverse the profile.",
        blocking=False,
    ),
    "LOFT_START_POINT": Code(
        "A profile starts at another vertex. A kernel allows it, but may twist the loft.",
        "Start every profile at the same vertex.",
        blocking=False,
    ),
    "LOFT_SEGMENT_COUNT": Code(
        "Profiles differ in their number of segments. A kernel allows it, but chooses the pairing itself.",
        "Split segments until the numbers agree.",
        blocking=False,
    ),
    "STITCH_WINDING": Code(
        "A profile runs the other way round, so stitched faces cross and give a mesh, not a solid.",
        "Reverse the profile.",
    ),
    "STITCH_START_POINT": Code(
        "A profile starts at another vertex, so stitched faces twist and give a mesh, not a solid.",
        "Start every profile at the same vertex.",
    ),
    "STITCH_SEGMENT_COUNT": Code(
        "Profiles differ in their number of segments, so they cannot be stitched vertex to vertex.",
        "Split segments until the numbers agree.",
    ),
    "SHELL_OPEN": Code(
        "The stitched shell has edges that belong to one face only.",
        "Give every profile the same number of vertices.",
    ),
    "SHELL_NOT_MANIFOLD": Code(
        "The stitched shell has edges that more than two faces share.", "Move apart the profiles that touch."
    ),
    "SHELL_ORIENTATION": Code(
        "Faces of the stitched shell disagree about which side is out.",
        "Run every profile the same way round.",
    ),
    "SHELL_FACE_WARPED": Code(
        "A four-sided face of the stitched shell is not planar.",
        'Split each face into two triangles in the model, and say faces = "triangles".',
    ),
    "SHELL_VOLUME": Code(
        "The stitched shell encloses no volume, or is inside out.",
        "Check the order and the direction of the profiles.",
    ),
}
