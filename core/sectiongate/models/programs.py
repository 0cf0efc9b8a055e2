"""The two kinds of model that the gate runs itself: a Python function and a command."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import pairwise
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple

import msgspec

from sectiongate.contract.parts import PLACEHOLDER
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.readings import BASELINE
from sectiongate.evidence.runs import Case
from sectiongate.files import read_text
from sectiongate.models import worker
from sectiongate.models.copies import BookCopies
from sectiongate.models.hashes import imported_files
from sectiongate.models.processes import Process, Processes, end, hang_up, tail, time_limit
from sectiongate.models.snapshots import pack_snapshot
from sectiongate.sources.library import Sources

# An argument of such a kind that changes during the run is the command's log, not an edit to the model.
_MAY_BE_OUTPUT = ("", ".log", ".out", ".txt", ".csv", ".json", ".jsonl")


class Outcome(NamedTuple):
    snapshot: bytes = b""  # packed
    error: str = ""
    read: tuple[Path, ...] = ()  # files that the model was seen to read
    written: tuple[Path, ...] = ()


def _too_slow(gate: Gate) -> Outcome:
    limit_s = gate.contract.geometry.time_limit_s
    return Outcome(error=f"It was stopped at the limit of {limit_s:g} s (time_limit_s under [geometry]).")


class PythonProgram:
    def __init__(self, gate: Gate, inputs: Inputs, processes: Processes, cleanup: ExitStack) -> None:
        file, _, self._function = str(gate.contract.geometry.python).rpartition(":")
        self._gate, self._processes, self._cleanup, self._path = gate, processes, cleanup, gate.file(file)
        self._stations = {frame.name: frame.station_mm for frame in inputs.frames}
        self._counts = [name for name, terms in gate.contract.parameters.items() if terms.is_count]
        self._idle: SimpleQueue[tuple[Process, IO[bytes]]] = SimpleQueue()
        self.code = imported_files(self._path)
        self.data: list[Path] = []

    def _start(self) -> tuple[Process, IO[bytes]]:
        log = self._cleanup.enter_context(TemporaryFile())  # noqa: SIM115
        words = [sys.executable, "-P", worker.__file__, str(self._path), self._function]
        process = self._processes.start(words, log, piped=True)
        self._cleanup.callback(hang_up, process)
        return process, log

    def run(self, case: Case) -> Outcome:
        try:
            process, log = self._idle.get_nowait()
        except Empty:
            process, log = self._start()
        if case.id == BASELINE:
            # The baseline has a process to itself, and its repeat comes last in another. So state that is
            # made on import shows as surely as state that builds up from call to call.
            self._idle.put(self._start())
        assert process.stdin and process.stdout
        request = [
            (frame, self._stations.get(frame), self._with_counts(values))
            for frame, values in case.values.items()
        ]
        said, snapshot = {}, b""
        with time_limit(process, self._gate.contract.geometry.time_limit_s) as expired, suppress(OSError):
            process.stdin.write(msgspec.json.encode(request) + b"\n")
            process.stdin.flush()
            if (status := process.stdout.readline()).endswith(b"\n"):
                said = json.loads(status)
                snapshot = process.stdout.read(said["bytes"])
        if expired.is_set():
            return _too_slow(self._gate)
        if len(snapshot) != said.get("bytes"):
            end(process)
            return Outcome(error=f"Python ended with exit code {process.returncode}. {tail(log)}".strip())
        if case.id == BASELINE:
            hang_up(process)
        else:
            self._idle.put((process, log))
        read, written = (tuple(map(Path, said[key])) for key in ("read", "written"))
        return Outcome(snapshot, said["error"], read, written)

    def _with_counts(self, values: dict[str, float | str]) -> dict[str, float | str]:
        """A count arrives as an int, which range() needs. One that is not whole is never rounded."""
        return values | {name: int(n) for name in self._counts if (n := float(values[name])).is_integer()}


class CommandProgram:
    def __init__(self, gate: Gate, sources: Sources, inputs: Inputs, processes: Processes) -> None:
        self._gate, self._processes, self._books = gate, processes, BookCopies(gate, sources, inputs)
        self._places = {name: sources.path(name) for name in gate.contract.sources}
        program, *self._arguments = gate.contract.geometry.command or ()
        program = program.replace("{python}", sys.executable)
        beside = shutil.which(str(gate.file(program))) or shutil.which(program, path=gate.path.parent)
        if not (found := beside or shutil.which(program)):
            raise GateError(
                gate.place("geometry.command"),
                f'there is no program "{program}".',
                "Give its path, and each of its arguments as an item of its own.",
            )
        self._program = str(Path(found).absolute())
        named = [file for file in _files_in(gate, self._arguments) if file not in self._places.values()]
        if Path(found).is_relative_to(gate.path.parent) and not Path(found).stem.startswith("python"):
            named.append(Path(found))
        self.data = [file for file in named if file.suffix.lower() in _MAY_BE_OUTPUT]
        self.code = [
            part
            for file in named
            if file not in self.data
            for part in (imported_files(file) if file.suffix.lower() == ".py" else [file])
        ]

    def run(self, case: Case) -> Outcome:
        # A new folder with a random name for every case: nothing to tell them apart by, nothing left over.
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder, TemporaryFile() as log:
            out = Path(folder, "snapshot.json")
            places = self._places | self._books.write(case, Path(folder, "sources")) | {"out": out}
            words = [
                PLACEHOLDER.sub(lambda match: str(places.get(match[1], match[0])), word)
                for word in self._arguments
            ]
            try:
                process = self._processes.start([self._program, *words], log, piped=False)
            except (OSError, ValueError) as error:
                return Outcome(error=f"It could not be started: {error}")
            with time_limit(process, self._gate.contract.geometry.time_limit_s) as expired:
                code = process.wait()
            if expired.is_set():
                return _too_slow(self._gate)
            if code == 0 and out.is_file():
                try:
                    return Outcome(pack_snapshot(read_text(out), out))
                except GateError as error:
                    return Outcome(error=f"Its snapshot cannot be read: {error.problem}")
            problem = f"It ended with exit code {code}." if code else "It wrote no snapshot to {out}."
            return Outcome(error=f"{problem} {tail(log).replace(folder, '')}".strip())


def _files_in(gate: Gate, arguments: list[str]) -> Iterator[Path]:
    for option, word in pairwise(["", *arguments]):
        module = word.replace(".", "/")
        for name in (
            (f"{module}.py", f"{module}/__main__.py") if option == "-m" else (word.rpartition("=")[2],)
        ):
            # An argument may be a line of code, far too long for a file name.
            with suppress(OSError, ValueError):
                if gate.file(name).is_file():
                    yield gate.file(name)
