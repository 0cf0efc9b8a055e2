import ast
import shutil
import sys

from PIL import Image

from sectiongate import files
from sectiongate.hosts import bridge_copy, install_revit
from sectiongate.hosts.install_revit import install, uninstall
from tests.support import ROOT, run


def test_every_button_has_a_cpython_script_a_tooltip_an_icon_and_a_place(tmp_path):
    [extension] = install(tmp_path)
    [panel] = extension.glob("*.tab/*.panel")
    buttons = list(panel.glob("*.pushbutton"))
    layout = [
        line.strip(' -"') for line in (panel / "bundle.yaml").read_text(encoding="utf-8").splitlines()[1:]
    ]
    assert sorted(filter(None, layout)) == sorted(button.stem for button in buttons)
    assert len(buttons) == 9
    for button in buttons:
        [script] = button.glob("*script.py")
        assert script.read_text(encoding="utf-8").startswith("#! python3\n")
        assert "\ntooltip: " in (button / "bundle.yaml").read_text(encoding="utf-8")
        with Image.open(button / "icon.png") as icon:
            assert icon.size == (96, 96) and icon.getbbox()


def test_the_extension_imports_only_itself_revit_and_the_standard_library(tmp_path):
    [extension] = install(tmp_path)
    nodes = [node for path in extension.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    names = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    names |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    foreign = {name.partition(".")[0] for name in names} - sys.stdlib_module_names
    assert foreign == {"sectiongate_bridge", "sectiongate_revit", "clr", "Autodesk", "System"}


def test_an_upgrade_from_a_wheel_drops_old_buttons_and_uninstalling_leaves_nothing(tmp_path, monkeypatch):
    packages, target = tmp_path / "site-packages", tmp_path / "Extensions"
    shutil.copytree(ROOT / "core" / "sectiongate_bridge", packages / "sectiongate_bridge")
    bundled = shutil.copytree(ROOT / "revit_addin", packages / "sectiongate" / "_bundled" / "revit_addin")
    monkeypatch.setattr(files, "__file__", str(packages / "sectiongate" / "files.py"))
    monkeypatch.setattr(bridge_copy, "__file__", str(packages / "sectiongate" / "hosts" / "bridge_copy.py"))
    [extension] = install(target)
    assert (extension / "lib/sectiongate_bridge/core_python.txt").read_text(
        encoding="utf-8"
    ) == sys.executable

    shutil.rmtree(next(bundled.rglob("Show.pushbutton")))
    install(target)
    assert not any(extension.rglob("Show.pushbutton")) and any(extension.rglob("Loft.pushbutton"))
    assert uninstall(target) == [extension]
    assert not any(target.iterdir()) and uninstall(target) == []


def test_the_command_installs_where_pyrevit_looks(tmp_path, monkeypatch):
    monkeypatch.setattr(install_revit, "user_config_path", lambda name, **_: tmp_path / name)
    assert run("install", "revit").exit_code == 0
    assert (tmp_path / "pyRevit" / "Extensions" / "sectiongate.extension" / "sectiongate.tab").is_dir()
