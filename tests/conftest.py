import os

import pytest
from hypothesis import HealthCheck, settings

from tests.browser import open_page
from tests.support import ROOT, SHARED, copy_writable, write_book

SLAB_MODEL = """
def build(p):
    width, depth = p["width"], p["depth"]
    return {"slab": [[[0, 0], [width, 0], [width, depth], [0, depth], [0, 0]]]}
"""
SLAB_GATE = """
schema = 1
scope = "One slab"
[sources]
book = "book.xlsx"
[geometry]
python = "model.py:build"
[parameters]
width = { cell = "book:S!B1", unit = "mm" }
depth = { cell = "book:S!B2", unit = "mm" }
[parts.slab]
width = "width"
height = "depth"
"""

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("SECTIONGATE_EXAMPLES", "50")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    os.environ["SECTIONGATE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


def _shared(name):
    if not (SHARED / name).is_dir():
        pytest.skip(f"the third-party files in {SHARED / name} are absent")
    return SHARED / name


@pytest.fixture(scope="session")
def corpus():
    return _shared("corpus")


@pytest.fixture
def example(tmp_path):
    """A writable copy of the gate on a real drawing."""
    return copy_writable(_shared("example"), tmp_path / "example")


@pytest.fixture
def culvert(tmp_path):
    """A writable copy of the demo's project."""
    return copy_writable(ROOT / "samples/culvert", tmp_path / "culvert")


@pytest.fixture
def slab(tmp_path):
    """The smallest whole project: one part, two parameters and no drawing."""
    folder = tmp_path / "slab"
    folder.mkdir()
    write_book(folder / "book.xlsx", {"S": {"A1": "Width", "B1": 1200, "A2": "Depth", "B2": 300}})
    (folder / "model.py").write_text(SLAB_MODEL, encoding="utf-8")
    (folder / "gate.toml").write_text(SLAB_GATE, encoding="utf-8")
    return folder


@pytest.fixture
def page():
    with open_page() as page:
        yield page
