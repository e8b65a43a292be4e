import os

import pytest

import lexent
from harness import ENVIRONMENT, Server


@pytest.fixture(scope="session", autouse=True)
def _environment():
    os.environ.clear()
    os.environ.update(ENVIRONMENT)


@pytest.fixture(scope="session")
def address():
    with Server() as server:
        yield server.address


@pytest.fixture
def client(address):
    with lexent.Client(address) as own:
        yield own
