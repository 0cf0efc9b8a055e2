"""Proves that generated sections follow their workbook and drawings."""
