import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import SHARED, copy_writable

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
