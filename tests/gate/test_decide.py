import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from sectiongate import GateError, Refused, approve, check, revoke, verify, waive
from sectiongate.gate import project
from tests.support import edit, run, set_cell

SOON = date.today() + timedelta(days=30)


def opened(folder):
    return run("verify", folder, "--approved").exit_code == 0


@pytest.fixture
def approved(slab):
    check(slab)
    result = run("approve", slab, "--by", "Checker", "--note", "Against sheet 4")
    assert result.exit_code == 0
    assert "not a signature" in result.output
    return slab


def test_approval_opens_the_gate_and_survives_an_identical_run(approved):
    assert json.loads((approved / "gate-results/report.json").read_bytes())["downstreamAllowed"] is True
    assert opened(approved)
    shutil.rmtree(approved / "gate-results")
    report = check(approved)
    assert (report.downstream_allowed, report.approval.note) == (True, "Against sheet 4")


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: set_cell(folder / "book.xlsx", "S", "B1", 1201),
        lambda folder: edit(folder / "model.py", "def build", "# Reworked\ndef build"),
        lambda folder: edit(folder / "gate.toml", "[parts.slab]", "[parts.slab]\ncount = 1"),
    ],
)
def test_approval_lapses_when_anything_changes(approved, change):
    change(approved)
    assert not opened(approved)
    assert run("approve", approved, "--by", "Checker").exit_code == 1
    report = check(approved)
    assert (report.technical_pass, report.downstream_allowed) == (True, False)


def test_a_failing_or_replaced_result_and_a_blank_name_are_refused(slab):
    seen = check(slab).evidence_hash
    assert run("approve", slab, "--by", " ").exit_code == 2
    set_cell(slab / "book.xlsx", "S", "B1", 1201)
    check(slab)
    with pytest.raises(Refused, match="no longer the result"):
        approve(slab, by="Checker", evidence_hash=seen)
    edit(slab / "model.py", 'p["depth"]', "300")
    check(slab)
    with pytest.raises(Refused, match="this result fails"):
        approve(slab, by="Checker")
    assert not (slab / "gate.approvals.json").exists()


def test_revoking_shuts_every_copy_of_the_result(approved):
    check(approved, approved / "copy")
    assert run("revoke", approved, "--by", "Checker", "--reason", "Wrong sheet").exit_code == 0
    assert (verify(approved).technical_pass, opened(approved)) == (True, False)
    assert [finding.code for finding in verify(approved, approved / "copy").findings] == [
        "APPROVAL_NOT_GIVEN"
    ]
    assert "Wrong sheet" in (approved / "gate.approvals.json").read_text()
    assert run("revoke", approved, "--by", "Checker", "--reason", "Again").exit_code == 1


def test_revoking_needs_no_sources(approved):
    (approved / "book.xlsx").unlink()
    assert revoke(approved, by="Checker", reason="Withdrawn") == 1
    assert not (approved / "gate-results/report.json").exists()


def test_approvals_given_at_once_are_all_kept(slab):
    outs = [slab / name for name in "abcd"]
    for out in outs:
        check(slab, out)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda out: approve(slab, out, by=out.name), outs))
    assert sorted(a.by for a in project.read_decisions(slab / "gate.toml").approvals) == list("abcd")


def test_each_authority_difference_must_be_decided_by_name(culvert):
    set_cell(culvert / "culvert.xlsx", "Culvert", "B7", 450)
    edit(
        culvert / "gate.toml",
        "pipe = { box",
        "pipe = { class = 'NUMERIC_AUTHORITY_DIFF', reason = 'Symbol', box",
    )
    report = check(culvert)
    assert (report.technical_pass, report.authority_differences) == (True, ("section.pipe",))
    assert run("approve", culvert, "--by", "Checker").exit_code == 1
    assert run("approve", culvert, "--by", "Checker", "--decide", "section.pipe").exit_code == 1
    assert run("approve", culvert, "--by", "Checker", "--decide", "section.pip=Cell").exit_code == 2
    assert (
        run("approve", culvert, "--by", "Checker", "--decide", "section.pipe=The cell rules").exit_code == 0
    )
    assert opened(culvert)


@pytest.fixture
def waived(slab):
    edit(slab / "gate.toml", "[parts.slab]", "[parts.slab]\nmin_x = 3")
    (finding,) = check(slab).findings
    result = run(
        "waive", slab, "--finding", finding.id, "--by", "Checker", "--reason", "RFI 12", "--until", SOON
    )
    assert f"Waived by Checker until {SOON}: RFI 12" in result.output
    assert approve(slab, by="Checker").downstream_allowed
    return slab


def test_a_waiver_and_its_approval_end_together(waived, monkeypatch):
    assert check(waived).findings[0].waiver.reason == "RFI 12"
    monkeypatch.setattr(project, "today", lambda: SOON + timedelta(days=1))
    assert not opened(waived)
    assert "expired" in check(waived).punch_list[0].title


def test_a_waived_finding_returns_when_it_worsens(waived):
    edit(waived / "model.py", "[0, depth]", "[-0.1, depth]")
    assert "worse" in check(waived).punch_list[0].title


def test_what_cannot_be_waived(slab):
    check(slab)
    edit(slab / "gate.toml", "One slab", "Every slab")
    (drift,) = check(slab).findings
    with pytest.raises(Refused, match="cannot be waived"):
        waive(slab, finding=drift.id, by="Checker", reason="Why not", until=SOON)
    with pytest.raises(GateError, match="no blocking finding"):
        waive(slab, finding="0", by="Checker", reason="Why not", until=SOON)
    with pytest.raises(GateError, match="has passed"):
        waive(slab, finding=drift.id, by="Checker", reason="Why not", until=date(2020, 1, 1))
