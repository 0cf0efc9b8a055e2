"""Small evidence, built on the clean set that the guard's self-test uses."""

from msgspec.structs import replace

from sectiongate.evidence.decisions import Approval, Decisions
from sectiongate.evidence.readings import Check, Fault, Measured, Reading
from sectiongate.guard.selftest import CLEAN, STANDING
from sectiongate.guard.verdict import verdict

DRAWING = CLEAN.drawings[0]


def reading(found, **more):
    return Reading(**{"frame": "main", "expected": 100.0, "found": found, "tolerance": 0.5} | more)


def check(*readings, **more):
    fields = {"key": "parts.slab.width", "kind": "dimension", "code": "AUTHORITY_DIFF_SYSTEMATIC"}
    fields |= {"subject": "width of slab", "parts": ("slab",), "rule": "equals", "unit": "mm"}
    return Check(readings=readings, **fields | more)


def fault(**more):
    return Fault(**{"code": "NOTHING_MEASURED", "key": "k", "message": "Wrong."} | more)


def with_faults(*faults):
    return replace(CLEAN, measured=replace(CLEAN.measured, faults=faults))


def with_checks(*checks):
    return replace(CLEAN, measured=Measured(checks=checks))


def drawing(**roles):
    """The clean drawing, with these changes to the roles of these names."""
    return replace(DRAWING, roles=tuple(replace(role, **roles.get(role.name, {})) for role in DRAWING.roles))


def with_drawings(*drawings):
    return replace(CLEAN, drawings=drawings)


def decided(approvals=(), waivers=()):
    return STANDING._replace(decisions=Decisions(format=1, approvals=approvals, waivers=waivers))


def approval_of(evidence, standing=STANDING, **more):
    fields = {"evidence_hash": verdict(evidence, standing).evidence_hash, "scope": STANDING.scope}
    return Approval(**fields | {"by": "Checker", "when": "2027-01-02", "note": "", "decisions": {}} | more)
