"""Write a certificate: the result's witness, and a proof of its bound if one is in reach."""

import json
import os
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import Any

from halfspec._core.codec import to_json
from halfspec._core.options import keywords
from halfspec._core.output import write_whole
from halfspec._core.running import Limited
from halfspec._core.stored import from_json
from halfspec._read.options import AnyReading
from halfspec._read.source import PathLike
from halfspec._solve import problems
from halfspec._solve.certificates import Rejected, Statement, checking, digest
from halfspec._solve.certificates.proofs import MOST_ENUMERATION, StoredWitness, enumeration_work
from halfspec._solve.problems import Problem
from halfspec._solve.solving import Solution, check_destination
from halfspec.oracles import OracleError
from halfspec.oracles._provers import Goal, find_proof
from halfspec.oracles._worker import search_clock
from halfspec.spec.arithmetic import Rational, rational

_QUICK_ENUMERATION = 2**34
_SECONDS_AFTER_AN_INTERRUPT = 5


@keywords
def certify(
    subject: Any,
    result: Any,
    path: PathLike,
    *,
    problem: str | None = None,
    options: Limited,
    reading: AnyReading,
) -> bool:
    """Write a certificate for an oracle's result. Return whether it proves the answer the best.

    `subject` is a `Formula`, `Games`, the pair (hypotheses, examples), a `Dataset`, or data as
    `read_data` and `rank` take it: a file, a DataFrame or an array. The certificate records the
    options for reading, so that `halfspec check` reads the file in the same way. Give `problem` as
    "maj" or "binary" where neither the subject nor the result tells that.
    """
    check_destination(path, subject)
    name = checking.problem_named(problem).name if problem else _problem_name(subject, result)
    stated = checking.pose_as_recorded(subject, {"problem": name, **reading.to_json()})
    how = replace(stated.how, options=stated.how.options | reading.to_json())
    return not write_certificate(replace(stated, how=how), result, path, options, search_clock())


def _problem_name(subject: Any, result: Any) -> str:
    """The subject tells it best, and after that the result."""
    hypothesis = getattr(result, "hypothesis", None)
    candidates = [problem for problem in problems.ALL if problem.is_stated_by(subject)]
    if isinstance(result, Solution) and type(result.problem) in problems.ALL:
        candidates.append(type(result.problem))
    candidates += [p for p in problems.ALL if isinstance(hypothesis, p.hypothesis_type)]
    if not candidates:
        raise ValueError("a certificate is for a formula, a halfspace or a ranking")
    return candidates[0].name


def write_certificate(
    problem: Problem, result: Any, path: PathLike, options: Limited, started: float
) -> str | None:
    """Return what the file lacks, or None if it proves the answer.

    The time limit has run since `started`, by the search's clock.
    """
    statement = problem.statement()
    witness = _witness(problem, result)
    failure = ""
    try:
        lower, proof = _best_proof(statement, result, options, started)
    except OracleError as error:
        lower, proof, failure = 0, None, f", since {error}"
    is_proved = lower is None or lower == result.cost
    if not is_proved and _holds_more(path, statement, lower, result.cost):
        return f"{path} is left as it was, since it states more than this run could prove"
    body = {
        "format": checking.FORMAT,
        "version": checking.VERSION,
        "reading": {"problem": problem.name, **problem.how.options},
        "input": statement.fingerprint,
        # Only what the proof shows is stated.
        "status": result.status if is_proved else "bounded",
        "cost": to_json(result.cost),
        "lower": to_json(lower),
        "witness": witness,
        "proof": to_json(proof),
    }
    write_whole(path, json.dumps({**body, "sha256": digest(body)}, separators=(",", ":")) + "\n")
    if is_proved:
        return None
    if lower:
        return f"{path} proves only that the cost is at least {lower}"
    return f"{path} has no proof of the lower bound{failure}"


def _witness(problem: Problem, result: Any) -> Any:
    try:
        witness = to_json(problem.witness(result))
        if witness is None or problem.cost(from_json(witness, StoredWitness)) == result.cost:
            return witness
    except (AttributeError, LookupError, ValueError):
        pass
    raise ValueError("the result is not for this input")


def _holds_more(path: PathLike, statement: Statement, lower: Any, cost: Rational | None) -> bool:
    """Whether the file is a certificate for this input with a higher bound, or a better witness."""

    def strength(lower: Rational | None, cost: Rational | None) -> tuple[object, object]:
        return inf if lower is None else lower, -inf if cost is None else -cost

    try:
        old = checking.parse(checking.load(os.path.abspath(path)))
    except (Rejected, ValueError):
        return False
    is_for_input = old.input == statement.fingerprint
    return is_for_input and strength(old.lower, old.cost) > strength(lower, cost)


def _best_proof(
    statement: Statement, result: Any, options: Limited, started: float
) -> tuple[Rational | None, Any]:
    """The lower bound that could be proved, which is None for infeasible, and its proof."""
    if result.cost == 0:
        return 0, None
    wanted = statement.forbidden if result.lower is None else int(result.lower * statement.unit)
    bound = (wanted or 0) - statement.unavoidable

    def seconds_left() -> float:
        limit = inf if options.time_limit is None else options.time_limit
        return max(0, started + limit - search_clock())

    if result.status != "bounded" and (proof := _prove(statement, bound, seconds_left(), options)):
        return result.lower, proof
    if not (statement.has_rows and statement.items and bound > 0):
        return 0, None

    # Parts of the sample can still show some of the bound.
    seconds = seconds_left()
    if seconds == 0:
        seconds = (options.time_limit or 0) / 2
    elif options.stop_on_interrupt:  # Someone may be waiting for the answer.
        seconds = min(seconds, _SECONDS_AFTER_AN_INTERRUPT)
    goal = Goal(statement.item_kind, statement.items, statement.weights, bound, is_partial=True)
    proof = find_proof(goal, seconds, options.stop_on_interrupt)
    if proof is None:
        return 0, None
    shown = min(bound, sum(part["bound"] for part in proof["parts"]))
    return rational(Fraction(statement.unavoidable + int(shown), statement.unit)), proof


def _prove(statement: Statement, bound: int, seconds: float, options: Limited) -> Any:
    if bound <= 0:
        return {"method": "tree", "scale": 1, "nodes": [[]]}
    if not statement.items:
        return None
    work = enumeration_work(statement) if statement.has_demands else inf
    fallback = {"method": "enumeration"} if work <= MOST_ENUMERATION else None
    if work <= _QUICK_ENUMERATION:
        return fallback
    # A tree is quicker to check, so it gets a short try even where enumeration would do.
    goal = Goal(statement.item_kind, statement.items, statement.weights, bound, bool(fallback))
    return find_proof(goal, seconds, options.stop_on_interrupt) or fallback
