"""Codes for the pre-loft check."""

from sectiongate.codes.entry import Code

CODES: dict[str, Code] = {}
