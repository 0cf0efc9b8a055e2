"""A local page for writing a contract."""
