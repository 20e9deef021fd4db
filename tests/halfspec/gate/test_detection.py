"""The benchmark's implementations, on the fixed vectors. They run in this process, for speed."""

import importlib
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from halfspec._gate.case_result import attempt
from halfspec._gate.messages import Unsupported, Wrong
from halfspec._gate.ops import OPERATIONS, select

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"
sys.path.insert(0, str(BENCHMARKS / "implementations"))
sound, faulty = map(importlib.import_module, ("sound_ops", "faulty_ops"))
sys.path.pop(0)

VECTORS = [case for case in select() if not case.is_fresh and case.op not in ("fit", "online")]
VECTORS.sort(key=lambda case: len(str(case.request)))


def each_of(kinds, learners=False):
    chosen = [kind for kind in kinds if hasattr(kind, "fit") == learners]
    return pytest.mark.parametrize("kind", chosen, ids=lambda kind: kind.__name__)


def statuses(implementation):
    def ask(request):
        reply = json.loads(json.dumps(getattr(implementation, request["op"])(request)))
        if "unsupported" in reply:
            raise Unsupported
        return reply

    subject = SimpleNamespace(ask=ask, output=str)
    offered = (case for case in VECTORS if getattr(implementation, case.op, None))
    return (attempt(OPERATIONS[case.op], subject, case).status for case in offered)


@each_of(faulty.ALL)
def test_a_fault_is_caught(kind):
    assert "failed" in statuses(kind())


@each_of(sound.ALL)
def test_other_valid_choices_pass(kind):
    assert set(statuses(kind())) - {"unsupported"} == {"passed"}


def adapter_for(kind):
    return (
        f"import sys; sys.path.insert(0, {str(BENCHMARKS / 'implementations')!r})\n"
        f"from {kind.__module__} import {kind.__name__} as Learner\n"
        "it = Learner()\nsample_size, fit, predict = it.sample_size, it.fit, it.predict\n"
    )


@pytest.mark.slow
def test_a_learner_is_audited_at_the_size_that_it_declares(write, quick):
    run = quick(write("a.py", adapter_for(faulty.DeclaresTooFewSamples)), only="fit.n6-k2")
    (failure,) = run["failures"]
    assert (failure["kind"], failure["got"]["samples"]) == ("refuted", 48)
    run = quick(write("a.py", adapter_for(sound.Table)), only="fit.fresh")
    assert (run["verdict"], run["passed"]) == ("passed", 1)


@pytest.mark.parametrize(
    ("id", "reply", "words"),
    [
        ("val.cnf.tie", {}, 'no "cost"'),
        ("val.cnf.tie", {"cost": 1.0}, "not an integer"),
        ("val.cnf.tie", {"cost": True}, "not an integer"),
        ("val.cnf.tie", {"cost": "1e999999999"}, "not an integer"),
        ("val.cnf.tie", {"cost": "1/0"}, "not an integer"),
        ("val.cnf.tie", {"cost": 1, "assignment": [1, -1]}, "may not repeat"),
        ("val.cnf.tie", {"cost": 1, "assignment": [1, 2]}, "n is 1"),
        ("val.cnf.tie", {"cost": 1, "assignment": []}, "witness costs 2"),
        ("val.cnf.tie", {"cost": 1, "assignment": "1"}, "Expected `array`"),
        ("val.cnf.tie", {"cost": 1, "infeasible": True}, "says infeasible"),
        ("val.cnf.positive-unit", {"cost": 1, "assignment": [-1]}, "optimum is 0"),
        ("weighted_val.hard-wins", {"cost": 5, "assignment": [-1]}, "hard clause"),
        ("weighted_val.infeasible", {"cost": 0}, "cannot all hold"),
        ("example.paper.minus", {"x": [2, -3, -6, 2], "y": -1}, "may not repeat"),
        ("example.paper.minus", {"x": [2, -3, -6], "y": 1}, "its y is 1"),
        ("erm.binary.no-examples", {"cost": 0, "weights": [1, 0]}, "not in the class"),
        ("erm.binary.no-examples", {"cost": 0, "weights": [1, 1], "bias": 1}, "not in the class"),
        ("erm.halfspace.no-examples", {"cost": 0, "weights": [1]}, "not in the class"),
        ("erm.halfspace.no-examples", {"cost": 0, "bias": 1}, 'no "weights"'),
        ("erm.ranking.no-examples", {"cost": 0, "ranking": [0, 1]}, "each of the players"),
        ("erm.ranking.no-examples", {"cost": 0, "ranking": [1]}, "not in the class"),
        ("real_erm.needs-bias", {"cost": 0, "weights": [1, 0]}, "has 2 weights"),
        ("real_erm.needs-bias", {"cost": 0, "weights": [1], "bias": -1}, "witness costs 1"),
        ("real_erm.needs-bias", {"cost": 0, "weights": [1], "bias": -1.5}, "not an integer"),
        ("decompose.triangular.size-1", {"positive": [[1]], "negative": [[1]]}, "not 2 by 2"),
        ("decompose.triangular.size-1", {"positive": [[1], []], "negative": [[1]]}, "one length"),
        ("realize.zero.one-coordinate", {"cells": [[1, 1]], "realizations": [1]}, "`object`"),
        ("realize.zero.one-coordinate", {"cells": [[0, 0]]}, "in 1..1"),
        ("realize.zero.one-coordinate", {"cells": [[1, 1]], "realizations": []}, "one entry"),
        ("realize.zero.one-coordinate", {"cells": [[1, 1]], "realizations": [{}] * 3}, "matrix"),
    ],
)
def test_a_bad_reply_is_named(id, reply, words):
    (case,) = select(id)
    with pytest.raises(Wrong, match=words):
        OPERATIONS[case.op].judge(case.request, case.expected, reply)
