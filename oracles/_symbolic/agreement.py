"""Whether the executor's account of a real run is Python's.

Some path must admit the run's inputs. On it, each call's variables and result must have the values
and the types that Python gave them, and each fact that the solver was told must be true.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from halfspec.oracles._symbolic.draws import Table
from halfspec.oracles._symbolic.evaluation import Evaluator, Undefined
from halfspec.oracles._symbolic.paths import Path, Proof
from halfspec.oracles._symbolic.running import UNSEEN, Run, is_complete
from halfspec.oracles._symbolic.terms import Node, Term, node_of, written
from halfspec.oracles._symbolic.values import (
    Container,
    Kind,
    Loop,
    Number,
    Record,
    is_number,
    is_plain,
)
from halfspec.spec.arithmetic import Real, Undecided

_TYPES: dict[Kind, tuple[type, ...]] = {
    Kind.BOOL: (bool,),
    Kind.INT: (int,),
    Kind.RATIONAL: (int, Fraction),
    Kind.FRACTION: (Fraction,),
    Kind.REAL: (int, Fraction, Real),
}


@dataclass(frozen=True)
class Agreement:
    paths: list[Path]
    """Those that agree with the run."""
    fault: str | None
    """If there is none, what the likeliest gets wrong."""
    compared: int
    """The number of values, which measures the cost."""


def agreement_with(paths: Sequence[Path], run: Run, with_facts: bool) -> Agreement:
    agreeing, faults, compared = [], [], 0
    inputs = _Account(paths[0], run)
    for path in paths:
        if not any(inputs.is_false(condition) for condition in path.conditions):
            account = _Account(path, run)
            fault = account.fault(with_facts)
            compared += account.compared
            if fault is None:
                agreeing.append(path)
            else:
                faults.append(fault)
    likeliest = faults[0] if faults else "no path admits the inputs"
    return Agreement(agreeing, None if agreeing else likeliest, compared)


def input_in(table: Table, proof: Proof, node: Node, arguments: tuple[Any, ...]) -> Any:
    """The value that a run gave to one of the unknowns."""
    unknown = proof.unknowns.get(node.value)
    if unknown is None or (key := (unknown.kind, unknown.name, arguments)) not in table:
        raise Undefined
    return table[key]


class _Account:
    def __init__(self, path: Path, run: Run) -> None:
        self._path, self._run = path, run
        self._learnt: dict[Any, Any] = {}
        """The values of unknowns that are no inputs, such as a loop's state, as Python had them."""
        self._evaluate = Evaluator(self._look_up)
        self.compared = 0

    def _look_up(self, node: Node, arguments: tuple[Any, ...]) -> Any:
        if (node.value, arguments) in self._learnt:
            return self._learnt[node.value, arguments]
        return input_in(self._run.picks.table, self._path.proof, node, arguments)

    def is_false(self, term: Term, indices: Mapping[str, Any] | None = None) -> bool:
        with suppress(Undefined):
            return not self._evaluate(term, indices)
        return False

    def fault(self, with_facts: bool) -> str | None:
        for condition, code, values in self._path.observed:
            with suppress(Undefined):
                returns = self._run.returns.get(code, [])
                if self._evaluate(condition) and is_complete(returns):
                    wrong = [self._wrong_names(values, real, len(returns) == 1) for real in returns]
                    if all(wrong):
                        names = min(wrong, key=len, default=["whether it is called"])
                        return f"they differ on {', '.join(names)}, in {code.co_name}"
        for fact in self._path.known if with_facts else ():
            names = [node_of(index).value for index in fact.indices]
            if any(self.is_false(fact.body, dict.fromkeys(names, index)) for index in (0, 1)):
                return f"the solver was told that {written(node_of(fact.body))[:200]}"
        return None

    def _wrong_names(
        self, values: Mapping[str, Any], real: Mapping[str, Any], may_learn: bool
    ) -> list[str]:
        shared = [name for name in values if name in real]
        return [
            name for name in shared if not self._agrees(values[name], real[name], {}, may_learn)
        ]

    def _agrees(self, value: Any, real: Any, indices: Mapping[str, Any], may_learn: bool) -> bool:
        self.compared += 1
        if real is UNSEEN:
            return not is_number(value)
        with suppress(Undefined, Undecided):
            match value:
                case Number(term, kind, is_no_int):
                    if type(real) not in _TYPES[kind]:
                        return False
                    if may_learn:
                        self._learn(term, real, indices)
                    is_typed = type(real) is not int or not self._evaluate(is_no_int, indices)
                    return is_typed and _are_equal(self._evaluate(term, indices), real)
                case Container(kind, pieces):
                    if not isinstance(real, list | tuple) or type(real) is not kind:
                        return False
                    match pieces:
                        case [Loop(length, _, [_] as body)] if may_learn and is_plain(body):
                            self._learn(length, len(real), indices)
                    items = self._evaluate.listed(pieces, indices)
                    pairs = zip(items, real, strict=False)
                    return len(items) == len(real) and all(
                        self._agrees(item, other, at, may_learn) for (item, at), other in pairs
                    )
                case Record(_, fields):
                    if not isinstance(real, dict):
                        return False
                    shared = fields.keys() & real.keys()
                    return all(self._agrees(fields[k], real[k], indices, may_learn) for k in shared)
                case _ if value is None or is_number(value):
                    return type(value) is type(real) and value == real
        return True

    def _learn(self, term: Term, real: Any, indices: Mapping[str, Any]) -> None:
        node = self._evaluate.node(term)
        if node.operator == "apply" and node.value.rpartition("!")[2].isdigit():
            arguments = tuple(self._evaluate.value(child, indices) for child in node.children)
            if not any(isinstance(argument, Real) for argument in arguments):
                self._learnt.setdefault((node.value, arguments), real)


def _are_equal(a: Any, b: Any) -> bool:
    """Two formulas for one real number would be refined in vain."""
    if isinstance(a, Real) or isinstance(b, Real):
        return bool(abs(a - b) * 10**9 < abs(a) + abs(b) + 1)
    return bool(a == b)
