"""Workbooks with stored results, shared formulas and arrays, which openpyxl cannot write."""

import zipfile
from html import escape
from itertools import groupby

from openpyxl.utils.cell import coordinate_to_tuple
from python_calamine import CalamineWorkbook

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"


def _cell(address, content):
    """`content` is a value, or (formula, stored result) with the formula's attributes as a third item."""
    text, value, options = (*content, "")[:3] if isinstance(content, tuple) else (None, content, "")
    mark = ' cm="1"' if "cm" in options else ""
    formula = "" if text is None else f"<f {options.replace('cm', '')}>{escape(text)}</f>"
    if isinstance(value, str) and text is None:
        return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    kind = {bool: "b", str: "e" if str(value).startswith("#") else "str"}.get(type(value), "n")
    stored = "" if value is None else f"<v>{int(value) if kind == 'b' else escape(str(value))}</v>"
    return f'<c r="{address}" t="{kind}"{mark}>{formula}{stored}</c>'


def _links(*links):
    items = (f'<Relationship Id="{id_}" Type="{LINKS}/{kind}" Target="{to}"/>' for id_, kind, to in links)
    return f'<Relationships xmlns="{PACKAGE}/relationships">{"".join(items)}</Relationships>'


def write_xlsx(path, sheets, names=(), table=""):
    """`names` are (name, definition) with an optional sheet number. A `table` is on the first sheet."""
    parts, listed, types, links = {}, "", "", [("chain", "calcChain", "calcChain.xml")]
    for number, (name, cells) in enumerate(sheets.items(), 1):
        rows = groupby(sorted(cells, key=coordinate_to_tuple), key=lambda cell: coordinate_to_tuple(cell)[0])
        data = "".join(f'<row r="{n}">{"".join(_cell(c, cells[c]) for c in row)}</row>' for n, row in rows)
        part = f"worksheets/sheet{number}.xml"
        parts[f"xl/{part}"] = f'<worksheet xmlns="{MAIN}"><sheetData>{data}</sheetData></worksheet>'
        listed += f'<sheet name="{escape(name)}" sheetId="{number}" r:id="s{number}"/>'
        types += f'<Override PartName="/xl/{part}" ContentType="{TYPE}.worksheet+xml"/>'
        links.append((f"s{number}", "worksheet", part))
    defined = "".join(
        f'<definedName name="{name}" {"".join(f"localSheetId={str(n)!r}" for n in sheet)}>'
        f"{escape(text)}</definedName>"
        for name, text, *sheet in names
    )
    if table:
        parts["xl/worksheets/_rels/sheet1.xml.rels"] = _links(("t", "table", "../tables/table1.xml"))
        parts["xl/tables/table1.xml"] = f'<table xmlns="{MAIN}" id="1" {table}</table>'
    parts |= {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{TYPE}.sheet.main+xml"/>'
        f'<Override PartName="/xl/calcChain.xml" ContentType="{TYPE}.calcChain+xml"/>{types}</Types>',
        "_rels/.rels": _links(("book", "officeDocument", "xl/workbook.xml")),
        "xl/_rels/workbook.xml.rels": _links(*links),
        "xl/calcChain.xml": f'<calcChain xmlns="{MAIN}"/>',
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>{listed}</sheets>'
        f"<definedNames>{defined}</definedNames></workbook>",
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def calamine_value(path, sheet, cell):
    row, column = coordinate_to_tuple(cell)
    with CalamineWorkbook.from_path(path) as book:
        return book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)[
            row - 1
        ][column - 1]
