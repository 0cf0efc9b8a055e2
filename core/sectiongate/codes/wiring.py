"""Codes for dimensions and wiring."""

from sectiongate.codes.entry import Code

CODES: dict[str, Code] = {}
