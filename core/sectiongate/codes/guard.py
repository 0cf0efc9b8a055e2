"""Codes for the lock, the guard and approvals."""

from sectiongate.codes.entry import Code

CODES: dict[str, Code] = {}
