import sys
from pathlib import Path
from textwrap import dedent

import pytest

import halfspec
from halfspec._core.extensions import LOADED_FILES
from halfspec._verify.plan import PLANNERS
from halfspec.spec.claim import CLAIMS, MISPRINTS, STEPS, is_built_in

PREAMBLE = """\
import math
from fractions import Fraction
from typing import Annotated, Literal

import hypothesis
import numpy as np
from annotated_types import Ge, Gt, Le, Lt, MaxLen, MinLen
from hypothesis import strategies as st

from halfspec.extend import *

Small = Annotated[int, Ge(0), Le(5)]
"""


@pytest.fixture(autouse=True)
def _forget_own_claims(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    built_in = {id for id, claim in CLAIMS.items() if is_built_in(claim.predicate)}
    for registry in CLAIMS, PLANNERS, STEPS, MISPRINTS:
        for id in registry.keys() - built_in:
            del registry[id]
    LOADED_FILES.clear()


@pytest.fixture
def inputs():
    return Path(__file__).parent / "inputs"


@pytest.fixture
def stated(write):
    """Write these claims to mine.py, under the usual imports."""
    return lambda text: write("mine.py", PREAMBLE + dedent(text))


@pytest.fixture
def checked(stated):
    """The result for the last of these claims."""
    return lambda text, **options: halfspec.verify(stated(text), jobs=1, **options).claims[-1]
