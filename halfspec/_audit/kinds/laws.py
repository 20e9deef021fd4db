"""A learner against itself: the form in which it gets a sample should make no difference."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from halfspec._audit.case import Case, Contest
from halfspec._audit.guarantee import Guarantee, RuledOut, claim_kind
from halfspec._audit.kinds.against import (
    Paired,
    PairedCounterexample,
    PairedModel,
    faults_of_one,
    prefixed,
)
from halfspec._audit.model import Record, Run
from halfspec._audit.options import AuditOptions
from halfspec._audit.result import GuaranteeReport
from halfspec._audit.scenarios import Saved, Scenario, whole_weights
from halfspec._audit.terms import Json, Member
from halfspec._audit.trial import Outcome, TableTrial, performed
from halfspec._learners.adapter import SCORING, SIGNS, Adapter, Form, Setting
from halfspec._learners.batch import Batch
from halfspec._read.source import counted
from halfspec._run.runner import Runner
from halfspec.oracles._arrays import Array

if TYPE_CHECKING:
    from halfspec._audit.session import Session

_LAWS = {
    "weights": ("weighted", "repeated", "distinct examples with weights as on repeated ones"),
    "sparse": ("sparse", "dense", "a CSR matrix as on an array"),
    "labels": ("renamed", "usual", "labels with other names as on its usual ones"),
    "order": ("sorted", "shuffled", "a sample that is sorted by label as on a shuffled one"),
}
"""Each law's two sides, and what they are."""
_NAMES = (("no", "yes"), ("spam", "ham"), ("2", "10"), (1, 0), (1, 2), (7, 3), (False, True))
"""For −1 and +1."""
_TIE = 1e-6
_RUNS_TO_REPLAY_SCORES = 100
_SCRIPT = """\
{% set X = "csr_matrix(X)" if is_sparse else "X" %}
{{ imports }}
{% if is_sparse or g.law == "sparse" %}
from scipy.sparse import csr_matrix
{% endif %}


{{ definitions }}

X = np.array({{ rows }})
y = np.array({{ labels }})
mass = np.array({{ weights }}) / {{ weights | sum }}
{% if g.law != "scores" %}
errors = []


def error(seed, X, y, rows, **options):
    model = new(seed)
    model.fit(X[rows], y[rows], **options)
    return mass[np.ravel(model.predict(X)) != y].sum()
{% endif %}


for seed in range({{ runs }}):
    np.random.seed(seed)
    rows = np.random.choice(len(y), size={{ g.samples }}, p=mass)
{% if may_lack_a_label %}
    if len(set(y[rows])) == 1:
        continue
{% endif %}
{% if g.law == "weights" %}
    distinct, counts = np.unique(rows, return_counts=True)
    changed = error(seed, {{ X }}, y, distinct, sample_weight=1.0 * counts)
{% elif g.law == "sparse" %}
    changed = error(seed, csr_matrix(X), y, rows)
{% elif g.law == "labels" %}
    changed = error(seed, {{ X }}, np.where(y == 1, {{ "%r, %r" % g.names[::-1] }}), rows)
{% elif g.law == "order" %}
    changed = error(seed, {{ X }}, y, rows[np.argsort(y[rows], kind="stable")])
{% endif %}
{% if g.law != "scores" %}
    errors.append([changed, error(seed, {{ "X" if g.law == "sparse" else X }}, y, rows)])
changed, usual = np.mean(errors, axis=0)
print(f"Mean error: {changed:.3f} {{ sides[0] }}, {usual:.3f} {{ sides[1] }}")
assert abs(changed - usual) <= {{ g.epsilon | float }}
{% else %}
    model = new(seed)
    model.fit({{ X }}[rows], y[rows])
    labels = np.ravel(model.predict({{ X }}))
    classes = np.asarray(getattr(model, "classes_", np.unique(y)))
    for method, middle in [("decision_function", 0), ("predict_proba", 0.5)]:
        if hasattr(model, method):
            scores = np.reshape(getattr(model, method)({{ X }}), (len(y), -1))
            lead = scores[:, -1] - (scores[:, 0] if scores.shape[1] == 2 else middle)
            differs = (abs(lead) > {{ tie }}) & (classes[1 * (lead > 0)] != labels)
            assert not differs.any(), f"predict: {labels}, {method}: {scores.tolist()}"
{% endif %}
"""


@claim_kind
@dataclass(frozen=True, kw_only=True)
class Law(Paired):
    """It holds either way. The search fixes one way, and one pair of names, for each case."""

    model = keyword = "laws"
    own_fields = ("law", "names")
    is_terse = True

    law: str
    names: tuple[Any, Any] | None = None
    """Those of the side "renamed"."""
    is_reversed: bool = False
    recipe: tuple[str, tuple[Any, Any], bool] = field(default=("", SIGNS, False), compare=False)
    """For a script: what makes the learner, its names for the labels, and whether X is sparse."""

    @classmethod
    def made(cls, options: AuditOptions, **shared: Any) -> list[Guarantee]:
        kinds: Json = {"scores": Scores, "labels": partial(Law, names=_NAMES[0])}
        return [kinds.get(law, Law)(law=law, **shared) for law in options.laws or ()]

    def prepared(self, session: "Session") -> Self:
        g, points = super().prepared(session), self.space.points(Random(0), 8)
        plainest = self.space.form(self.space.width, points, np.arange(40) % len(points))
        reason, source, names = session.runners[0].call(_asked, self.law, self.setting, plainest)
        if reason:
            raise RuledOut(reason)
        return replace(g, recipe=(source, names, session.handling.sparse))

    def open_model(self, rng: Random, effort: float) -> "LawModel":
        return LawModel(self, rng, effort)

    def load(self, fields: Json, witness: Member) -> Scenario:
        names = next((pair for pair in _NAMES if str([*pair]) == str(fields.get("names"))), None)
        return Scenario.load(replace(self, names=names or self.names), fields, witness)

    @property
    def sides(self) -> tuple[str, str]:
        changed, usual, _ = _LAWS[self.law]
        return (usual, changed) if self.is_reversed else (changed, usual)

    @property
    def title(self) -> str:
        return f"{super().title}, the law {self.law}"

    def summary(self, report: GuaranteeReport) -> dict[str, object]:
        apart = f", {report.lost_runs:,} counted apart" if report.lost_runs else ""
        basis = report.ruled_out or counted(report.runs, "run") + apart
        return {
            "law": self.law,
            "n": self.n,
            "epsilon": self.epsilon,
            "verdict": "",
            "basis": basis,
        }

    def statement(self, learner: str) -> str:
        one, other, forms = _LAWS[self.law]
        task = f"learning {self.audited} from {self.samples_in_words}"
        claim = f"Claim ({self.law}): {learner} does as well on {forms}, {task}."
        return self.in_words(claim, f"|E[Err({one})] - E[Err({other})]| <= {self.epsilon}.")

    def remarks(self, report: GuaranteeReport) -> list[str]:
        remarks, shown = super().remarks(report), report.scenario
        if shown and (names := shown.guarantee.to_json()["names"]):
            remarks.insert(0, f"The labels -1 and +1 were renamed {names[0]!r} and {names[1]!r}.")
        return remarks

    def script(self, saved: Saved, runs: int) -> str:
        from jinja2 import Template

        assert isinstance(saved, Scenario)
        source, label_names, is_sparse = self.recipe
        imports, _, definitions = source.partition("\n\n\n")
        points, labels = zip(*saved.distribution, strict=True)
        rarer = float(min(saved.error_of(lambda x: 1), saved.error_of(lambda x: -1)))
        template: Template = Template(_SCRIPT, trim_blocks=True)
        return template.render(
            g=self,
            imports=imports,
            definitions=definitions,
            is_sparse=is_sparse,
            rows=self.space.form.of(self.space.width, points).matrix(False).tolist(),
            labels=[label_names[y > 0] for y in labels],
            weights=list(whole_weights(saved.distribution).values()),
            runs=2 * _RUNS_TO_REPLAY_SCORES if self.law == "scores" else max(10, runs // 2),
            may_lack_a_label=rarer and (1 - rarer) ** self.samples > 1e-9,
            sides=_LAWS.get(self.law),
            tie=_TIE,
        )


def _asked(learner: Adapter, law: str, setting: Setting, x: Batch) -> tuple[Any, ...]:
    """Why the learner rules the law out, if it does, and what a script needs to know of it."""
    reason = learner.rules_out(law, setting, x, np.where(np.arange(len(x)) % 2, 1, -1))
    return reason, learner.script(setting), learner.label_names


@dataclass(frozen=True)
class _FormTrial(TableTrial):
    names: tuple[Any, Any] | None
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
        if self.guarantee.law != "labels":
            return [self.guarantee]
        return [replace(self.guarantee, names=pair) for pair in _NAMES]

    def readings(self, g: Any) -> list[Law]:
        """The claims that one run speaks to."""
        return [replace(g, is_reversed=way) for way in (False, True)]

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

    def sharpest(self, run: Run[Case]) -> Run[Case]:
        case = run.subject
        readings = self.readings(case.guarantee)
        cases = [case if g == case.guarantee else replace(case, guarantee=g) for g in readings]
        runs = [self.judge(each, run.job, run.outcome) for each in cases]
        return max(runs, key=lambda each: each.excess)

    def replayed(self, saved: Scenario) -> list[Case]:
        """Either way, and with the saved names if there are any."""
        cases, names = super().replayed(saved), str(saved.guarantee.to_json()["names"])
        cases = [case for case in cases if str(case.guarantee.to_json()["names"]) == names] or cases
        return [replace(case, guarantee=g) for case in cases for g in self.readings(case.guarantee)]


@dataclass(frozen=True, kw_only=True)
class Scores(Law):
    """This one is exact: each method that scores points agrees with `predict`, away from ties."""

    method: str = SCORING[0]

    def open_model(self, rng: Random, effort: float) -> "ScoresModel":
        return ScoresModel(self, rng, effort)

    @property
    def sides(self) -> tuple[str, str]:
        return self.method, "predict"

    def can_fail_at(self, bayes_error: Fraction) -> bool:
        return True

    def statement(self, learner: str) -> str:
        task = f"learning {self.audited} from {self.samples_in_words}"
        claim = f"Claim (scores): the scores of {learner} agree with its labels, {task}."
        promise = "decision_function and predict_proba agree with predict, away from ties."
        return self.in_words(claim, promise)


class ScoresCounterexample(PairedCounterexample):
    """Its answers are the labels that the scores speak for, and its excess the mass at stake."""

    is_certain = True

    @property
    def shows(self) -> str:
        return f"after one sample of this distribution, {self.evidence}"

    @property
    def evidence(self) -> str:
        points = sum(self.answers[x] != y for x, y in self.reference_answers.items())
        return f"{self.guarantee.sides[0]} contradicts predict on {counted(points, 'point')}"


class _ScoresTrial(_FormTrial):
    def examine(self, learner: Adapter) -> dict[str, Array]:
        """At a tie, or where the method is missing, a score speaks for what `predict` says."""
        labels = self.ask(learner, self.points)
        evidence = dict.fromkeys(("predict", *SCORING), labels)
        for method, scores in learner.scores(self.form.of(self.width, self.points)).items():
            evidence[method] = np.where(np.abs(scores) > _TIE, np.where(scores > 0, 1, -1), labels)
        return evidence


class ScoresModel(LawModel):
    is_certain = True

    def readings(self, g: Any) -> list[Law]:
        return [replace(g, method=method) for method in SCORING]

    def job(self, subject: Case, seeds: np.random.SeedSequence, is_thorough: bool) -> TableTrial:
        return _ScoresTrial(**vars(super().job(subject, seeds, is_thorough)))

    def perform(self, runners: Sequence[Runner], jobs: Iterable[Any]) -> Iterator[Outcome]:
        """Only a fault of a method that scores counts against this law."""
        for outcome in performed(runners[0], jobs):
            faults = [fault for fault in outcome.faults if fault.stage in SCORING]
            if not (outcome.is_finished or faults):
                outcome.excuse = prefixed("it gave no labels", outcome.faults[-1])
            yield replace(outcome, faults=faults)

    def contest(self, case: Case, evidence: Mapping[str, Array]) -> tuple[Contest, Fraction]:
        answers, rival = (evidence[side] for side in case.guarantee.sides)
        at_stake = np.where(answers != rival, case.table.sum(axis=1), 0)
        return Contest(answers, rival, at_stake), Fraction(int(at_stake.sum()), case.total)

    def replayed(self, saved: Scenario) -> list[Case]:
        return super().replayed(saved) * _RUNS_TO_REPLAY_SCORES

    def counterexample(self, record: Record[Case]) -> ScoresCounterexample:
        return ScoresCounterexample(**vars(super().counterexample(record)))
