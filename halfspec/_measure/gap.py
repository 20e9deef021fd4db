"""`halfspec.gap`."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from halfspec import oracles
from halfspec._core.naming import OptionError, named
from halfspec._core.options import keywords
from halfspec._learners.targets import as_target
from halfspec._measure.fitting import Fit, Fold, Points, fit
from halfspec._measure.gap_report import CrossValidation, Gap
from halfspec._measure.options import GapOptions
from halfspec._read.given import sample_from
from halfspec._read.options import SampleReading
from halfspec.oracles import ErmResult
from halfspec.spec.linear import RealHalfspace, RealHalfspaces


@keywords
def gap(
    data: Any,
    learners: Iterable[object] | Mapping[str, object] | object,
    *,
    options: GapOptions,
    reading: SampleReading,
) -> Gap:
    """Fit each learner on the data, and set its training mistakes beside the fewest possible.

    `data` is as for `read_data`. `learners` is one learner as `audit` takes it, a list of them, or
    a dict of them by name. `time_limit` holds for each search for a best halfspace.
    """
    targets = [(name, as_target(each, {}, options.sparse)) for name, each in _named(learners)]
    read = sample_from(data, reading)
    points = Points.of(read.sample, options.sparse)
    folds = _folds(points, options.cv, options.seed) if options.cv else []
    steps = len(targets) + 1 + len(folds)

    fits = [Fit(name or target.name) for name, target in targets]
    with suppress(*options.interrupts):
        for place, (_, target) in enumerate(targets):
            options.progress(f"fitting {fits[place].learner}", place / steps)
            fits[place] = fit(fits[place].learner, target, points, folds, options)
    is_interrupted = not all(each.has_run for each in fits)
    if is_interrupted:
        options = replace(options, time_limit=0)

    best = _best_halfspace(points, fits, options, len(targets) / steps)
    # A search that ends early without a time limit was interrupted.
    is_interrupted |= best.status != "optimal" and options.time_limit is None
    validation = CrossValidation(len(folds)) if folds else None
    if folds and not is_interrupted:
        with suppress(*options.interrupts):
            validation = _cross_validated(points, folds, options, steps)
    return Gap(
        replace(read, sample=points.sample),
        best,
        tuple(fits),
        rounded=tuple(map(read.feature, points.rounded)),
        is_standardized=options.standardize,
        validation=validation,
    )


def _named(learners: Any) -> list[tuple[str | None, object]]:
    """None for a learner that goes by its own name."""
    if isinstance(learners, Mapping):
        return [(str(name), learner) for name, learner in learners.items()]
    # A pipeline or an ensemble can be iterated too.
    is_one = isinstance(learners, str) or hasattr(learners, "fit")
    if is_one or not isinstance(learners, Iterable):
        return [(None, learners)]
    return [(None, learner) for learner in learners]


def _folds(points: Points, count: int, seed: int) -> list[Fold]:
    """The examples of each label are shuffled, and dealt out in turn."""
    if count > len(points.sample):
        examples = f"the number of examples, {len(points.sample):,}"
        raise OptionError(f"{named('cv')} must be at most {examples}, not {count}")
    shuffled = np.random.default_rng(seed).permutation(len(points.sample))
    deck = shuffled[np.argsort(points.labels[shuffled], kind="stable")]
    hands = [np.sort(deck[first::count]) for first in range(count)]
    return [Fold(np.setdiff1d(deck, hand), hand) for hand in hands]


def _best_halfspace(
    points: Points, fits: Sequence[Fit], options: GapOptions, share: float
) -> ErmResult:
    def show(lower: object, cost: object) -> None:
        options.progress(f"the best halfspace makes from {lower} to {cost} mistakes", share)

    best = oracles.erm(
        RealHalfspaces(points.sample.n),
        points.sample,
        starts=[each.halfspace for each in fits if each.halfspace],
        time_limit=options.time_limit,
        jobs=options.jobs,
        stop_on_interrupt=options.stop_on_interrupt,
        on_progress=show,
    )
    # A pipeline or a program may be linear too, and only its answers show it.
    for each in fits:
        if each.mistakes is not None and best.lower <= each.mistakes < best.cost:
            best = _with_witness(best, points, _halfspaces_like(each, points))
    return best


def _halfspaces_like(learner: Fit, points: Points) -> Iterable[RealHalfspace]:
    from halfspec._classifier.margin import separating

    return separating(points.matrix, learner.answers)


def _with_witness(best: ErmResult, points: Points, offers: Iterable[RealHalfspace]) -> ErmResult:
    for h in offers:
        if (cost := points.sample.mistakes(h)) < best.cost:
            error = Fraction(cost) / points.sample.total
            status = "optimal" if cost == best.lower else best.status
            best = replace(best, hypothesis=h, cost=cost, error=error, status=status)
    return best


def _cross_validated(
    points: Points, folds: Sequence[Fold], options: GapOptions, steps: int
) -> CrossValidation:
    """Of the best halfspaces of a fold, the classifier's has a wide margin, as a user's would."""
    from sklearn.exceptions import ConvergenceWarning

    from halfspec._classifier import ExactLinearClassifier

    answers = np.zeros_like(points.labels)
    unproved = 0
    for done, fold in enumerate(folds):
        options.progress(f"the best halfspace of fold {done + 1}", 1 - (len(folds) - done) / steps)
        model = ExactLinearClassifier(options.time_limit, options.jobs or -1)
        weights = None if points.weights is None else points.weights[fold.train]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(points.matrix[fold.train], points.labels[fold.train], weights)
        unproved += model.mistakes_ > model.lower_bound_
        answers[fold.test] = model.predict(points.matrix[fold.test])
    return CrossValidation(len(folds), points.error(answers), unproved)
