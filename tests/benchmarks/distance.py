"""The distance step against OpenCV's distanceTransform: python -m tests.benchmarks.distance

Both sides start from the two sets of pixels and give the distances both ways. OpenCV gets masks cropped to
the two sets, built outside the timing, and one thread.
"""

import time

import cv2
import numpy as np

from sectiongate.checks.raster.nearest import PixelIndex
from sectiongate.checks.raster.pixels import draw, segments_of
from tests.benchmarks.timing import print_table

# At 300 dpi.
SHEETS = {"A2": (7016, 4961), "A1": (9933, 7016), "A0": (14043, 9933)}
# How far the model is moved, in px and as a share of the sheet's height, and how it is scaled.
MISSES = {
    "sound": (1, 0, 1),
    "12 px off": (12, 0, 1),
    "far off": (0, 0.3, 1),
    "a third of the size": (0, 0, 0.3),
}


def arch(width, height, moved_px=0, scale=1):
    angles = np.linspace(0, np.pi, 400)
    points = 0.6 * height * scale * np.column_stack([np.cos(angles), -np.sin(angles)])
    return draw(segments_of([points + np.array([width / 2 + moved_px / 2, 0.65 * height + moved_px])]))


def with_sectiongate(ink, model):
    return PixelIndex(ink).distances(model), PixelIndex(model).distances(ink)


def opencv_job(ink, model):
    both = np.concatenate([ink, model])
    low, (width, height) = both.min(axis=0), np.ptp(both, axis=0) + 1
    sets = [(pixels - low)[:, ::-1].T for pixels in (ink, model)]
    masks = [np.ones((height, width), np.uint8) for _ in sets]
    for mask, (y, x) in zip(masks, sets, strict=True):
        mask[y, x] = 0
    return lambda: [
        cv2.distanceTransform(mask, cv2.DIST_L1, 3)[y, x]
        for mask, (y, x) in zip(masks, sets[::-1], strict=True)
    ]


def timed(job, *arguments):
    seconds = []
    for _ in range(3):
        start = time.process_time()
        result = job(*arguments)
        seconds.append(time.process_time() - start)
    return 1000 * min(seconds), result


def main():
    cv2.setNumThreads(1)
    rows = []
    for sheet, (width, height) in SHEETS.items():
        for miss, (moved_px, moved_share, scale) in MISSES.items():
            ink, model = arch(width, height), arch(width, height, moved_px + moved_share * height, scale)
            (ours_ms, ours), (theirs_ms, theirs) = (
                timed(with_sectiongate, ink, model),
                timed(opencv_job(ink, model)),
            )
            equal = all((a == b).all() for a, b in zip(ours, theirs, strict=True))
            figures = f"{ours_ms:.1f}", f"{theirs_ms:.1f}", f"{theirs_ms / ours_ms:.1f}x"
            rows.append([sheet, miss, *figures, "equal" if equal else "DIFFERENT"])
    print_table(["Sheet", "Model", "sectiongate, CPU ms", "OpenCV, CPU ms", "Faster", "Values"], rows)


if __name__ == "__main__":
    main()
