"""Fixtures for all the tests in Python. harness.py describes what they return."""

import contextlib

import pytest

pytest.register_assert_rewrite("contract", "deployed", "harness")

from harness import Server  # noqa: E402 - it must be registered before it is imported
from postgres import Cluster  # noqa: E402


@pytest.fixture
def start_server():
    """start_server(*flags, env=...) gives a ready server, which must exit cleanly afterwards."""
    with contextlib.ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(
            Server(*args, **options)
        ).wait_until_ready()


@pytest.fixture(scope="session")
def cluster():
    """A PostgreSQL server."""
    with Cluster() as running:
        yield running


@pytest.fixture(scope="session")
def shipped_server():
    """`ergo serve` with no flags: the shipped models, the real encoders and the example graph."""
    with Server() as server:
        yield server.wait_until_ready()
