"""Runs every check that a contract asks for on recorded geometry."""

from typing import TYPE_CHECKING

from sectiongate.checks.wiring import measure_wiring
from sectiongate.contract.policy import POLICY
from sectiongate.evidence.drawings import DrawingEvidence
from sectiongate.evidence.readings import Fault, Measured
from sectiongate.evidence.report import Basis, Evidence
from sectiongate.evidence.runs import Recording
from sectiongate.files import hash_value
from sectiongate.gate.project import Project
from sectiongate.guard.lock import Lock
from sectiongate.guard.roles import role_passes
from sectiongate.models.hashes import model_hashes
from sectiongate.models.recording import geometry_hash

if TYPE_CHECKING:
    from sectiongate.checks.raster import Overlay

_DRAFT = Fault(
    code="CONTRACT_IS_DRAFT", key="draft", message="Nobody has confirmed this drafted contract yet."
)


def gather_evidence(project: Project, lock: Lock, recording: Recording) -> "tuple[Evidence, list[Overlay]]":
    # The areas that need numpy or shapely are imported only for contracts that use them.
    gate, sources, inputs, terms = project
    contract, code_hashes = gate.contract, dict(recording.model_hashes)
    of_parts, wiring = measure_wiring(gate, inputs, recording)
    of_terms = Measured(faults=project.drift_faults(lock) + ((_DRAFT,) if contract.draft else ()))
    measured = of_terms + inputs.measured + Measured(faults=recording.faults) + of_parts
    if contract.relations:
        from sectiongate.checks.relations import custom_check_files, measure_relations

        measured += measure_relations(gate, inputs, recording)
        code_hashes |= model_hashes(gate, custom_check_files(gate))
    if contract.lofts:
        from sectiongate.checks.lofts import measure_lofts

        measured += measure_lofts(gate, inputs, recording)
    drawings: list[tuple[DrawingEvidence, Overlay]] = []
    if contract.drawings:
        from sectiongate.checks.raster import measure_drawings

        frames = recording.baseline.frames
        drawings = measure_drawings(
            gate, sources, inputs, frames, lambda role: role_passes(role, POLICY.raster)
        )
    evidence = Evidence(
        basis=Basis(
            terms_hash=hash_value(terms),
            comparison_version=lock.comparison_version,
            sources=inputs.sources,
            image_hashes={drawing.name: drawing.image_hash for drawing, _ in drawings},
            model_hashes=code_hashes,
            geometry_hash=geometry_hash(recording),
        ),
        locked_terms_hash=lock.terms_hash,
        frames=inputs.frames,
        measured=measured,
        wiring=wiring,
        drawings=tuple(drawing for drawing, _ in drawings),
        absent_files=tuple(name for name in recording.model_hashes if not gate.file(name).exists()),
    )
    return evidence, [overlay for _, overlay in drawings]
