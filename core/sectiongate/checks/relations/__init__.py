"""The relations of a contract, measured in every frame and every case."""

from pathlib import Path

from sectiongate.contract.schema import Gate
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.readings import Measured
from sectiongate.evidence.runs import Recording
from sectiongate.models.hashes import imported_files


def measure_relations(gate: Gate, inputs: Inputs, recording: Recording) -> Measured:
    """One check for each relation, with the worst case of each frame."""
    if not gate.contract.relations:
        return Measured()
    # Here, so that a contract without relations does not wait for shapely to load.
    from sectiongate.checks.relations.survey import survey

    return survey(gate, inputs, recording)


def custom_check_files(gate: Gate) -> list[Path]:
    """The Python files of users' own checks, with the files that those import."""
    scripts = [gate.file(r.python_file) for r in gate.contract.relations.values() if r.python]
    return list(dict.fromkeys(path for script in scripts for path in imported_files(script)))
