"""`fit`, `predict` and `sample_size`, which the audit judges."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from halfspec import impl
from halfspec._core.stored import Whole
from halfspec._gate.cases import Case
from halfspec._gate.operation import Handler, Operation, Subject
from halfspec._gate.ops.audited import declared, pass_audit
from halfspec._learners.messages import (
    Json,
    Unsupported,
    Wrong,
    has,
    read,
    read_exact,
    read_points,
)
from halfspec.spec.bounds import table_sample_size
from halfspec.spec.hypotheses import Hypothesis
from halfspec.spec.vectors import domain_size, vector

_ALPHA = Fraction(1, 10_000)
_CLAIMS = {"n3-k3": (3, 3, "1/10"), "n6-k2": (6, 2, "1/5"), "fresh": (4, 2, "1/5")}


class Fit(Operation):
    name = "fit"
    needs = ("predict",)

    def handlers(self) -> Mapping[str, Handler]:
        table = _MajorityTable()
        return {"sample_size": table.sample_size, "fit": table.fit, "predict": table.predict}

    def cases(self) -> list[Case]:
        hunts = "a learner that misses its guarantee at the sample size that it declares"
        return [
            Case(
                f"fit.{end}",
                hunts,
                {"op": "sample_size", "n": n, "k": k, "epsilon": epsilon, "delta": "1/10"},
                {"verdict": "passed"},
            )
            for end, (n, k, epsilon) in _CLAIMS.items()
        ]

    def check(self, subject: Subject, case: Case) -> None:
        from halfspec._audit.sizing import MOST_DEFAULT_SAMPLES

        claim = {name: value for name, value in case.request.items() if name != "op"}
        if "sample_size" in subject.ops:
            reply = subject.ask(case.request)
            declared(reply, "samples", 1, MOST_DEFAULT_SAMPLES)
            claim["realizable"] = reply.get("realizable") is True
        pass_audit(subject, case, alpha=_ALPHA, **claim)


class _MajorityTable:
    def __init__(self) -> None:
        self._hypothesis: Hypothesis | None = None

    def sample_size(self, request: Json) -> Json:
        points = domain_size(read(request, "n", Whole), read(request, "k", Whole))
        epsilon, delta = read_exact(request, "epsilon"), read_exact(request, "delta")
        return {"samples": table_sample_size(points, epsilon, delta)}

    def fit(self, request: Json) -> Json:
        if has(request, "rows"):
            raise Unsupported("halfspec's own table takes points as signed indices, and no rows")
        x, y = read(request, "x", list[tuple[Any, ...]]), read(request, "y", list[Any])
        if len(x) != len(y) or not set(y) <= {1, -1}:
            raise Wrong("each point needs one label, of +1 or -1")
        # Samples repeat a few points thousands of times, so each is read only once.
        points = {given: vector(given) for given in set(x)}
        self._hypothesis = impl.majority_table(
            list(zip(map(points.__getitem__, x), y, strict=True))
        )
        return {}

    def predict(self, request: Json) -> Json:
        if self._hypothesis is None:
            raise Wrong("nothing has been fitted")
        return {"y": list(map(self._hypothesis, read_points(request, "x")))}
