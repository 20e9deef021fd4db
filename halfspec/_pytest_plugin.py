"""The pytest plugin. Every run of pytest loads it, so it imports nothing until it is used."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

import pytest


@pytest.fixture(name="assert_learns", scope="session")
def _assert_learns() -> Callable[..., object]:
    """halfspec.assert_learns(learner, ...): fail with the audit's report unless it passes."""
    from halfspec._gate.testing import assert_learns

    return assert_learns


@pytest.fixture(scope="session")
def _halfspec_cleanup() -> Iterator[ExitStack]:
    """The tests of `gate_tests` share a running implementation, which ends with the session."""
    with ExitStack() as stack:
        yield stack
