"""The pytest plugin. Every run of pytest loads it, so it imports nothing until it is used.

PYTEST_DONT_REWRITE
"""

import os
import shlex
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import pytest


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    """pytest marks a plugin's whole package for rewriting, and has no public way to undo that."""
    hook = pluginmanager.rewrite_hook
    getattr(hook, "_must_rewrite", set()).discard("halfspec")
    getattr(hook, "_marked_for_rewrite_cache", {}).clear()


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


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, None]:
    """Each claim that a test file states is a test."""
    report = (yield).get_result()
    registry = sys.modules.get("halfspec.spec.claim")
    if registry is None or type(collector) is not pytest.Module or not report.passed:
        return
    claims = [claim for claim in registry.CLAIMS.values() if claim.namespace is vars(collector.obj)]
    # A predicate that is named test_... has no fixtures to ask for.
    predicates = [claim.predicate for claim in claims]
    others = [item for item in report.result if getattr(item, "obj", None) not in predicates]
    if claims:
        report.result = others + [_ClaimTest.from_parent(collector, name=c.id) for c in claims]


class _ClaimTest(pytest.Item):
    def runtest(self) -> None:
        from halfspec._registry import verify
        from halfspec._verify.report import failure

        (result,) = verify([self.name], jobs=1).claims
        if not result.passed:
            repeat = shlex.join(["pytest", f"{os.path.relpath(self.path)}::{self.name}"])
            pytest.fail(failure(replace(result, repeat=repeat)), pytrace=False)
        if result.status in ("open", "cited") and not result.cases:
            pytest.skip(f"{result.status}, with no checks")

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, f"claim {self.name}"  # Given the id alone, pytest turns . into ::.
