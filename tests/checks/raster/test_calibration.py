import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.checks.raster.calibration import Transform, calibrate
from sectiongate.contract.drawings import Anchor
from sectiongate.errors import GateError
from tests.checks.raster.drafting import POLICY

PLACES = [(-4000, 0), (4000, 0), (0, 6000), (3000, 4000), (-3500, 5000)]
UPRIGHT = [(100, 700), (900, 700), (500, 100), (800, 300), (150, 200)]


def calibrated(pixels, places=PLACES, exaggeration=1.0):
    anchors = [Anchor(pixel=tuple(pixel), at=tuple(at)) for pixel, at in zip(pixels, places, strict=False)]
    return calibrate(anchors, exaggeration, POLICY, "gate.toml")


def turned(angle_deg):
    cos, sin = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))
    return np.array([[cos, -sin], [sin, cos]])


@given(st.integers(-179, 179), st.sampled_from([2, 3, 5]), st.sampled_from([0, 6.5e9]))
def test_any_rotation_is_recovered_even_in_survey_coordinates(angle_deg, count, offset_mm):
    pixels = np.array(PLACES) @ turned(angle_deg).T * (0.1, -0.1) + 1000
    places = np.array(PLACES) + offset_mm
    calibration = calibrated(pixels[:count], places)
    assert (calibration.rotation_deg, calibration.mirrored) == (angle_deg, False)
    assert calibration.mm_per_px == (10, 10)
    transform = Transform.of(calibration.matrix)
    assert transform.to_px(places) == pytest.approx(pixels, abs=0.01)
    assert transform.to_mm(pixels) == pytest.approx(places, abs=0.1)


def test_three_anchors_find_a_mirror_and_two_scales():
    calibration = calibrated(np.array(UPRIGHT[:3]) * (-1, 1.06))
    assert (calibration.mirrored, calibration.anisotropy, calibration.method) == (True, 0.06, "affine")


def test_two_anchors_assume_one_scale_and_no_mirror():
    calibration = calibrated(np.array(UPRIGHT[:2]) * (-1, 1.06))
    assert (calibration.mirrored, calibration.anisotropy, calibration.method) == (False, 0, "two anchors")


@pytest.mark.parametrize("chosen", [[0, 2], [0, 1, 2]])
def test_a_stated_exaggeration_is_no_anisotropy(chosen):
    calibration = calibrated(np.array(UPRIGHT)[chosen] * (1, 5), np.array(PLACES)[chosen], exaggeration=5)
    assert (calibration.mm_per_px, calibration.anisotropy) == ((10, 2), 0)


def test_spare_anchors_show_their_residuals():
    residuals = calibrated([*UPRIGHT[:4], (152, 200)]).residuals_px
    assert len(residuals) == 5
    assert 0.5 < max(residuals) < 2


@pytest.mark.parametrize(
    ("pixels", "places", "words"),
    [
        ([], [], "needs anchors"),
        ([(100, 700), (105, 700)], PLACES, "too close"),
        (UPRIGHT, [(0, 0), (0, 0)], "too close"),
        ([(100, 700), (900, 700), (500, 702)], [(-4000, 0), (4000, 0), (0, -20)], "collinear"),
        (UPRIGHT, [(-4000, 0), (4000, 0), (0, 0)], "collinear"),
        ([*UPRIGHT[:2], (500, 250)], PLACES, "scales differ by 33 %"),
        ([*UPRIGHT[:2], (560, 100)], PLACES, "shear the page by 5.7°"),
        ([*UPRIGHT[:3], (830, 300), UPRIGHT[4]], PLACES, "most at anchor 4"),
    ],
)
def test_bad_anchors_are_refused(pixels, places, words):
    with pytest.raises(GateError, match=words):
        calibrated(pixels, places)
