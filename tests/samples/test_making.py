"""The committed sources are what their scripts make, and the scripts need no model."""

import subprocess
import sys
from io import BytesIO

import ezdxf
import numpy as np
import openpyxl
import pytest
from PIL import Image

from tests.support import ROOT, copy_writable


def drawn(path):
    return [
        (
            entity.dxftype(),
            entity.dxfattribs(),
            entity.get_points() if entity.dxftype() == "LWPOLYLINE" else (),
        )
        for entity in ezdxf.readfile(path).modelspace()
    ]


def cells(path):
    """Formulas, and then their stored results."""
    return [
        (sheet.title, sheet.sheet_state, len(sheet._images), list(sheet.values))
        for data_only in (False, True)
        for sheet in openpyxl.load_workbook(path, data_only=data_only)
    ]


def pictures(path):
    if path.suffix == ".png":
        return [Image.open(path)]
    return [Image.open(BytesIO(i._data())) for sheet in openpyxl.load_workbook(path) for i in sheet._images]


@pytest.mark.parametrize(
    ("sample", "script", "files"),
    [
        ("tunnel", "make", ["tunnel.xlsx", "notes.dxf"]),
        ("girder", "make_drawing.py", ["midspan.dxf"]),
        ("culvert", "make_sources.py", ["culvert.xlsx", "drawing.png"]),
    ],
)
def test_the_script_makes_the_committed_files(sample, script, files, tmp_path):
    committed = ROOT / "samples" / sample
    folder = copy_writable(committed, tmp_path / sample)
    for name in ("model.py", "gate.toml", *files):
        (folder / name).unlink()
    subprocess.run([sys.executable, folder / script], check=True)
    for kept, made in ((committed / name, folder / name) for name in files):
        if kept.suffix == ".dxf":
            assert drawn(made) == drawn(kept)
            continue
        if kept.suffix == ".xlsx":
            assert cells(made) == cells(kept)
        for ours, theirs in zip(pictures(made), pictures(kept), strict=True):
            assert ours.size == theirs.size
            # Lettering and JPEG differ a little between builds of Pillow. A moved line differs by far more.
            ours, theirs = (np.asarray(picture.reduce(3), int) for picture in (ours, theirs))
            assert abs(ours - theirs).max() < 60
