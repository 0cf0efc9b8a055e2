"""Codes for what only Dynamo or Revit can see."""

from sectiongate.codes.entry import Code

CODES: dict[str, Code] = {}
