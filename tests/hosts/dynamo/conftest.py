import pytest

from sectiongate.hosts.install_dynamo import install
from tests.hosts.dynamo.player import Player
from tests.support import copy_writable


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    (folder,) = install(tmp_path_factory.mktemp("Dynamo") / "사용자 O'Neil" / "packages")
    return folder


@pytest.fixture(scope="session")
def player(package, _private_cache):
    """On Python 3.9, the oldest that a Dynamo has."""
    with Player(package) as running:
        yield running


@pytest.fixture
def examples(package, tmp_path):
    return copy_writable(package / "extra" / "examples", tmp_path / "examples")
