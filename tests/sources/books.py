"""Builds small workbooks and contracts, and reads their inputs."""

import zipfile

import openpyxl
import pytest

from sectiongate.contract.load import parse_gate
from sectiongate.errors import GateError
from sectiongate.evidence.readings import headroom
from sectiongate.sources.inputs import read_inputs
from sectiongate.sources.library import Sources


def book_of(sheets, merged=(), formats=None):
    """`sheets` is {sheet: rows}, or the rows of one sheet "S". The rest apply to the first sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in (sheets if isinstance(sheets, dict) else {"S": sheets}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for area in merged:
        book.worksheets[0].merge_cells(area)
    for cell, code in (formats or {}).items():
        book.worksheets[0][cell].number_format = code
    return book


def rewrite(path, part, change):
    """Replaces one part of a zip file with `change(its bytes)`."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    changed = change(parts.get(part, b""))
    assert changed != parts.get(part)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (parts | {part: changed}).items():
            archive.writestr(name, content)


def with_sheet_data(path, rows_xml):
    """A workbook whose one sheet "S" has exactly these <row> elements."""
    book_of([[1]], formats={"A1": "0.0%"}).save(path)
    sheet = (
        '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        f"<sheetData>{rows_xml}</sheetData></worksheet>"
    )
    rewrite(path, "xl/worksheets/sheet1.xml", lambda _: sheet.encode())
    return path


def gate_of(folder, parameters, frames="", sources='book = "book.xlsx"'):
    text = f"""
        schema = 1
        scope = "test"
        geometry = {{ python = "model.py:build" }}
        [sources]
        {sources}
        [parameters]
        {parameters}
        {frames and "[frames]"}
        {frames}
    """
    return parse_gate(text, folder / "gate.toml")


def inputs_of(folder, book, parameters, frames="", **options):
    if book is not None:
        (book if isinstance(book, openpyxl.Workbook) else book_of(book)).save(folder / "book.xlsx")
    gate = gate_of(folder, parameters, frames, **options)
    return read_inputs(gate, Sources(gate))


def codes_of(inputs):
    failing = [
        check.code
        for check in inputs.measured.checks
        if any(headroom(check.rule, reading) < 0 for reading in check.readings)
    ]
    return failing + [fault.code for fault in inputs.measured.faults]


def value_of(folder, book, binding, **options):
    """The value of one parameter, which must be read with no finding."""
    inputs = inputs_of(folder, book, f"p = {{ {binding} }}", **options)
    assert codes_of(inputs) == []
    return inputs.frames[0].values["p"].value


def refusal_of(folder, book, binding, **options):
    with pytest.raises(GateError) as caught:
        inputs_of(folder, book, binding and f"p = {{ {binding} }}", **options)
    return str(caught.value)
