"""The design workbook. Each formula is saved with its result, as Excel saves it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from design import SUPPORTS, Section
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

_WEST_PORTAL_M = 1200.0
_JOINT_M = 0.02
_LANE_M = 3.5


class Formula(NamedTuple):
    text: str
    result: float | str


Row = Sequence[str | float | Formula]

_CRITERIA: list[Row] = [
    ("Lane width", _LANE_M, "m"),
    ("Headroom", 4.5, "m"),
    ("Clearance to lining", 100, "mm"),
    ("Pavement thickness", 80, "mm"),
    ("Lining joint", _JOINT_M, "m"),
    ("Bolt angle", 90, "deg"),
    ("Grout hole spacing", 1.5, "m"),
    ("Grout holes per ring", 13, ""),
    ("Forepole diameter", 216, "mm"),
    ("Forepole spacing", 750, "mm"),
    ("Forepoles per ring", 18, ""),
]
_DETAILS: list[Row] = [
    ("Barrier height", 810, "mm"),
    ("Barrier base", 500, "mm"),
    ("Barrier top", 250, "mm"),
    ("Cover to opening", 150, "mm"),
    ("Trim", 150, "mm"),
    ("Pocket width", 400, "mm"),
    ("Pocket depth", 400, "mm"),
    ("Left pipe diameter", 300, "mm"),
    ("Right pipe diameter", 200, "mm"),
]


def write_workbook(path: Path, sections: list[Section], scans: Mapping[str, list[bytes]]) -> None:
    """`scans` holds the pictures of each sheet."""
    with Workbook(path, {"in_memory": True}) as book:
        book.set_properties({"title": "Road tunnel", "created": datetime(2020, 1, 1)})
        book.calc_on_load = False
        _sheet(book, "Cover", "Road tunnel: section design", ("Revision", "Change"), _revisions())
        _items(book, "Criteria", "Design criteria", _CRITERIA)
        _items(book, "Details", "Barrier and side details", _DETAILS)
        starts_m = _starts_m(sections)
        header = ("Section", "From (m)", "To (m)", "Support")
        _sheet(book, "Schedule", "Schedule of sections", header, _schedule(sections, starts_m))
        for number, section in enumerate(sections):
            start = Formula(f"={sections[number - 1].name}!B6+Criteria!B8", starts_m[number])
            rows = _section_rows(section, start if number else starts_m[0], starts_m[number])
            _items(book, section.name, f"Section {number + 1}", rows)
        header = ("Section", "Bolt rows", "Bolts", "Drilling (m)")
        _sheet(book, "Quantities", "Rock bolt quantities", header, _quantities(sections))
        _supports(book).hide()
        for name, pictures in scans.items():
            for number, picture in enumerate(pictures):
                options = {"image_data": BytesIO(picture), "x_scale": 0.4, "y_scale": 0.4}
                book.get_worksheet_by_name(name).insert_image(2 + 32 * number, 5, f"{name}.jpg", options)


def _sheet(book: Workbook, name: str, title: str, header: Row, rows: Sequence[Row]) -> Worksheet:
    """The title is in row 1, the header in row 3, and the rows start at 4."""
    sheet = book.add_worksheet(name)
    sheet.set_column(0, 0, 26)
    sheet.set_column(1, len(header), 14)
    sheet.write(0, 0, title, book.add_format({"bold": True, "font_size": 14}))
    sheet.write_row(2, 0, header, book.add_format({"bold": True, "bottom": 1}))
    for number, row in enumerate(rows, 3):
        for column, content in enumerate(row):
            if isinstance(content, Formula):
                sheet.write_formula(number, column, content.text, None, content.result)
            elif row[0] == "Crossfall" and column == 1:
                sheet.write(number, column, content, book.add_format({"num_format": "0.0%"}))
            else:
                sheet.write(number, column, content)
    return sheet


def _items(book: Workbook, name: str, title: str, rows: Sequence[Row]) -> None:
    _sheet(book, name, title, ("Item", "Value", "Unit"), rows)


def _revisions() -> list[Row]:
    return [("A", "First issue"), ("B", "Right drain pipe reduced from 300 to 200. Drawing not reissued.")]


def _starts_m(sections: list[Section]) -> list[float]:
    starts_m = [_WEST_PORTAL_M]
    for section in sections[:-1]:
        starts_m.append(_end_m(section, starts_m[-1]) + _JOINT_M)
    return starts_m


def _end_m(section: Section, start_m: float) -> float:
    return start_m + section.length_m - _JOINT_M


def _looked_up(section: str, column: int) -> str:
    return f"VLOOKUP({section}B7,Supports!$A$5:$J${4 + len(SUPPORTS)},{column},FALSE)"


def _section_rows(section: Section, start: float | Formula, start_m: float) -> list[Row]:
    r1_m, r2_m, center_m, strip_m = (7.8, 5.4, 0.1, 1.75) if section.is_layby else (6.5, 4.5, 0.6, 0.5)
    return [
        ("Start station", start, "m"),
        ("Length", section.length_m, "m"),
        ("End station", Formula("=B4+B5-Criteria!B8", _end_m(section, start_m)), "m"),
        ("Support type", section.support.name),
        (),
        ("R1", r1_m, "m"),
        ("R2", r2_m, "m"),
        ("R3", 8.0, "m"),
        ("Crown half angle", 55, "deg"),
        ("Shoulder angle", 40, "deg"),
        ("Level of R1 centre", center_m, "m"),
        ("Depth to foot", 1.2, "m"),
        ("Lining thickness", Formula("=" + _looked_up("", 2), section.support.lining_mm), "mm"),
        ("Crown level", Formula("=B9+B14", r1_m + center_m), "m"),
        (),
        ("Left hard strip", 0.25, "m"),
        ("Right hard strip", strip_m, "m"),
        ("Left road width", Formula("=Criteria!B4+B19", _LANE_M + 0.25), "m"),
        ("Right road width", Formula("=Criteria!B4+B20", _LANE_M + strip_m), "m"),
        ("Crossfall", section.crossfall),
        ("Slab thickness", 300, "mm"),
        (),
        ("Left opening width", 700, "mm"),
        ("Left opening height", 600, "mm"),
        ("Right opening width", 500, "mm"),
        ("Right opening height", 450, "mm"),
    ]


def _schedule(sections: list[Section], starts_m: list[float]) -> list[Row]:
    return [
        (
            section.name,
            Formula(f"={section.name}!B4", start_m),
            Formula(f"={section.name}!B6", _end_m(section, start_m)),
            Formula(f"={section.name}!B7", section.support.name),
        )
        for section, start_m in zip(sections, starts_m, strict=True)
    ]


def _quantities(sections: list[Section]) -> list[Row]:
    rows: list[Row] = []
    total_m = 0.0
    for row, (name, length_m, support, _, _) in enumerate(sections, 4):
        bolt_rows = round(length_m * 1000) // round(support.longitudinal_m * 1000)
        bolts = bolt_rows * support.bolt_count
        total_m += bolts * support.bolt_length_m
        rows.append(
            (
                name,
                Formula(f"=INT(ROUND({name}!B5/{_looked_up(f'{name}!', 8)},6))", bolt_rows),
                Formula(f"=B{row}*{_looked_up(f'{name}!', 6)}", bolts),
                Formula(f"=C{row}*{_looked_up(f'{name}!', 5)}", bolts * support.bolt_length_m),
            )
        )
    return [*rows, ("Total", "", "", Formula(f"=SUM(D4:D{3 + len(sections)})", total_m))]


def _supports(book: Workbook) -> Worksheet:
    first = ("Type", "Lining (mm)", "Shotcrete (mm)", "Overbreak (mm)", "", "", "", "")
    second = ("", "", "", "", "Length (m)", "Number", "Transverse (m)", "Longitudinal (m)")
    header = (*first, "Grout depth (m)", "Forepoling")
    sheet = _sheet(book, "Supports", "Standard support types", header, [second, *SUPPORTS])
    sheet.merge_range("E3:H3", "Rock bolts", book.add_format({"bold": True, "align": "center"}))
    return sheet
