"""Compares a model with the ink of its drawings, in each drawing's own pixels."""

from sectiongate.checks.raster.measure import measure_drawings
from sectiongate.checks.raster.overlay import Overlay

__all__ = ["Overlay", "measure_drawings"]
