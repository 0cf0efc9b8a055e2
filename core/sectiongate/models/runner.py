"""Regenerates a python or command model for each case."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from threading import Lock
from typing import Self

from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError, listed
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.runs import Case, Run
from sectiongate.files import hash_bytes
from sectiongate.models.hashes import declared_files, model_hashes, relative_name
from sectiongate.models.processes import Processes
from sectiongate.models.programs import CommandProgram, Outcome, PythonProgram
from sectiongate.models.resume import FinishedCases
from sectiongate.models.snapshots import SnapshotReader
from sectiongate.sources.library import Sources

Progress = Callable[[int, int], None]


class Runner:
    """A context manager. With a `work_folder`, a run that is stopped resumes from its finished cases."""

    def __init__(
        self,
        gate: Gate,
        sources: Sources,
        inputs: Inputs,
        jobs: int = 1,
        progress: Progress | None = None,
        work_folder: Path | None = None,
    ) -> None:
        self._gate, self._progress = gate, progress or (lambda done, total: None)
        self._announced: set[str] = set()
        self._done: set[str] = set()
        self._kept: dict[str, bytes] = {}
        self._keeping = False
        self.output_hashes: dict[str, str] = {}  # by case: of what the model gave, its error included
        self._cleanup, self._reader = ExitStack(), SnapshotReader()
        self._processes, self._threads = Processes(gate.path.parent), ThreadPoolExecutor(max(jobs, 1))
        self._program = (
            PythonProgram(gate, inputs, self._processes, self._cleanup)
            if gate.contract.geometry.python
            else CommandProgram(gate, sources, inputs, self._processes)
        )
        self._code = model_hashes(gate, [*self._program.code, *declared_files(gate)])
        self._hashes = self._code | model_hashes(gate, self._program.data)
        given = (gate.path, *map(sources.path, gate.contract.sources))
        self._not_the_model = set(map(self._name_of, given))
        self._noting = Lock()
        self._finished = work_folder and FinishedCases(gate, inputs, work_folder, self._code)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self._cleanup.close()
        self._processes.close()
        self._threads.shutdown(cancel_futures=True)
        self._cleanup.close()
        if self._finished and not self._keeping and (kind is None or issubclass(kind, GateError)):
            self._finished.discard()

    def keep(self) -> None:
        """Leaves the finished cases behind, for the next runner to resume from."""
        self._keeping = True

    def announce(self, cases: Sequence[Case]) -> None:
        """Counts cases that are yet to be run towards the progress, those already finished as done."""
        for case in cases:
            if case.id not in self._announced and self._finished and (kept := self._finished.get(case)):
                self._kept[case.id], self.output_hashes[case.id], files = kept
                self._note_files(Outcome(read=tuple(files)))
                self._done.add(case.id)
            self._announced.add(case.id)
        self._progress(len(self._done), len(self._announced))

    def run(self, cases: Sequence[Case]) -> list[Run]:
        """A crash is a run with an error."""
        return [self._as_run(case, outcome) for case, outcome in self._outcomes(cases)]

    def regenerate(self, cases: Sequence[Case]) -> None:
        """As `run`, for `output_hashes` alone."""
        for _ in self._outcomes(cases):
            pass

    def _outcomes(self, cases: Sequence[Case]) -> Iterator[tuple[Case, Outcome]]:
        self.announce(cases)
        futures = [self._threads.submit(self._regenerate, case) for case in cases]
        for case in cases:
            future = futures.pop(0)
            # On Windows, Ctrl-C does not interrupt a wait that has no time limit.
            while not wait([future], timeout=0.2).done:
                pass
            yield case, future.result()
            self._done.add(case.id)
            self._progress(len(self._done), len(self._announced))

    def model_hashes(self) -> dict[str, str]:
        """Of the files that the model is made of. Raises GateError if its code changed under the run."""
        files = (file for name in self._hashes if (file := self._gate.file(name)).is_file())
        steady = dict(model_hashes(self._gate, files).items() & self._hashes.items())
        code = {name for name in self._hashes if name.endswith(".py")} | self._code.keys()
        if edited := sorted(code - steady.keys()):
            problem = f"{listed(edited)} changed while the cases were running."
            raise GateError(self._gate.path, problem, "Run it again.")
        return dict(sorted(steady.items()))

    def _regenerate(self, case: Case) -> Outcome:
        if case.id in self._kept:
            return Outcome(self._kept.pop(case.id))
        outcome = self._program.run(case)
        # Evidence is the same wherever the project lies.
        outcome = outcome._replace(error=outcome.error.replace(str(self._gate.path.parent), "."))
        output_hash = hash_bytes(outcome.error.encode(errors="replace") or outcome.snapshot)
        self.output_hashes[case.id], hashes = output_hash, self._note_files(outcome)
        if self._finished and not outcome.error:
            self._finished.put(case, outcome.snapshot, output_hash, hashes)
        return outcome

    def _note_files(self, outcome: Outcome) -> dict[str, str]:
        """Hashes what the model has read for the first time. What it writes is no part of it."""
        with self._noting:
            self._not_the_model.update(map(self._name_of, outcome.written))
            read = set(filter(None, map(self._name_of, outcome.read))) - self._hashes.keys()
            files = (self._gate.file(name) for name in read - self._not_the_model)
            self._hashes |= model_hashes(self._gate, filter(Path.is_file, files))
            self._hashes = {
                name: known for name, known in self._hashes.items() if name not in self._not_the_model
            }
            return dict(self._hashes)

    def _name_of(self, file: Path) -> str:
        """The same however the project was reached. Empty for data from elsewhere, such as a font."""
        real = file.resolve()
        for folder in (self._gate.path.parent, *(code.parent for code in self._program.code[:1])):
            if real.is_relative_to(folder.resolve()):
                return relative_name(self._gate, folder / real.relative_to(folder.resolve()))
        return relative_name(self._gate, file) if file.suffix == ".py" else ""

    def _as_run(self, case: Case, outcome: Outcome) -> Run:
        error = outcome.error
        if not error:
            try:
                return Run(case=case, frames=self._reader.frames(outcome.snapshot, "Its snapshot"))
            except GateError as unreadable:
                error = str(unreadable)
        return Run(case=case, frames={}, error=error)
