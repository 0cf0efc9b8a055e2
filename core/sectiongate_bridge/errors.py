"""The one exception of the adapters."""


class BridgeError(Exception):
    """Means "could not run". Its text is whole sentences with a remedy, ready to show."""
