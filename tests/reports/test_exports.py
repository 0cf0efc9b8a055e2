import subprocess
import sys
from io import BytesIO
from xml.etree import ElementTree

import openpyxl
import pytest
from markdown_it import MarkdownIt

from sectiongate import check
from sectiongate.codes import AREAS, CATALOGUE
from sectiongate.guard.selftest import CLEAN, STANDING
from sectiongate.guard.verdict import verdict
from sectiongate.reports.junit import junit_xml
from sectiongate.reports.markdown import markdown_summary
from sectiongate.reports.spreadsheet import punch_list_xlsx
from sectiongate.reports.summary import summary
from tests.guard.cases import fault, with_faults
from tests.support import ROOT, edit, run

TYPED = '=HYPERLINK("http://a.example") <img src=x> | *b* [c](d) `e` www.f.example &amp; 터널'
FAILED = verdict(
    with_faults(fault(message=TYPED + "\x1b[2J\x00", parts=(TYPED,), frame=TYPED)),
    STANDING._replace(scope=TYPED),
)


def test_junit_fails_exactly_when_the_gate_does():
    sound, failed = (
        ElementTree.fromstring(junit_xml(report))[0] for report in (verdict(CLEAN, STANDING), FAILED)
    )
    assert (sound.get("failures"), sound.findall("*/failure")) == ("0", [])
    assert int(sound.get("tests")) == len(sound.findall("testcase")) == 8
    assert int(failed.get("failures")) == len(failed.findall("*/failure")) == 2
    assert TYPED in failed.findall("*/failure")[1].text


def test_markdown_shows_text_as_typed():
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown_summary(FAILED))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "strong_open", "strong_close", "code_inline"}
    assert sum(TYPED in child.content for child in inline) == 3


def test_the_punch_list_holds_no_formulas():
    book = openpyxl.load_workbook(BytesIO(punch_list_xlsx(FAILED)))
    cells = [cell for sheet in book for row in sheet for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert book["Punch list"]["D6"].value == book["Symptoms"]["E6"].value == TYPED
    assert book["Not checked"]["A6"].value == FAILED.not_checked[0]


@pytest.mark.parametrize("view", [summary, markdown_summary, lambda report: junit_xml(report).decode()])
def test_every_verdict_has_its_scope_its_terms_and_what_was_not_checked(view):
    text = view(verdict(CLEAN, STANDING))
    assert all(words in text for words in ("One section", "Comparison version 1", "checked for lofting"))
    assert "\x1b" not in view(FAILED)


def test_a_long_punch_list_says_how_much_it_leaves_out():
    report = verdict(with_faults(*(fault(key=str(n)) for n in range(60))), STANDING)
    assert "50 more of the 60 items" in summary(report)
    assert "10 more of the 60 items" in markdown_summary(report)


def test_a_gate_becomes_pytest_cases(slab):
    check(slab)
    edit(slab / "model.py", 'p["depth"]', "300")
    (slab / "test_gate.py").write_text(
        "from sectiongate.testing import gate_tests\ntest_gate = gate_tests('gate.toml')"
    )
    result = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=slab, capture_output=True, text=True)
    assert result.returncode == 1
    assert "2 failed" in result.stdout
    assert " passed" in result.stdout


def test_explain_and_the_manual_share_one_catalogue():
    assert sum(map(len, AREAS.values())) == len(CATALOGUE)
    assert "cannot be waived" in run("explain", "locked_threshold_drift").output
    assert 'Did you mean "NO_CHECKS"' in run("explain", "NO_CHECK").stderr
    assert run("explain").output == (ROOT / "docs/codes.md").read_text(encoding="utf-8")


def test_every_code_is_named_by_a_test():
    tests = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("*.py"))
    assert [code for code in CATALOGUE if code not in tests] == []
