"""The core's side of the bridge: one JSON request in, one answer out."""

import platform
import sys

import msgspec

from sectiongate.errors import GateError
from sectiongate.hosts import requests
from sectiongate.version import __version__

_REINSTALL = "Run `sectiongate install` again, then restart the host."


class _Envelope(msgspec.Struct):
    protocol: int


def reply_to(question: bytes) -> bytes:
    """Whatever stops a request comes back as {"error": message}."""
    try:
        return msgspec.json.encode(_answer(_decoded(question)))
    except GateError as error:
        return msgspec.json.encode({"error": str(error)})


def _decoded(question: bytes) -> requests.AnyRequest:
    try:
        if msgspec.json.decode(question, type=_Envelope).protocol != requests.PROTOCOL:
            raise GateError("The adapter", f"it is not the one of sectiongate {__version__}.", _REINSTALL)
        return msgspec.json.Decoder[requests.AnyRequest](requests.AnyRequest).decode(question)
    except msgspec.DecodeError as error:
        raise GateError("The host's request", f"it cannot be read ({error}).", _REINSTALL) from error


def _answer(request: requests.AnyRequest) -> object:
    # Each request imports only what it needs, because a host waits for every start of the core.
    if isinstance(request, requests.Version):
        python = {"python": platform.python_version(), "executable": sys.executable}
        return {"version": __version__, "echo": request.echo, **python}
    if isinstance(request, requests.Find):
        from pathlib import Path

        from sectiongate.sources.search import find

        return find(request.text, list(map(Path, request.paths)))
    if isinstance(request, requests.Parameters | requests.Plan):
        from sectiongate.hosts.planning import describe

        return describe(request)

    from sectiongate.hosts import judging

    match request:
        case requests.Record():
            return judging.export(request)
        case requests.Check():
            return judging.check_runs(request)
        case requests.Status():
            return judging.status(request)
        case requests.Approve():
            return judging.approve_result(request)
        case requests.Preloft():
            return judging.check_before_loft(request)
        case requests.Lofts():
            return judging.trial_lofts(request)
