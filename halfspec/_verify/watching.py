"""Whether a predicate is called, and what it says, when other code calls it."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from halfspec.spec.claim import Predicate


@contextmanager
def answers_of(predicate: Predicate) -> Iterator[set[bool]]:
    """For the calls inside the block, whether each returned True."""
    code = getattr(inspect.unwrap(predicate), "__code__", None)
    answers: set[bool] = set()

    def watch(frame: FrameType, event: str, returned: object) -> None:
        if event == "return" and frame.f_code is code:
            answers.add(returned is True)

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield answers
    finally:
        sys.setprofile(before)
