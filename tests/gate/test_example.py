"""The gate on a real standard tunnel sheet."""

import json

from PIL import Image

from tests.support import edit, run, set_cell


def checked(example, exit_code):
    result = run("check", example / "gate.toml", "--out", example / "out")
    assert result.exit_code == exit_code, result.output
    return json.loads((example / "out/report.json").read_bytes())


def blocking(report):
    return [finding for finding in report["findings"] if finding["blocking"]]


def test_it_passes_as_it_stands(example):
    report = checked(example, 0)
    assert (report["technicalPass"], report["downstreamAllowed"], blocking(report)) == (True, False, [])
    assert report["scope"].startswith("Inner profile")
    assert report["policy"]["distanceMetric"] == "cityblock_px"
    assert report["counts"]["rolesPassed"] == 5
    assert report["notChecked"]
    (sheet,) = (example / "out").glob("*.png")
    with Image.open(sheet) as image:
        assert image.width > 1000


def test_a_wrong_radius_fails_on_the_drawing(example):
    set_cell(example / "section.xlsx", "Section", "B4", 5950)
    findings = blocking(checked(example, 1))
    assert all(finding["code"].startswith("RASTER_") for finding in findings)
    assert {"crown", "left_wall", "right_wall"} <= {part for finding in findings for part in finding["parts"]}


def test_a_frozen_trough_width_fails_on_mutation_alone(example):
    edit(example / "model.py", 'p["trough_width"]', "8520")
    report = checked(example, 1)
    assert report["counts"]["rolesPassed"] == 5
    assert report["counts"]["causes"] == 1
    assert all(finding["parameters"] == ["trough_width"] for finding in blocking(report))
    assert ["trough"] in [finding["parts"] for finding in blocking(report)]
