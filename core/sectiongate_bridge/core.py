"""Puts a question to the core, which runs in its own process and its own Python."""

from __future__ import annotations

import hashlib
import json
import os
import subprocess
import tempfile
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from sectiongate_bridge.errors import BridgeError

PROTOCOL = 1
TIME_LIMIT_S = 300.0
_REINSTALL = "Run the sectiongate installer again, then restart this program."

# The last answer to each kind of request, with the hash of the request that it answered.
_remembered: dict[str, tuple[str, bytes]] = {}


def core_python() -> str:
    """The core's interpreter. Inside a host, `sys.executable` is the host itself."""
    if python := os.environ.get("SECTIONGATE_PYTHON"):
        return python
    try:
        return Path(__file__).with_name("core_python.txt").read_text(encoding="utf-8-sig").strip()
    except (OSError, ValueError) as error:
        raise BridgeError(f"The path of the sectiongate core is not recorded. {_REINSTALL}") from error


def ask(request: str, time_limit_s: float = TIME_LIMIT_S, **fields: object) -> dict[str, Any]:
    """The core's answer. Raises BridgeError whenever there is none.

    A request is answered from memory while every file that its last answer rested on is unchanged.
    """
    try:
        question = json.dumps({"protocol": PROTOCOL, "request": request, **fields}, allow_nan=False).encode()
    except (TypeError, ValueError) as error:
        raise BridgeError(f"The input cannot be sent to the core ({error}). Check its values.") from error
    python = core_python()
    # The day counts, because waivers expire.
    key = hashlib.sha256(f"{python} {datetime.now(timezone.utc).date()}".encode() + question).hexdigest()
    last_key, reply = _remembered.pop(request, ("", b""))
    answer: dict[str, Any] = json.loads(reply) if key == last_key else {}
    if not answer or any(_stamp(path) != stamp for path, stamp in answer["restsOn"].items()):
        reply, answer = _run(python, question, time_limit_s)
    if answer.pop("restsOn", None):
        _remembered[request] = key, reply
    return answer


def _stamp(path: str) -> list[int] | None:
    try:
        stat = Path(path).stat()
    except OSError:
        return None
    return [stat.st_size, stat.st_mtime_ns]


def _run(python: str, question: bytes, time_limit_s: float) -> tuple[bytes, dict[str, Any]]:
    # The host's PYTHONHOME and PYTHONPATH name its own Python, whose libraries would break the core's.
    environment = {name: value for name, value in os.environ.items() if not name.upper().startswith("PYTHON")}
    # Files, because a pipe that a hung core's child holds open would outlast the time limit.
    with tempfile.TemporaryFile() as asked, tempfile.TemporaryFile() as said, tempfile.TemporaryFile() as log:
        asked.write(question)
        asked.seek(0)
        try:
            exit_code = subprocess.run(
                # -P: a stray .py file in the host's working folder must not shadow a library.
                [python, "-P", "-X", "utf8", "-m", "sectiongate", "host"],
                stdin=asked,
                stdout=said,
                stderr=log,
                env=environment,
                timeout=time_limit_s,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            raise BridgeError(
                f"The sectiongate core gave no answer in {time_limit_s:g} s and was stopped. "
                "Try again. If it happens again, check fewer frames at a time."
            ) from None
        except OSError as error:
            raise BridgeError(
                f"The sectiongate core cannot be started from {python} ({error.strerror}). {_REINSTALL}"
            ) from error
        said.seek(0)
        log.seek(0)
        reply, last_words = said.read(), log.read().decode(errors="replace").strip().splitlines()[-1:]
    try:
        answer = json.loads(reply)
    except ValueError:
        answer = None
    if isinstance(answer, dict) and "error" in answer:
        raise BridgeError(answer["error"])
    if exit_code or not isinstance(answer, dict):
        cause = last_words[0] if last_words else f"exit code {exit_code}"
        raise BridgeError(
            f"The sectiongate core at {python} stopped without an answer ({cause}). {_REINSTALL}"
        )
    return reply, answer
