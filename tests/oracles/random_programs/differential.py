"""Holding the executor to Python on one program, in two ways.

Nothing false is proved. Python runs the program on a few inputs, and for each a claim denies what
it returned. With no witness to stop it, the executor must fail to prove each denial.

The values agree. The witness compares the executor's variables with Python's, on seeded inputs.
"""

import linecache
import random
from contextlib import contextmanager
from fractions import Fraction
from unittest.mock import patch

from halfspec.oracles._symbolic import Budget, Statement, draws, proving, running, witness
from halfspec.spec.quantifiers import quantifiers_of

BUDGET = Budget(work=4_000_000, paths=1500, steps=400_000)
PROBES = 2
RUNS = 25

CLAIMS = """

def runs(a: int, b: int, q: Fraction, xs: list[int]):
    program(a, b, q, xs)
    return True


def denies(a: int, b: int, q: Fraction, xs: list[int]):
    result = program(a, b, q, list(xs))
    return {denials}
"""


class Mismatch(AssertionError):
    """The executor is wrong about this program."""


@contextmanager
def no_witness():
    """Python never runs the predicate, so whatever the executor concludes stands."""
    with (
        patch.object(witness.Witness, "first_look"),
        patch.object(witness.Witness, "look_into"),
        patch.object(proving._Try, "_confirm"),
    ):
        yield


def loaded(text):
    """The names that it defines. The executor finds its source as it would a notebook's."""
    file = "<a random program>"
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    names = {"__name__": __name__}
    exec(compile(text, file, "exec"), names)
    return names


def some_inputs(rng):
    a, b, top, *xs = (rng.randint(-3, 4) for _ in range(3 + rng.choice([0, 1, 2, 2, 3, 3])))
    return a, b, Fraction(top, rng.randint(1, 3)), xs


def in_python(program, inputs):
    """How the run ended, and what it returned. The steps are counted, since it may never end."""
    a, b, q, xs = inputs
    results = []

    def keep(_):
        results.append(program(a, b, q, list(xs)))
        return True

    return running.run(lambda some: {}, keep, draws.Picks(), steps=20_000), results


def attempt_at(names, claim, seed=0):
    statement = Statement(
        names[claim], quantifiers_of(names[claim]), invariants=names["INVARIANTS"]
    )
    attempt = statement.attempt(seed, BUDGET)
    for refusal in attempt.refusals:
        if "fault of halfspec" in refusal.advice:
            raise Mismatch(refusal.cause)
    return attempt


def is_followed(text):
    """Whether the executor proves that it never crashes. It raises if the executor is wrong."""
    try:
        return _is_followed(text)
    except Mismatch as mismatch:
        raise Mismatch(f"{mismatch}, in this program:\n\n{text}") from None


def _is_followed(text):
    rng, program = random.Random(text), loaded(text)["program"]
    samples = [(inputs := some_inputs(rng), *in_python(program, inputs)) for _ in range(RUNS)]
    crashes = [f"{run.crash} at {inputs}" for inputs, run, _ in samples if run.refutes]
    returned = {repr(inputs): results[0] for inputs, _, results in samples if results}
    denials = [
        f"not ((a, b, q, xs) == {inputs} and result == {result!r})"
        for inputs, result in list(returned.items())[: 0 if crashes else PROBES]
    ]
    names = loaded(text + CLAIMS.format(denials=" and ".join(denials) or "True"))

    with no_witness():
        causes = [refusal.cause for refusal in attempt_at(names, "denies").refusals]
    if any("(a, b, q, xs) ==" not in cause for cause in causes):
        return False
    if crashes:
        raise Mismatch(f"it is proved never to crash, but Python raises {crashes[0]}")
    if len(causes) < len(denials):
        raise Mismatch(f"one of these false claims is proved: {denials}")

    fewer = {"RUNS": RUNS, "_RUNS_TO_A_CHECK_OF_FACTS": 2, "_LONGEST_BESIDE": 6}
    with patch.multiple(witness, **fewer), patch.object(draws, "_LONGEST", 6):
        attempt = attempt_at(names, "runs", rng.randrange(2**32))
    if attempt.counterexample is not None:
        raise Mismatch(f"it is proved never to crash, but does at {attempt.counterexample}")
    return attempt.is_proved
