"""Codes for reading and confirming values."""

from sectiongate.codes.entry import Code

CODES: dict[str, Code] = {}
