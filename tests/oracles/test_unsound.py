"""False claims that a careless executor would prove. None may be proved, even with no witness."""

import math
import operator
from collections import defaultdict
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import chain, combinations, islice, product
from typing import Annotated

import pytest
from annotated_types import Ge, Gt, MinLen

from halfspec.spec.arithmetic import at_most, ceil, exp, ln, rational, real, sqrt
from halfspec.spec.quantifiers import Size, assume

from .false_claims import FalseClaims

FAR = 987_654
Natural = Annotated[int, Ge(0)]
Positive = Annotated[Fraction, Gt(0)]
Vector = Annotated[list[Fraction], Size("n")]

false_at = FalseClaims()


# Classes


@dataclass
class Percent:
    value: int

    def __setattr__(self, name, value):
        object.__setattr__(self, name, min(value, FAR))


@false_at(FAR + 1)
def setattr_is_skipped(x: int):
    return Percent(x).value == x


@dataclass(frozen=True)
class Rest:
    used: int

    def __len__(self):
        return FAR - self.used


@false_at(FAR + 1)
def a_length_may_be_negative(x: Natural):
    return x + len(Rest(x)) == FAR


@false_at(FAR)
def an_object_with_a_length_is_true(x: Natural):
    return x > FAR or bool(Rest(x))


class Base:
    def __init__(self, limit):
        self.__limit = limit

    def limit(self):
        return self.__limit


class Capped(Base):
    def __init__(self, limit):
        Base.__init__(self, limit)
        self.__limit = min(limit, FAR)


@false_at(FAR + 1)
def private_names_are_shared(x: int):
    return Capped(x).limit() <= FAR


class Clamped:
    def __get__(self, instance, owner):
        return min(instance.raw, FAR)

    def __set__(self, instance, value):
        instance.raw = value


class Gauge:
    level = Clamped()

    def __init__(self, level):
        self.level = level


@false_at(FAR + 1)
def a_descriptor_is_a_field(x: int):
    return Gauge(x).level == x


class Dial:
    def __init__(self, level):
        self.level = level

    @property
    def level(self):
        return self.raw

    @level.setter
    def level(self, value):
        self.raw = min(value, FAR)


@false_at(FAR + 1)
def a_setter_is_skipped(x: int):
    return Dial(x).level == x


@dataclass
class Cell:
    value: int
    note: int = field(default=0, compare=False)

    @cached_property
    def first_seen(self):
        return self.value


@false_at(FAR)
def a_cached_property_is_fresh(x: int):
    cell = Cell(x)
    before = cell.first_seen
    cell.value = x + (x == FAR)
    return before == x and cell.first_seen == cell.value


@false_at(FAR)
def every_field_is_compared(x: int):
    return x != FAR or Cell(x, 0) != Cell(x, 1)


@dataclass
class Loose:
    value: int

    def __eq__(self, other):
        return self.value == other.value or self.value == FAR


@false_at(FAR)
def a_dataclass_has_no_equality_of_its_own(x: int):
    return (Loose(x) == Loose(x + 1)) is False


@dataclass(frozen=True)
class Reduced:
    value: int

    def __post_init__(self):
        object.__setattr__(self, "value", self.value % FAR)


@false_at(FAR)
def replace_skips_post_init(x: Natural):
    return replace(Reduced(0), value=x).value == x


class Shared:
    seen = []  # noqa: RUF012

    def count(self, x):
        if x == FAR:
            self.seen.append(x)
        return len(self.seen) - (x == FAR)


@false_at(FAR)
def a_class_attribute_is_each_objects_own(x: int):
    return Shared().count(x) == Shared().count(x)


# Iterators


class Walk:
    def __init__(self, steps):
        self.at = 0
        for place in map(self.moved, steps):
            self.at = place

    def moved(self, step):
        return self.at + step


@false_at(FAR)
def map_is_eager(x: int):
    return Walk((int(x == FAR), 1)).at == 1


@cache
def excesses(x):
    return (max(0, x - limit) for limit in (FAR, 2 * FAR))


@false_at(FAR + 1)
def a_cached_generator_is_fresh(x: int):
    return sum(excesses(x)) == sum(excesses(x))


@false_at([FAR])
def an_iterator_can_be_read_twice(xs: list[int]):
    rare = (x for x in xs if x == FAR)
    return sum(rare) == sum(rare)


@false_at(FAR)
def a_generator_reads_variables_at_once(x: int):
    step = 0
    moved = (y + step for y in (1, 2))
    step = int(x == FAR)
    return sum(moved) == 3


def delayed(xs):
    yield 0
    for x in xs:  # noqa: UP028
        yield x


@false_at(FAR)
def a_generator_that_lags_misses_a_change(x: int):
    xs, seen = [0, 0], []
    for item in delayed(xs):
        seen.append(item)
        xs[0] = int(x == FAR)
    return seen == [0, 0, 0]


def added_up(xs):
    total = 0
    for x in xs:
        total += x
    return total


@false_at(FAR)
def a_generator_that_rereads_misses_a_change(x: int):
    xs, last = [0, 0], 0
    for total in (added_up(xs) for _ in range(2)):
        last = total
        xs[0] = int(x == FAR)
    return last == 0


@false_at([FAR, 0])
def running_totals_miss_the_writes(xs: list[int]):
    before = added_up(xs)
    assume(len(xs) < 2 or xs[0] == FAR)
    for i, total in enumerate(added_up(xs) for _ in range(len(xs))):
        xs[i] = total + 1
    return all(x == before + 1 for x in xs)


@false_at(FAR)
def a_loop_misses_what_it_appends(x: int):
    xs, turns = [x], 0
    for item in xs:
        turns += 1
        if item == FAR:
            xs.append(0)
    return turns == 1


@false_at(FAR)
def a_reversed_list_misses_a_change(x: int):
    xs, last = [0, 0], 0
    for item in reversed(xs):
        last = item
        xs[0] = int(x == FAR)
    return last == 0


@false_at(FAR)
def a_chain_keeps_positions(x: int):
    xs, last = [0], 0
    for item in chain([0], xs):
        last = item
        xs[0] = int(x == FAR)
    return last == 0


def rows_of_one_list(x):
    row = [0]
    yield row
    row[0] = int(x == FAR)
    yield [0]


@false_at(FAR)
def what_is_yielded_is_copied(x: int):
    return list(rows_of_one_list(x)) == [[0], [0]]


@false_at(-FAR)
def islice_takes_a_negative_stop(x: int):
    return len(list(islice([1, 2], x if x == -FAR else 1))) <= 2


@false_at(FAR)
def a_view_is_a_copy(x: int):
    table = {0: 0}
    values = table.values()
    table[0] = int(x == FAR)
    return sum(values) == 0


@false_at(FAR)
def a_set_keeps_both_of_two_equal_items(x: int):
    return sum(1 for _ in {x, FAR}) == 2


@false_at([1, 0])
def sorting_keeps_the_first_item(xs: Annotated[list[int], MinLen(1)]):
    return next(iter(sorted(xs))) == xs[0]


@false_at([1, 2, 3])
def all_choices_start_alike(xs: list[int]):
    return all(a == xs[0] for a, _ in combinations(xs, 2))


@false_at(1)
def all_tuples_of_a_product_are_alike(n: Natural):
    return all(all(digit == 0 for digit in row) for row in product((0, 1), repeat=n))


# Scopes


@false_at(FAR + 1, 0)
def a_later_clause_reads_the_outer_name(n: Natural, a: int):
    row = (a,)
    return all(row == a for _ in range(FAR, n) for row in row)


@false_at(FAR)
def closures_bind_early(x: int):
    readers = [lambda: y for y in (x, x + (x == FAR))]  # noqa: B023
    return readers[0]() == x


@false_at([])
def a_loop_always_sets_its_variable(xs: list[int]):
    for x in xs:  # noqa: B007
        pass
    return x == x


@false_at([FAR])
def a_loop_leaves_its_variable_alone(xs: list[int]):
    x = 0
    for x in xs:  # noqa: B007
        pass
    return x != FAR


@false_at([FAR])
def a_walrus_stays_in_its_comprehension(xs: list[int]):
    last = 0
    return len([last := x for x in xs]) == len(xs) and last != FAR


@false_at(FAR)
def a_nonlocal_is_local(x: int):
    count = 0

    def bump():
        nonlocal count
        count = int(x == FAR)

    bump()
    return count == 0


@false_at(FAR)
def a_default_is_made_at_each_call(x: int):
    def count(seen=[]):  # noqa: B006
        if x == FAR:
            seen.append(x)
        return len(seen)

    return count() == count()


@false_at([FAR, 0])
def a_closure_sees_no_running_total(xs: list[int]):
    total = 0

    def so_far():
        return total

    for x in xs:
        if so_far() == FAR:
            return False
        total += x
    return True


# Aliases


@false_at(2, FAR)
def repeated_rows_are_apart(n: Annotated[int, Ge(2)], x: int):
    rows = [[0]] * n
    rows[0][0] = int(x == FAR)
    return rows[1][0] == 0


@false_at(FAR)
def a_list_is_added_to_as_a_tuple_is(x: int):
    xs = ys = [0]
    if x == FAR:
        ys += [1]
    return len(xs) == 1


@false_at(FAR)
def a_chosen_list_is_a_copy(x: int):
    xs, ys = [0], [0]
    (xs if x == FAR else ys)[0] = 1
    return xs[0] == 0


@false_at(FAR)
def a_partial_copies_its_arguments(x: int):
    xs = [0]
    total = partial(sum, xs)
    xs[0] = int(x == FAR)
    return total() == 0


@false_at([FAR, 0, 0])
def a_shift_in_place_reads_the_old_items(xs: list[int]):
    old = list(xs)
    for i in range(1, len(xs)):
        xs[i] = xs[i - 1]
    return all(xs[i] == old[i - 1] for i in range(1, len(xs)))


@false_at([FAR, 0])
def every_turn_reads_the_old_first_item(xs: list[int]):
    old = list(xs)
    for i in range(len(xs)):
        xs[i] -= xs[0]
    return all(xs[i] == old[i] - old[0] for i in range(len(xs)))


@false_at([FAR])
def a_loop_that_renames_a_list_copies_it(xs: list[int]):
    kept, other = [0], [0]
    for x in xs:
        if x == FAR and len(other) == 1:
            other = kept
    other.append(1)
    return len(kept) == 1


@false_at([FAR])
def the_lists_of_a_dict_are_apart(xs: list[int]):
    shared = []
    table = {key: shared for key in (0, 1)}  # noqa: C420
    for x in xs:
        if x == FAR:
            table[0].append(x)
    return not table[1]


@false_at([FAR, FAR])
def a_tally_has_a_key_for_each_entry(xs: list[int]):
    counts = defaultdict(int)
    for x in xs:
        counts[x] += 1
    return all(count == 1 for count in counts.values())


# Numbers


@false_at(2**60 + 1)
def a_quotient_of_ints_is_exact(x: int):
    return x / 1 == x


@false_at([])
def a_sum_of_fractions_is_never_an_int(xs: list[Fraction]):
    return (sum(xs) + 1) / 3 == (sum(xs) + 1) * Fraction(1, 3)


@false_at([])
def a_sum_is_never_a_bool(xs: list[int]):
    return type(sum(xs, True)) is int


@false_at([])
def a_product_is_never_a_bool(xs: list[int]):
    return type(math.prod(xs, start=True)) is int


@false_at(-1)
def an_ints_power_is_exact(n: int):
    return 3**n == Fraction(3) ** n


@false_at(Fraction(FAR), -1)
def zero_has_negative_powers(x: Fraction, n: int):
    return ((x - FAR) ** 2) ** n >= 0


@false_at(Fraction(FAR))
def zero_over_zero_is_zero(x: Fraction):
    return (x - FAR) / (x - FAR) * (x - FAR) == x - FAR


@false_at(Fraction(-1, 2))
def int_rounds_down(x: Fraction):
    return int(x) == math.floor(x)


@false_at(1, -2)
def a_remainder_is_never_negative(a: int, b: int):
    return b == 0 or a % b >= 0


@false_at(-1)
def bit_length_ignores_the_sign_of_the_power(n: int):
    return n.bit_length() == 0 or 2 ** (n.bit_length() - 1) <= n


@false_at(2**70)
def a_range_of_any_length_has_a_len(n: Natural):
    return len(range(n)) == n


@false_at(Fraction(-1))
def a_root_undoes_a_square(x: Fraction):
    return sqrt(x * x) == x


@false_at(Fraction(-1), Fraction(-1))
def a_logarithm_splits_over_negative_factors(x: Fraction, y: Fraction):
    return x * y <= 0 or at_most(ln(x * y), ln(x) + ln(y) + 1)


@false_at(Fraction(1, 10**40))
def a_logarithm_is_bounded_below(x: Positive):
    return ln(x) >= -90


@false_at(Fraction(1, 10))
def ceil_is_always_above(x: Positive):
    return ceil(1 / real(x)) > 1 / x


@false_at(0)
def e_is_its_first_thirteen_digits(x: int):
    return exp(1) <= Fraction(2_718_281_828_459, 10**12)


@false_at(Fraction(2))
def the_second_order_bound_holds_everywhere(x: Fraction):
    return exp(x) <= 1 + x + x * x


@false_at(Fraction(-3), 5)
def bernoulli_holds_for_negative_bases(x: Fraction, n: Natural):
    return x**n >= 1 + n * (x - 1)


@false_at(0)
def a_power_of_zero_is_zero(n: Natural):
    return 0**n == 0


# Sums


@false_at(-1)
def a_range_may_have_a_negative_length(n: int):
    return sum(1 for _ in range(n)) == n


@false_at(-1, Fraction(1))
def a_constant_comes_out_of_a_sum_of_negative_length(n: int, x: Fraction):
    return sum(i + x for i in range(n)) == sum(range(n)) + n * x


@false_at([])
def a_sum_of_positive_terms_is_positive(xs: list[Positive]):
    return sum(xs) > 0


@false_at([Fraction(1), Fraction(-1)])
def each_term_is_within_the_sum(xs: list[Fraction]):
    return all(x <= sum(xs) for x in xs)


@false_at([Fraction(1)], [])
def sums_of_different_lengths_compare(xs: list[Positive], ys: list[Positive]):
    assume(all(map(operator.le, xs, ys)))
    return sum(xs) <= sum(ys)


@false_at(2, [Fraction(1), Fraction(-1)], [Fraction(1), Fraction(-1)])
def cauchy_schwarz_takes_negative_weights(n: Natural, ws: Vector, xs: Vector):
    mixed = sum(ws[i] * xs[i] for i in range(n))
    return mixed * mixed <= sum(ws) * sum(ws[i] * xs[i] * xs[i] for i in range(n))


@false_at([Fraction(1), Fraction(1)])
def cauchy_schwarz_takes_different_lengths(xs: Annotated[list[Fraction], MinLen(1)]):
    return sum(xs) * sum(xs) <= len(xs) * sum(x * x for x in xs[:-1]) or len(xs) == 1


@false_at(2, is_slow=True)
def a_triangular_sum_swaps_as_a_square_does(n: Natural):
    by_rows = sum(sum(i for _ in range(i)) for i in range(n))
    return by_rows == sum(sum(i for i in range(j)) for j in range(n))


@false_at([Fraction(1), Fraction(0), Fraction(1)])
def an_inner_sum_shares_the_outer_index(xs: list[Fraction]):
    mixed = sum(x + sum(x * y for y in xs) for x in xs)
    return mixed == sum(x + sum(y * y for y in xs) for x in xs)


@false_at([Fraction(1), Fraction(0)])
def an_inner_difference_shares_the_outer_index(xs: list[Fraction]):
    return sum(abs(sum(x - y for y in xs)) for x in xs) <= 0


@false_at([FAR])
def a_sum_splits_by_values_that_it_may_not_have(xs: list[int]):
    assume(all(x in (0, 1, FAR) for x in xs))
    return sum(xs) == sum(1 for x in xs if x == 1)


@false_at([Fraction(-1)])
def a_product_of_nonzero_factors_is_positive(xs: list[Fraction]):
    assume(all(x != 0 for x in xs))
    return math.prod(xs) > 0


# Invariants


def longest_run(xs):
    run = 0
    for x in xs:
        run = run + 1 if x == FAR else 0
    return run


@false_at([FAR], invariants={longest_run: lambda run: run == 0})
def an_invariant_need_not_be_kept(xs: list[int]):
    return longest_run(xs) == 0


@false_at([], invariants={longest_run: lambda run: run < 0 and run > 0})
def an_invariant_need_not_hold_at_first(xs: list[int]):
    return longest_run(xs) > 0


@false_at([FAR], invariants={longest_run: lambda run: assume(run == 0)})
def an_invariant_may_assume(xs: list[int]):
    return longest_run(xs) == 0


@false_at([FAR], invariants={longest_run: lambda run, turns: 0 <= run <= turns})
def a_call_gives_the_same_after_its_list_changes(xs: list[int]):
    before = longest_run(xs)
    xs.append(0)
    return longest_run(xs) == before


def run_or_type(xs, number):
    run = 0
    for x in xs:
        run = run + 1 if x == FAR else 0
    return run + isinstance(number, int)


@false_at([], [Fraction(1)])
def a_call_gives_the_same_for_an_int_and_its_fraction(xs: list[int], ys: list[Fraction]):
    total = sum(ys)
    return run_or_type(xs, total) == run_or_type(xs, rational(total))


def first_below(n):
    i = 0
    while i < n:
        return i
    return -1


@false_at(1, FAR, invariants={first_below: lambda i: i == 0})
def a_second_call_is_retraced_as_it_first_ran(n: Annotated[int, Ge(1)], x: int):
    first_below(n)
    first_below(n)
    if x != FAR:  # noqa: SIM103
        return True
    return False


@false_at([FAR, 0])
def a_break_runs_the_else(xs: list[int]):
    count = 0
    for x in xs:
        count += 1
        if x == FAR:
            break
    return count == len(xs)


def counted_down(n):
    for _ in range(1):
        while n != 0:
            assert n > -9
            n -= 2
    return n


@false_at(1, invariants={counted_down: lambda n: n >= 0})
def a_countdown_never_skips_zero(n: Natural):
    return counted_down(n) == 0


# Induction, assumptions and lemmas


def n_or_else_x(some):
    if some.boolean("positive n"):
        return {"n": some.integer("n", least=1), "x": 0}
    return {"n": 0, "x": some.integer("x")}


@false_at(0, FAR, inputs=n_or_else_x, induction="n")
def a_path_without_the_variable_assumes_its_goal(n, x):
    return n > 0 or x != FAR


def n_in_a_condition(some):
    x = some.integer("x")
    return {"n": some.integer("n", least=0) if x == 0 else 0, "x": x}


@false_at(0, FAR, inputs=n_in_a_condition, induction="n")
def a_condition_that_skips_the_variable_assumes_its_goal(n, x):
    return n > 0 or x != FAR


@false_at(-FAR, induction="n")
def an_induction_needs_no_least_value(n: int):
    return n > -FAR


@false_at(FAR + 1, induction="n")
def an_induction_steps_over_a_gap(n: Natural):
    assume(n != FAR)
    return n <= FAR


@false_at([FAR], induction="xs")
def an_induction_on_a_list_covers_its_last_item(xs: list[int]):
    return all(x != FAR for x in xs)


def first_of_rising_bounds(some):
    return {"x": next(some.integer("x", least=least) for least in (-FAR, 0))}


@false_at(-FAR, inputs=first_of_rising_bounds)
def a_bound_counts_though_it_is_never_asked_for(x):
    return x > -FAR


@false_at([0, FAR])
def an_assumption_counts_though_it_is_never_reached(xs: list[int]):
    is_found = any(assume(x != FAR) and x == 0 for x in xs)
    return not is_found or all(x != FAR for x in xs)


@false_at([0, FAR])
def an_assumption_counts_after_a_break(xs: list[int]):
    for x in xs:
        assume(x != FAR)
        if x == 0:
            break
    return all(x != FAR for x in xs)


@false_at(FAR)
def an_assumption_counts_on_the_other_branch(x: int):
    return (x == FAR or assume(x != FAR)) and x != FAR


def is_not_far(x: int):
    assume(x < FAR)
    return x != FAR


def is_not_minus_far(x: Natural):
    return x != -FAR


def is_not_between_whole_numbers(x: int):
    return not 0 < x < 1


def starts_above_zero(n: Annotated[int, Ge(1)], xs: Vector):
    return len(xs) >= 1


def has_none_far(xs: list[int]):
    for x in xs:
        assume(x != FAR)
    return all(x != FAR for x in xs)


@false_at(FAR, lemmas=[is_not_far])
def a_lemma_needs_no_assumption(x: int):
    return x != FAR


@false_at(-FAR, lemmas=[is_not_minus_far])
def a_lemma_needs_no_bounds(x: int):
    return x != -FAR


@false_at(Fraction(1, 2), lemmas=[is_not_between_whole_numbers])
def a_lemma_needs_no_types(x: Fraction):
    return not 0 < x < 1


@false_at(1, [], lemmas=[starts_above_zero])
def a_lemma_needs_no_sizes(n: int, xs: list[Fraction]):
    return n < 1 or len(xs) >= 1


@false_at([FAR], lemmas=[has_none_far])
def a_lemma_needs_no_assumption_from_its_loop(xs: list[int]):
    return all(x != FAR for x in xs)


def is_never_far(x: int):
    return x != FAR


@false_at(FAR, lemmas=[is_never_far])
def a_lemma_needs_no_proof(x: int):
    return x != FAR


@pytest.mark.parametrize("claim", false_at.claims)
def test_a_false_claim_is_not_proved(claim):
    claim.check()
