"""The operations that an audit judges: learning from a sample, and learning online."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from halfspec import impl
from halfspec._audit.terms import read_whole
from halfspec._core.stored import Whole
from halfspec._gate.messages import (
    Json,
    Unsupported,
    Wholes,
    Wrong,
    has,
    read,
    read_exact,
    read_points,
)
from halfspec._gate.operation import GateCase, Handler, Operation, Respondent
from halfspec._learners.built_in import learner
from halfspec.spec.bounds import table_sample_size
from halfspec.spec.hypotheses import Hypothesis
from halfspec.spec.vectors import domain_size, sign, vector

_ALPHA = Fraction(1, 10_000)
_SAMPLE_CLAIMS = {"n3-k3": (3, 3, "1/10"), "n6-k2": (6, 2, "1/5"), "fresh": (4, 2, "1/5")}
_ONLINE_CLAIMS = {
    "conjunction-n10": ("conjunction", 10, 10),
    "disjunction-n8": ("disjunction", 8, 8),
    "disjunction-n64": ("disjunction", 64, 2),
    "dnf-n4": ("dnf", 4, 2),
    "tree-n5": ("tree", 5, 4),
    "intersection-n3": ("intersection", 3, 3),
    "conjunction.fresh": ("conjunction", 7, 7),
    "disjunction.fresh": ("disjunction", 12, 3),
}
_LEARNERS = {
    "conjunction": "elimination",
    "disjunction": "winnow",
    "dnf": "ptf",
    "tree": "tree",
    "intersection": "ptf",
}
_SHARE_OF_AN_AUDIT = 1 / 4


def _declared(reply: Json, field: str, least: int, most: int) -> int:
    """The samples or the mistakes that an implementation claims to need."""
    try:
        number = read(reply, field, Whole)
    except Wrong as wrong:
        raise Wrong(str(wrong), reply) from None
    if number < least:
        raise Wrong(f"it declares {number} {field}", reply)
    if number > most:
        raise Unsupported(f"it declares more than the {most:,} {field} that we run to")
    return number


def _pass_audit(subject: Respondent, case: GateCase, share: float = 1, **claim: Any) -> None:
    from halfspec._audit.session import audit

    result = audit(
        subject.command,
        **claim,
        effort=subject.options.effort * share,
        fit_timeout=subject.options.timeout,
        # A case that a baseline can name must have the same outcome under every --seed.
        seed=subject.options.seed if case.is_fresh else 0,
        jobs=subject.options.jobs,
    )
    (size,) = result.sizes
    if size.broken_runs == size.runs and {f.kind for f in size.findings} == {"unsupported"}:
        raise Unsupported(size.findings[0].message)
    if not result.passed:
        is_finding = result.findings and not result.counterexample
        kind = result.findings[0].kind if is_finding else result.verdict
        raise Wrong(str(result), result.to_json(), kind)


class FitOperation(Operation):
    name = "fit"
    needs = ("predict",)

    def handlers(self) -> Mapping[str, Handler]:
        table = _MajorityTable()
        return {"sample_size": table.sample_size, "fit": table.fit, "predict": table.predict}

    def cases(self) -> list[GateCase]:
        hunts = "a learner that misses its guarantee at the sample size that it declares"
        return [
            GateCase(
                f"fit.{end}",
                hunts,
                {"op": "sample_size", "n": n, "k": k, "epsilon": epsilon, "delta": "1/10"},
                {"verdict": "passed"},
            )
            for end, (n, k, epsilon) in _SAMPLE_CLAIMS.items()
        ]

    def check(self, subject: Respondent, case: GateCase) -> None:
        from halfspec._audit.guarantee import MOST_DEFAULT_SAMPLES

        claim = {name: value for name, value in case.request.items() if name != "op"}
        if "sample_size" in subject.ops:
            reply = subject.ask(case.request)
            _declared(reply, "samples", 1, MOST_DEFAULT_SAMPLES)
            claim["realizable"] = reply.get("realizable") is True
        _pass_audit(subject, case, alpha=_ALPHA, **claim)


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


class OnlineOperation(Operation):
    name = "online"
    needs = ("mistake_bound", "guess", "update")

    def handlers(self) -> Mapping[str, Handler]:
        ours = _OurLearners()
        return {op: getattr(ours, op) for op in (self.name, *self.needs)}

    def cases(self) -> list[GateCase]:
        hunts = "an online learner that makes more mistakes than it declares"
        return [
            GateCase(
                f"online.{end}",
                hunts,
                {"op": "mistake_bound", "class": name, "n": n, "size": size},
                {"verdict": "passed"},
            )
            for end, (name, n, size) in _ONLINE_CLAIMS.items()
        ]

    def check(self, subject: Respondent, case: GateCase) -> None:
        from halfspec._audit.guarantee import MOST_MISTAKES

        _pass_audit(
            subject,
            case,
            _SHARE_OF_AN_AUDIT,
            hypotheses=case.request["class"],
            n=case.request["n"],
            size=case.request["size"],
            mistakes=_declared(subject.ask(case.request), "mistakes", 0, MOST_MISTAKES),
        )


class _OurLearners:
    def __init__(self) -> None:
        self._state: Any = None
        self._n = 0

    def mistake_bound(self, request: Json) -> Json:
        return {"mistakes": _learner(request).mistake_bound(read(request, "n", Whole))}

    def online(self, request: Json) -> Json:
        n = read(request, "n", Whole)
        self._state, self._n = _learner(request)._start(n), n
        return {}

    def guess(self, request: Json) -> Json:
        points = self._points(request)
        return {"y": self._state.labels(np.array(points) > 0).tolist() if points else []}

    def update(self, request: Json) -> Json:
        points, labels = self._points(request), read(request, "y", Wholes)
        if len(points) != len(labels) or any(y != sign(y) for y in labels):
            raise Wrong("each point needs one label, of +1 or -1")
        for x, y in zip(points, labels, strict=True):
            self._state = self._state.update(x, y)
        return {}

    def _points(self, request: Json) -> tuple[tuple[int, ...], ...]:
        if self._state is None:
            raise Wrong('no game has been started with "online"')
        points = read_points(request, "x")
        if any(len(x) != self._n or abs(x[-1]) != self._n for x in points):
            raise Wrong(f"each point needs a literal for each of the variables 1..{self._n}")
        return points


def _learner(request: Json) -> Any:
    from halfspec._audit.spaces.cube import MOST_N

    name = read(request, "class", str)
    if name not in _LEARNERS:
        raise Unsupported(f"there is no online learner of the class {name!r}")
    read_whole("n", read(request, "n", Whole), 1, MOST_N)
    model = learner("dnf" if has(request, "term_length") else _LEARNERS[name])
    given = {key: read(request, key, Whole) for key in ("size", "term_length") if has(request, key)}
    known = model.get_params()
    told = {**given, "hypotheses": name}
    return model.set_params(**{key: value for key, value in told.items() if key in known})
