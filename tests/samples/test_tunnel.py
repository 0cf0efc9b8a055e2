"""The road tunnel at full size."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import sectiongate
from tests.checks.lofts.test_lofts import loft, moved, on_bend
from tests.checks.relations.scenes import raised
from tests.support import ROOT, copy_writable, run

TUNNEL = ROOT / "samples/tunnel"
# The code, the part and one frame of the punch item.
FAULTS = {
    "frozen": ("PARAMETER_FROZEN", "slab", "T_sec_01.start"),
    "mirrored": ("MIRRORED_SIDE", "right_opening", "T_sec_33.end"),
    "spacing": ("WRONG_PARAMETER", "bolt_rows", "T_sec_05.start"),
    "dent": ("RASTER_MISMATCH", "left_barrier", "T_sec_07.start"),
    "bolt": ("MEMBER_LENGTH", "bolts", "T_sec_20.end"),
    "sliver": ("LOFT_SHORT_SEGMENT", "lining", "T_sec_17.end"),
}


def switch(folder, fault):
    """As Notepad saves it."""
    rest = (TUNNEL / "fault.txt").read_text(encoding="utf-8").partition("\n")[2]
    (folder / "fault.txt").write_text(f"{fault} \n{rest}", encoding="utf-8-sig", newline="\r\n")


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = copy_writable(TUNNEL, tmp_path_factory.mktemp("sound") / "tunnel")
    return folder, sectiongate.check(folder)


def test_it_passes_with_one_difference_to_decide(sound):
    _, report = sound
    assert report.technical_pass and not report.downstream_allowed
    assert report.authority_differences == ("right_side.right_pipe",)
    assert {finding.code for finding in report.findings} - {"DRAWING_BLIND_SPOT"} == {
        "NUMERIC_AUTHORITY_DIFF"
    }


def test_it_has_the_size_of_real_work(sound):
    folder, report = sound
    book = json.loads(run("inspect", folder / "tunnel.xlsx", "--json").output)
    assert (len(book["sheets"]), len(book["pictures"]), len(report.evidence.frames)) == (39, 7, 66)
    assert [sheet["name"] for sheet in book["sheets"] if sheet["state"] == "hidden"] == ["Supports"]
    assert len({frame.values["bolt_count"].cell for frame in report.evidence.frames}) == 15
    assert {frame.values["has_forepoling"].value for frame in report.evidence.frames} == {0, 1}
    for drawing in report.evidence.drawings:
        assert drawing.calibration.anisotropy == pytest.approx(0.058, abs=0.002)


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_one_item(fault, tmp_path):
    folder = copy_writable(TUNNEL, tmp_path / "tunnel")
    switch(folder, fault)
    report = sectiongate.check(folder)
    (item,) = (cause for cause in report.punch_list if cause.blocking)
    findings = [next(f for f in report.findings if f.id == found) for found in item.finding_ids]
    code, part, frame = FAULTS[fault]
    assert (report.technical_pass, findings[0].code) == (False, code)
    assert any(part in finding.parts for finding in findings)
    assert frame in {place.frame for place in findings[0].places}


def test_the_switch_and_the_readme_list_these_faults():
    listed = (TUNNEL / "fault.txt").read_text(encoding="utf-8").split("\n\n")[2].splitlines()
    assert [line.split()[0] for line in listed] == ["none", *FAULTS]
    rows = (TUNNEL / "README.md").read_text(encoding="utf-8").splitlines()
    for fault, (code, _, _) in FAULTS.items():
        assert any(f"`{fault}`" in row and code in row for row in rows), fault


def test_a_switched_fault_makes_the_result_stale(sound, tmp_path):
    folder = shutil.copytree(sound[0], tmp_path / "tunnel")
    switch(folder, "bolt")
    result = run("verify", folder)
    assert result.exit_code == 1 and "fault.txt" in result.output


def test_the_readme_approves_it(sound, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(sound[0], tmp_path / "tunnel"))
    (line,) = re.findall(
        r"^sectiongate (approve .*)", (TUNNEL / "README.md").read_text(encoding="utf-8"), re.M
    )
    assert run(*shlex.split(line)).exit_code == 0
    assert json.loads(Path("gate-results/report.json").read_bytes())["downstreamAllowed"]


def test_a_mistyped_fault_is_named(tmp_path):
    folder = copy_writable(TUNNEL, tmp_path / "tunnel")
    switch(folder, "dnet")
    result = run("check", folder)
    assert result.exit_code == 2 and '"dnet". Choose from: none, frozen' in result.output


@pytest.mark.parametrize(("radius_mm", "codes"), [(1e6, set()), (6000, {"LOFT_PROFILES_CROSS"})])
def test_on_a_bend_its_lofts_get_the_same_verdict_at_survey_coordinates(sound, radius_mm, codes):
    made = json.loads((sound[0] / "gate-results/checked-geometry.json").read_bytes())["frames"]
    plane = on_bend(radius_mm, 1)
    frames = {
        name: {"station": frame["station"], "plane": plane(number), "parts": {"a": frame["parts"]["lining"]}}
        for number, (name, frame) in enumerate(made.items())
    }
    assert raised(loft(frames)) == raised(loft(moved(frames))) == codes


def test_its_recording_replays_without_the_model(sound, tmp_path):
    folder, report = copy_writable(sound[0], tmp_path / "tunnel"), sound[1]
    recording, _ = sectiongate.record(folder)
    for name in ("model.py", "fault.txt"):
        (folder / name).unlink()
    replayed = sectiongate.check(folder, locked=True, recording=recording)
    assert replayed.technical_pass
    assert (replayed.evidence_hash, replayed.findings) == (report.evidence_hash, report.findings)
    assert replayed.evidence.measured == report.evidence.measured
