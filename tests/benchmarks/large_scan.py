"""A large scan against a Pillow and OpenCV script: python -m tests.benchmarks.large_scan

Both sides run as fresh processes. `check` also locks, judges, finds floors and blind spots and writes every
report. The script only scores the roles, on cropped masks, and saves an overlay.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
import tomlkit
from PIL import Image

from tests.benchmarks.timing import cost, print_table
from tests.checks.raster.drafting import Scan, draft, horseshoe

# The last is as large as an A0 sheet at 600 dpi.
SCANS = [
    (5, "clean PNG"),
    (50, "clean PNG"),
    (50, "grainy PNG"),
    (50, "grainy JPEG"),
    (50, "1-bit TIFF"),
    (558, "1-bit TIFF"),
]
PEER = """
import json, tomllib
import cv2, numpy as np
from PIL import Image

Image.MAX_IMAGE_PIXELS = None
cv2.setNumThreads(1)
drawing = tomllib.load(open("gate.toml", "rb"))["drawings"]["scan"]
parts = json.load(open("model.json"))["frames"]["main"]["parts"]
grey = np.asarray(Image.open(drawing["image"]).convert("L"))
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


def save(grey, form, stem, rng):
    if form == "1-bit TIFF":
        Image.fromarray(grey >= 180).save(path := stem.with_suffix(".tif"), compression="group4")
        return path
    if form.startswith("grainy"):
        grey = np.minimum(grey, 238) + rng.integers(0, 8, grey.shape, np.uint8)
    path = stem.with_suffix(".jpg" if form.endswith("JPEG") else ".png")
    Image.fromarray(grey).save(path, compress_level=1, quality=85)
    return path


def write_project(folder, megapixels, form):
    rng = np.random.default_rng(1)
    section = horseshoe(rng)
    area_mm2 = np.ptp(np.concatenate(list(section.values())), axis=0).prod()
    drafted = draft(section, Scan(pen_px=6, leaders=10, mm_per_px=(area_mm2 / megapixels / 1e6) ** 0.5), rng)
    table = drafted.table | {"image": save(drafted.grey, form, folder / "scan", rng).name}
    parts = {name: [points.tolist()] for name, points in section.items()}
    snapshot = {"schema": 1, "units": "mm", "frames": {"main": {"parts": parts}}}
    (folder / "model.json").write_text(json.dumps(snapshot), encoding="utf-8")
    contract = {"schema": 1, "scope": "A large scan", "geometry": {"snapshot": "model.json"}}
    (folder / "gate.toml").write_text(
        tomlkit.dumps(contract | {"drawings": {"scan": table}}), encoding="utf-8"
    )


def row(megapixels, form):
    with tempfile.TemporaryDirectory() as folder:
        write_project(Path(folder), megapixels, form)
        ours = cost("-m", "sectiongate", "check", folder=folder)
        figures = [f"{megapixels} Mpx, {form}", f"{ours.wall_s:.2f}", f"{ours.peak_mb:.0f}"]
        if megapixels > 100:
            return [*figures, "not run", "", ""]
        theirs = cost("-c", PEER, folder=folder)
    return [*figures, f"{theirs.wall_s:.2f}", f"{theirs.peak_mb:.0f}", f"{theirs.wall_s / ours.wall_s:.1f}x"]


def main():
    print_table(["Scan", "check, s", "MB", "script, s", "MB", "Faster"], [row(*scan) for scan in SCANS])


if __name__ == "__main__":
    main()
