"""Sections 2.2 and 3: random formulas, and refuting them with a learner."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from math import ceil as round_up
from math import comb
from typing import Annotated, Any, TypeAlias

from annotated_types import Ge, Le, Lt

from halfspec.spec.arithmetic import ceil, ln, sqrt
from halfspec.spec.chance import probability
from halfspec.spec.claim import UnderTest, as_printed, claim, paper, step
from halfspec.spec.claims.common import LawTest, RarityTest, repeated, uniform_over
from halfspec.spec.claims.quantified import Positive, Share
from halfspec.spec.claims.reduction import ValOracle
from halfspec.spec.formulas import Formula, Kind, val
from halfspec.spec.models import Learner
from halfspec.spec.quantifiers import assume
from halfspec.spec.refutation import ACCURACY, CONFIDENCE, HIGH_VALUE, Answer, refuter_false_alarm
from halfspec.spec.vectors import cube, with_support

DrawFormula: TypeAlias = Callable[[int, int, Kind], Formula]
Refuter: TypeAlias = Callable[[Formula, Learner], Answer]
Exceptional: TypeAlias = Callable[[Formula], Fraction]
"""The probability, over an algorithm's coins, that it answers "exceptional"."""


def every_formula(n: int, m: int, kind: Kind) -> list[Formula]:
    clauses = [x for support in combinations(range(1, n + 1), 3) for x in with_support(support)]
    return [Formula(n, chosen, kind) for chosen in product(clauses, repeat=m)]


def _mean(values: Iterable[Fraction | int]) -> Fraction:
    listed = list(values)
    return Fraction(sum(listed), len(listed))


def first_moment(n: int, m: int) -> Fraction:
    return Fraction(2) ** n * Fraction(7, 8) ** m


@claim("random.unsatisfiable", source=paper("Section 2.2"), prove=False)
def rarely_satisfiable(
    n: Annotated[int, Ge(3)],
    draw: UnderTest[DrawFormula],
    is_satisfiable: UnderTest[Callable[[Formula], bool]],
    is_rare: RarityTest,
    ratio: int = 6,
) -> bool:
    """A random 3CNF formula with n variables and 6n clauses is satisfiable with probability o(1).

    The rate is ours: the probability is at most 0.9ⁿ. The mean number of satisfying assignments is
    2ⁿ·(7/8)^(6n), which is below that, and Markov's inequality does the rest.
    """
    return is_rare(lambda: is_satisfiable(draw(n, ratio * n, "cnf")), Fraction(9, 10) ** n)


@step("random.unsatisfiable")
def first_moment_vanishes(
    n: Positive, moment: Callable[[int, int], Fraction], ratio: int = 6
) -> bool:
    """2ⁿ·(7/8)^(6n) < 0.9ⁿ."""
    return moment(n, ratio * n) < Fraction(9, 10) ** n


@step("random.unsatisfiable")
def first_moment_is_the_mean(
    n: Annotated[int, Ge(3)], m: Positive, moment: Callable[[int, int], Fraction]
) -> bool:
    """Over all formulas, the mean number of satisfying assignments is 2ⁿ·(7/8)^m."""
    counts = (sum(phi.cost(psi) == 0 for psi in cube(n)) for phi in every_formula(n, m, "cnf"))
    return _mean(counts) == moment(n, m)


@step("random.unsatisfiable")
def clauses_are_uniform(n: Annotated[int, Ge(3)], draw: DrawFormula, has_law: LawTest) -> bool:
    """A random clause is any three variables with any signs, each alike."""
    clauses = (c for phi in repeated(lambda: draw(n, 2000, "cnf")) for c in phi.clauses)
    return has_law(clauses, uniform_over(phi.clauses[0] for phi in every_formula(n, 1, "cnf")))


def ratio_for_value(epsilon: Fraction) -> int:
    """By Hoeffding and a union bound, Pr[Val > 1 − ε] ≤ 2ⁿ·exp(−2Δn(1/8 − ε)²), which is ≤ 2⁻ⁿ."""
    return ceil(ln(2) / (Fraction(1, 8) - epsilon) ** 2)


@claim("random.value", source=paper("Section 2.2"), status="erratum", prove=False)
def value_is_rarely_high(
    n: Annotated[int, Ge(3)],
    epsilon: Annotated[Fraction, Ge(0), Lt(Fraction(1, 8))],
    ratio: UnderTest[Callable[[Fraction], int]],
    draw: UnderTest[DrawFormula],
    value: UnderTest[ValOracle],
    is_rare: RarityTest,
) -> bool:
    """For each ε < 1/8 and a large enough Δ, a random 3CNF formula with Δn clauses has Val ≤ 1 − ε,
    with probability 1 − o(1).

    The paper has this for every ε < 1/4. A random assignment satisfies 7/8 of the clauses on
    average, so Val ≥ 7/8 always. The constants are ours: Δ = ⌈ln 2/(1/8 − ε)²⌉ leaves a probability
    of 2⁻ⁿ.
    """
    m = ratio(epsilon) * n
    return is_rare(lambda: value(draw(n, m, "cnf")) > 1 - epsilon, Fraction(1, 2**n))


@step("random.value")
def value_has_a_floor(phi: Formula, value: ValOracle, floor: Fraction = Fraction(7, 8)) -> bool:
    """Val ≥ 7/8."""
    return value(phi) >= floor


@as_printed("random.value")
def value_is_low_as_printed(
    phi: Formula, epsilon: Annotated[Fraction, Ge(0), Lt(Fraction(1, 4))], value: ValOracle
) -> bool:
    """For each ε < 1/4 and a large enough Δ, a random 3CNF formula with Δn clauses has Val ≤ 1 − ε,
    with probability 1 − o(1).

    Repeating every clause alike is the limit of a large Δ, and the least value that there is.
    """
    return value(phi) <= 1 - epsilon


@claim("refute.soundness", source=paper("proof of Theorem 3.1"), prove=False)
def high_value_is_exceptional(
    phi: Formula,
    learner: Learner,
    refuter: UnderTest[Refuter],
    value: UnderTest[ValOracle],
    is_rare: RarityTest,
) -> bool:
    """If Val(φ) ≥ 3/4 − 1/100, the refuter says "exceptional" with probability at least 3/4,
    provided that its learner meets its guarantee on a hundredth of the examples."""
    assume(value(phi) >= HIGH_VALUE)
    return is_rare(lambda: refuter(phi, learner) == "typical", CONFIDENCE)


@step("refute.soundness")
def coins_are_fair(m: Positive, toss: Callable[[int], Any], has_law: LawTest) -> bool:
    """The learner's examples come from any tenth of the clauses alike, with either sign."""
    tosses = repeated(lambda: toss(m))
    seen = ((10 * pick // m, coins.signs[pick]) for coins in tosses for pick in coins.picks[:1])
    return has_law(seen, uniform_over(product(range(10), (1, -1))))


@step("refute.soundness")
def constants_are_the_papers(
    m: Positive, toss: Callable[[int], Any], answer: Callable[[Fraction], Answer]
) -> bool:
    """The learner gets ⌈m/100⌉ examples, ε = 1/100 and δ = 1/4. The threshold is Err_S ≤ 3/8."""
    coins, edge = toss(m), Fraction(3, 8)
    return (
        (len(coins.signs), len(coins.picks)) == (m, round_up(Fraction(m, 100)))
        and (answer(edge), answer(edge + Fraction(1, 10**9))) == ("exceptional", "typical")
        and [100 * number for number in (ACCURACY, CONFIDENCE, HIGH_VALUE)] == [1, 25, 74]
    )


@step("refute.soundness")
def best_assignment_shows_the_value(
    phi: Formula, errors: Callable[[Formula], set[Fraction]], value: ValOracle
) -> bool:
    """Whatever the coins, a learner that returns the best assignment has Err_S = 1 − Val(φ)."""
    return errors(phi) == {1 - value(phi)}


@claim("refute.completeness", source=paper("proof of Theorem 3.1"), prove=False)
def random_formula_is_typical(
    n: Annotated[int, Ge(3)],
    m: Positive,
    learner: Learner,
    draw: UnderTest[DrawFormula],
    refuter: UnderTest[Refuter],
    is_rare: RarityTest,
) -> bool:
    """Whatever the learner, the refuter calls a random 3MAJ formula "typical" with probability
    1 − o(1).

    The bound is ours: with m clauses, "exceptional" has a probability of at most
    Pr[Bin(m − ⌈m/100⌉, 1/2) ≤ 3m/8]. That is far from 0 for short formulas: 0.0077 at m = 100. A
    learner that memorizes breaks the refuter only once the subsample is over ln(4/3) of the
    clauses.
    """

    def is_false_alarm() -> bool:
        return refuter(draw(n, m, "maj"), learner) == "exceptional"

    return is_rare(is_false_alarm, refuter_false_alarm(m))


@step("refute.completeness")
def bound_is_the_binomial_tail(m: Positive, tail: Callable[[int], Fraction]) -> bool:
    """The shipped bound is the stated one."""
    unseen = m - round_up(Fraction(m, 100))
    few = sum(comb(unseen, heads) for heads in range(unseen + 1) if 8 * heads <= 3 * m)
    return tail(m) == Fraction(few, 2**unseen)


@step("refute.completeness")
def short_formulas_keep_the_bound(
    m: Positive, learner: Learner, chance: Callable[[Formula, Learner], Fraction]
) -> bool:
    """The exact probability keeps the bound, over every formula on three variables and all the
    coins."""
    exact = _mean(chance(phi, learner) for phi in every_formula(3, m, "maj"))
    return exact <= refuter_false_alarm(m)


@dataclass
class Runs:
    """A refuter, by whether each of its runs in turn raises the alarm."""

    alarms: list[bool]
    done: int = 0

    def __call__(self) -> Answer:
        self.done += 1
        return "exceptional" if self.alarms[self.done - 1] else "typical"


def is_silent_so_far(run: Runs, turns: int) -> bool:
    return run.done == turns and not any(run.alarms[i] for i in range(turns))


@claim(
    "refute.amplification",
    source=paper("Section 2.2"),
    prove=True,
    invariants={"amplify": is_silent_so_far},
)
def repetition_amplifies(
    n: Positive,
    p: Share,
    repetitions: UnderTest[Callable[[int], int]],
    amplify: UnderTest[Callable[[Callable[[], Answer], int], Answer]],
) -> bool:
    """By repetition, a refuter's soundness can be raised from 3/4 to 1 − 2⁻ⁿ, and it stays
    efficient.

    The details are ours: run it ⌈n/2⌉ times, and say "exceptional" if any run does. That multiplies
    the chance of a false alarm by at most the number of runs. One run says so with the chance p.
    """
    t, law = repetitions(n), [(True, p), (False, 1 - p)]

    def answers(expected: Answer, alarms: list[bool]) -> bool:
        return amplify(Runs(alarms), t) == expected

    def stays_silent(alarms: list[bool], left: int) -> Fraction:
        return Fraction(0) if any(alarms) else (1 - p) ** left

    def goes_off(alarms: list[bool], left: int) -> Fraction:
        return Fraction(1) if any(alarms) else left * p

    miss = probability(partial(answers, "typical"), law, t, because=[stays_silent])
    alarm = probability(partial(answers, "exceptional"), law, t, because=[goes_off])
    return (
        n <= 2 * t <= n + 1
        and alarm <= t * p
        and CONFIDENCE**t <= Fraction(1, 2) ** n
        and (p < 1 - CONFIDENCE or miss <= Fraction(1, 2) ** n)
    )


def is_sound_on(value: Fraction, chance: Fraction, least_value: Fraction) -> bool:
    """A formula of high enough value is called "exceptional" with a chance of at least 3/4."""
    return value < least_value or chance >= 1 - CONFIDENCE


@claim("refute.monotone", source=paper("Section 2.2"), prove=True)
def smaller_epsilon_is_no_harder(
    value: Share,
    chance: Share,
    epsilon: Share,
    smaller: Annotated[Fraction, Ge(0), Le("epsilon")],
    is_sound: UnderTest[Callable[[Fraction, Fraction, Fraction], bool]],
) -> bool:
    """An algorithm that ε-refutes random 3CNF formulas also ε′-refutes them, for each ε′ ≤ ε.

    Completeness does not mention ε. So the predicate is about soundness, on a formula of any value,
    which the algorithm calls "exceptional" with any chance.
    """
    assume(is_sound(value, chance, 1 - epsilon))
    return is_sound(value, chance, 1 - smaller)


def refutes(
    exceptional: Exceptional, kind: Kind, n: int, m: int, value: Fraction, false_alarm: Fraction
) -> bool:
    """Soundness on each formula of this value, and completeness but for the o(1), at one size."""
    formulas = every_formula(n, m, kind)
    for phi in formulas:
        if not is_sound_on(val(phi) or Fraction(0), exceptional(phi), value):
            return False
    return _mean(map(exceptional, formulas)) <= false_alarm


@claim("hardness.r3sat", source=paper("Conjectures 2.1 and 2.2"), status="open")
def epsilon_refutes(
    exceptional: Exceptional, n: int, ratio: int, epsilon: Fraction, false_alarm: Fraction
) -> bool:
    """For each ε > 0, μ from 0 to 1/2 and large enough Δ, no efficient algorithm ε-refutes random
    3CNF formulas with Δ·n^(1 + μ) clauses.

    To ε-refute is to call each formula of value at least 1 − ε "exceptional" with probability 3/4,
    and almost every random formula "typical". The predicate decides that for one algorithm and one
    small size. Feige's conjecture is the case μ = 0.
    """
    return refutes(exceptional, "cnf", n, ratio * n, 1 - epsilon, false_alarm)


@claim("hardness.majority", source=paper("Theorems 3.1 and 3.2"), status="cited")
def refutes_majorities(
    exceptional: Exceptional, n: int, m: int, epsilon: Fraction, false_alarm: Fraction
) -> bool:
    """If that conjecture holds for μ, no efficient algorithm tells random 3MAJ formulas with
    Δ·n^(1 + μ) clauses from those of value 3/4 − ε. So none learns H_{n,3} from O(n^(1 + μ)/ε²)
    examples.

    Feige's step from 3CNF to 3MAJ is not in the paper. The step from learning to refuting is
    checked by refute.soundness and refute.completeness.
    """
    return refutes(exceptional, "maj", n, m, Fraction(3, 4) - epsilon, false_alarm)


@claim("refute.feige-ofek", source=paper("Section 2.2"), status="cited")
def refutes_dense_formulas(
    exceptional: Exceptional, n: int, constant: int, false_alarm: Fraction
) -> bool:
    """An efficient algorithm 0-refutes random 3CNF formulas with Ω(n^1.5) clauses.

    This is Feige and Ofek's, and the best that the paper knows. halfspec has no such algorithm.
    """
    return refutes(exceptional, "cnf", n, ceil(constant * n * sqrt(n)), Fraction(1), false_alarm)
