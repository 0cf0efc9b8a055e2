"""Spares a run in which nothing has changed the reading, the measuring and the drawing.

The model is never spared, since it may read anything. It regenerates every case, and only if each comes out
byte for byte as before is the earlier evidence judged again. `verify` and `approve` never come this way.
"""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from sectiongate.cache import recall, remember
from sectiongate.contract.schema import Gate
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.report import Report
from sectiongate.evidence.runs import Case, Recording
from sectiongate.files import hash_bytes, hash_value, read_bytes
from sectiongate.gate.project import has_own_checks, source_files, standing_of
from sectiongate.gate.results import Results, Views
from sectiongate.guard.judge import judge
from sectiongate.guard.lock import Lock, lock_path, read_lock
from sectiongate.sources.library import Sources


class _LastRun(msgspec.Struct):
    fingerprint: str
    lock_hash: str
    cases: list[Case]
    output_hashes: dict[str, str]
    geometry_file_hash: str
    views: Views


def fingerprint(gate: Gate) -> str | None:
    """Of the contract and every source and drawing. None where a run cannot be spared anything."""
    if has_own_checks(gate) or gate.contract.geometry.kind not in ("python", "command"):
        return None
    contents = [hash_bytes(read_bytes(file)) if file.is_file() else None for file in source_files(gate)]
    # Unsorted, because the order of the contract is the order of the report.
    return hash_value([hash_bytes(msgspec.json.encode(gate.contract)), contents])


def note_run(gate: Gate, seen: str, lock: Lock, runs: Recording, geometry_file: bytes, views: Views) -> None:
    """`seen` is the fingerprint from before the run, which is lost if a file was saved meanwhile."""
    if runs.output_hashes and seen == fingerprint(gate):
        cases = [run.case for run in runs.runs]
        last = _LastRun(seen, hash_value(lock), cases, runs.output_hashes, hash_bytes(geometry_file), views)
        remember(["last run", str(gate.path)], last)


def repeat_run(
    gate: Gate, seen: str, results: Results, jobs: int, progress: Callable[[int, int], None] | None
) -> tuple[Report, Views] | None:
    """The last run's result, if this run gives the same. If not, the cases that it ran are kept to resume."""
    from sectiongate.models.runner import Runner

    last, lock = recall(["last run", str(gate.path)], _LastRun), read_lock(lock_path(gate.path))
    if not (
        last
        and lock
        and (last.fingerprint, last.lock_hash) == (seen, hash_value(lock))
        and results.geometry.is_file()
        and hash_bytes(read_bytes(results.geometry)) == last.geometry_file_hash
    ):
        return None
    saved = msgspec.json.decode(last.views[results.report.name], type=Report)
    evidence, planned = saved.evidence, [case for case in last.cases if not case.follows]
    inputs = Inputs(sources=evidence.basis.sources, frames=evidence.frames, measured=evidence.measured)
    with Runner(gate, Sources(gate), inputs, jobs, progress, results.unfinished) as runner:
        runner.announce(planned)
        # In the stages of a whole run, so that no case is run that it would not need.
        for cases in (planned[:1], planned[1:], last.cases[len(planned) :]):
            runner.regenerate(cases)
            if not runner.output_hashes.items() <= last.output_hashes.items():
                break
        else:
            today = replace(judge(evidence, standing_of(gate, lock)), seal=saved.seal)
            if today == saved and runner.model_hashes() == evidence.basis.model_hashes:
                return saved, last.views
        runner.keep()
    return None
