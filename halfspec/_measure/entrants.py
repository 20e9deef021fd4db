"""The learners that are measured."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from halfspec._learners.adapter import Adapter
from halfspec._learners.opening import open_adapter
from halfspec._learners.targets import Target, as_target
from halfspec._measure.options import TimingOptions
from halfspec._run.faults import Fault
from halfspec._run.runner import Runner

_STANDARD = {
    "erm": "erm",
    "table": "table",
    "matrix": "matrix",
    "spectral": "spectral",
    "logistic": "sklearn.linear_model:LogisticRegression",
}


class Entrant:
    def __init__(self, name: str, target: Target) -> None:
        self.name, self._target = name, target
        self.open = partial(open_adapter, target)
        # Real weights are out of reach on parities. The best weights there are ±1 anyway.
        self.hypotheses = "binary" if name == "erm" else "halfspace"

    def version(self, runner: Runner) -> str:
        """A hash of the parameters, and of the file that defines the learner."""
        source = b""
        if self.name not in _STANDARD:
            with suppress(Fault):  # Each cell then reports it.
                source = runner.call(_source, build=self.open)
        settings = repr(sorted(vars(self._target).items()))
        return hashlib.sha256(settings.encode() + source).hexdigest()[:20]


def entrants_for(learners: Iterable[object], options: TimingOptions) -> list[Entrant]:
    standard = _STANDARD if options.standard else {}
    targets = {name: as_target(each, {}, True) for name, each in standard.items()}
    for learner in [learners] if isinstance(learners, str) else learners:
        if isinstance(learner, str) and learner in _STANDARD and not options.params:
            targets[learner] = as_target(_STANDARD[learner], {}, True)
            continue
        target = as_target(learner, options.params, options.sparse)
        name = target.name
        while name in targets:
            name += "'"
        targets[name] = target
    if not targets:
        raise ValueError("there is no learner to measure")
    return [Entrant(name, target) for name, target in targets.items()]


def _source(learner: Adapter) -> bytes:
    return learner.definition()
