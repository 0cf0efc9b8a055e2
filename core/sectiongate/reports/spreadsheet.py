"""The punch list as a workbook, for site teams."""

from collections.abc import Sequence
from io import BytesIO

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from sectiongate.evidence.report import Report
from sectiongate.reports import words

Row = Sequence[str | int]

_ITEM_WIDTHS = {
    "Item": 7,
    "Blocks": 8,
    "Code": 26,
    "Parts": 18,
    "What": 60,
    "Where": 28,
    "Symptoms": 11,
    "To do": 44,
}
_SYMPTOM_WIDTHS = {"Item": 7, "Id": 11, "Code": 26, "Parts": 18, "Frame": 16, "Case": 12, "Point": 20}
_SYMPTOM_WIDTHS |= {"Expected": 26, "Found": 20, "Authority": 44}
_LONGEST_CELL = 32_767


def punch_list_xlsx(report: Report) -> bytes:
    items: list[Row] = []
    symptoms: list[Row] = []
    for number, (cause, findings) in enumerate(zip(report.punch_list, words.causes(report), strict=True), 1):
        first = findings[0]
        parts = ", ".join(dict.fromkeys(part for finding in findings for part in finding.parts))
        what = " ".join(words.messages(first))
        blocks = "yes" if cause.blocking else "no"
        items.append(
            (
                number,
                blocks,
                first.code,
                parts,
                what,
                words.where(first),
                cause.symptoms,
                words.next_step(first),
            )
        )
        symptoms += [
            (
                number,
                f.id,
                f.code,
                ", ".join(f.parts),
                p.frame,
                p.case,
                words.spot(p),
                p.expected,
                p.found,
                p.authority,
            )
            for f in findings
            for p in f.places
        ]
    heading = [words.headline(report), f"Scope: {report.scope}", words.terms_line(report)]
    book = Workbook()
    book.remove(book.worksheets[0])
    _fill(book.create_sheet("Punch list"), heading, _ITEM_WIDTHS, items)
    _fill(book.create_sheet("Symptoms"), heading, _SYMPTOM_WIDTHS, symptoms)
    _fill(
        book.create_sheet("Not checked"),
        heading,
        {"Not checked": 140},
        [(line,) for line in report.not_checked],
    )
    book.save(saved := BytesIO())
    return saved.getvalue()


def _fill(sheet: Worksheet, heading: list[str], widths: dict[str, int], rows: list[Row]) -> None:
    header_row = len(heading) + 2
    wrapped, bold, shaded = (
        Alignment(wrap_text=True, vertical="top"),
        Font(bold=True),
        PatternFill("solid", "DDE3EA"),
    )
    table: list[Row] = [*((line,) for line in heading), (), tuple(widths), *rows]
    for row_number, row in enumerate(table, 1):
        for column, value in enumerate(row, 1):
            text = isinstance(value, str)
            cell = sheet.cell(
                row_number, column, words.printable(str(value))[:_LONGEST_CELL] if text else value
            )
            if text:
                # Otherwise a name that begins with = would be saved as a formula.
                cell.data_type = "s"
            if row_number > header_row:
                cell.alignment = wrapped
            elif row_number == header_row:
                cell.font, cell.fill = bold, shaded
    sheet["A1"].font = bold
    for column, width in enumerate(widths.values(), 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = f"A{header_row + 1}"
    sheet.auto_filter.ref = f"A{header_row}:{get_column_letter(len(widths))}{len(table)}"
    sheet.page_setup.orientation = "landscape"
    sheet.page_setup.fitToHeight = 0
    sheet.page_setup.fitToPage = True
