"""What `probability` means: an unknown number, which is at most what its reasons add up to."""

import ast
import operator
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import z3

from halfspec.oracles._symbolic.binders import lifted
from halfspec.oracles._symbolic.chance_sums import weighted_sum
from halfspec.oracles._symbolic.changes import ahead_of_time
from halfspec.oracles._symbolic.comparisons import equal
from halfspec.oracles._symbolic.interpreter import (
    apply,
    attribute,
    call,
    closure_of,
    items_of,
    means,
    truth,
)
from halfspec.oracles._symbolic.items import each, every, exists, require_throughout
from halfspec.oracles._symbolic.models import illustration
from halfspec.oracles._symbolic.numbers import calculate, compare, integer, unknown_number, whole
from halfspec.oracles._symbolic.paths import (
    current,
    decide,
    explore,
    fresh,
    fresh_index,
    in_mode,
    learn,
    located,
    proves,
    refuse,
    require,
    trust,
)
from halfspec.oracles._symbolic.scopes import Scope
from halfspec.oracles._symbolic.sequences import at, tabulated, written_out
from halfspec.oracles._symbolic.shapes import Shape, Shapeless, any_value, join, shape_of
from halfspec.oracles._symbolic.sums import size, total
from halfspec.oracles._symbolic.terms import INT, REAL, Term, all_of, any_of, negation
from halfspec.oracles._symbolic.values import (
    Container,
    Items,
    Kind,
    Number,
    Record,
    describe,
    is_number,
    kind_of,
    leaves,
    merged,
    rebuilt,
    snapshot,
    term_of,
)
from halfspec.spec import chance

_T = TypeVar("_T")
_DRAWN = z3.Function("drawn!", INT, INT, INT)
"""drawn(sample, t) is the place in the law of that sample's draw t."""


@dataclass(frozen=True)
class _Draws:
    law: Items
    """Pairs of an outcome and its weight."""
    weight: Any
    """That of all the outcomes."""
    m: Term

    def pair(self, sample: Term, t: Term) -> Any:
        learn(z3.And(_DRAWN(sample, t) >= 0, _DRAWN(sample, t) < size(self.law)))
        return at(self.law, _DRAWN(sample, t))

    def first(self, count: Term, sample: Term) -> Items:
        return tabulated(count, lambda t: self.pair(sample, t)[0])


@means(chance.probability)
def _probability(
    event: Any,
    law: Any,
    m: Any,
    *,
    because: Any = (),
    each_at_most: Any = None,
    steps: Any = None,
    most_draws: Any = 0,
) -> Number:
    trust("probability")
    whole(most_draws)
    draws = _checked(law, m)
    # A lemma's reasons were used when it was proved.
    is_argued = current().mode.assume is None or current().mode.assume is _in_an_event
    with ahead_of_time(), in_mode(assume=_in_an_event):
        reasons = (because,) if _is_a(because, chance.Tracking) else items_of(because)
        reasons = reasons if is_argued else ()
        result = _unknown_chance(draws, lambda s: _happens(event, draws, s, reasons, steps))
        bounds = each(reasons, lambda reason: (_at_most(_bound(reason, draws), each_at_most),))
    learn(z3.And(result.term >= 0, result.term <= 1))
    if reasons:
        learn(compare(operator.le, result, total(bounds)))
    return result


def _checked(law: Any, m: Any) -> _Draws:
    pairs = each(items_of(law), lambda pair: (written_out(items_of(pair), 2),))
    weights = rebuilt(pairs, lambda pair: pair[1:])
    require(whole(m) >= 0, "the number of draws may be negative")
    require(every(weights, lambda w: compare(operator.ge, w, 0)), "a weight may be negative")
    weight = total(weights)
    if kind_of(weight) == Kind.REAL:
        refuse("a weight that is a real number", "Use Fraction.")
    require(compare(operator.gt, weight, 0), "the weights may add up to 0")
    return _Draws(pairs, 1 if proves(compare(operator.eq, weight, 1)) else weight, whole(m))


def _in_an_event(holds: Term) -> None:
    require_throughout(holds, "an assumption may be false of some sample")


def _is_a(value: Any, cls: type) -> bool:
    return isinstance(value, Record) and value.cls is cls


def _aside(work: Callable[[], _T], sample: Term | None = None) -> list[tuple[Term, _T]]:
    """Explore it and forget what was learnt, which would only distract the solver later."""
    path = current()
    known, learnt = len(path.known), len(path.learnt)
    outcomes = explore(work, loop=None if sample is None else (sample, z3.IntVal(1)))
    del path.known[known:], path.learnt[learnt:]
    return outcomes


def _unknown_chance(draws: _Draws, happens: Callable[[Term], Term]) -> Number:
    """One symbol serves the events and laws of one shape, so that equal probabilities are seen."""
    sample = fresh_index()
    happened = any_of(map(all_of, _aside(lambda: happens(sample), sample)))
    weights = _aside(lambda: draws.pair(sample, z3.IntVal(0))[1], sample)
    weight = term_of(merged(weights), Kind.FRACTION) if weights else z3.RealVal(0)
    shape, _, arguments = lifted(z3.If(happened, weight, 0), sample)
    arguments += [size(draws.law), draws.m]
    symbol = z3.Function(f"chance!shape{shape.serial}", *(a.sort() for a in arguments), REAL)
    return Number(symbol(*arguments), Kind.FRACTION)


def _happens(event: Any, draws: _Draws, sample: Term, reasons: Items, steps: Any) -> Term:
    """The event on any one sample. Where it happens, one of the reasons must apply."""
    drawn = draws.first(draws.m, sample)
    named = dict(current().mode.arguments)
    history = None
    if len(reasons) == 1 and _is_a(reasons[0], chance.Tracking):
        history = _History(reasons[0], drawn, draws.m)
        named["states"] = Record(_States, {"history": history}, home=None)
    with in_mode(arguments=named):
        happened = truth(apply(event, Container(list, drawn)))

    def rule_out() -> None:
        if history is None:
            learn(negation(exists(reasons, lambda reason: _applies(reason, drawn))))
        else:
            history.stay_below_one()
        if steps is not None:
            call(steps, (Container(list, drawn),), {}, _prove_a_step)
        require(
            negation(happened),
            "the event may happen though no potential reaches 1, and no part's event happens",
            "Add a reason for that case, or `steps` that lead to it.",
            lambda facts: illustration(facts, {"the draws": snapshot(Container(list, drawn))}),
        )

    if reasons:
        _aside(rule_out)
    return happened


def _prove_a_step(value: Any, node: ast.expr, scope: Scope) -> None:
    with located(scope.place(node.lineno)):
        require_throughout(truth(value), f"the step `{ast.unparse(node)}` may be false")


def _applies(reason: Any, drawn: Items) -> Term:
    if _is_a(reason, chance.Part):
        share = apply(_share, attribute(reason, "inside"), Container(list, drawn))
        return truth(apply(attribute(reason, "event"), share))
    return compare(operator.ge, _value(reason, Container(list, drawn), z3.IntVal(0), learn), 1)


def _share(inside: Callable[[Any], bool], drawn: list[Any]) -> list[Any]:
    return [outcome for outcome in drawn if inside(outcome)]


def _bound(reason: Any, draws: _Draws) -> Any:
    """On the chance that the reason applies."""
    if _is_a(reason, chance.Part):
        trust("conditioning")
        given = (reason, Container(list, draws.law), integer(draws.m))
        otherwise = "a part's event may be likelier than its bound, on draws from that part"
        _aside(lambda: require(truth(apply(chance.Part.keeps_its_bound, *given)), otherwise))
        return attribute(reason, "bound")
    trust("potential")
    _aside(lambda: _prove_that_it_falls(reason, draws))
    if _is_a(reason, chance.Tracking):
        return _value(attribute(reason, "potential"), attribute(reason, "start"), draws.m, _kept)
    return _value(reason, Container(list, ()), draws.m, _kept)


def _at_most(bound: Any, most: Any) -> Any:
    if most is None:
        return bound
    require(compare(operator.le, bound, most), "a reason's bound may be more than `each_at_most`")
    return most


# Potentials


def _value(potential: Any, state: Any, left: Term, assume: Callable[[Term], None]) -> Any:
    """A potential's assumptions are an invariant: proved of a new state, and known of the old."""
    with in_mode(assume=assume):
        value = apply(potential, state, integer(left))
    if not is_number(value):
        refuse(f"a potential that is {describe(value)}", "Return a number.")
    return value


def _kept(holds: Term) -> None:
    require(holds, "a potential's assumption may be false at first, or after a draw")


def _prove_that_it_falls(reason: Any, draws: _Draws) -> None:
    done = fresh("drawn", INT)
    learn(z3.And(done >= 0, done <= draws.m))
    is_tracking = _is_a(reason, chance.Tracking)
    potential = attribute(reason, "potential") if is_tracking else reason
    drawn = () if is_tracking else draws.first(done, fresh("sample", INT))
    state = _any_state(reason) if is_tracking else Container(list, drawn, home=None)
    before = _value(potential, state, draws.m - done, learn)
    shown = {"the state" if is_tracking else "the draws": snapshot(state)}
    shown["the number left"] = integer(draws.m - done)

    def check(goal: Term, otherwise: str) -> None:
        advice = "Correct it, or `assert` in it a step that is missing."
        require(goal, otherwise, advice, lambda facts: illustration(facts, shown))

    def weighted(pair: Any) -> Items:
        outcome, weight = pair
        after = _next(reason, state, outcome) if is_tracking else Container(list, (*drawn, outcome))
        return ((weight, _value(potential, after, draws.m - done - 1, _kept)),)

    check(compare(operator.ge, before, 0), "a potential may be negative")
    if decide(done < draws.m):
        allowed = calculate(operator.mul, draws.weight, before)
        falls = compare(operator.le, weighted_sum(each(draws.law, weighted)), allowed)
        check(falls, "a draw may raise a potential's mean")


def _shape(tracking: Record) -> Shape:
    with suppress(Shapeless):
        return shape_of(attribute(tracking, "start"))
    refuse("a state that is not made of numbers, lists and tuples")


def _any_state(tracking: Record) -> Any:
    return any_value(_shape(tracking), "state", lambda route: None)


def _next(tracking: Record, state: Any, outcome: Any) -> Any:
    after = apply(attribute(tracking, "step"), state, outcome)
    with suppress(Shapeless):
        if join(_shape(tracking), shape_of(after)) == _shape(tracking):
            return after
    refuse("a step that changes the type of its state", "Start with Fraction(0) for a fraction.")


class _History:
    """The tracked state after each number of draws. Facts are stated only where code looks."""

    def __init__(self, tracking: Record, drawn: Items, m: Term) -> None:
        self._tracking, self._drawn, self._m = tracking, drawn, m
        self._states = tabulated(m + 1, lambda _: _any_state(tracking))
        learn(equal(at(self._states, z3.IntVal(0)), attribute(tracking, "start")))

    def state(self, t: Term) -> Any:
        require(z3.And(t >= 0, t <= self._m), "there may be no state after so many draws")
        self._potential(t)
        explore(lambda: self._step(t), t < self._m)
        current().notes.append((self, t))
        return at(self._states, t)

    def stay_below_one(self) -> None:
        """At the end, and a draw after each state that the code has looked at."""
        looked_at = [note[1] for note in current().notes if type(note) is tuple and note[0] is self]
        for t in (self._m, *(t + 1 for t in looked_at)):
            explore(partial(self._is_below_one, t), z3.And(t >= 0, t <= self._m))

    def _is_below_one(self, t: Term) -> None:
        learn(compare(operator.lt, self._potential(t), 1))

    def _potential(self, t: Term) -> Any:
        potential = attribute(self._tracking, "potential")
        return _value(potential, at(self._states, t), self._m - t, learn)

    def _step(self, t: Term) -> None:
        after = _next(self._tracking, at(self._states, t), at(self._drawn, t))
        learn(equal(at(self._states, t + 1), after))


class _States:
    """What an invariant gets as `states`."""

    def __getitem__(self, t: int) -> Any:
        raise NotImplementedError


@means(_States.__getitem__)
def _state_after(states: Record, t: Any) -> Any:
    return states.fields["history"].state(whole(t))


@means(chance.in_proportion)
def _in_proportion(n: Any, weights: Any) -> Container:
    """Quotients are hard on the solver. So it is told only what is first proved of them."""

    def facts(masses: Items) -> list[Term]:
        are_positive = every(masses, lambda mass: compare(operator.gt, mass, 0))
        return [are_positive, compare(operator.eq, total(masses), 1)]

    def prove() -> None:
        exact = items_of(apply(closure_of(chance.in_proportion), n, weights))
        if any(kind_of(mass) != Kind.FRACTION for mass in leaves(exact)):
            refuse("masses that are not fractions")
        for fact in facts(exact):
            require(fact, "the masses may not be those of a distribution")

    _aside(prove)
    masses = tabulated(size(items_of(weights)), lambda _: unknown_number("masses", Kind.FRACTION))
    for fact in facts(masses):
        learn(fact)
    return Container(list, masses)
