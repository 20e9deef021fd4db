"""Write a certificate: the result's witness, and a proof of its bound if one is in reach."""

import json
from typing import Any

from halfspec._core.codec import to_json
from halfspec._core.output import write_whole
from halfspec._read.games import Games
from halfspec._read.reading import Reading, Subject
from halfspec._read.source import PathLike
from halfspec._solve.certificates import inputs
from halfspec._solve.certificates.checking import FORMAT, VERSION
from halfspec._solve.certificates.proofs import MOST_ENUMERATION, enumeration_work
from halfspec._solve.certificates.statement import Statement, digest
from halfspec.oracles import ErmResult, ValResult
from halfspec.oracles._provers import Goal, find_proof
from halfspec.spec.hypotheses import Halfspace, Ranking

_QUICK_ENUMERATION = 2**34


def certify(
    subject: Any,
    result: ValResult | ErmResult,
    path: PathLike,
    *,
    problem: str | None = None,
    time_limit: float | None = None,
    stop_on_interrupt: bool = False,
    **reading: Any,
) -> bool:
    """Write a certificate for an oracle's result. Return whether it proves the answer the best.

    `subject` is a `Formula`, `Games`, the pair (hypotheses, examples), a `Dataset`, or data as
    `read_data` and `rank` take it: a file, a DataFrame or an array. The further options are theirs.
    The certificate records them, so that `halfspec check` reads the file in the same way. Give
    `problem` as "maj" or "binary" where neither the subject nor the result tells that.
    """
    options = inputs.given_options({**reading, "problem": problem})
    if inputs.is_subject(subject):
        statement = inputs.state(subject)
        if not inputs.same_problem(problem or statement.problem, statement.problem):
            raise ValueError(f"this is an input for {statement.problem}, not for {problem}")
        options["problem"] = statement.problem
        _, used = inputs.read(subject, Reading.of(**options))
    else:
        options.setdefault("problem", _problem(result))
        subject, used = inputs.read(subject, Reading.of(**options))
        statement = inputs.state(subject)
    text, is_proved = certificate_text(
        subject, statement, used, result, time_limit, stop_on_interrupt
    )
    write_whole(path, text)
    return is_proved


def _problem(result: ValResult | ErmResult) -> str:
    if isinstance(result, ValResult):
        return "cnf"
    return {Ranking: "ranking", Halfspace: "halfspace"}.get(type(result.hypothesis), "linear")


def certificate_text(
    subject: Subject,
    statement: Statement,
    reading: Reading,
    result: ValResult | ErmResult,
    time_limit: float | None,
    stop_on_interrupt: bool,
) -> tuple[str, bool]:
    try:
        witness = to_json(_witness(subject, result))
        is_for_input = witness is None or statement.cost(witness) == result.cost
    except (LookupError, ValueError):
        is_for_input = False
    if not is_for_input:
        raise ValueError("the result is not for this input")
    proof = None
    is_proved = result.cost == 0
    if result.status != "bounded" and not is_proved:
        bound = statement.forbidden if result.cost is None else result.cost * statement.unit
        assert bound is not None
        proof = _prove(statement, int(bound) - statement.unavoidable, time_limit, stop_on_interrupt)
        is_proved = proof is not None
    body = {
        "format": FORMAT,
        "version": VERSION,
        "reading": reading.to_json(),
        "input": statement.fingerprint,
        # Only what the proof shows is stated.
        "status": result.status if is_proved else "bounded",
        "cost": to_json(result.cost),
        "lower": to_json(result.lower) if is_proved else 0,
        "witness": witness,
        "proof": proof,
    }
    return json.dumps({**body, "sha256": digest(body)}, separators=(",", ":")) + "\n", is_proved


def _witness(subject: Subject, result: ValResult | ErmResult) -> dict[str, Any] | None:
    if isinstance(result, ValResult):
        return None if result.assignment is None else {"assignment": result.assignment}
    h = result.hypothesis
    if not isinstance(h, Ranking):
        return {"weights": h.weights, "bias": h.bias}
    is_named = isinstance(subject, Games)
    return {"ranking": [subject.players[i - 1] if is_named else i for i in h.order]}  # type: ignore[union-attr]


def _prove(
    statement: Statement, bound: int, time_limit: float | None, stop_on_interrupt: bool
) -> dict[str, Any] | None:
    if bound <= 0:
        return {"method": "tree", "scale": 1, "nodes": [[]]}
    if not statement.items:
        return None
    work = enumeration_work(statement) if statement.has_demands else MOST_ENUMERATION + 1
    fallback = {"method": "enumeration"} if work <= MOST_ENUMERATION else None
    if work <= _QUICK_ENUMERATION:
        return fallback
    # A tree is quicker to check, so it gets a short try even where enumeration would do.
    goal = Goal(statement.problem, statement.items, statement.weights, bound, bool(fallback))
    proof = find_proof(goal, time_limit, stop_on_interrupt)
    return fallback if proof is None else dict(to_json(proof))
