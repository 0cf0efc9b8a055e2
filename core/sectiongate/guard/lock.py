"""gate.lock: the terms as they were agreed before anything was measured."""

from datetime import UTC, date, datetime
from pathlib import Path

from msgspec.structs import replace

from sectiongate.errors import GateError
from sectiongate.evidence.readings import Record
from sectiongate.files import exclusively, hash_value, read_stored, write_stored
from sectiongate.guard.terms import LockedTerms, drift

LOCK_FORMAT = 1


class Revision(Record):
    comparison_version: int
    when: str
    reason: str
    differences: tuple[str, ...]


class Lock(Record):
    format: int
    comparison_version: int
    terms_hash: str
    terms: LockedTerms
    history: tuple[Revision, ...] = ()
    # The first run ended with no verdict, so nobody has yet seen a figure to bend the terms to.
    provisional: bool = False


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def today() -> date:
    return datetime.now(UTC).date()


def lock_path(contract_path: Path) -> Path:
    return contract_path.with_suffix(".lock")


def new_lock(terms: LockedTerms, comparison_version: int = 1, history: tuple[Revision, ...] = ()) -> Lock:
    return Lock(
        format=LOCK_FORMAT,
        comparison_version=comparison_version,
        terms_hash=hash_value(terms),
        terms=terms,
        history=history,
    )


def read_lock(path: Path) -> Lock | None:
    if not path.exists():
        return None
    lock = read_stored(path, Lock, LOCK_FORMAT)
    if hash_value(lock.terms) != lock.terms_hash:
        remedy = "Restore it from version control, and change terms with `sectiongate lock --reason`."
        raise GateError(path, "the lock was edited by hand.", remedy)
    return lock


def hold_terms(path: Path, terms: LockedTerms, *, may_write: bool, used_before: bool) -> tuple[Lock, bool]:
    """The lock to measure under, and whether it is new. Added checks join it; drift leaves it alone."""
    lock = read_lock(path)
    if _next_lock(path, lock, terms, may_write, used_before) is lock and lock:
        return lock, False
    with exclusively(path):
        # Another run may have written it meanwhile.
        lock = read_lock(path)
        held = _next_lock(path, lock, terms, may_write, used_before)
        write_stored(path, held)
    return held, lock is None or lock.provisional


def _next_lock(path: Path, lock: Lock | None, terms: LockedTerms, may_write: bool, used_before: bool) -> Lock:
    if lock is None and used_before:
        raise GateError(
            path,
            "the lock is missing, though this gate has earlier results or approvals.",
            'Restore it from version control, or run `sectiongate lock --reason "..."`.',
        )
    if lock is None or (lock.provisional and may_write and not used_before):
        wanted = new_lock(terms)
    elif lock.terms == terms or drift(lock.terms, terms):
        return lock
    else:
        wanted = new_lock(terms, lock.comparison_version, lock.history)
    if not may_write:
        problem = "the lock does not hold the newest checks" if lock else "there is no lock"
        raise GateError(
            path, f"{problem}, and --locked may not write it.", "Run `sectiongate check` and commit the lock."
        )
    return wanted


def mark_provisional(path: Path, lock: Lock) -> None:
    with exclusively(path):
        if read_lock(path) == lock:
            write_stored(path, replace(lock, provisional=True))


def accept_terms(path: Path, terms: LockedTerms, reason: str) -> Lock:
    """Issues a new comparison version, unless the lock already holds exactly these terms."""
    with exclusively(path):
        old = read_lock(path)
        if old and old.terms == terms and not old.provisional:
            return old
        version = old.comparison_version + 1 if old else 1
        differences = tuple(drift(old.terms, terms)) if old else ()
        revision = Revision(comparison_version=version, when=now(), reason=reason, differences=differences)
        lock = new_lock(terms, version, (*(old.history if old else ()), revision))
        write_stored(path, lock)
    return lock
