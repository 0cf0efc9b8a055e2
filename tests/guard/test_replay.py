import pytest
from msgspec.structs import replace

from sectiongate.evidence.inputs import SourceFile
from sectiongate.evidence.readings import Fault
from sectiongate.guard.replay import replay_faults, stale_faults
from sectiongate.guard.selftest import CLEAN
from tests.guard.cases import check, reading, with_checks


@pytest.mark.parametrize(
    ("changes", "what"),
    [
        ({"terms_hash": "x"}, "The contract, or its list of frames,"),
        ({"sources": (SourceFile(name="book", path="a.xlsx", content_hash="x"),)}, "The source a.xlsx"),
        ({"image_hashes": {"sheet": "x"}}, "The picture of drawing sheet"),
        ({"model_hashes": {"model.py": "x"}}, "The model's file model.py"),
        ({"geometry_hash": "x"}, "The geometry"),
    ],
)
def test_what_changed_is_named(changes, what):
    expected = [
        Fault(code="RESULT_STALE", key=what, message=f"{what} has changed since this result was made.")
    ]
    changed = replace(CLEAN.basis, **changes)
    assert stale_faults(CLEAN.basis, changed) == stale_faults(changed, CLEAN.basis) == expected
    assert stale_faults(changed, changed) == []


@pytest.mark.parametrize(
    ("saved", "replayed", "place"),
    [
        (reading(100.0), reading(100.0), None),
        (reading(100.0), reading(100 + 1e-8), None),
        (reading(4e9), reading(4e9 + 1e-6), None),
        (reading(4e9), reading(4e9 + 0.1), "[0].found"),
        (reading(100.0), reading(100 + 1e-6), "[0].found"),
        (reading(100.0), reading(None), "[0].found"),
        (reading(None), reading(100.0), "[0].found"),
        (reading(100.0), reading(100.0, note="x"), "[0].note"),
        (reading(100.0, note="x"), reading(100.0), "[0].note"),
        (reading(100.0), None, ""),
    ],
)
def test_only_platform_noise_is_forgiven(saved, replayed, place):
    faults = replay_faults(with_checks(check(saved)), with_checks(check(replayed) if replayed else check()))
    message = f"Measuring the saved geometry again gives another evidence.measured.checks[0].readings{place}."
    assert faults == ([] if place is None else [Fault(code="REPLAY_DIFFERS", key="report", message=message)])
