"""What users stored with each released format still opens whole. Never write these folders again."""

from pathlib import Path

import pytest

from sectiongate import check, verify
from sectiongate.gate.project import read_decisions
from sectiongate.guard.lock import read_lock
from tests.support import copy_writable


@pytest.mark.parametrize("stored", sorted(Path(__file__).with_name("stored").iterdir()), ids=lambda p: p.name)
def test_its_lock_result_recording_waiver_and_approval_hold(stored, tmp_path):
    project = copy_writable(stored, tmp_path / "project")
    assert [revision.reason for revision in read_lock(project / "gate.lock").history] == ["Scope reworded"]
    assert read_decisions(project / "gate.toml").approvals[0].revoked.reason == "Too soon"
    assert verify(project, project / "results").downstream_allowed
    for recording in (project / "gate.recording.json", None):
        report = check(project, locked=True, recording=recording)
        assert (report.approval.note, report.findings[0].waiver.reason) == (
            "Second look",
            "The depth is fixed",
        )
