"""Codes for relations between parts."""

from sectiongate.codes.entry import Code

CODES: dict[str, Code] = {}
