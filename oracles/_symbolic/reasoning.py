"""The search for a proof that some facts contradict each other.

Z3 knows nothing of sums or logarithms, and is erratic with quantifiers. So the facts about every
index are stated at the indices that a question has, and rules state the axioms at its terms. Z3 is
left with a formula that has no quantifier.

A theory is a file of functions marked by `rule`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from typing import Any, Literal, TypeAlias

import z3

from halfspec.oracles._symbolic.binders import DEFINITIONS, INDEX, PLACE, Binder, Bound, bound_at
from halfspec.oracles._symbolic.polynomials import linear_term, polynomial, scaled, tidied
from halfspec.oracles._symbolic.solver import GLANCE, THOUGHT, Method, Solver
from halfspec.oracles._symbolic.terms import Fact, Node, Term, mentions, negation, node_of, walk

Idea: TypeAlias = Literal[
    "always",
    "order",
    "gaps",
    "tangents",
    "equal terms",
    "signs",
    "cases",
    "comparisons",
    "squares",
    "logarithms",
    "estimates",
    "everywhere",
    "focus",
]
"""A group of rules. Needless facts distract the solver, so a few groups are tried at a time."""
_TACTICS: tuple[tuple[Idea, ...], ...] = (
    (),
    ("signs",),
    ("equal terms",),
    ("squares",),
    ("logarithms",),
    ("cases",),
    ("order",),
    ("order", "tangents"),
    ("order", "cases"),
    ("gaps",),
    ("order", "gaps"),
    ("comparisons",),
    ("signs", "cases"),
    ("signs", "equal terms"),
    ("estimates",),
    ("tangents",),
    ("everywhere",),
    ("signs", "logarithms"),
    ("signs", "estimates"),
    ("order", "gaps", "logarithms"),
    ("order", "tangents", "estimates"),
    ("logarithms", "estimates"),
    ("comparisons", "estimates"),
    ("signs", "cases", "comparisons", "everywhere"),
)
_SUBJECTS: dict[Idea, tuple[str, ...]] = {
    "signs": ("sum!", "product!"),
    "equal terms": ("sum!",),
    "cases": ("sum!",),
    "order": ("sum!",),
    "tangents": ("ln!", "exp!"),
    "comparisons": ("sum!",),
    "gaps": ("sum!",),
    "squares": ("sum!",),
    "logarithms": ("ln!", "exp!", "power!", "whole_power!"),
}
"""The symbols without which an idea is of no use."""
_COSTLY = ("sum!", "product!", "ln!", "exp!", "power!", "whole_power!")
_OF_THE_TERMS = "the values that a sum's terms can take"
_ROUNDS = (2, 5)
"""After how many rounds of new facts the solver is asked."""
_FEW_FACTS, _MOST_FACTS = 120, 900
_MOST_INSTANCES = 24
"""Of one fact, in one round."""

_Slot: TypeAlias = tuple[str, int]
"""A symbol, and one of its arguments."""
Rule: TypeAlias = Callable[["Question"], Iterable[Fact]]
_RULES: list[tuple[Idea, Rule]] = []


def rule(idea: Idea) -> Callable[[Rule], Rule]:
    """A rule gives true facts about the terms of a question. It is run again in each round."""

    def register(function: Rule) -> Rule:
        _RULES.append((idea, function))
        return function

    return register


class Question:
    """Some facts, of which the last denies a goal, and what has been added to them so far."""

    def __init__(
        self, solver: Solver, facts: Sequence[Fact], ideas: Iterable[Idea], shared: dict[Any, Any]
    ) -> None:
        self.solver = solver
        self.given = facts
        self.ideas = {"always", *ideas}
        self.goal = node_of(facts[-1].body)
        self.ground: list[Fact] = []
        self.nodes: list[Node] = []
        """Every term of the ground facts. The goal's come first."""
        self.round = 0
        self._shared = shared
        self._general: list[Fact] = []
        self._seen: set[Node] = set()
        self._stated: set[Hashable] = set()
        self._uses: dict[str, list[Node]] = {}
        self._signs: set[tuple[Node, bool]] = set()
        self._filled: dict[_Slot, dict[Node, None]] = {}
        for fact in reversed(facts):
            if not fact.is_routine:
                self._add(fact)
        self.original = set(self._seen)
        """The terms that were there before any rule ran."""

    def uses(self, function: Any) -> list[Node]:
        return list(self._uses.get(function.name(), ()))

    def bound(self, binder: Binder) -> list[Bound]:
        names = [name for name in self._uses if name.startswith(f"{binder}!shape")]
        return [Bound(DEFINITIONS[name], node) for name in names for node in self._uses[name]]

    def may_be(self, node: Node, truth: bool) -> bool:
        """Whether a fact could need this condition to have this truth value."""
        return (node, truth) in self._signs

    def is_new(self, *key: Hashable) -> bool:
        """True only the first time that it is asked of this key."""
        was_stated = key in self._stated
        self._stated.add(key)
        return not was_stated

    def kept(self, make: Callable[..., Any], *arguments: Any) -> Any:
        """make(*arguments), which is worked out once for all the tactics."""
        key = (make, *map(_identity, arguments))
        if key not in self._shared:
            self._shared[key] = make(*arguments)
        return self._shared[key]

    def state(self, axiom: Callable[..., Fact], *arguments: Any) -> list[Fact]:
        """That instance of the axiom, unless the question has it."""
        is_new = self.is_new(axiom, *map(_identity, arguments))
        return [self.kept(axiom, *arguments)] if is_new else []

    def grow(self) -> bool:
        """One more round. Whether it added anything."""
        before = len(self.ground) + len(self._general)
        self.round += 1
        for idea, apply in _RULES:
            if idea in self.ideas:
                for fact in apply(self):
                    self._add(fact)
                    if len(self.ground) > _MOST_FACTS:
                        return True
        for fact in list(self._general):
            for instance in list(islice(self._instances(fact), _MOST_INSTANCES)):
                self._add(instance)
            if len(self.ground) > _MOST_FACTS:
                break
        return len(self.ground) + len(self._general) > before

    def _add(self, fact: Fact) -> None:
        root = node_of(fact.body)
        assert node_of(INDEX).value not in root.symbols, "a rule would capture it"
        if not self.is_new(root, len(fact.indices)):
            return
        if fact.indices:
            mentioned = tuple(i for i in fact.indices if node_of(i).value in root.symbols)
            if mentioned:
                self._general.append(replace(fact, indices=mentioned))
                return
            fact = replace(fact, indices=())
        self.ground.append(fact)
        # A fact that defines a search would otherwise seem to need it both ways.
        self._note_signs(root, True, None if fact.subject is None else node_of(fact.subject))
        for node in walk([root], self._seen):
            self.nodes.append(node)
            if node.operator == "apply":
                self._uses.setdefault(node.value, []).append(node)
                is_heeded = root is self.goal or "focus" not in self.ideas
                for slot, argument in _slots(node) if is_heeded else ():
                    self._filled.setdefault(slot, {})[argument] = None

    def _note_signs(self, node: Node, truth: bool, skipped: Node | None) -> None:
        if node is skipped or (node, truth) in self._signs:
            return
        self._signs.add((node, truth))
        for place, child in enumerate(node.children):
            if node.operator == "not" or (node.operator == "=>" and place == 0):
                truths = [not truth]
            else:
                truths = [truth] if node.operator in ("and", "or", "=>") else [True, False]
            for inner in truths:
                self._note_signs(child, inner, skipped)

    def _instances(self, fact: Fact) -> Iterator[Fact]:
        body = node_of(fact.body)
        for values in product(*(self._values_for(body, node_of(index)) for index in fact.indices)):
            if self.is_new(body, *values):
                terms = [value.term for value in values]
                instance = self.kept(_substituted, fact.body, fact.indices, terms)
                yield Fact(instance, source=fact.source, subject=fact.subject)

    def _values_for(self, body: Node, index: Node) -> list[Node]:
        """The terms that stand, elsewhere in the question, where the index stands in this body."""
        values: dict[Node, None] = {}
        patterns = self.kept(_patterns, body, index)
        is_direct = any(offset is None for _, offset in patterns)
        for slot, offset in patterns:
            found = list(self._filled.get(slot, ()))
            if offset is None:
                values |= dict.fromkeys(found)
            elif not is_direct or "everywhere" in self.ideas:
                shifted = (self.kept(_shifted, value, *offset) for value in found)
                values |= dict.fromkeys(filter(None, shifted))
        if (not patterns and "focus" not in self.ideas) or "everywhere" in self.ideas:
            names = (name for name in self._uses if name.startswith(("first!", "turns!", "larg")))
            values |= dict.fromkeys(node for name in names for node in self._uses[name])
        return list(values)


def _identity(value: Any) -> Hashable:
    if isinstance(value, Question):
        return Question
    if isinstance(value, Fact):
        return node_of(value.body)
    if isinstance(value, Bound):
        return value.node
    if isinstance(value, list | tuple):
        return tuple(map(_identity, value))
    if isinstance(value, dict):
        return tuple(value.items())
    if isinstance(value, z3.FuncDeclRef):
        return str(value.name())
    key: Hashable = node_of(value) if isinstance(value, z3.ExprRef) else value
    return key


def _substituted(body: Term, indices: Sequence[Term], values: Sequence[Term]) -> Term:
    return z3.substitute(body, *zip(indices, values, strict=True))


def _slots(node: Node) -> Iterator[tuple[_Slot, Node]]:
    """Where its whole arguments stand. A binder's stand where its body puts them."""
    bound = bound_at(node)
    if bound is None:
        places = [{(node.value, place)} for place in range(len(node.children))]
    else:
        inside = [pair for part in walk([bound.definition.shape]) for pair in _slots_of(part)]
        places = [
            {slot for slot, argument in inside if argument is node_of(parameter)}
            for parameter in bound.definition.parameters
        ]
    for slots, child in zip(places, node.children, strict=False):
        if child.sort == "Int":
            yield from ((slot, child) for slot in sorted(slots))


def _slots_of(node: Node) -> Iterable[tuple[_Slot, Node]]:
    return _slots(node) if node.operator == "apply" else ()


def _patterns(body: Node, index: Node) -> list[tuple[_Slot, tuple[int, Term] | None]]:
    """The slots that hold the index, or else −1, 1 or 2 times it plus something without it."""
    patterns: list[tuple[_Slot, tuple[int, Term] | None]] = []
    for part in walk([body]):
        if index.value not in part.symbols:
            continue
        for slot, argument in _slots_of(part):
            if argument is index:
                patterns.append((slot, None))
            elif (sign := polynomial(argument.term).get((index,))) in (1, -1, 2):
                rest = tidied(argument.term - int(sign) * index.term)
                if not any(name.startswith("i!") for name in node_of(rest).symbols):
                    patterns.append((slot, (int(sign), rest)))
    return patterns


def _shifted(value: Node, sign: int, rest: Term) -> Node | None:
    """The index for which sign·index + rest is the value, if there is one."""
    if abs(sign) == 1:
        return node_of(tidied(sign * (value.term - rest)))
    term = linear_term(scaled(polynomial(value.term - rest), Fraction(1, sign)))
    return None if term is None else node_of(term)


def _tactics_for(facts: Sequence[Fact]) -> list[tuple[Idea, ...]]:
    """Those that could help. Those for the goal's logarithms, or its two sums, go first."""
    symbols = {symbol for fact in facts for symbol in node_of(fact.body).symbols}

    def has_subject(idea: Idea) -> bool:
        return any(symbol.startswith(_SUBJECTS.get(idea, "")) for symbol in symbols)

    tactics = [ideas for ideas in _TACTICS if all(map(has_subject, ideas))]
    if node_of(facts[-1].body).symbols & {"ln!", "exp!"}:
        tactics.sort(key=lambda ideas: ideas not in ((), ("logarithms",)))
    for goal in node_of(facts[-1].body).children[:1]:
        if goal.is_comparison and all(map(bound_at, goal.children)):
            termwise = "equal terms" if goal.operator == "=" else "comparisons"
            tactics.sort(key=lambda ideas: ideas not in ((), (termwise,)))
    return tactics


def _questions(
    solver: Solver, facts: Sequence[Fact], tactics: Sequence[tuple[Idea, ...]]
) -> Iterator[tuple[tuple[Idea, ...], list[Fact]]]:
    """Sets of ground facts, each with the tactic that gave it."""
    shared: dict[Any, Any] = {}
    asked: set[frozenset[Node]] = set()
    for ideas in tactics:
        question = Question(solver, facts, ideas, shared)
        for rounds in _ROUNDS:
            while question.round < rounds and question.grow():
                pass
            key = frozenset(node_of(fact.body) for fact in question.ground)
            if key not in asked:
                asked.add(key)
                yield ideas, question.ground[::-1]


def is_soon_contradictory(solver: Solver, facts: Sequence[Fact], purpose: str) -> bool:
    """With little effort, for a question whose answer may well be no."""
    if solver.contradicts(facts, purpose):
        return True
    has_sums = any(symbol.startswith("sum!") for symbol in node_of(facts[-1].body).symbols)
    questions = _questions(solver, facts, [("signs",) if has_sums else ()])
    return any(solver.ask(ground, purpose, GLANCE) == z3.unsat for _, ground in questions)


def is_plainly_contradictory(solver: Solver, facts: Sequence[Fact], purpose: str) -> bool:
    """For a question about one entry of a matrix, whose indices are products and quotients.

    With "focus", the facts about every index are stated only at the indices that the goal has.
    """
    known = [fact for fact in facts if not fact.indices]
    if solver.ask(known, purpose, GLANCE, "linear") == z3.unsat:
        return True
    for _, ground in _questions(solver, facts, [("focus",)]):
        verdict = solver.ask(ground, purpose, THOUGHT, "linear")
        if verdict == z3.unknown:
            verdict = solver.ask(ground, purpose, THOUGHT)
        if verdict == z3.unsat:
            return True
    return False


def is_contradictory(
    solver: Solver, facts: Sequence[Fact], purpose: str, doubt: Callable[[list[Fact]], None]
) -> bool:
    """With all the effort that a question may have.

    No one way wins every time, so each gets a short turn before any gets a long one. If all fail,
    `doubt` is given the largest set of ground facts that has a model, to seek a counterexample.
    """
    if solver.contradicts(facts, purpose):
        return True
    undecided: list[list[Fact]] = []
    consistent = [fact for fact in facts if not fact.indices]
    tactics = _tactics_for(facts)
    tactics.sort(key=lambda ideas: ideas != solver.winners.get(purpose))
    for ideas, ground in _questions(solver, facts, tactics):
        verdict = solver.ask(ground, purpose, GLANCE * 2, "expanded")
        if verdict == z3.unknown and len(ground) < _FEW_FACTS:
            verdict = solver.ask(ground, purpose, GLANCE * 2, "reals")
        if verdict == z3.unsat:
            solver.winners[purpose] = ideas
            return True
        if verdict == z3.unknown:
            undecided.append(ground)
        elif len(ground) < 2 * _FEW_FACTS:
            consistent = max(consistent, ground, key=len)
    general = [fact for fact in facts if fact.indices]
    tries: list[tuple[list[Fact], Method]] = [
        *((ground, way) for ground in sorted(undecided, key=len)[:6] for way in ("plain", "reals")),
        *(([*general, *consistent], way) for way in ("plain", "guessing") if general),
    ]
    for effort in (THOUGHT, solver.work // 40):
        for attempt in list(tries):
            verdict = solver.ask(attempt[0], purpose, effort, attempt[1])
            if verdict == z3.unsat:
                return True
            if verdict == z3.sat:
                tries.remove(attempt)
        del tries[3:-2]
    doubt(consistent)
    return False


def holds_at_every_index(question: Question, length: Term, condition: Term) -> bool:
    """Whether it is plain to see that a condition on `INDEX` holds below the length."""
    return question.solver.contradicts(_denying(question, length, condition), _OF_THE_TERMS)


def is_proved_at_every_index(
    question: Question, length: Term, condition: Term, *hints: Fact
) -> bool:
    """The same, with more effort. The hints are true facts, which may mention `INDEX`."""
    kept = [replace(hint, is_routine=False) for hint in hints]
    facts = [
        replace(fact, body=z3.substitute(fact.body, (INDEX, PLACE)))
        if mentions(fact.body, INDEX)
        else fact
        for fact in _denying(question, length, condition, *kept)
    ]
    _, ground = next(_questions(question.solver, facts, [("tangents",)]))
    verdict = question.solver.ask(ground, _OF_THE_TERMS, 5 * THOUGHT, "expanded")
    return bool(verdict == z3.unsat)


def _denying(question: Question, length: Term, condition: Term, *hints: Fact) -> list[Fact]:
    """Facts about other sums and functions seldom bear on one term, and slow the solver."""
    denial = Fact(z3.And(INDEX >= 0, length > INDEX, z3.Not(condition)))

    def bears_on_it(fact: Fact) -> bool:
        others = node_of(fact.body).symbols - node_of(denial.body).symbols
        return bool(fact.indices) or not any(name.startswith(_COSTLY) for name in others)

    *known, goal = question.given
    is_either = z3.is_not(goal.body) and z3.is_or(goal.body.arg(0))
    known += [Fact(negation(part)) for part in goal.body.arg(0).children()] if is_either else [goal]
    return [*filter(bears_on_it, known), *hints, denial]
