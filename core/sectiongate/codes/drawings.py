"""Codes for the comparison with drawings."""

from sectiongate.codes.entry import Code

CODES: dict[str, Code] = {}
