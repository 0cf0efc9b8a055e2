"""Drawings in whole gates."""

import json
import re

import ezdxf
import numpy as np
import pytest
import tomlkit
from PIL import Image

from sectiongate.checks.raster import measure
from sectiongate.errors import GateError
from sectiongate.gate.check import check
from tests.checks.raster.drafting import ink_line
from tests.support import blocking_codes, write_book

LINES = {
    "base": [(-2000, 0), (2000, 0)],
    "left": [(-2000, 0), (-2000, 2000)],
    "right": [(2000, 0), (2000, 2000)],
    "roof": [(-2000, 2000), (2000, 2000)],
    "left_shelf": [(-1800, 1000), (-600, 1000)],
    "right_shelf": [(600, 1000), (1800, 1000)],
}


def to_px(points):
    return (np.array(points) * (0.1, -0.1) + (300, 300)).tolist()


def moved(name, dx=0, dy=0):
    return {name: [(x + dx, y + dy) for x, y in LINES[name]]}


def table(roles=(), without=(), **terms):
    traces = {name: {"trace": to_px(line)} for name, line in LINES.items() if name not in ("base", *without)}
    return {
        "image": "scan.png",
        "calibration": ["base"],
        "anchors": [{"pixel": to_px(at), "at": list(at)} for at in [*LINES["base"], (0, 1500)]],
        "roles": traces | {name: traces.get(name, {}) | role for name, role in dict(roles).items()},
    } | terms


@pytest.fixture
def gate(tmp_path):
    """Checks {drawing: table} against {frame: lines}, on a scan of `inked`."""

    def run(drawings=None, frames=None, inked=LINES, light=None, **terms):
        grey = np.full((400, 600), 255, np.uint8)
        for line in inked.values():
            ink_line(grey, to_px(line), 3)
        for line in (light or {}).values():
            ink_line(grey, to_px(line), 1, smooth=False)
        Image.fromarray(grey).save(tmp_path / "scan.png")
        frames = frames or {"main": LINES}
        parts = {
            frame: {"parts": {name: [line] for name, line in lines.items()}}
            for frame, lines in frames.items()
        }
        (tmp_path / "model.json").write_text(
            json.dumps({"schema": 1, "units": "mm", "frames": parts}), encoding="utf-8"
        )
        contract = {"schema": 1, "scope": "A culvert", "geometry": {"snapshot": "model.json"}}
        if len(frames) > 1:
            write_book(tmp_path / "book.xlsx", {frame: {"A1": 1} for frame in frames})
            contract |= {"sources": {"book": "book.xlsx"}, "frames": {"sheets": "book:*"}}
        contract |= {"drawings": drawings or {"sheet": table()}} | terms
        (tmp_path / "gate.toml").write_text(tomlkit.dumps(contract), encoding="utf-8")
        # Each call is a contract of its own, and no drift from the last.
        (tmp_path / "gate.lock").unlink(missing_ok=True)
        run.count = getattr(run, "count", 0) + 1
        return check(tmp_path / "gate.toml", tmp_path / f"out{run.count}")

    return run


def noted(report):
    return {finding.code for finding in report.findings if not finding.blocking}


def test_a_sound_model_passes_with_a_floor_for_every_role(gate):
    report = gate()
    assert report.technical_pass
    assert report.findings == ()
    assert [role.detection_floor_mm for role in report.evidence.drawings[0].roles] == [50] * 5


def test_a_part_that_the_model_lacks(gate):
    lines = {name: line for name, line in LINES.items() if name != "roof"}
    assert "ROLE_PART_MISSING" in blocking_codes(gate(frames={"main": lines}))


def test_a_trace_does_not_stand_in_for_absent_ink(gate):
    inked = {name: line for name, line in LINES.items() if name != "roof"}
    assert "ROLE_HAS_NO_INK" in blocking_codes(gate(inked=inked))


def test_ink_that_a_box_sets_aside_is_placed_on_the_verdict(gate):
    drawing = table(without=["right_shelf"], roles={"right_shelf": {"box": [355, 160, 485, 205]}})
    report = gate({"sheet": drawing}, light={"bracket": [(1200, 1000), (1200, 1360)]})
    (said,) = (line for line in report.not_checked if "set aside" in line)
    assert re.search(r'"right_shelf".* 3\d0 mm across at pixel \(420, 1[78]\d\)', said)
    assert not any("set aside" in line for line in gate({"sheet": drawing}).not_checked)


def test_a_box_of_solid_ink_cannot_fail(gate):
    blot = {f"blot{y}": [(500, y), (1900, y)] for y in range(700, 1300, 10)}
    drawing = table(without=["right_shelf"], roles={"right_shelf": {"box": [360, 190, 480, 210]}})
    assert "ROLE_CANNOT_FAIL" in blocking_codes(gate({"sheet": drawing}, inked=LINES | blot))


@pytest.mark.parametrize(("dy", "expected"), [(30, set()), (60, {"CALIBRATION_PART_OFF_ANCHORS"})])
def test_a_calibration_part_must_pass_through_two_anchors(gate, dy, expected):
    assert blocking_codes(gate(frames={"main": LINES | {"base": [(-2000, 0), (2000, dy)]}})) == expected


def test_a_calibration_part_is_never_scored(gate):
    report = gate({"sheet": table(roles={"base": {"trace": to_px(LINES["base"])}})})
    base = report.evidence.drawings[0].roles[0]
    assert (base.use, base.forward, report.counts.roles) == ("calibration", None, 5)


def test_one_stroke_traced_twice_is_one_holdout(gate):
    again = {"part": "roof", "trace": to_px([(-1990, 2020), (1980, 1990)])}
    lines = {name: line for name, line in LINES.items() if "shelf" not in name}
    drawing = table(roles={"again": again}, without=["left_shelf", "right_shelf"])
    assert blocking_codes(gate({"sheet": drawing}, {"main": lines})) == {"TOO_FEW_HOLDOUTS"}


EXEMPT = {"class": "NUMERIC_AUTHORITY_DIFF", "reason": "The symbol is not to scale"}


def test_an_authority_difference_keeps_its_figures_without_blocking(gate):
    frames = {"main": LINES | moved("left_shelf", dy=200) | moved("right_shelf", dy=200)}
    report = gate({"sheet": table(roles={"left_shelf": EXEMPT, "right_shelf": EXEMPT})}, frames)
    assert report.technical_pass
    assert noted(report) == {"NUMERIC_AUTHORITY_DIFF"}
    assert {role.side: role.reverse.p95_px for role in report.evidence.drawings[0].roles if role.reason} == {
        "left": 20,
        "right": 20,
    }


def test_two_exempt_roles_on_one_side_block(gate):
    report = gate({"sheet": table(roles={"left_shelf": EXEMPT, "left": EXEMPT})})
    assert blocking_codes(report) == {"TOO_MANY_AUTHORITY_EXEMPT_ROLES"}


def test_an_invalid_stroke_leaves_the_holdout_and_cannot_be_scored_elsewhere(gate):
    ruled = table(roles={"roof": {"invalid": "A leader, not the roof"}})
    report = gate(
        {"sheet": ruled}, {"main": LINES | moved("roof", dy=300)}, unchecked={"roof": "No valid stroke"}
    )
    assert report.technical_pass
    assert noted(report) == {"ROLE_RULED_INVALID"}
    boxed = table(without=["roof"], roles={"lid": {"part": "roof", "box": [100, 95, 500, 105]}})
    assert blocking_codes(gate({"sheet": ruled, "other": boxed})) == {"INVALID_STROKE_SCORED"}


def test_a_long_unclaimed_stroke_is_listed_without_blocking(gate):
    report = gate(inked=LINES | {"duct": [(-1500, 500), (1500, 500)], "tick": [(0, 1800), (100, 1800)]})
    assert report.technical_pass
    assert noted(report) == {"DRAWING_BLIND_SPOT"}
    (spot,) = report.evidence.drawings[0].blind_spots
    assert (spot.length_mm, spot.at_mm[1]) == pytest.approx((3000, 500), abs=50)


def test_hatching_is_no_blind_spot(gate):
    hatch = {f"hatch{x}": [(x, 200), (x + 700, 900)] for x in range(-1700, 900, 300)}
    assert noted(gate(inked=LINES | hatch)) == {"DRAWING_BLIND_SPOT"}
    assert noted(gate(light=hatch)) == set()


def test_parts_that_moved_together_are_one_thing_to_mend(gate):
    report = gate(frames={"main": LINES | moved("left_shelf", dy=150) | moved("right_shelf", dy=150)})
    first, second = (finding.diagnosis for finding in report.findings)
    assert first == second
    assert re.fullmatch(r"Shifted: the model lies 1[45]\d mm above its place.", first)
    assert len(report.punch_list) == 1


def test_roles_are_in_natural_order(gate):
    lines = {f"b{number}": [(-1500, 150 * number), (1500, 150 * number)] for number in (10, 2, 1)}
    report = gate({"sheet": table(roles={name: {"trace": to_px(line)} for name, line in lines.items()})})
    assert [role.name for role in report.evidence.drawings[0].roles][:3] == ["b1", "b2", "b10"]


class TestAPartOfSomeFramesOnly:
    plain = {name: line for name, line in LINES.items() if name != "left_shelf"}
    frames = {"A": LINES, "B": plain}
    parts = {"left_shelf": {"frames": ["A"], "width": 1200}}

    def test_must_be_scored_where_it_is_drawn(self, gate):
        unscored = {"a": table(frame="A", without=["left_shelf"])}
        assert blocking_codes(gate(unscored, self.frames, parts=self.parts)) == {
            "CONDITIONAL_PART_NOT_SCORED"
        }
        assert gate(unscored | {"more": table(frame="A")}, self.frames, parts=self.parts).technical_pass

    def test_need_not_be_where_it_is_not_drawn(self, gate):
        report = gate(
            {"a": table(frame="A", without=["left_shelf"])}, self.frames, self.plain, parts=self.parts
        )
        assert report.technical_pass
        assert any("left_shelf" in line for line in report.not_checked)

    def test_can_be_declared_not_drawn(self, gate):
        drawing = table(frame="A", without=["left_shelf"], not_drawn={"left_shelf": "That line is a cable"})
        report = gate({"a": drawing}, self.frames, parts=self.parts)
        assert report.technical_pass
        assert any("That line is a cable" in line for line in report.not_checked)

    def test_its_role_lapses_only_where_it_is_neither_modelled_nor_drawn(self, gate):
        assert gate({"b": table(frame="B")}, self.frames, self.plain, parts=self.parts).technical_pass
        assert "ROLE_PART_MISSING" in blocking_codes(
            gate({"b": table(frame="B")}, self.frames, parts=self.parts)
        )


def test_an_image_is_decoded_once_for_all_its_drawings(gate, monkeypatch):
    opened, open_drawing = [], measure.open_drawing
    monkeypatch.setattr(measure, "open_drawing", lambda *given: opened.append(given) or open_drawing(*given))
    assert gate({name: table() for name in "abc"}).technical_pass
    assert len(opened) == 1


@pytest.mark.parametrize(("dx", "expected"), [(0, set()), (40, {"RASTER_MISMATCH"})])
def test_a_dxf_drawing_has_roles_by_layer(gate, tmp_path, dx, expected):
    document = ezdxf.new()
    for layer, line in LINES.items():
        document.modelspace().add_lwpolyline(
            [(x / 1000 + 50, y / 1000) for x, y in line], dxfattribs={"layer": layer}
        )
    document.saveas(tmp_path / "section.dxf")
    drawing = {
        "image": "section.dxf",
        "unit": "m",
        "origin": [50, 0],
        "roles": {name: {"layer": name} for name in LINES},
    }
    report = gate({"sheet": drawing}, {"main": LINES | moved("left", dx=dx)})
    assert blocking_codes(report) == expected
    assert report.evidence.drawings[0].calibration.mm_per_px == (5, 5)
    assert all(role.source_ids for role in report.evidence.drawings[0].roles)


@pytest.mark.parametrize(
    ("drawing", "words"),
    [
        (table(frame="mian"), 'Did you mean "main"'),
        (table(anchors=[]), "needs anchors"),
        (table(anchors=[{"pixel": [1, 1], "at": [0, 0]}]), "one anchor gives no scale"),
        (
            table(anchors=[{"pixel": [1, 1], "at": [0, 0]}, {"pixel": [900, 1], "at": [9, 0]}]),
            "off the image",
        ),
        (table(roles={"roof": {"trace": [[0, 0], [5e9, 0]]}}), "off the image, which is 600 x 400"),
        (table(roles={"x": {"box": [700, 0, 720, 9]}}), "off the image"),
        (table(roles={"roof": {"trace": [[5, 5], [5, 5]]}}), "two different points"),
        (table(roles={"roof": {"box": [1, 2, 3, 4]}}), "exactly one way"),
        (table(roles={"x": {"layer": "0"}}), "only a DXF drawing has layers"),
        (table(roles={"roof": {"class": "NUMERIC_AUTHORITY_DIFF"}}), "needs reason"),
        (table(roles={"roof": EXEMPT | {"invalid": "No"}}), "both invalid and classed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_that_cannot_be_used_is_refused(gate, drawing, words):
    with pytest.raises(GateError, match=words):
        gate({"sheet": drawing})
