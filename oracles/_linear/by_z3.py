"""The best halfspace by Z3, which works in exact linear arithmetic."""

from collections.abc import Callable
from itertools import pairwise
from math import lcm

import z3

from halfspec.oracles._engine import Reporter
from halfspec.oracles._linear.problem import Problem
from halfspec.oracles._z3 import minimize


def solve(problem: Problem, report: Reporter) -> None:
    context = z3.Context()
    w = [z3.Real(f"w{i}", context) for i in range(problem.width)]

    def is_right(start: int, end: int) -> z3.BoolRef:
        entries = zip(problem.columns[start:end], problem.values[start:end], strict=True)
        # A witness can be scaled until its positive products are at least 1.
        return z3.Sum(*(w[i] * value for i, value in entries if value)) >= 1

    def decode(value: Callable[[z3.ExprRef], z3.ExprRef]) -> object:
        numbers = [value(term).as_fraction() for term in w]
        unit = lcm(*(number.denominator for number in numbers))
        return [int(number * unit) for number in numbers]

    demands = (is_right(start, end) for start, end in pairwise(problem.starts))
    minimize(context, [], zip(demands, problem.weights, strict=True), decode, report)
