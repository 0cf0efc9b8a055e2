"""A gate with its sources read: where every command starts."""

import glob
from pathlib import Path
from typing import NamedTuple

from sectiongate.contract.drawings import file_of
from sectiongate.contract.load import load_gate
from sectiongate.contract.policy import POLICY
from sectiongate.contract.schema import Gate
from sectiongate.evidence.decisions import DECISIONS_FORMAT, Decisions
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.readings import Fault
from sectiongate.files import read_stored
from sectiongate.gate.results import AnyPath, results_of
from sectiongate.guard.lock import Lock, today
from sectiongate.guard.terms import LockedTerms, drift, terms_of
from sectiongate.guard.verdict import Standing
from sectiongate.sources.inputs import read_inputs
from sectiongate.sources.library import Sources


class Project(NamedTuple):
    gate: Gate
    sources: Sources
    inputs: Inputs
    terms: LockedTerms

    def drift_faults(self, lock: Lock) -> tuple[Fault, ...]:
        lines = drift(lock.terms, self.terms)
        return tuple(Fault(code="LOCKED_THRESHOLD_DRIFT", key="lock", message=line) for line in lines)


def open_project(path: AnyPath) -> Project:
    return project_of(load_gate(Path(path)))


def project_of(gate: Gate) -> Project:
    sources = Sources(gate)
    inputs = read_inputs(gate, sources)
    return Project(gate, sources, inputs, terms_of(gate.contract, (frame.name for frame in inputs.frames)))


def source_files(gate: Gate) -> list[Path]:
    """Each file that a source or a drawing could be read from."""
    contract = gate.contract
    names = [contract.source(name).path for name in contract.sources]
    files = list(map(gate.file, names))
    for drawing in contract.drawings.values():
        file = gate.file(file_of(drawing.image.replace("{frame}", drawing.frame or "{frame}")))
        # Only the sources could name a lone frame, so every file that might be its picture counts.
        matches = glob.glob(glob.escape(str(file)).replace("{frame}", "*"), include_hidden=True)  # noqa: PTH207
        files += [file, *sorted(map(Path, matches))]
    return list(dict.fromkeys(files))


def has_own_checks(gate: Gate) -> bool:
    """Nobody knows which files they read, so nothing that rests on them is remembered."""
    return any(relation.python for relation in gate.contract.relations.values())


def standing_of(gate: Gate, lock: Lock) -> Standing:
    return Standing(gate.contract.scope, POLICY, lock, read_decisions(gate.path), today())


def was_used(contract_path: Path) -> bool:
    """Whether results or decisions lie beside the contract."""
    return results_of(contract_path).any_saved() or decisions_path(contract_path).exists()


def decisions_path(contract_path: Path) -> Path:
    return contract_path.with_suffix(".approvals.json")


def read_decisions(contract_path: Path) -> Decisions:
    path = decisions_path(contract_path)
    return (
        read_stored(path, Decisions, DECISIONS_FORMAT)
        if path.exists()
        else Decisions(format=DECISIONS_FORMAT)
    )
