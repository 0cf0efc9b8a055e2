"""Every way of modelling a section gives the same measurements."""

import json

import pytest

from tests.revit.revit import CONTRACT, COUNT, FRAMES, GLOBALS, HEAD, LINING, LOFT, ROAD, codes_of

SKIP = '\n[mutation]\nskip = "Drawn by hand."\n'
LINES = CONTRACT.replace(COUNT, SKIP).replace(LOFT, "").replace(*GLOBALS)
ALIGNMENT = 'alignment = "Centre line"\n'


def checked_frames(gate):
    return json.loads((gate.parent / "gate-results" / "checked-geometry.json").read_bytes())["frames"]


def assert_passes(after):
    assert after.headline.startswith("AWAITING APPROVAL"), after.text


@pytest.mark.parametrize("drawn_as", ["model lines", "detail lines"])
def test_loose_lines_are_read_by_line_style_in_feet_with_arcs_exact(revit, tmp_path, drawn_as):
    gate = revit.start(tmp_path, LINES, drawn_as=drawn_as, holder="global")
    after = revit.press("Validate")
    assert_passes(after)
    assert "Drawn by hand." in after.text
    crown, *walls, _, _ = checked_frames(gate)["B"]["parts"]["lining"]
    assert [mm for point in crown["arc"] for mm in point] == pytest.approx(
        [4900, 0, 0, 4900, -4900, 0], abs=1e-6
    )
    assert [len(wall["points"]) for wall in walls] == [2, 2, 2]


def test_round_a_hairpin_each_section_is_measured_from_the_alignment(revit, tmp_path):
    scene = {"drawn_as": "model lines", "holder": "global", "bend_mm": 10_000, "alignment": True}
    gate = revit.start(tmp_path, LINES + ALIGNMENT + LOFT, **scene)
    assert_passes(revit.press("Validate"))
    stations = [frame["station"] for frame in checked_frames(gate).values()]
    assert stations == pytest.approx([0, 10_000, 30_000], abs=0.05)


def test_a_section_that_is_not_at_its_station_is_a_finding(revit, tmp_path):
    gate = revit.start(tmp_path, CONTRACT + ALIGNMENT, alignment=True)
    revit.open(
        path=tmp_path / "tunnel.rvt", frames=FRAMES | {"B": FRAMES["B"] | {"station": 10_020}}, alignment=True
    )
    failed = revit.press("Validate", "Show the first finding")
    assert "REVIT_STATION_DIFFERS" in codes_of(gate) and failed.selected == ["B"]


def test_solids_are_cut_at_the_stations_in_every_case(revit, tmp_path):
    # B is the joint of two solids, and C the far end of the last.
    contract = HEAD + LINING + LOFT + '\n[revit]\nparameters.r = "Inner Radius"\n' + ALIGNMENT
    scene = {"drawn_as": "solids", "alignment": True}
    gate = revit.start(tmp_path, contract, **scene)
    after = revit.press("Validate")
    assert_passes(after)
    assert [len(frame["parts"]["lining"]) for frame in checked_frames(gate).values()] == [6, 6, 6]


def test_parameters_name_the_parts_and_the_frames(revit, tmp_path):
    contract = CONTRACT.replace(COUNT, "").replace(ROAD, "").replace(LOFT, "").replace(LINING, SKIP)
    contract += (
        'part_parameter = "Part"\nframe_parameter = "Mark"\n[parts.whole_section]\nmin_y = "-r - lining"\n'
    )
    frames = {name: values | {"station": -values["station"]} for name, values in FRAMES.items()}
    gate = revit.start(tmp_path, contract)
    revit.open(path=tmp_path / "tunnel.rvt", frames=frames)
    for name in frames:
        revit.edit("add_text", name, "Part", " Whole section")
    assert_passes(revit.press("Validate"))
    assert checked_frames(gate)["C"]["plane"]["origin"] == pytest.approx([0, -30_000, 0])


def test_a_dip_between_a_splines_knots_is_measured_and_a_stray_style_is_reported(revit, tmp_path):
    gate = revit.start(tmp_path, CONTRACT.replace(COUNT, ""))
    revit.edit("spoil", "A", "rut")
    revit.press("Validate")
    assert codes_of(gate) >= {"DIMENSION_MISMATCH", "PART_UNCOVERED"}
    [road] = checked_frames(gate)["A"]["parts"]["road"]
    assert min(y for _, y in road["points"]) == pytest.approx(-1000 + 4.358 - 30, abs=0.05)


@pytest.mark.parametrize(
    ("scene", "selection", "words"),
    [
        ({}, ["A", "B"], "Sections in the selection: 2. Frames in the contract: 3."),
        ({"drawn_as": "solids"}, ["A"], "nothing says where to cut it"),
    ],
)
def test_a_selection_that_does_not_fit_the_contract_gets_a_message(revit, tmp_path, scene, selection, words):
    revit.start(tmp_path, **scene)
    revit.select(selection)
    refused = revit.press("Validate")
    assert refused.headline == "Could not run" and words in refused.text
