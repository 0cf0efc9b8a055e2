"""Proves that generated sections follow their workbook and drawings. Each command is a function here."""

from importlib import import_module
from typing import TYPE_CHECKING

from sectiongate.errors import GateError, Refused
from sectiongate.version import __version__

if TYPE_CHECKING:
    from sectiongate.evidence.report import Finding, Report
    from sectiongate.gate.check import check
    from sectiongate.gate.decide import approve, revoke, waive
    from sectiongate.gate.looking import extract, find, inspect
    from sectiongate.gate.record import record
    from sectiongate.gate.relock import lock
    from sectiongate.gate.verify import Verification, verify
    from sectiongate.reports.catalogue import explain

# Imported on first use, because every Dynamo run pays for start-up.
_HOMES = {
    "Finding": "evidence.report",
    "Report": "evidence.report",
    "Verification": "gate.verify",
    "approve": "gate.decide",
    "check": "gate.check",
    "explain": "reports.catalogue",
    "extract": "gate.looking",
    "find": "gate.looking",
    "inspect": "gate.looking",
    "lock": "gate.relock",
    "record": "gate.record",
    "revoke": "gate.decide",
    "verify": "gate.verify",
    "waive": "gate.decide",
}
__all__ = [
    "Finding",
    "GateError",
    "Refused",
    "Report",
    "Verification",
    "__version__",
    "approve",
    "check",
    "explain",
    "extract",
    "find",
    "inspect",
    "lock",
    "record",
    "revoke",
    "verify",
    "waive",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
