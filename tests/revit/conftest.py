import pytest

from tests.revit.revit import Revit


@pytest.fixture(scope="session")
def revit(tmp_path_factory):
    with Revit(2023, tmp_path_factory.mktemp("revit-2023")) as host:
        yield host


@pytest.fixture(scope="session")
def revit_2026(tmp_path_factory):
    with Revit(2026, tmp_path_factory.mktemp("revit-2026")) as host:
        yield host
