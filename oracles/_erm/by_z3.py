"""ERM by Z3, which works in exact linear arithmetic."""

from collections.abc import Callable, Sequence
from math import lcm

import z3

from halfspec.oracles._engine import Reporter
from halfspec.oracles._erm.problem import Problem, games
from halfspec.oracles._z3 import minimize
from halfspec.spec.vectors import Label, Vector

Value = Callable[[z3.ExprRef], z3.ExprRef]


def _reals(count: int, context: z3.Context) -> Sequence[z3.ArithRef]:
    return [z3.Real(f"w{i}", context) for i in range(count)]


def solve_halfspace(problem: Problem, report: Reporter) -> None:
    context = z3.Context()
    *w, b = _reals(problem.n + 1, context)

    def is_right(x: Vector, y: Label) -> z3.BoolRef:
        margin = z3.Sum(b, *(w[i - 1] if i > 0 else -w[-i - 1] for i in x))
        # Any halfspace can be scaled until its negatives are at −1 or below.
        return margin >= 0 if y > 0 else margin <= -1

    def decode(value: Value) -> object:
        numbers = [value(term).as_fraction() for term in (*w, b)]
        unit = lcm(*(number.denominator for number in numbers))
        *weights, bias = (int(number * unit) for number in numbers)
        return weights, bias

    soft = zip((is_right(x, y) for x, y in problem.examples), problem.weights, strict=True)
    minimize(context, [], soft, decode, report)


def solve_binary(problem: Problem, report: Reporter) -> None:
    context = z3.Context()
    is_plus = [z3.Bool(f"w{i}", context) for i in range(problem.n)]

    def is_right(x: Vector, y: Label) -> z3.BoolRef:
        if not x:
            return z3.BoolVal(y > 0, context)
        # ⟨w, x⟩ ≥ 0 when at least half of its terms are +1.
        terms = (is_plus[i - 1] if i > 0 else z3.Not(is_plus[-i - 1]) for i in x)
        says_plus = z3.AtLeast(*terms, (len(x) + 1) // 2)
        return says_plus if y > 0 else z3.Not(says_plus)

    def decode(value: Value) -> object:
        return [1 if z3.is_true(value(term)) else -1 for term in is_plus], 0

    soft = zip((is_right(x, y) for x, y in problem.examples), problem.weights, strict=True)
    minimize(context, [], soft, decode, report)


def solve_ranking(problem: Problem, report: Reporter) -> None:
    context = z3.Context()
    score = dict(enumerate(_reals(problem.n, context), 1))
    # A tie wins no game here, so breaking it afterwards loses nothing.
    soft = [(score[i] - score[j] >= 1, weight) for (i, j), weight in games(problem).items()]

    def decode(value: Value) -> object:
        return sorted(score, key=lambda i: -value(score[i]).as_fraction())

    minimize(context, [], soft, decode, report)
