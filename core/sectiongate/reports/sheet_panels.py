"""The pictures on the verdict sheet: source, model, overlay, distance map and close-ups."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
from PIL import Image

from sectiongate.checks.raster.overlay import Overlay
from sectiongate.checks.raster.pixels import NO_PIXELS, Pixels, Points, Window, nearest_pixels
from sectiongate.evidence.drawings import OVERHANGING, DrawingEvidence
from sectiongate.reports.sheet_canvas import FULL, Canvas, Colour
from sectiongate.reports.sheet_tags import place_tags
from sectiongate.reports.sheet_text import Coverage, Style, lettering

# (from this many px, colour, line width): the width says the same as the colour.
BANDS = ((0, Colour.GREEN, 2.0), (2, Colour.AMBER, 4.0), (8, Colour.RED, 7.0))
_TAG = Style(15, bold=True)
_NOTE = Style(17)


class Panels:
    """Pictures of one window of the drawing, all of one size."""

    def __init__(
        self, drawing: DrawingEvidence, overlay: Overlay, window: Window, size: tuple[int, int]
    ) -> None:
        self._drawing, self._overlay, self._window, self._size = drawing, overlay, window, size
        extent = np.subtract(window[2:], window[:2])
        self.zoom = float((size / extent).min())
        self._corner = (size - extent * self.zoom) // 2

    def source(self) -> Canvas:
        canvas = self._ground(darkest=FULL)
        self._draw(canvas, (role.ink for role in self._overlay.roles.values()), 3.0, Colour.BLUE)
        for anchor in self._at(self._overlay.anchors):
            canvas.ring(anchor, 8, 2.4, Colour.AMBER)
            canvas.dots(anchor[None], 4, Colour.AMBER)
        self._tag(canvas, {})
        return canvas

    def model(self) -> Canvas:
        canvas = self._ground(darkest=0)
        self._draw_model(canvas, 2.2)
        if not any(self._window.holds(pixels).any() for pixels in self._overlay.parts.values()):
            canvas.write(16, 12, "Nothing of the model lies in this view.", _NOTE, Colour.RED)
        self._tag(canvas, {})
        return canvas

    def both(self, failed: Mapping[str, bool]) -> Canvas:
        canvas = self._ground(darkest=7)
        self._draw(canvas, (role.ink for role in self._overlay.roles.values()), 5.0, Colour.BLUE, tint=7)
        self._draw_model(canvas, 1.6)
        self._ring_faults(canvas, failed)
        return canvas

    def distances(self, failed: Mapping[str, bool]) -> Canvas:
        canvas = self._ground(darkest=3)
        self._tint_blind_spots(canvas)
        roles = [role for role in self._overlay.roles.values() if len(role.model)]
        pixels = np.concatenate([NO_PIXELS, *(side for role in roles for side in (role.ink, role.model))])
        distances = np.concatenate(
            [[], *(side for role in roles for side in (role.ink_distances, role.model_distances))]
        )
        bands = np.searchsorted([band[0] for band in BANDS], distances, side="right") - 1
        for band, (_, colour, width_px) in enumerate(BANDS):
            self._draw(canvas, [pixels[bands == band]], width_px, colour)
        self._ring_faults(canvas, failed)
        self._tag(canvas, failed)
        return canvas

    @cached_property
    def _paper(self) -> tuple[Coverage, Points]:
        """The drawing at this zoom, and where its top left corner goes."""
        view, paper, step = self._overlay[:3]
        held = Window(
            view.left, view.top, view.left + paper.shape[1] * step, view.top + paper.shape[0] * step
        )
        shown = self._window.within(held)
        size = np.round(np.subtract(shown[2:], shown[:2]) * self.zoom).astype(int)
        if size.min() < 1:
            return np.zeros((0, 0), np.uint8), self._corner
        left, top, right, bottom = (np.subtract(shown, view[:2] * 2) / step).tolist()
        method = Image.Resampling.BOX if self.zoom * step < 1 else Image.Resampling.BICUBIC
        image = Image.fromarray(paper).resize(
            size.tolist(), method, (left, top, right, bottom), reducing_gap=1.0
        )
        return np.asarray(image), self._corner + np.subtract(shown[:2], self._window[:2]) * self.zoom

    def _ground(self, darkest: int) -> Canvas:
        canvas = Canvas(*self._size)
        if darkest:
            paper, (left, top) = self._paper
            # Reducing pales thin lines, so mid greys are darkened; the cast of scanned paper is not.
            tints = np.round(darkest * ((235 - np.arange(256)) / 190).clip(0, 1) ** 0.8).astype(np.uint8)
            canvas.paste(round(left), round(top), tints.take(paper))
        canvas.outline(Colour.GREY, 6)
        return canvas

    def _at(self, pixels: Pixels | Points) -> Points:
        points: Points = (pixels - self._window[:2] + 0.5) * self.zoom - 0.5 + self._corner
        return points

    def _draw(
        self, canvas: Canvas, sets: Iterable[Pixels], width_px: float, colour: Colour, tint: int = FULL
    ) -> None:
        pixels = np.concatenate([NO_PIXELS, *sets])
        if (spacing := int(0.9 / self.zoom)) > 1:
            # Where a line crosses this grid is enough to draw it from.
            pixels = pixels[(pixels[:, 0] % spacing == 0) | (pixels[:, 1] % spacing == 0)]
        canvas.dots(self._at(pixels), max(width_px, 1.4 * self.zoom), colour, tint)

    def _draw_model(self, canvas: Canvas, width_px: float) -> None:
        parts, calibration = self._overlay.parts, self._drawing.calibration_parts
        self._draw(canvas, (parts[name] for name in parts if name in calibration), width_px, Colour.BLACK)
        self._draw(
            canvas, (parts[name] for name in parts if name not in calibration), width_px, Colour.MAGENTA
        )

    def _tint_blind_spots(self, canvas: Canvas) -> None:
        places = nearest_pixels(self._at(self._overlay.unclaimed))
        x, y = places[Window.of_image(canvas.tints).grown(-3).holds(places)].T
        steps = np.arange(-2, 3)
        near = ((y[:, None] + steps) * self._size[0])[..., None] + (x[:, None] + steps)[:, None]
        flat = canvas.tints.ravel()
        flat[near] = flat[near] * np.uint8(4) + np.uint8(Colour.VIOLET)

    def _ring_faults(self, canvas: Canvas, failed: Mapping[str, bool]) -> None:
        for role in self._drawing.roles:
            places = [(fault.pixel, fault.radius_px) for fault in role.local_faults]
            if failed.get(role.name) and role.diagnosis.startswith(OVERHANGING):
                longest = max(role.overhangs, key=lambda end: end.length_px)
                places.append((longest.pixel, round(longest.length_px)))
            for pixel, radius_px in places:
                ring_px = min(radius_px * self.zoom + 12, min(self._size) / 2.5)
                canvas.ring(self._at(np.array(pixel)), ring_px, 2.6, Colour.RED)

    def _tag(self, canvas: Canvas, failed: Mapping[str, bool]) -> None:
        """Each role's number in the table, tied to its stroke."""
        colours = {name: Colour.RED if failed.get(name) else Colour.BLACK for name in self._tag_places}
        for name, (foot, centre) in self._tag_places.items():
            canvas.dots(np.linspace(foot, centre, 96), 1.2, colours[name])
        for number, role in enumerate(self._drawing.roles, 1):
            if role.name in colours:
                text = f"{number} ×" if failed.get(role.name) else str(number)
                corner = self._tag_places[role.name][1] - np.divide(lettering(text, _TAG).shape[::-1], 2)
                canvas.write_white(int(corner[0]), int(corner[1]), text, _TAG, colours[role.name])

    @cached_property
    def _tag_places(self) -> dict[str, tuple[Points, Points]]:
        def sampled(pixels: Pixels | Points) -> Points:
            return self._at(pixels[:: len(pixels) // 200 | 1])

        roles = self._overlay.roles
        strokes = {name: sampled(role.ink if len(role.ink) else role.region) for name, role in roles.items()}
        return place_tags(strokes, [sampled(role.model) for role in roles.values()], self._size)
