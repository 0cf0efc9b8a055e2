"""`lock`: accepts changed terms as a new comparison version."""

from sectiongate.gate.decide import require_words
from sectiongate.gate.project import open_project
from sectiongate.gate.results import AnyPath
from sectiongate.guard.lock import Lock, accept_terms, lock_path


def lock(gate: AnyPath = "gate.toml", *, reason: str) -> Lock:
    """Records why the terms changed. Earlier results and approvals lapse, unless nothing had changed."""
    require_words(gate, "--reason", reason)
    project = open_project(gate)
    return accept_terms(lock_path(project.gate.path), project.terms, reason.strip())
