"""Serves the studio to the browser of the person who started it, and to nobody else."""

import os
import secrets
import traceback
from contextlib import nullcontext, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from inspect import isfunction, signature
from pathlib import Path
from socketserver import TCPServer
from typing import Any
from urllib.parse import parse_qsl

import msgspec

from sectiongate.errors import GateError
from sectiongate.studio.desk import Desk
from sectiongate.studio.document import Conflict
from sectiongate.studio.sketch import advice

_LOOPBACK = "127.0.0.1"
_MAX_REQUEST_BYTES = 2**24
_HERE = Path(__file__).parent
# The page is a fixed list of files, so that no address is ever made into a path.
_PAGE = {path.name: path for path in (*(_HERE / "page").iterdir(), _HERE.parent / "reports/page/report.css")}
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_REQUESTS = {name for name, member in vars(Desk).items() if isfunction(member) and name[0] != "_"}
_SHOWN = {"tile": "image/png", "thumbnail": "image/png", "report": "text/html; charset=utf-8"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# The report carries its script and styles inside it. The sandbox keeps it from making any request.
_REPORT_POLICY = (
    "sandbox allow-scripts allow-modals; default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline'; frame-ancestors 'self'"
)


class Studio(ThreadingHTTPServer):
    # On Windows, reuse would let another program listen on the same port.
    allow_reuse_address = os.name != "nt"
    request_queue_size = 64

    def __init__(self, gate: Path, port: int = 0) -> None:
        self.desk, self.token = Desk(gate), secrets.token_urlsafe(24)
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            problem = f"cannot listen on port {port} ({error.strerror})."
            raise GateError("--port", problem, "Leave it out, and a free one is chosen.") from error

    def server_bind(self) -> None:
        # HTTPServer's own would look the computer's name up, which can take seconds with no network.
        TCPServer.server_bind(self)
        self.server_port = self.server_address[1]

    @property
    def address(self) -> str:
        # In the path, the token goes with every relative address, and to no other program as a cookie would.
        return f"http://{_LOOPBACK}:{self.server_port}/{self.token}/"


class _Handler(BaseHTTPRequestHandler):
    server: Studio
    timeout = 60

    def log_message(self, format: str, *args: Any) -> None:
        """Silent, since every address holds the token."""

    def handle(self) -> None:
        # Browsers hang up on the tiles that they no longer need.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        if (name := self._admitted()) is None:
            return
        if name in _SHOWN:
            self._answer(name, dict(parse_qsl(self.path.partition("?")[2])))
        elif file := _PAGE.get(name or "index.html"):
            self._send(HTTPStatus.OK, f"{_TYPES[file.suffix]}; charset=utf-8", file.read_bytes())
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def do_POST(self) -> None:
        if (name := self._admitted()) is None:
            return
        length = self.headers.get("Content-Length", "")
        if name not in _REQUESTS - _SHOWN.keys():
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such request.")
        elif not (length.isdecimal() and len(length) < 10 and int(length) <= _MAX_REQUEST_BYTES):
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "A request may have 16 MiB at most.")
        else:
            self._answer(name, self.rfile.read(int(length)))

    def _admitted(self) -> str | None:
        """What is asked for, or None once the request has been refused."""
        host, origin = self.headers.get("Host"), self.headers.get("Origin")
        token, slash, name = self.path.partition("?")[0][1:].partition("/")
        if (
            host in [f"{own}:{self.server.server_port}" for own in (_LOOPBACK, "localhost")]
            and (origin == f"http://{host}" or (origin is None and self.command == "GET"))
            and secrets.compare_digest(token.encode(), self.server.token.encode())
            and slash
        ):
            return name
        self._refuse(HTTPStatus.FORBIDDEN, "Open the whole address that `sectiongate studio` printed.")
        return None

    def _answer(self, name: str, sent: bytes | dict[str, str]) -> None:
        desk = self.server.desk
        method = getattr(desk, name)
        try:
            given = msgspec.json.decode(sent, type=dict[str, Any]) if isinstance(sent, bytes) else sent
            arguments = {
                key: msgspec.convert(given.get(key, one.default), one.annotation, strict=name not in _SHOWN)
                for key, one in signature(method).parameters.items()
            }
        except (msgspec.DecodeError, RecursionError) as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, f"This request is malformed: {error}.")
        try:
            with nullcontext() if name == "job" else desk.turn:
                answer = method(**arguments)
        except GateError as error:
            status = HTTPStatus.CONFLICT if isinstance(error, Conflict) else HTTPStatus.UNPROCESSABLE_ENTITY
            return self._refuse(status, advice(error), error.where.replace(f"{desk.path.parent}{os.sep}", ""))
        except Exception:
            traceback.print_exc()
            message = "The studio has a fault of its own here. Its window has the details; your work is safe."
            return self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, message)
        if name == "report":
            return self._send(HTTPStatus.OK, _SHOWN[name], answer.encode(), _REPORT_POLICY)
        content = answer if name in _SHOWN else msgspec.json.encode(answer)
        return self._send(HTTPStatus.OK, _SHOWN.get(name, "application/json"), content)

    def _refuse(self, status: HTTPStatus, message: str, where: str = "") -> None:
        self._send(status, "application/json", msgspec.json.encode({"message": message, "where": where}))

    def _send(self, status: HTTPStatus, kind: str, content: bytes, policy: str = _POLICY) -> None:
        self.send_response(status)
        for header, value in {
            "Content-Type": kind,
            "Content-Length": str(len(content)),
            "Content-Security-Policy": policy,
            "Cache-Control": "no-store",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }.items():
            self.send_header(header, value)
        self.end_headers()
        self.wfile.write(content)
