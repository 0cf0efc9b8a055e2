from contextlib import ExitStack

import pytest

from tests.studio.client import Client
from tests.studio.modeller import Modeller, serving


@pytest.fixture
def start():
    """Starts a studio on a gate, until the test ends."""
    with ExitStack() as stack:
        yield lambda gate: stack.enter_context(serving(gate))


@pytest.fixture
def connect(start):
    return lambda gate: Client(start(gate))


@pytest.fixture
def sit_down(start, page):
    return lambda gate: Modeller(page, start(gate))
