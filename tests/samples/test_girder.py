import pytest

from sectiongate import check
from tests.support import ROOT, blocking_codes, copy_writable, edit


@pytest.fixture
def girder(tmp_path):
    return copy_writable(ROOT / "samples/girder", tmp_path / "girder")


def test_it_passes(girder):
    report = check(girder)
    assert report.technical_pass and not report.findings
    assert report.counts.roles_passed == 4


@pytest.mark.parametrize(
    ("file", "old", "new", "code"),
    [
        ("girder.csv", "midspan,15,1800,200,1200", "midspan,15,1800,200,1300", "RASTER_MISMATCH"),
        ("girder.csv", "east_end,30,1800", "east_end,30,1850", "SOURCES_DISAGREE"),
        ("girder.csv", "west_quarter,7.5,1800,200", "west_quarter,7.5,1800,130", "NOT_INSIDE"),
        ("model.py", 'p["deck_width"]', "2400", "PARAMETER_FROZEN"),
    ],
)
def test_each_change_in_the_readme_is_one_item(girder, file, old, new, code):
    edit(girder / file, old, new)
    report = check(girder)
    assert (blocking_codes(report), report.counts.causes) == ({code}, 1)
    assert code in (girder / "README.md").read_text(encoding="utf-8")
