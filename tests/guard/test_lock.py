import json
from datetime import UTC, datetime, timedelta

import pytest

from sectiongate.errors import GateError
from sectiongate.guard.lock import (
    accept_terms,
    hold_terms,
    lock_path,
    mark_provisional,
    now,
    read_lock,
    today,
)
from tests.support import edit

FIRST = {"scope": "A", "parts": {"slab": {"width": 1}}}
MORE = {"scope": "A", "parts": {"slab": {"width": 1, "height": 2}}}
OTHER = FIRST | {"scope": "B"}


@pytest.fixture
def path(tmp_path):
    return lock_path(tmp_path / "gate.toml")


def hold(path, terms, may_write=True, used_before=False):
    return hold_terms(path, terms, may_write=may_write, used_before=used_before)


def refusal(path, *arguments, **options):
    with pytest.raises(GateError) as caught:
        hold(path, *arguments, **options)
    assert caught.value.where == str(path)
    return f"{caught.value.problem} {caught.value.remedy}"


def test_the_first_run_writes_the_lock_and_later_ones_leave_it(path):
    lock, is_new = hold(path, FIRST)
    assert (path.name, is_new, lock.format, lock.comparison_version) == ("gate.lock", True, 1, 1)
    written = path.stat().st_ino
    assert hold(path, FIRST) == hold(path, OTHER) == hold(path, FIRST, may_write=False) == (lock, False)
    assert (read_lock(path), path.stat().st_ino) == (lock, written)


def test_added_checks_join_the_lock_under_the_same_version(path):
    hold(path, OTHER)
    before = accept_terms(path, FIRST, "Wider")
    assert refusal(path, MORE, may_write=False) == (
        "the lock does not hold the newest checks, and --locked may not write it. "
        "Run `sectiongate check` and commit the lock."
    )
    lock, is_new = hold(path, MORE)
    assert (is_new, lock.terms, lock.comparison_version, lock.history) == (False, MORE, 2, before.history)


def test_a_missing_lock_is_not_written_in_ci_or_beside_earlier_results(path):
    assert refusal(path, FIRST, may_write=False).startswith("there is no lock, and --locked")
    assert refusal(path, FIRST, used_before=True) == (
        "the lock is missing, though this gate has earlier results or approvals. "
        'Restore it from version control, or run `sectiongate lock --reason "..."`.'
    )
    assert not path.exists()


def test_a_lock_that_never_gave_a_verdict_yields_to_a_corrected_contract(path):
    lock, _ = hold(path, FIRST)
    mark_provisional(path, lock)
    assert (
        hold(path, OTHER, may_write=False)[0].terms == hold(path, OTHER, used_before=True)[0].terms == FIRST
    )
    corrected, is_new = hold(path, OTHER)
    assert (corrected.terms, corrected.provisional, is_new) == (OTHER, False, True)
    mark_provisional(path, lock)
    assert read_lock(path) == corrected


def test_each_accepted_change_is_a_new_version_with_its_reason(path):
    first = accept_terms(path, FIRST, "Start")
    assert accept_terms(path, FIRST, "Again") == first
    lock = accept_terms(path, OTHER, "Wider")
    assert (read_lock(path), lock.terms, lock.comparison_version) == (lock, OTHER, 2)
    assert [(r.comparison_version, r.reason, r.differences) for r in lock.history] == [
        (1, "Start", ()),
        (2, "Wider", ('scope changed from "A" to "B".',)),
    ]
    assert datetime.now(UTC) - datetime.fromisoformat(lock.history[-1].when) < timedelta(hours=1)


def test_times_are_utc_to_the_second():
    assert now().endswith("+00:00")
    assert len(now()) == len("2027-01-02T03:04:05+00:00")
    assert abs(today() - datetime.now(UTC).date()) <= timedelta(days=1)


def test_a_lock_that_was_edited_damaged_or_is_too_new_is_refused_and_kept(path):
    hold(path, FIRST)
    edit(path, '"scope": "A"', '"scope": "B"')
    assert refusal(path, OTHER) == (
        "the lock was edited by hand. "
        "Restore it from version control, and change terms with `sectiongate lock --reason`."
    )
    path.write_text(json.dumps({"format": 2}))
    assert "Upgrade" in refusal(path, FIRST)
    path.write_text("<<<<<<< HEAD")
    assert "damaged" in refusal(path, FIRST)
    assert path.read_text() == "<<<<<<< HEAD"
