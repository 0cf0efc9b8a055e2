"""The only place that judges: raw measurements against the locked policy."""
