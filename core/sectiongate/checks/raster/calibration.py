"""The one transform between a drawing's pixels and the model's millimetres, from the anchors alone."""

from collections.abc import Sequence
from math import asin, atan2, degrees
from typing import NamedTuple

import numpy as np

from sectiongate.checks.raster.pixels import Floats, Points, main_axes, norms
from sectiongate.contract.drawings import Anchor, RasterPolicy
from sectiongate.errors import GateError
from sectiongate.evidence.drawings import Calibration, Method
from sectiongate.geometry.curves import Point

_RECHECK = "Check each anchor's pixel (from the top left, y down) and its `at` (mm, y up)."
# Anchors in a band thinner than this share of its length leave the scale across it to chance.
_THINNEST_SHARE = 0.03


class Transform(NamedTuple):
    linear: Floats  # 2 x 2, px per mm
    origin: Floats  # the pixel of the model's (0, 0)

    @classmethod
    def of(cls, matrix: Sequence[float]) -> "Transform":
        """From `Calibration.matrix`."""
        rows = np.array(matrix, float).reshape(2, 3)
        return cls(rows[:, :2], rows[:, 2])

    @property
    def mm_per_px(self) -> float:
        """The mean of the two scales."""
        return float(abs(self._determinant()) ** -0.5)

    def to_px(self, points_mm: Points) -> Points:
        return _apply(self.linear, points_mm) + self.origin

    def to_mm(self, points_px: Points) -> Points:
        return self.step_mm(points_px - self.origin)

    def step_mm(self, steps_px: Points) -> Points:
        (a, b), (d, e) = self.linear
        return _apply(np.array([[e, -b], [-d, a]]) / self._determinant(), steps_px)

    def place_mm(self, pixel: Points) -> Point:
        x, y = self.to_mm(pixel).round(1) + 0.0
        return float(x), float(y)

    def _determinant(self) -> float:
        (a, b), (d, e) = self.linear
        return float(a * e - b * d)


def _apply(linear: Floats, points: Points) -> Points:
    # Written out, because a matrix product's last digits depend on the platform's BLAS.
    return points[..., :1] * linear[:, 0] + points[..., 1:] * linear[:, 1]


def calibrate(
    anchors: Sequence[Anchor], exaggeration: float, policy: RasterPolicy, where: str
) -> Calibration:
    """Two anchors fix scale, rotation and position. Three or more also fix both scales, shear and mirroring.

    Raises GateError for anchors that are too close, in one line, or at odds with each other.
    """
    if len(anchors) < 2:
        remedy = "Add two or more like { pixel = [486, 1445], at = [-4260, -800] }."
        raise GateError(where, "an image needs anchors to give its scale.", remedy)
    pixels, places = (
        np.array([anchor.pixel for anchor in anchors]),
        np.array([anchor.at for anchor in anchors]),
    )
    if np.ptp(pixels, axis=0).max() < policy.anchor_spread_px or np.ptp(places, axis=0).max() < 1e-6:
        raise GateError(
            where, "the anchors are too close together to give a scale.", "Pick points far apart."
        )
    if len(anchors) == 2:
        return _through_two(pixels, places, exaggeration)
    if _in_line(pixels, policy.anchor_spread_px) or _in_line(places * (1, exaggeration), 0.0):
        remedy = "Move one well off that line, or keep only the outer two."
        raise GateError(where, "the anchors are collinear, so they give no scale across their line.", remedy)
    transform = _least_squares(pixels, places)
    residuals = norms(transform.to_px(places) - pixels)
    if residuals.max() > policy.anchor_residual_px:
        problem = (
            f"the anchors disagree by up to {residuals.max():.1f} px (the limit is "
            f"{policy.anchor_residual_px:g} px), most at anchor {residuals.argmax() + 1}."
        )
        raise GateError(where, problem, _RECHECK)
    calibration = describe(transform, "affine", exaggeration, residuals)
    # Three anchors always fit exactly, so a wrong one shows only as a stretched or sheared page.
    if calibration.anisotropy > policy.anisotropy or calibration.shear_deg > policy.shear_deg:
        problem = (
            f"the anchors make the two scales differ by {100 * calibration.anisotropy:.0f} % "
            f"and shear the page by {calibration.shear_deg:.1f}° "
            f"(the limits are {100 * policy.anisotropy:g} % and {policy.shear_deg:g}°)."
        )
        raise GateError(where, problem, f"{_RECHECK} If the sheet has two scales, state `exaggeration`.")
    return calibration


def describe(transform: Transform, method: Method, exaggeration: float, residuals: Floats) -> Calibration:
    # Twelve digits hide the platform's rounding and still place survey coordinates to 0.001 px.
    a, b, c, d, e, f = (float(f"{value:.12g}") for value in np.column_stack(transform).round(14).ravel())
    px_per_x, px_per_y = (float(scale) for scale in norms(transform.linear.T))
    ratio = px_per_y / exaggeration / px_per_x
    return Calibration(
        method=method,
        matrix=(a, b, c, d, e, f),
        mm_per_px=(round(1 / px_per_x, 6), round(1 / px_per_y, 6)),
        anisotropy=round(max(ratio, 1 / ratio) - 1, 4),
        shear_deg=round(degrees(asin(min(1, abs(a * b + d * e) / px_per_x / px_per_y))), 2),
        rotation_deg=round(degrees(atan2(-d, a)), 2) + 0.0,
        # Page y runs down and model y up, so it is the ordinary page that has a negative determinant.
        mirrored=a * e - b * d > 0,
        residuals_px=tuple(round(float(residual), 2) for residual in residuals),
    )


def _through_two(pixels: Points, places: Points, exaggeration: float) -> Calibration:
    turn = complex(*(pixels[1] - pixels[0])) / complex(*((places[1] - places[0]) * (1, -exaggeration)))
    linear = np.array([[turn.real, turn.imag * exaggeration], [turn.imag, -turn.real * exaggeration]])
    transform = Transform(linear, pixels[0] - _apply(linear, places[0]))
    return describe(transform, "two anchors", exaggeration, np.zeros(2))


def _least_squares(pixels: Points, places: Points) -> Transform:
    (x, y), moved = (places - places.mean(axis=0)).T, (pixels - pixels.mean(axis=0)).T
    xx, xy, yy = (x * x).sum(), (x * y).sum(), (y * y).sum()
    by_x, by_y = (moved * x).sum(axis=1), (moved * y).sum(axis=1)
    linear = np.stack([by_x * yy - by_y * xy, by_y * xx - by_x * xy], axis=1) / (xx * yy - xy * xy)
    return Transform(linear, pixels.mean(axis=0) - _apply(linear, places.mean(axis=0)))


def _in_line(points: Points, least_width: float) -> bool:
    length, width = (np.ptp((points * axis).sum(axis=1)) for axis in main_axes(points))
    return bool(width < max(least_width, _THINNEST_SHARE * length))
