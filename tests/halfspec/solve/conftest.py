from typing import get_type_hints

import pytest

from halfspec._core.stored import from_json
from halfspec._read.options import AnyReading
from halfspec._solve import problems
from halfspec._solve.certificates.checking import Certificate

PROOFS = get_type_hints(Certificate)["proof"]


@pytest.fixture(scope="session")
def state():
    """What a certificate about an oracle's input states."""
    return lambda subject: problems.pose(subject, AnyReading(), None, problems.ALL).statement()


@pytest.fixture(scope="session")
def verify():
    """Raise unless the proof, as JSON, shows the bound."""

    def run(statement, proof, bound):
        from_json(proof, PROOFS).verify(statement, bound, lambda share: None)

    return run
