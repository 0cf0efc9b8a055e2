"""Starts a model's processes, and makes sure that they end."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Lock, Timer
from typing import IO

Process = subprocess.Popen[bytes]

_TAIL_BYTES = 2000
_GRACE_S = 0.5


class Processes:
    """All that one run has started. No shell is involved."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._running: set[Process] = set()
        self._lock, self._closed = Lock(), False

    def start(self, words: Sequence[str], log: IO[bytes], *, piped: bool) -> Process:
        """Its messages go to `log`. With `piped`, the caller talks to it over standard input and output."""
        if words[0].lower().endswith((".bat", ".cmd")):
            # Windows runs a batch file through its shell, and only a word with a space gets quotes.
            for word in words:
                if set(word) & set('%"' if " " in word else '%"&|<>^'):
                    raise ValueError(
                        f"a batch file would misread {word}. Rename it, or run the program itself."
                    )
        with self._lock:
            if self._closed:
                raise InterruptedError
            process = subprocess.Popen(
                words,
                cwd=self._folder,
                env=os.environ | {"PYTHONIOENCODING": "utf-8", "PYTHONDONTWRITEBYTECODE": "1"},
                stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
                stdout=subprocess.PIPE if piped else log,
                stderr=log,
                start_new_session=True,  # so that what it starts can be ended with it
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            self._running.add(process)
            return process

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._running:
            end(process)


def hang_up(process: Process) -> None:
    """Closes its pipes, on which a worker ends by itself, and gives it a moment to tidy up."""
    for pipe in (process.stdin, process.stdout):
        if pipe:
            with suppress(OSError):
                pipe.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(_GRACE_S)


def end(process: Process) -> None:
    """Ends the process and those that it started."""
    if process.poll() is None:
        with suppress(OSError):
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
            else:
                os.killpg(process.pid, 9)
        process.kill()
    process.wait()


@contextmanager
def time_limit(process: Process, limit_s: float) -> Iterator[Event]:
    """The event is set if the process had to be ended."""
    expired = Event()

    def expire() -> None:
        expired.set()
        end(process)

    timer = Timer(min(limit_s, 1e6), expire)
    timer.start()
    try:
        yield expired
    finally:
        timer.cancel()


def tail(log: IO[bytes]) -> str:
    log.seek(max(log.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
    return log.read().decode("utf-8", "replace").replace("\r\n", "\n").strip()
