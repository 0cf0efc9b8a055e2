"""Whole gates on real drawings: they pass with the printed dimensions, and fail with wrong ones."""

import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
import tomlkit
from PIL import Image

from sectiongate.contract.load import load_gate
from sectiongate.gate.check import check
from tests.support import blocking_codes, edit, set_cell, write_book


class Real(NamedTuple):
    image: str
    model: str
    printed: dict
    anchors: dict  # {pixel: place}
    calibration: list
    roles: dict
    page: str = ""


def trace(*numbers, **terms):
    return {"trace": [list(pair) for pair in zip(numbers[::2], numbers[1::2], strict=True)], **terms}


# fmt: off
REAL = {
    "bored": Real(
        "cz_rail_tunnel_tbm_white_ink.png", "bored_tunnel",
        {"radius": 4450, "centre": 2550, "trough_width": 4520, "trough_depth": 650},
        {(690, 1477): (-2260, -800), (1224, 1477): (2260, -800), (957, 1081.5): (0, 2550)}, ["trough"],
        {
            "crown": {"box": [555, 552, 1359, 744]},
            "left_wall": {"box": [428, 746, 553, 1385]},
            "right_wall": {"box": [1361, 746, 1486, 1385]},
            "left_walkway": {"box": [545, 1396, 686, 1405]},
            "right_walkway": trace(1228, 1400, 1370, 1400),
            "invert": trace(545, 1408, 600, 1467, 665, 1519, 740, 1560, 815, 1587, 885, 1602, 957, 1607,
                            1030, 1602, 1100, 1587, 1175, 1560, 1250, 1519, 1315, 1467, 1369, 1408),
        },
    ),
    "mined": Real(
        "cz_road_tunnel_t75.png", "road_tunnel",
        {"radius": 5100, "crown": 6899, "lining": 350, "carriageway": 7500, "headroom": 4800},
        {(1074, 1071.5): (0, 0), (1074, 256.7): (0, 6899)}, [],
        {
            "inner_face": trace(1645, 1035, 1668, 924, 1669, 811, 1649, 699, 1609, 593, 1550, 497, 1473,
                                413, 1383, 345, 1281, 295, 1171, 265, 1058, 257, 946, 269, 837, 303, 737,
                                356, 649, 427, 575, 514, 519, 612, 483, 719, 467, 832, 473, 945, 499, 1055),
            "outer_face": trace(1609, 508, 1535, 416, 1446, 338, 1344, 277, 1233, 237, 1117, 217, 998, 219,
                                882, 243, 773, 287, 673, 351, 587, 432, 517, 528),
            "road": trace(665, 1082, 1480, 1061),
            "clearance": trace(562, 574, 617, 516, 1502, 494, 1560, 549),
        },
    ),
    "cut and cover": Real(
        "cz_road_tunnel_t80_cut_and_cover.png", "road_tunnel",
        {"radius": 5300, "crown": 6899, "lining": 600, "carriageway": 8000, "headroom": 4800},
        {(1074, 1031): (0, 0), (1074, 216.5): (0, 6899)}, [],
        {
            "inner_face": trace(1667, 1025, 1691, 910, 1693, 792, 1672, 676, 1630, 566, 1569, 465, 1489,
                                378, 1395, 308, 1289, 256, 1175, 225, 1058, 216, 941, 229, 828, 264, 724,
                                320, 632, 393, 556, 483, 498, 586, 460, 697, 443, 814, 449, 931, 477, 1046),
            "outer_face": trace(1653, 463, 1574, 362, 1477, 278, 1367, 212, 1247, 169, 1121, 147, 993, 149,
                                867, 175, 748, 223, 641, 292, 547, 380, 471, 483),
            "road": trace(635, 1042, 1512, 1020),
            "clearance": trace(533, 534, 588, 476, 1532, 453, 1590, 508),
        },
    ),
    "road": Real(
        "indot_road_typical_sections.pdf", "country_road",
        {"lane": 3352.8, "clear_zone": 2133.6, "ditch": 1219.2},
        {(568.5, 445): (0, 0), (694.5, 445): (3352.8, 0)}, [],
        {
            "left_lane": trace(442, 447, 568, 445),
            "right_lane": trace(569, 445, 694, 447),
            "left_slope": trace(408, 448, 362, 456, 294, 478),
            "right_slope": trace(729, 448, 775, 456, 843, 478),
            "left_ditch": trace(248, 479, 293, 479),
            "right_ditch": {"box": [845, 475, 888, 482]},
        },
        "#2",
    ),
    "rail": Real(
        "rail_60e1_scan.jpg", "rail",
        {"height": 172, "head": 72, "web": 16.5, "foot": 150, "head_depth": 51},
        {(295.5, 872): (-75, 0), (760, 877.5): (75, 0), (532.5, 352): (0, 172)}, ["base"],
        {
            "left_head": trace(530, 352, 485, 354, 452, 359, 432, 372, 422, 394, 418, 460, 425, 468,
                               484, 489),
            "right_head": trace(535, 352, 580, 355, 613, 361, 634, 375, 644, 398, 646, 464, 640, 470,
                                578, 491),
            "left_web": trace(501, 536, 505, 570, 506, 600, 504, 690, 502, 720, 498, 750),
            "right_web": trace(561, 537, 557, 570, 556, 600, 555, 690, 557, 720, 560, 750),
            "left_foot": trace(478, 797, 375, 833, 303, 837, 297, 843, 296, 864),
            "right_foot": trace(578, 799, 682, 837, 750, 842, 759, 850, 760, 870),
        },
    ),
}
# fmt: on


def write_gate(folder, corpus, real):
    shutil.copyfile(corpus / "drawings" / real.image, folder / real.image)
    shutil.copyfile(Path(__file__).with_name("real_sections.py"), folder / "model.py")
    write_book(
        folder / "book.xlsx", {"S": {f"A{row}": mm for row, mm in enumerate(real.printed.values(), 1)}}
    )
    anchors = [{"pixel": list(pixel), "at": list(at)} for pixel, at in real.anchors.items()]
    contract = {
        "schema": 1,
        "scope": "One section against its drawing",
        "sources": {"book": "book.xlsx"},
        "geometry": {"python": f"model.py:{real.model}"},
        "mutation": {"skip": "Only the drawing is under test"},
        "parameters": {
            name: {"cell": f"book:S!A{row}", "unit": "mm"} for row, name in enumerate(real.printed, 1)
        },
        "drawings": {
            "sheet": {
                "image": real.image + real.page,
                "calibration": real.calibration,
                "anchors": anchors,
                "roles": real.roles,
            }
        },
    }
    (folder / "gate.toml").write_text(tomlkit.dumps(contract), encoding="utf-8")
    return load_gate(folder)


def failed_roles(report):
    return {verdict.role for verdict in report.role_verdicts if not verdict.passed}


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        (
            "bored",
            {
                "radius": (4390, {"crown", "left_wall", "right_wall", "invert"}),
                "trough_depth": (710, {"left_walkway", "right_walkway"}),
            },
        ),
        ("mined", {"lining": (410, {"outer_face"}), "headroom": (4740, {"clearance"})}),
        ("cut and cover", {"lining": (540, {"outer_face"}), "carriageway": (7500, {"clearance", "road"})}),
        (
            "road",
            {
                "ditch": (609.6, {"left_ditch", "right_ditch"}),
                "clear_zone": (3657.6, {"left_slope", "right_slope"}),
            },
        ),
        ("rail", {"web": (20.5, {"left_web", "right_web"}), "head": (67, {"left_head", "right_head"})}),
    ],
)
def test_printed_dimensions_pass_and_wrong_ones_fail(tmp_path, corpus, name, wrong):
    real = REAL[name]
    gate = write_gate(tmp_path, corpus, real)
    report = check(gate.path)
    assert blocking_codes(report) == set()
    assert report.counts.roles_passed == len(real.roles)
    for parameter, (value, roles) in wrong.items():
        cell = f"A{list(real.printed).index(parameter) + 1}"
        set_cell(tmp_path / "book.xlsx", "S", cell, value)
        report = check(gate.path)
        assert not report.technical_pass
        assert roles <= failed_roles(report) < set(real.roles)
        set_cell(tmp_path / "book.xlsx", "S", cell, real.printed[parameter])


def test_a_dent_in_the_example_passes_the_percentiles_but_not_the_gate(example):
    dented = (
        "[[[radius * cos(radians(a / 4)), centre + radius * sin(radians(a / 4))"
        " - max(0, 200 - 25 * abs(a - 400))] for a in range(160, 561)]]"
    )
    edit(example / "model.py", "    return parts", f'    return parts | {{"crown": {dented}}}')
    report = check(example / "gate.toml")
    crown = next(role for role in report.evidence.drawings[0].roles if role.name == "crown")
    assert "RASTER_LOCAL_FAULT" in blocking_codes(report)
    assert "RASTER_MISMATCH" not in blocking_codes(report)
    (fault,) = crown.local_faults
    assert fault.kind == "dent"
    assert fault.at_mm == pytest.approx((-1016, 7311), abs=40)
    assert fault.distance_mm == pytest.approx(200, abs=25)


@pytest.mark.parametrize("turn", ["ROTATE_90", "FLIP_LEFT_RIGHT", "TRANSVERSE"])
def test_the_rail_scan_turned_or_mirrored_and_saved_again(tmp_path, corpus, turn):
    real = REAL["rail"]
    scan = Image.open(corpus / "drawings" / real.image)
    right, bottom = scan.width - 1, scan.height - 1

    def moved(x, y):
        return {"ROTATE_90": (y, right - x), "FLIP_LEFT_RIGHT": (right - x, y)}.get(
            turn, (bottom - y, right - x)
        )

    anchors = {moved(*pixel): at for pixel, at in real.anchors.items()}
    roles = {name: {"trace": [list(moved(*at)) for at in role["trace"]]} for name, role in real.roles.items()}
    gate = write_gate(tmp_path, corpus, real._replace(anchors=anchors, roles=roles))
    scan.transpose(Image.Transpose[turn]).save(tmp_path / real.image, quality=30)
    assert check(gate.path).technical_pass
    set_cell(tmp_path / "book.xlsx", "S", "A3", 20.5)
    assert failed_roles(check(gate.path)) == {"left_web", "right_web"}
