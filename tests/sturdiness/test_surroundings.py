"""The files, folders and consoles that users really have."""

import json
import os
import shutil
from contextlib import contextmanager

import pytest
from PIL import Image

from tests.sturdiness import specimens
from tests.sturdiness.console import refusal, sectiongate
from tests.support import edit, run, set_cell

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows ignores a folder's read-only flag")


@contextmanager
def held_open(path):
    """As a program that shares nothing holds a file on Windows; elsewhere, the same refusal by permission."""
    if os.name == "nt":
        import _winapi

        handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
        yield
        _winapi.CloseHandle(handle)
    else:
        path.chmod(0)
        yield
        path.chmod(0o644)


@contextmanager
def read_only(folder):
    folder.chmod(0o555)
    try:
        yield
    finally:
        folder.chmod(0o755)


@pytest.mark.parametrize("name", ["culvert.xlsx", "drawing.png", "gate.toml", "model.py"])
@pytest.mark.parametrize("share", [0, 0.5], ids=["empty", "cut short"])
def test_a_file_of_the_project_that_is_not_whole_leaves_no_pass(culvert, name, share):
    assert run("check", culvert).exit_code == 0
    content = (culvert / name).read_bytes()
    (culvert / name).write_bytes(content[: int(share * len(content))])
    assert run("verify", culvert).exit_code in (1, 2)
    result = run("check", culvert)
    assert result.exit_code == 2 and name[:4] in result.stderr


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls", "a.csv", "a.dxf", "a.pdf", "a.png", "a.txt"])
def test_every_kind_of_file_under_every_name_is_read_as_itself_or_refused(tmp_path, name):
    Image.new("L", (9, 9)).save(tmp_path / "scan.pdf")
    kinds = {
        "xlsx": specimens.xlsx(),
        "xls": specimens.xls(specimens.xls_stream()),
        "dxf": specimens.dxf(tmp_path / "plan.dxf"),
        "csv": b"Note\ninstall every 6.0 m\n",
        "UTF-16": "Note\ninstall every 6.0 m\n".encode("utf-16-le"),
        "png": specimens.png(),
        "pdf": (tmp_path / "scan.pdf").read_bytes(),
        "dwg": b"AC1032" + bytes(99),
    }
    for kind, content in kinds.items():
        (tmp_path / name).write_bytes(content)
        assert run("inspect", tmp_path / name).exit_code in (0, 2), kind
        found = run("find", "install every", tmp_path / name)
        assert found.exit_code == 0 or (found.exit_code == 2 and name in found.stderr), kind


def test_a_workbook_with_a_password(slab):
    def entry(name):
        return name.encode("utf-16-le").ljust(64, b"\0") + bytes([2 * len(name) + 2])

    # Excel keeps an encrypted xlsx file as one stream in the container of the old format.
    container = specimens.xls(specimens.xls_stream())
    (slab / "book.xlsx").write_bytes(container.replace(entry("Workbook"), entry("EncryptedPackage")))
    assert "password" in refusal(slab, "check")
    assert run("find", "Width", slab / "book.xlsx").exit_code == 2


def test_a_workbook_that_is_open_in_excel(slab):
    (slab / "~$book.xlsx").write_bytes(b"\x07Checker".ljust(165))
    assert run("check", slab).exit_code == 0
    missed = run("find", "shotcrete", *slab.glob("*.xlsx"))
    assert missed.exit_code == 1 and "not been saved" in missed.stdout
    with held_open(slab / "book.xlsx"):
        assert "book.xlsx" in (said := refusal(slab, "check")) and "Close any program" in said
    assert run("verify", slab).exit_code == 2


@posix_only
def test_a_read_only_folder(slab, tmp_path):
    with read_only(slab):
        assert "may write there" in refusal(slab, "check")
        assert "gate.lock" in refusal(slab, "check", "--out", tmp_path / "out")
    assert run("lock", slab, "--reason", "First").exit_code == 0
    with read_only(slab):
        assert sectiongate(slab, "check", "--out", tmp_path / "out", cache=slab / "cache")[0] == 0
        with read_only(tmp_path / "out"):
            assert sectiongate(slab, "verify", "--out", tmp_path / "out")[0] == 0
        assert "may write there" in refusal(slab, "approve", "--out", tmp_path / "out", "--by", "Checker")


@posix_only
def test_a_read_only_home_folder(tmp_path, monkeypatch):
    specimens.dxf(tmp_path / "a.dxf")
    for variable in ("HOME", "XDG_CACHE_HOME", "SECTIONGATE_CACHE"):
        monkeypatch.setenv(variable, str(tmp_path))
    with read_only(tmp_path):
        assert sectiongate(tmp_path, "find", "6 m", "a.dxf")[0] == 0


@posix_only
def test_a_folder_that_may_not_be_entered(slab):
    (slab / "closed").mkdir(0)
    for arguments in (["check", "closed/a"], ["check", "--out", "closed/a"], ["verify", "--out", "closed/a"]):
        assert "Permission denied" in refusal(slab, *arguments)
    assert "Permission denied" in refusal(slab, "find", "x", "closed/a.png")
    (slab / "closed").rmdir()


def test_a_contract_saved_by_notepad(slab):
    assert run("check", slab).exit_code == 0
    text = "# 단면\n" + (slab / "gate.toml").read_text(encoding="utf-8")
    (slab / "gate.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert run("verify", slab).exit_code == 0
    for encoding in ("utf-16", "cp949"):
        (slab / "gate.toml").write_text(text, encoding=encoding)
        result = run("check", slab)
        assert result.exit_code == 2 and "Save it again as UTF-8" in result.stderr


def test_a_windows_path_in_double_quotes(slab):
    edit(slab / "gate.toml", '"book.xlsx"', '"temp\\book.xlsx"')
    assert "/ in place of \\" in run("check", slab).stderr
    edit(slab / "gate.toml", "temp", "\\u0000")
    assert "not the name of a file" in run("check", slab).stderr


@pytest.mark.parametrize("console", ["cp949", "cp1252"])
def test_korean_names_spaces_and_a_long_path_on_an_old_console(slab, tmp_path, console):
    folder = shutil.copytree(slab, tmp_path.joinpath(*["터널 단면 (Ø 1) & co, 100%"] * 4))
    (folder / "book.xlsx").rename(folder / "설계 값.xlsx")
    edit(folder / "gate.toml", "book.xlsx", "설계 값.xlsx")
    edit(folder / "gate.toml", "One slab", "슬래브 – šířka ≥ 1 m²")
    set_cell(folder / "설계 값.xlsx", "S", "A1", "폭 šířka")
    for arguments in (["check", folder], ["approve", "--by", "검토자"], ["inspect", "설계 값.xlsx"]):
        assert sectiongate(folder, *arguments, console=console)[0] == 0
    said = sectiongate(folder, "find", "폭", "설계 값.xlsx", "--json", console=console)[1]
    assert json.loads(said)["hits"][0]["text"] == "폭 šířka"
    assert "cannot read" in refusal(folder, "inspect", "없음 š.xlsx", console=console)


@posix_only
def test_paths_past_what_windows_allows_and_past_what_any_system_does(slab, tmp_path):
    folder = shutil.copytree(slab, tmp_path.joinpath(*["Sections " * 20] * 3))
    assert run("check", folder).exit_code == 0
    assert run("record", folder, "--out", folder / f"{'a' * 250}.json").exit_code == 0
    for arguments in (["check", "a" * 300], ["check", slab, "--out", "a" * 300], ["inspect", "a" * 300]):
        result = run(*arguments)
        assert result.exit_code == 2 and "too long" in result.stderr
