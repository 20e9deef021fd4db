"""Val: the assignment that meets the hard clauses, and falsifies the least soft weight."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from halfspec._read.given import formula_from
from halfspec._read.options import Reading
from halfspec._solve.certificates import Statement, digest
from halfspec._solve.problems.base import Oracles, Problem
from halfspec.spec.arithmetic import Rational
from halfspec.spec.formulas import Formula, Kind

if TYPE_CHECKING:
    from halfspec._solve.certificates.proofs import StoredWitness


@dataclass(frozen=True)
class BestAssignment(Problem):
    name: ClassVar[Kind] = "cnf"
    asked_by = "kind", "cnf"
    in_words = "a formula of ordinary clauses"
    literals_needed: ClassVar[int] = 1

    phi: Formula

    @classmethod
    def is_stated_by(cls, data: Any) -> bool:
        return isinstance(data, Formula) and data.kind == cls.name

    @classmethod
    def read(cls, data: Any, reading: Reading, rules: int) -> Problem:
        phi, how = formula_from(data, reading, cls.name, rules=rules)
        return cls(phi, how=how)

    def solve(self, oracles: Oracles) -> Any:
        return oracles.val(self.phi)

    def fields(self, solution: Any) -> dict[str, Any]:
        notes = {"notes": self.how.notes} if self.how.notes else {}
        return {"value": solution.value, "assignment": solution.assignment, **notes}

    def lines(self, solution: Any) -> dict[str, object]:
        value, literals = solution.value, solution.assignment
        if value is not None and value.denominator > 1:
            value = f"{value} (about {float(value):.4f})"
        return {
            "value": value,
            "assignment": None if literals is None else " ".join(map(str, literals)),
            "note": "\n".join(self.how.notes) or None,
        }

    def statement(self) -> Statement:
        phi = self.phi
        weights = [weight if isinstance(weight, int) else str(weight) for weight in phi.weights]
        forbidden = sum(phi.whole_weights) + 1
        return Statement(
            digest([phi.kind, phi.n, phi.clauses, weights, phi.hard]),
            "demands",
            [(tuple(dict.fromkeys(c)), self.literals_needed) for c in phi.clauses + phi.hard],
            list(phi.whole_weights) + [forbidden] * len(phi.hard),
            phi.unit,
            forbidden=forbidden,
        )

    def witness(self, solution: Any) -> dict[str, Any] | None:
        return None if solution.assignment is None else {"assignment": solution.assignment}

    def cost(self, witness: "StoredWitness") -> Rational | None:
        return self.phi.cost(witness.assignment)


class BestForMajorities(BestAssignment):
    name = "maj"
    asked_by = "kind", "maj"
    in_words = "a formula of majorities"
    is_default = False
    literals_needed = 2
