"""Helpers that tests of every area use."""

import os
import shutil
from pathlib import Path

import openpyxl
from click.testing import CliRunner

from sectiongate.cli import cli

ROOT = Path(__file__).parents[1]
SHARED = Path(os.environ.get("SECTIONGATE_SHARED", ROOT.parent / "shared"))


def copy_writable(source, target):
    shutil.copytree(
        source,
        target,
        copy_function=shutil.copyfile,
        ignore=shutil.ignore_patterns("gate-results", "__pycache__"),
    )
    for folder, _, _ in os.walk(target):
        Path(folder).chmod(0o755)
    return target


def run(*arguments):
    """Runs the command line in this process. An unexpected exception fails the test."""
    return CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text, f"{old!r} is not in {path.name}"
    path.write_text(text.replace(old, new), encoding="utf-8")


def write_book(path, sheets):
    """`sheets` is {sheet: {cell: value}}."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for cell, value in cells.items():
            sheet[cell] = value
    book.save(path)
    return path


def set_cell(path, sheet, cell, value):
    book = openpyxl.load_workbook(path)
    book[sheet][cell] = value
    book.save(path)


def blocking_codes(report):
    return {finding.code for finding in report.findings if finding.blocking}
