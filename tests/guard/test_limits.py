import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.evidence.readings import Fault
from sectiongate.evidence.report import CheckVerdict
from sectiongate.guard.limits import check_faults, check_verdict
from tests.guard.cases import check, reading


@pytest.mark.parametrize(
    ("rule", "found", "passed", "headroom"),
    [
        ("equals", 100.5, True, 0),
        ("equals", 99.5, True, 0),
        ("equals", 100.500001, False, -1e-6),
        ("equals", 99.25, False, -0.25),
        ("at_most", 0, True, 100.5),
        ("at_most", 101, False, -0.5),
        ("at_least", 200, True, 100.5),
        ("at_least", 99, False, -0.5),
        ("at_most", None, False, None),
        ("at_most", float("nan"), False, None),
        ("at_most", float("-inf"), False, None),
    ],
)
def test_limits(rule, found, passed, headroom):
    judged = check(reading(found), rule=rule)
    assert check_verdict(judged) == CheckVerdict(passed=passed, tightest=0, headroom=headroom)
    assert [fault.size for fault in check_faults(judged)] == ([] if passed else [headroom and -headroom])


def test_a_fault_carries_the_place_the_figures_and_the_authority():
    bad = reading(
        103, frame="B", case="case-2", authority="B4", at_mm=(1, 2), parameters=("w",), note="See B4."
    )
    assert list(check_faults(check(reading(100), bad))) == [
        Fault(
            code="AUTHORITY_DIFF_SYSTEMATIC",
            key="parts.slab.width",
            message="The width of slab is 103 mm, and should be 100 mm within 0.5 mm. See B4.",
            parts=("slab",),
            frame="B",
            case="case-2",
            parameters=("w",),
            at_mm=(1, 2),
            expected="100 mm within 0.5 mm",
            found="103 mm",
            authority="B4",
            size=2.5,
        )
    ]


@pytest.mark.parametrize(
    ("judged", "message", "found"),
    [
        (check(reading(None)), "The width of slab could not be measured.", "no figure"),
        (
            check(reading(1, expected=None)),
            "The width of slab is 1 mm, but its expression has no value.",
            "1 mm",
        ),
        (
            check(reading(1, tolerance=0), rule="at_least"),
            "The width of slab is 1 mm, and should be at least 100 mm.",
            "1 mm",
        ),
        (
            check(reading(1, expected=0.25), rule="at_most"),
            "The width of slab is 1 mm, and should be at most 0.25 mm (tolerance 0.5 mm).",
            "1 mm",
        ),
        (
            check(reading(1, expected=0), rule="at_most"),
            "The width of slab is 1 mm, and should be at most 0.5 mm.",
            "1 mm",
        ),
        (check(reading(1, note="It stood still."), kind="response"), "It stood still.", "1 mm"),
        (check(reading(1, note="It moved."), kind="still"), "It moved.", "1 mm"),
    ],
)
def test_messages(judged, message, found):
    assert [(fault.message, fault.found) for fault in check_faults(judged)] == [(message, found)]


def test_a_reading_can_sharpen_the_code():
    assert [fault.code for fault in check_faults(check(reading(1, code="NO_CHECKS")))] == ["NO_CHECKS"]


def test_a_check_without_readings_never_passes():
    assert check_verdict(check()) == CheckVerdict(passed=False, tightest=None, headroom=None)
    message = "The width of slab was not measured in any frame."
    assert list(check_faults(check())) == [
        Fault(code="NOTHING_MEASURED", key="parts.slab.width", message=message, parts=("slab",))
    ]


@given(st.lists(st.floats(99, 101) | st.floats() | st.none(), min_size=1))
def test_a_check_passes_exactly_when_no_reading_is_at_fault(figures):
    judged = check(*map(reading, figures))
    assert check_verdict(judged).passed == (not list(check_faults(judged)))
