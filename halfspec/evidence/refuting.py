"""The plans for random formulas and the refuter."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from halfspec import impl, oracles, spec
from halfspec.evidence.common import on_grid
from halfspec.extend import (
    Case,
    Mutant,
    Plan,
    Profile,
    Quantified,
    Statistical,
    Symbolic,
    grid,
    plan_for,
)
from halfspec.impl._refuter import Coins, error_with_coins, toss
from halfspec.oracles._val.by_rc2 import is_satisfiable
from halfspec.spec import refutation
from halfspec.spec.claims import refuting as claim
from halfspec.spec.formulas import Kind

_Error: TypeAlias = Callable[[spec.Formula, spec.Learner, Coins], Fraction]
_Toss: TypeAlias = Callable[[int, Generator], Coins]


def _value(phi: spec.Formula) -> Fraction:
    value = oracles.val(phi, engine="enumeration").value
    assert value is not None
    return value


def _planted(n: int, m: int, kind: Kind, rng: Generator) -> spec.Formula:
    return impl.planted_formula(n, m, kind, rng)[0]


def _without_the_last_variable(n: int, m: int, kind: Kind, rng: Generator) -> spec.Formula:
    return replace(impl.random_formula(n - 1, m, kind, rng), n=n)


@plan_for("random.unsatisfiable")
def unsatisfiable(profile: Profile) -> Plan:
    sizes = profile.pick(quick=(15, 30, 45), full=(15, 30, 60, 80))
    return Plan(
        parts={
            "moment": claim.first_moment,
            "is_satisfiable": is_satisfiable,
            "draw": impl.random_formula,
        },
        checks=[
            Statistical(
                claim.clauses_are_uniform,
                "`random_formula` draws each of the 80 clauses over 5 variables alike",
                lambda: [{"n": 5}],
                runs=40_000,
            ),
            on_grid(claim.first_moment_is_the_mean, n=(3, 4), m=(1, 2)),
            Symbolic(claim.first_moment_vanishes, induction="n"),
            Statistical(
                claim.rarely_satisfiable,
                f"a SAT solver, on random formulas with n in {sizes}",
                lambda: grid(n=sizes),
                runs=profile.pick(quick=20, full=400),
            ),
        ],
        mutants=[
            Mutant("Δ = 5 will do", ratio=5),
            Mutant(
                "a clause holds with probability 3/4",
                moment=lambda n, m: 2**n * Fraction(3, 4) ** m,
            ),
            Mutant("the formula is a planted one", draw=_planted),
            Mutant("the last variable is never drawn", draw=_without_the_last_variable),
        ],
        worked={"n": 20},
        untested="That the lemma's formula is the mean number of satisfying assignments is counted "
        "only for n ≤ 4.",
    )


@plan_for("random.value")
def value(profile: Profile) -> Plan:
    n, runs = profile.pick(quick=(7, 8), full=(10, 100))
    full = spec.Formula(3, tuple(spec.cube(3)))
    extras = [more for m in range(3) for more in claim.every_formula(3, m, "cnf")]
    fuller = [spec.Formula(3, full.clauses + more.clauses) for more in extras]
    return Plan(
        parts={"value": _value, "ratio": claim.ratio_for_value, "draw": impl.random_formula},
        checks=[
            on_grid(claim.value_has_a_floor, phi=fuller),
            Statistical(
                claim.value_is_rarely_high,
                f"the exact Val of random formulas, at n = {n}, and ε = 1/32 and 1/16",
                lambda: grid(n=[n], epsilon=(Fraction(1, 32), Fraction(1, 16))),
                runs=runs,
            ),
        ],
        mutants=[
            Mutant("Val ≥ 9/10 always", floor=Fraction(9, 10)),
            Mutant("Δ = 6 will do for every ε", ratio=lambda epsilon: 6),
            Mutant("the formula is a planted one", draw=_planted),
        ],
        printed=on_grid(
            claim.value_is_low_as_printed, phi=[full], epsilon=[Fraction(1, 8), Fraction(1, 5)]
        ),
        worked={"n": 5, "epsilon": Fraction(1, 16)},
        untested="Larger n, and ε closer to 1/8.",
    )


def _refuter(
    error: _Error = error_with_coins,
    coins: _Toss = toss,
    answer: Callable[[Fraction], refutation.Answer] = spec.refuter_answer,
) -> Callable[[spec.Formula, spec.Learner, Generator], refutation.Answer]:
    return lambda phi, learner, rng: answer(error(phi, learner, coins(len(phi.clauses), rng)))


def _shipped(phi: spec.Formula, learner: spec.Learner, rng: Generator) -> refutation.Answer:
    return spec.refuter_answer(impl.refuter_error(phi, learner, rng))


def _all_coins(m: int) -> Iterator[Coins]:
    picks = product(range(m), repeat=refutation.subsample_size(m))
    return (Coins(*pair) for pair in product(product((1, -1), repeat=m), picks))


def _at_threshold(threshold: Fraction) -> Callable[[Fraction], refutation.Answer]:
    return lambda error: "exceptional" if error <= threshold else "typical"


def _with_negated_hypothesis(phi: spec.Formula, learner: spec.Learner, coins: Coins) -> Fraction:
    return 1 - error_with_coins(phi, learner, coins)


def _best(phi: spec.Formula) -> spec.Learner:
    assignment = oracles.val(phi).assignment
    assert assignment is not None
    return lambda sample: impl.assignment_halfspace(assignment)


@cache
def _high_value_cases() -> list[Case]:
    """Val is 3/4 − 1/100 or a little more. The real learner has the slack between that and 3/8."""
    members, rng = spec.BinaryHalfspaces(3), np.random.default_rng(0)
    m = 100 * spec.erm_sample_size(members, refutation.THRESHOLD - Fraction(26, 100), "1/4")
    short, long = (
        impl.planted_formula(n, size, "maj", rng, refutation.HIGH_VALUE)[0]
        for n, size in ((8, 400), (3, m))
    )

    def erm(sample: spec.Sample) -> spec.Hypothesis:
        best: spec.Hypothesis = oracles.erm(members, sample).hypothesis
        return best

    return [{"phi": short, "learner": _best(short)}, {"phi": long, "learner": erm}]


def _toss_with_a_seed(m: int) -> Coins:
    return toss(m, np.random.default_rng(m))


def _from_the_start(m: int, rng: Generator) -> Coins:
    size = refutation.subsample_size(m)
    return replace(toss(m, rng), picks=rng.integers(size, size=size).tolist())


@plan_for("refute.soundness")
def soundness(profile: Profile) -> Plan:
    runs, most = profile.pick(quick=(16, 2), full=(80, 3))
    short = [phi for m in range(1, most + 1) for phi in claim.every_formula(3, m, "maj")]

    def errors_of(error: _Error) -> Callable[[spec.Formula], set[Fraction]]:
        def errors(phi: spec.Formula) -> set[Fraction]:
            learner = _best(phi)
            return {error(phi, learner, coins) for coins in _all_coins(len(phi.clauses))}

        return errors

    return Plan(
        parts={
            "value": _value,
            "errors": errors_of(error_with_coins),
            "refuter": _shipped,
            "toss": toss,
            "answer": spec.refuter_answer,
        },
        checks=[
            Statistical(
                claim.coins_are_fair,
                "the learner's examples come from all the clauses alike, with fair signs",
                lambda: [{"m": 300}],
                runs=4000,
            ),
            on_grid(
                claim.constants_are_the_papers, m=(1, 99, 100, 101, 2501), toss=[_toss_with_a_seed]
            ),
            on_grid(claim.best_assignment_shows_the_value, phi=short),
            Statistical(
                claim.high_value_is_exceptional,
                "formulas of value 0.74, with the best assignment, and with ERM at its sample size",
                _high_value_cases,
                runs=runs,
            ),
        ],
        mutants=[
            Mutant(
                "the threshold is 1/5",
                refuter=_refuter(answer=_at_threshold(Fraction(1, 5))),
                answer=_at_threshold(Fraction(1, 5)),
            ),
            Mutant("the subsample comes from the first clauses", toss=_from_the_start),
            Mutant(
                "the labels are −b",
                refuter=_refuter(error=_with_negated_hypothesis),
                errors=errors_of(_with_negated_hypothesis),
            ),
        ],
        untested="Real learners run only at n = 3, where ERM's sample size can be reached.",
    )


def says_plus(sample: spec.Sample) -> spec.Hypothesis:
    return lambda x: 1


def memorizes(sample: spec.Sample) -> spec.Hypothesis:
    return impl.majority_table([*sample, *((tuple(-i for i in x), -y) for x, y in sample)])


@plan_for("refute.completeness")
def completeness(profile: Profile) -> Plan:
    runs, most, longest = profile.pick(quick=(40, 2, 140), full=(600, 3, 220))

    def chance_with(error: _Error) -> Callable[[spec.Formula, spec.Learner], Fraction]:
        def chance(phi: spec.Formula, learner: spec.Learner) -> Fraction:
            errors = [error(phi, learner, coins) for coins in _all_coins(len(phi.clauses))]
            return Fraction([*map(spec.refuter_answer, errors)].count("exceptional"), len(errors))

        return chance

    def unsigned(phi: spec.Formula, learner: spec.Learner, coins: Coins) -> Fraction:
        return error_with_coins(phi, learner, replace(coins, signs=[1] * len(coins.signs)))

    def half(m: int, rng: Generator) -> Coins:
        return replace(toss(m, rng), picks=rng.integers(m, size=m // 2).tolist())

    learners = (says_plus, memorizes)
    return Plan(
        parts={
            "chance": chance_with(error_with_coins),
            "draw": impl.random_formula,
            "refuter": _shipped,
            "tail": spec.refuter_false_alarm,
        },
        checks=[
            on_grid(claim.bound_is_the_binomial_tail, m=range(1, 211)),
            on_grid(claim.short_formulas_keep_the_bound, m=range(1, most + 1), learner=learners),
            Statistical(
                claim.random_formula_is_typical,
                f"a constant and a memorizer, at n = 100, and m = 40, 100 and {longest}",
                lambda: grid(n=[100], m=(40, 100, longest), learner=learners),
                runs=runs,
            ),
        ],
        mutants=[
            Mutant(
                "b is always +1", refuter=_refuter(error=unsigned), chance=chance_with(unsigned)
            ),
            Mutant("the subsample is half of S", refuter=_refuter(coins=half)),
            Mutant("the threshold is 1/2", refuter=_refuter(answer=_at_threshold(Fraction(1, 2)))),
            Mutant(
                "the bound forgets the seen clauses", tail=lambda m: spec.refuter_false_alarm(m + 1)
            ),
        ],
        worked={"n": 100, "m": 100, "learner": memorizes},
        untested="Learners other than a constant and a memorizer, and long formulas, whose bound "
        "is too small to test.",
    )


@plan_for("refute.amplification")
def amplification(profile: Profile) -> Plan:
    chances = (Fraction(1, 100), Fraction(3, 4), Fraction(1))

    def by_count(needed: Callable[[int], int]) -> Callable[..., refutation.Answer]:
        def amplify(run: Callable[[], refutation.Answer], t: int) -> refutation.Answer:
            count = [run() for _ in range(t)].count("exceptional")
            return "exceptional" if count >= needed(t) else "typical"

        return amplify

    return Plan(
        parts={"repetitions": refutation.repetitions, "amplify": impl.amplify},
        checks=[on_grid(claim.repetition_amplifies, n=range(1, 15), p=chances)],
        mutants=[
            Mutant("the majority decides", amplify=by_count(lambda t: t // 2 + 1)),
            Mutant("every formula is exceptional", amplify=by_count(lambda t: 0)),
            Mutant("⌊n/2⌋ runs will do", repetitions=lambda n: max(1, n // 2)),
        ],
        worked={"n": 4, "p": Fraction(3, 4)},
    )


@plan_for("refute.monotone")
def monotone(profile: Profile) -> Plan:
    return Plan(
        parts={"is_sound": claim.is_sound_on},
        checks=[Quantified(claim.smaller_epsilon_is_no_harder, largest=1, examples=0)],
        mutants=[
            Mutant(
                "soundness speaks of the formulas of low value",
                is_sound=lambda value, chance, least: claim.is_sound_on(-value, chance, -least),
            )
        ],
        worked={
            "value": Fraction(19, 20),
            "chance": Fraction(3, 4),
            "epsilon": Fraction(1, 10),
            "smaller": Fraction(1, 20),
        },
    )
