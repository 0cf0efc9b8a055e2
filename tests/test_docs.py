"""The manual's links, commands and examples."""

import json
import re
import shlex
import tomllib

import jsonschema
import pytest

from sectiongate import check
from sectiongate.cli import cli
from tests.support import ROOT, edit, run

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *(ROOT / "samples").glob("*/README.md")]
SCHEMA = json.loads(run("schema").output)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def commands(text):
    lines = re.findall(r"^ *(?:- run: )?sectiongate ([a-z].*)$", text, re.M)
    return [shlex.split(line, comments=True) for line in lines]


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings]


@each_page
def test_commands_and_options_exist(page):
    text = page.read_text(encoding="utf-8")
    for name, *arguments in commands(text) + [
        line.split() for line in re.findall(r"`sectiongate ([a-z][^`]*)`", text)
    ]:
        command = cli.get_command(None, name)
        assert command, name
        known = {option for parameter in command.params for option in parameter.opts} | {"--help"}
        own = arguments[: arguments.index("--")] if "--" in arguments else arguments
        assert {word.strip("[]") for word in own if re.match(r"\[?--\w", word)} <= known


@each_page
def test_contract_examples_fit_the_schema(page):
    for block in blocks(page, "toml"):
        errors = jsonschema.Draft202012Validator(SCHEMA).iter_errors(tomllib.loads(block))
        assert [error.message for error in errors if error.validator != "required"] == []


def test_the_published_schema_is_current_and_can_refuse():
    assert json.loads((ROOT / "docs/gate.schema.json").read_bytes()) == SCHEMA
    contract = tomllib.loads((ROOT / "samples/culvert/gate.toml").read_text(encoding="utf-8"))
    validator = jsonschema.Draft202012Validator(SCHEMA)
    assert validator.is_valid(contract)
    assert not validator.is_valid(contract | {"parts": {"slab": {"widht": 1}}})


def run_all(text):
    assert commands(text)
    for arguments in commands(text):
        result = run(*arguments)
        assert result.exit_code == 0, result.output


def test_the_ci_page_and_the_workflow_run(culvert, monkeypatch):
    monkeypatch.chdir(culvert)
    run_all(*blocks(ROOT / "docs/ci.md", "console"))
    run("approve", "--by", "Checker")
    (culvert / "model.py").unlink()
    run_all((ROOT / "samples/ci/sectiongate.yml").read_text(encoding="utf-8"))


def test_the_approval_page_runs(culvert, monkeypatch):
    monkeypatch.chdir(culvert)
    locking, approving, waiving = blocks(ROOT / "docs/approval.md", "console")
    run_all(f"{locking}sectiongate check\n{approving}")
    edit(culvert / "model.py", 'p["pipe"]', "600")
    run_all(waiving.replace("ID", check(culvert).findings[0].id))


def test_the_python_example_runs(culvert, monkeypatch, capsys):
    monkeypatch.chdir(culvert)
    exec(*blocks(ROOT / "docs/reports.md", "python"))
    assert capsys.readouterr().out.split()[-2:] == ["True", "1"]
