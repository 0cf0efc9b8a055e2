"""What people decide about a result: `approve`, `revoke` and `waive`."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path

from msgspec.structs import replace

from sectiongate.codes import CATALOGUE
from sectiongate.contract.load import contract_path
from sectiongate.errors import GateError, Refused, listed, suggest
from sectiongate.evidence.decisions import Approval, Decisions, Revocation, Waiver
from sectiongate.evidence.report import Report
from sectiongate.files import exclusively, write_stored
from sectiongate.gate.project import Project, decisions_path, open_project, read_decisions
from sectiongate.gate.results import AnyPath, Results, results_of
from sectiongate.gate.verify import Replay, verify_project
from sectiongate.guard.judge import judge
from sectiongate.guard.lock import now, today
from sectiongate.guard.waivers import sizes_of


def approve(
    gate: AnyPath = "gate.toml",
    out: AnyPath | None = None,
    *,
    by: str,
    note: str = "",
    decisions: Mapping[str, str] | None = None,
    evidence_hash: str | None = None,
) -> Report:
    """Records that a person approved exactly this result. It is a record, not a signature.

    Args:
        decisions: for each name in the report's `authority_differences`, what was decided.
        evidence_hash: of the result that the person looked at, in case another has replaced it.

    Raises:
        Refused: the result fails or is stale, or an authority difference is undecided.
    """
    require_words(gate, "--by", by)
    project, results, decided = open_project(gate), results_of(gate, out), dict(decisions or {})
    with results.held():
        replay = _fresh(project, results)
        report = replay.report
        if evidence_hash not in (None, report.evidence_hash):
            raise Refused(results.report, "this is no longer the result that you read.", "Read it again.")
        if not report.technical_pass:
            problem = f"this result fails. {report.punch_list[0].title}"
            raise Refused(results.report, problem, "Mend the model and run `sectiongate check` again.")
        names = report.authority_differences
        for name in sorted(decided.keys() - set(names)):
            raise GateError("--decide", f'"{name}" is not an authority difference.', suggest(name, names))
        if undecided := [name for name in names if not decided.get(name, "").strip()]:
            remedy = f'Decide each by name: --decide "{undecided[0]}=the cell rules, because ...".'
            raise Refused(results.report, f"nobody has decided {listed(undecided)}.", remedy)
        approval = Approval(
            evidence_hash=report.evidence_hash,
            scope=report.scope,
            by=by.strip(),
            when=now(),
            note=note,
            decisions=decided,
        )
        recorded = _record(project.gate.path, lambda old: replace(old, approvals=(*old.approvals, approval)))
        return _republish(results, replay, recorded)


def revoke(gate: AnyPath = "gate.toml", out: AnyPath | None = None, *, by: str, reason: str) -> int:
    """Withdraws every approval of this gate, so that none returns with older files. Gives their number."""
    require_words(gate, "--by", by)
    require_words(gate, "--reason", reason)
    path, results = contract_path(Path(gate)), results_of(gate, out)
    count = sum(not approval.revoked for approval in read_decisions(path).approvals)
    if not count:
        raise Refused(decisions_path(path), "no approval stands.", "There is nothing to revoke.")
    revocation = Revocation(by=by.strip(), when=now(), reason=reason)

    def revoked(old: Decisions) -> Decisions:
        return replace(
            old, approvals=tuple(replace(a, revoked=a.revoked or revocation) for a in old.approvals)
        )

    _record(path, revoked)
    with results.held():
        replay = None
        # The revocation stands even if the sources can no longer be read.
        with suppress(GateError):
            replay = verify_project(open_project(path), results).replay
        if replay:
            results.publish(replay.report, results.views(replay.report, replay.overlays))
        else:
            results.retire()
    return count


def waive(
    gate: AnyPath = "gate.toml",
    out: AnyPath | None = None,
    *,
    finding: str,
    by: str,
    reason: str,
    until: date,
) -> Report:
    """Stops one finding, given by its id, from blocking until the end of a day (UTC) or until it worsens."""
    require_words(gate, "--by", by)
    require_words(gate, "--reason", reason)
    if until < today():
        raise GateError("--until", f"{until} has passed.", "Give the last day on which the waiver holds.")
    project, results = open_project(gate), results_of(gate, out)
    with results.held():
        replay = _fresh(project, results)
        report = replay.report
        waivable = {found.id: found for found in report.findings if found.blocking or found.waiver}
        if finding not in waivable:
            raise GateError(
                results.report, f'no blocking finding has the id "{finding}".', suggest(finding, waivable)
            )
        found = waivable[finding]
        if CATALOGUE[found.code].integrity:
            raise Refused(
                results.report, f"{found.code} is about the gate itself and cannot be waived.", found.remedy
            )
        waiver = Waiver(
            finding_id=finding, reason=reason, by=by.strip(), when=now(), until=until, sizes=sizes_of(found)
        )
        recorded = _record(project.gate.path, lambda old: replace(old, waivers=(*old.waivers, waiver)))
        return _republish(results, replay, recorded)


def require_words(gate: AnyPath, option: str, text: str) -> None:
    if not text.strip():
        raise GateError(f"{gate}, {option}", "this is blank.", "It goes on record, so fill it in.")


def _fresh(project: Project, results: Results) -> Replay:
    verification = verify_project(project, results)
    if verification.replay is None or not verification.holds:
        first = verification.findings[0]
        raise Refused(results.report, f"{first.code}: {first.message}", first.remedy)
    return verification.replay


def _record(contract: Path, changed: Callable[[Decisions], Decisions]) -> Decisions:
    with exclusively(decisions_path(contract)):
        decisions = changed(read_decisions(contract))
        write_stored(decisions_path(contract), decisions)
    return decisions


def _republish(results: Results, replay: Replay, decisions: Decisions) -> Report:
    report = judge(replay.report.evidence, replay.standing._replace(decisions=decisions))
    results.publish(report, results.views(report, replay.overlays))
    return report
