"""Codes for reading and confirming values."""

from sectiongate.codes.entry import Code

CODES: dict[str, Code] = {
    "UNIT_CONTRADICTED": Code(
        "The cell's text, number format, label or header gives another unit than the contract does.",
        "Correct the unit in the contract or in the source, whichever is wrong.",
    ),
    "VALUE_NOT_ALLOWED": Code(
        "A value is outside its parameter's range, is none of its choices, or should be a whole number.",
        "Correct the cell, or change what the parameter allows and lock the contract again.",
    ),
    "SOURCES_DISAGREE": Code(
        "A parameter's second source gives another value.",
        "Find out which source is current, and correct the other.",
    ),
    "CONFIRMATION_MISSING": Code(
        "The note or dimension that should confirm a parameter is not there, or gives no clear figure.",
        "Look for it with `sectiongate find`, and correct the parameter's confirm key.",
    ),
    "SELF_CONFIRMATION": Code(
        "A parameter's second source is its first, a copy of it, or tied to it by a formula.",
        "Name a source that was written independently, or remove the confirm key.",
    ),
    "TEXT_GARBLED": Code(
        "Text in a DXF source looks as if it was read in the wrong encoding, so a search may miss it.",
        'Give the source its encoding, like plan = { path = "notes.dxf", encoding = "cp949" }.',
        blocking=False,
    ),
}
