"""A learner against itself: the form in which it gets a sample should make no difference."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from halfspec._audit.case import Case, Contest
from halfspec._audit.guarantee import Guarantee, RuledOut, SizeOrigin
from halfspec._audit.kinds.against import (
    Paired,
    PairedCounterexample,
    PairedModel,
    faults_of_one,
    prefixed,
)
from halfspec._audit.model import Record, Run
from halfspec._audit.options import AuditOptions
from halfspec._audit.scenarios import Saved, Scenario
from halfspec._audit.terms import Json, counted, wrap
from halfspec._audit.trial import Outcome, TableTrial, performed
from halfspec._learners.adapter import Adapter, Form, Setting
from halfspec._learners.batch import Batch
from halfspec._run.runner import Runner
from halfspec.oracles._arrays import Array

if TYPE_CHECKING:
    from halfspec._audit.result import GuaranteeReport
    from halfspec._audit.session import Session

_LAWS = {
    "weights": (
        ("weighted", "repeated"),
        "distinct examples with weights as on repeated ones",
    ),
    "sparse": (("sparse", "dense"), "a CSR matrix as on an array"),
    "labels": (("renamed", "usual"), "labels with other names as on its usual ones"),
    "order": (("sorted", "shuffled"), "a sample that is sorted by label as on a shuffled one"),
}
"""Each law's two sides, and what they are."""
_NAMES = (("no", "yes"), ("spam", "ham"), ("2", "10"), (1, 0), (1, 2), (7, 3), (False, True))
"""For −1 and +1."""
_SCORING = ("decision_function", "predict_proba")
_TIE = 1e-6
_RUNS_TO_REPLAY_SCORES = 100
_SEED_MARK = 1_999_999_973
"""It stands in a script for the seed, which then changes from run to run."""

_UNKNOWN_LEARNER = 'def new():\n    raise NotImplementedError("return a new learner here")'
_SCRIPT = """{imports}


{new}


X = np.array({rows})
y = np.array({labels})
mass = np.array({weights}) / {total}


{check}"""
_DRAW = """for seed in range({runs}):
    rows = np.random.default_rng(seed).choice(len(y), size={samples}, p=mass){skip}"""
_SKIP = "\n    if len(set(y[rows])) == 1:\n        continue"
_COMPARE = """def error(X, y, rows, **options):
    model = new()
    model.fit(X[rows], y[rows], **options)
    return mass[np.ravel(model.predict(X)) != y].sum()


errors = []
{draw}{setup}
    errors.append([{one}, {other}])
{sides[0]}, {sides[1]} = np.mean(errors, axis=0)
print(f"Mean error: {{{sides[0]}:.3f}} {sides[0]}, {{{sides[1]}:.3f}} {sides[1]}")
assert abs({sides[0]} - {sides[1]}) <= {epsilon}
"""
_CALLS = {
    "weighted": "error({X}, y, distinct, sample_weight=1.0 * counts)",
    "sparse": "error(csr_matrix(X), y, rows)",
    "dense": "error(X, y, rows)",
    "renamed": "error({X}, names, rows)",
    "sorted": 'error({X}, y, rows[np.argsort(y[rows], kind="stable")])',
}
_CHECK_SCORES = """{draw}
    model = new()
    model.fit({X}[rows], y[rows])
    labels = np.ravel(model.predict({X}))
    classes = np.asarray(getattr(model, "classes_", np.unique(y)))
    for method, middle in [("decision_function", 0), ("predict_proba", 0.5)]:
        if hasattr(model, method):
            scores = np.reshape(getattr(model, method)({X}), (len(y), -1))
            lead = scores[:, -1] - (scores[:, 0] if scores.shape[1] == 2 else middle)
            differs = (abs(lead) > {tie}) & (classes[1 * (lead > 0)] != labels)
            assert not differs.any(), f"predict: {{labels}}, {{method}}: {{scores.tolist()}}"
"""


@dataclass(frozen=True)
class _Recipe:
    """What a script needs to know of the learner."""

    source: str = _UNKNOWN_LEARNER
    label_names: tuple[Any, Any] = (-1, 1)
    is_sparse: bool = False


@dataclass(frozen=True, kw_only=True)
class Law(Paired):
    """It holds either way. The search fixes one way, and one pair of names, for each case."""

    model = keyword = "laws"
    refuses = ("factor", "bound", "proper", "erm")

    law: str
    is_reversed: bool = False
    names: tuple[Any, Any] = _NAMES[0]
    """Those of the side "renamed"."""
    recipe: _Recipe = field(default=_Recipe(), compare=False)

    @classmethod
    def made(cls, options: AuditOptions, origin: SizeOrigin, **shared: Any) -> list[Guarantee]:
        shared |= {"samples": options.samples, "samples_from": origin} if options.samples else {}
        kinds = {law: Scores if law == "scores" else Law for law in options.laws or ()}
        return [kind(law=law, **shared) for law, kind in kinds.items()]

    def prepared(self, session: "Session") -> Self:
        g, points = super().prepared(session), self.space.points(Random(0), 8)
        plainest = self.space.form(self.space.width, points, np.arange(40) % len(points))
        reason, recipe = session.runners[0].call(_asked, self.law, self.setting, plainest)
        if reason:
            raise RuledOut(reason)
        return replace(g, recipe=replace(recipe, is_sparse=session.handling.sparse))

    def open_model(self, rng: Random, effort: float) -> "LawModel":
        return LawModel(self, rng, effort)

    def load(self, fields: Json, witness: Any) -> Scenario:
        names = next((pair for pair in _NAMES if str([*pair]) == str(fields.get("names"))), None)
        return Scenario.load(replace(self, names=names or self.names), fields, witness)

    @property
    def sides(self) -> tuple[str, str]:
        changed, usual = _LAWS[self.law][0]
        return (usual, changed) if self.is_reversed else (changed, usual)

    def readings(self) -> Sequence[Self]:
        return [replace(self, is_reversed=way) for way in (False, True)]

    @property
    def title(self) -> str:
        return f"{super().title}, the law {self.law}"

    def summary(self, report: "GuaranteeReport") -> dict[str, object]:
        return {"law": self.law, "n": self.n, "epsilon": self.epsilon}

    def statement(self, learner: str) -> str:
        (one, other), forms = _LAWS[self.law]
        task = f"learning {self.audited} from {self.samples_in_words}"
        claim = wrap(f"Claim ({self.law}): {learner} does as well on {forms}, {task}.")
        promise = f"|E[Err({one})] - E[Err({other})]| <= {self.epsilon}."
        return f"{claim}\n{self.within_scope(promise)}"

    def remarks(self, report: "GuaranteeReport") -> list[str]:
        remarks, shown = super().remarks(report), report.scenario
        if shown and (names := shown.guarantee.to_json()["names"]):
            remarks.insert(0, f"The labels -1 and +1 were renamed {names[0]!r} and {names[1]!r}.")
        return remarks

    def to_json(self) -> Json:
        names = list(self.names) if self.law == "labels" else None
        return super().to_json() | {"law": self.law, "names": names}

    def script(self, saved: Saved, runs: int) -> str:
        assert isinstance(saved, Scenario)
        points, labels = zip(*saved.distribution, strict=True)
        total = np.lcm.reduce([mass.denominator for mass in saved.distribution.values()])
        matrix = "csr_matrix(X)" if self.recipe.is_sparse else "X"
        skip = _SKIP if len(set(labels)) == 2 else ""
        draw = _DRAW.format(runs=self._runs_to_show(runs), samples=self.samples, skip=skip)
        check = self._check(draw, matrix)
        imports, _, new = self.recipe.source.replace(str(_SEED_MARK), "seed").rpartition("def new")
        needed = ["import numpy as np"]
        needed += ["from scipy.sparse import csr_matrix"] if "csr_matrix" in check else []
        needed = [line for line in needed if line not in imports.splitlines()]
        return _SCRIPT.format(
            imports="\n".join([*needed, imports]).strip(),
            new=f"def new{new}".strip(),
            rows=self.space.form.of(self.space.width, points).matrix(False).tolist(),
            labels=[self.recipe.label_names[y > 0] for y in labels],
            weights=[int(mass * int(total)) for mass in saved.distribution.values()],
            total=total,
            check=check,
        )

    def _runs_to_show(self, runs_to_confirm: int) -> int:
        return max(10, runs_to_confirm // 2)

    def _check(self, draw: str, matrix: str) -> str:
        """The end of the script."""
        sides, (minus, plus) = _LAWS[self.law][0], self.names
        one, other = (_CALLS.get(side, "error({X}, y, rows)").format(X=matrix) for side in sides)
        setup = {
            "weights": "\n    distinct, counts = np.unique(rows, return_counts=True)",
            "labels": f"\n    names = np.where(y == 1, {plus!r}, {minus!r})",
        }.get(self.law, "")
        epsilon = float(self.epsilon)
        return _COMPARE.format(
            draw=draw, setup=setup, one=one, other=other, sides=sides, epsilon=epsilon
        )


def _asked(learner: Adapter, law: str, setting: Setting, x: Batch) -> tuple[str | None, _Recipe]:
    """Why the learner rules the law out, if it does. The sample `x` is for it to try."""
    reason = learner.rules_out(law, setting, x, np.where(np.arange(len(x)) % 2, 1, -1))
    source = learner.script(setting, _SEED_MARK) or _UNKNOWN_LEARNER
    return reason, _Recipe(source, learner.label_names)


@dataclass(frozen=True)
class _FormTrial(TableTrial):
    names: tuple[Any, Any]
    side: str = ""

    def sample(self) -> tuple[Batch, Array, Form]:
        cells, form = self.cells(), Form()
        if self.side == "weighted":
            cells, counts = np.unique(cells, return_counts=True)
            form = Form(weights=counts)
        elif self.side in ("sparse", "dense"):
            form = Form(sparse=self.side == "sparse")
        elif self.side == "renamed":
            form = Form(names=self.names)
        elif self.side == "sorted":
            cells = cells[np.argsort(self.examples(cells)[1], kind="stable")]
        return *self.examples(cells), form


class LawModel(PairedModel):
    guarantee: Law
    later_rounds = 18

    def forms(self) -> Sequence[Law]:
        names = _NAMES if self.guarantee.law == "labels" else _NAMES[:1]
        return [replace(self.guarantee, names=pair) for pair in names]

    def job(self, subject: Case, seeds: np.random.SeedSequence, is_thorough: bool) -> TableTrial:
        assert isinstance(subject.guarantee, Law)
        plain = super().job(subject, seeds, is_thorough)
        return _FormTrial(**vars(plain), names=subject.guarantee.names)

    def on_side(self, job: _FormTrial, side: str) -> TableTrial:
        return replace(job, side=side)

    def blamed(self, first: Outcome, second: Outcome) -> Outcome:
        if not (first.is_finished or second.is_finished):
            return Outcome(excuse=prefixed("it broke down on both forms", second.faults[-1]))
        one, other = self.guarantee.sides
        faults = []
        for side, own, rest in ((one, first, second), (other, second, first)):
            if rest.is_finished:
                words = f"on the {side} form alone"
                faults += [prefixed(words, fault) for fault in faults_of_one(own, rest)]
        return Outcome(faults=faults)

    def replayed(self, saved: Scenario) -> list[Case]:
        """Either way, and with the saved names if there are any."""
        cases, names = super().replayed(saved), str(saved.guarantee.to_json()["names"])
        cases = [case for case in cases if str(case.guarantee.to_json()["names"]) == names] or cases
        return [each for case in cases for each in self.readings_of(case)]


@dataclass(frozen=True, kw_only=True)
class Scores(Law):
    """This one is exact: each method that scores points agrees with `predict`, away from ties."""

    method: str = _SCORING[0]

    def open_model(self, rng: Random, effort: float) -> "ScoresModel":
        return ScoresModel(self, rng, effort)

    @property
    def sides(self) -> tuple[str, str]:
        return self.method, "predict"

    def readings(self) -> Sequence[Self]:
        return [replace(self, method=method) for method in _SCORING]

    def can_fail_at(self, bayes_error: Fraction) -> bool:
        return True

    def statement(self, learner: str) -> str:
        task = f"learning {self.audited} from {self.samples_in_words}"
        claim = wrap(f"Claim (scores): the scores of {learner} agree with its labels, {task}.")
        promise = "decision_function and predict_proba agree with predict, away from ties."
        return f"{claim}\n{self.within_scope(promise)}"

    def _runs_to_show(self, runs_to_confirm: int) -> int:
        return 2 * _RUNS_TO_REPLAY_SCORES

    def _check(self, draw: str, matrix: str) -> str:
        return _CHECK_SCORES.format(draw=draw, X=matrix, tie=_TIE)


class ScoresCounterexample(PairedCounterexample):
    """Its answers are the labels that the scores speak for, and its excess the mass at stake."""

    def headline(self, alpha: Fraction) -> str:
        return f"after one sample of this distribution, {self.evidence}."

    @property
    def evidence(self) -> str:
        points = sum(self.answers[x] != y for x, y in self.reference_answers.items())
        return f"{self.guarantee.sides[0]} contradicts predict on {counted(points, 'point')}"


class _ScoresTrial(TableTrial):
    def examine(self, learner: Adapter) -> dict[str, Array]:
        """At a tie, or where the method is missing, a score speaks for what `predict` says."""
        labels = self.ask(learner, self.points)
        evidence = dict.fromkeys(("predict", *_SCORING), labels)
        for method, scores in learner.scores(self.form.of(self.width, self.points)).items():
            evidence[method] = np.where(np.abs(scores) > _TIE, np.where(scores > 0, 1, -1), labels)
        return evidence


class ScoresModel(LawModel):
    is_certain = True

    def job(self, subject: Case, seeds: np.random.SeedSequence, is_thorough: bool) -> TableTrial:
        return _ScoresTrial(**vars(PairedModel.job(self, subject, seeds, is_thorough)))

    def perform(self, runners: Sequence[Runner], jobs: Iterable[Any]) -> Iterator[Outcome]:
        """Only a fault of a method that scores counts against this law."""
        for outcome in performed(runners[0], jobs):
            faults = [fault for fault in outcome.faults if fault.stage in _SCORING]
            if not (outcome.is_finished or faults):
                outcome.excuse = prefixed("it gave no labels", outcome.faults[-1])
            yield replace(outcome, faults=faults)

    def judge(self, subject: Case, job: Any, outcome: Outcome) -> Run[Case]:
        if not outcome.is_finished:
            return Run(subject, job, outcome)
        answers, rival = (outcome.evidence[side] for side in subject.guarantee.sides)
        at_stake = np.where(answers != rival, subject.table.sum(axis=1), 0)
        excess = Fraction(int(at_stake.sum()), subject.total)
        return Run(subject, job, outcome, excess, excess > 0, Contest(answers, rival, at_stake))

    def replayed(self, saved: Scenario) -> list[Case]:
        return super().replayed(saved) * _RUNS_TO_REPLAY_SCORES

    def counterexample(self, record: Record[Case]) -> ScoresCounterexample:
        return ScoresCounterexample(**vars(super().counterexample(record)))
