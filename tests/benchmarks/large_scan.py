"""A large scan against a Pillow and OpenCV script: python -m tests.benchmarks.large_scan [MPX...]

The script only scores the roles, on cropped masks, and saves an overlay. Each side runs in its own process.
Peak memory comes from wait4, so this needs Linux.
"""

import json
import os
import subprocess
import sys
import tempfile

import cv2
import numpy as np
import tomlkit

from tests.checks.raster.drafting import Scan, draft, horseshoe

PEER = """
import json, tomllib
import cv2, numpy as np
from PIL import Image

Image.MAX_IMAGE_PIXELS = None
cv2.setNumThreads(1)
drawing = tomllib.load(open("gate.toml", "rb"))["drawings"]["scan"]
parts = json.load(open("model.json"))["frames"]["main"]["parts"]
grey = np.asarray(Image.open("scan.png").convert("L"))
anchors = (np.float32([anchor[key] for anchor in drawing["anchors"]]) for key in ("at", "pixel"))
matrix = cv2.getAffineTransform(*anchors)
overlay = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
for name, role in drawing["roles"].items():
    line = cv2.transform(np.float32(parts[name]), matrix)[0].round().astype(np.int32)
    trace = np.int32(role["trace"])
    x, y, w, h = cv2.boundingRect(np.vstack([line - 8, line + 8, trace - 8, trace + 8]))
    corridor = cv2.polylines(np.zeros((h, w), np.uint8), [trace - (x, y)], False, 1, 11)
    ink = corridor & (grey[y:y + h, x:x + w] < 180)
    model = cv2.polylines(np.zeros((h, w), np.uint8), [line - (x, y)], False, 1, 2)
    for source, target in ((model, ink), (ink, model)):
        distances = cv2.distanceTransform(1 - target, cv2.DIST_L1, 3)[source > 0]
        print(name, np.percentile(distances, 95), (distances <= 4).mean())
    cv2.polylines(overlay, [line], False, (0, 0, 255), 2)
cv2.imwrite("overlay.png", overlay)
"""


def write_project(folder, megapixels):
    rng = np.random.default_rng(1)
    section = horseshoe(rng)
    area_mm2 = np.ptp(np.concatenate(list(section.values())), axis=0).prod()
    drafted = draft(section, Scan(pen_px=6, leaders=10, mm_per_px=(area_mm2 / megapixels / 1e6) ** 0.5), rng)
    cv2.imwrite(str(folder / "scan.png"), drafted.grey)
    parts = {name: [points.tolist()] for name, points in section.items()}
    snapshot = {"schema": 1, "units": "mm", "frames": {"main": {"parts": parts}}}
    (folder / "model.json").write_text(json.dumps(snapshot), encoding="utf-8")
    contract = {"schema": 1, "scope": "A large scan", "geometry": {"snapshot": "model.json"}}
    (folder / "gate.toml").write_text(
        tomlkit.dumps(contract | {"drawings": {"scan": drafted.table}}), encoding="utf-8"
    )


def cost(folder, *arguments):
    """The least CPU time in seconds, and the peak memory in MB."""
    usages = []
    for _ in range(3):
        process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{arguments[:2]} failed")
        usages.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(usages)


def main():
    print(f"{'Mpx':>5}{'check s':>10}{'MB':>7}{'script s':>10}{'MB':>7}{'ratio':>8}")
    for megapixels in [int(word) for word in sys.argv[1:]] or [50]:
        with tempfile.TemporaryDirectory() as folder:
            # In a process of its own, since a child's peak memory starts from its parent's.
            drafting = (
                f"from tests.benchmarks.large_scan import *; write_project(Path({folder!r}), {megapixels})"
            )
            subprocess.run([sys.executable, "-c", drafting], check=True)
            ours, theirs = cost(folder, "-m", "sectiongate", "check"), cost(folder, "-c", PEER)
        costs = "".join(f"{seconds:>10.2f}{megabytes:>7.0f}" for seconds, megabytes in (ours, theirs))
        print(f"{megapixels:>5}{costs}{theirs[0] / ours[0]:>7.1f}x")


if __name__ == "__main__":
    main()
