"""`online`, `guess`, `update` and `mistake_bound`, which the audit of mistake bounds judges."""

from collections.abc import Mapping
from typing import Any

from halfspec._core.stored import Whole
from halfspec._gate.cases import Case
from halfspec._gate.operation import Handler, Operation, Subject
from halfspec._gate.ops.audited import declared, pass_audit
from halfspec._learners.messages import (
    Json,
    Unsupported,
    Wholes,
    Wrong,
    has,
    read,
    read_points,
)
from halfspec.spec.vectors import sign

_CLAIMS = {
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


class Online(Operation):
    name = "online"
    needs = ("mistake_bound", "guess", "update")

    def handlers(self) -> Mapping[str, Handler]:
        ours = _OurLearners()
        return {op: getattr(ours, op) for op in (self.name, *self.needs)}

    def cases(self) -> list[Case]:
        hunts = "an online learner that makes more mistakes than it declares"
        return [
            Case(
                f"online.{end}",
                hunts,
                {"op": "mistake_bound", "class": name, "n": n, "size": size},
                {"verdict": "passed"},
            )
            for end, (name, n, size) in _CLAIMS.items()
        ]

    def check(self, subject: Subject, case: Case) -> None:
        from halfspec._audit.guarantee import MOST_MISTAKES

        pass_audit(
            subject,
            case,
            _SHARE_OF_AN_AUDIT,
            hypotheses=case.request["class"],
            n=case.request["n"],
            size=case.request["size"],
            mistakes=declared(subject.ask(case.request), "mistakes", 0, MOST_MISTAKES),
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
        import numpy as np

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
    from halfspec._audit.terms import read_whole
    from halfspec._learners.built_in import learner

    name = read(request, "class", str)
    if name not in _LEARNERS:
        raise Unsupported(f"there is no online learner of the class {name!r}")
    read_whole("n", read(request, "n", Whole), 1, MOST_N)
    model = learner("dnf" if has(request, "term_length") else _LEARNERS[name])
    given = {key: read(request, key, Whole) for key in ("size", "term_length") if has(request, key)}
    known = model.get_params()
    return model.set_params(
        **{k: v for k, v in {**given, "hypotheses": name}.items() if k in known}
    )
