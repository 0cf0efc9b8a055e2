"""Readers for workbooks, DXF files and drawings. Nothing here writes to a user's file."""
