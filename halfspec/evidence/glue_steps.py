"""The plan for the steps of Lemma A.4's proof."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from halfspec import spec, strategies
from halfspec.extend import (
    Case,
    Exhaustive,
    Mutant,
    Plan,
    Profile,
    Proved,
    Randomized,
    grid,
    plan_for,
)
from halfspec.oracles import _theorems
from halfspec.spec.arithmetic import ceil, ln, real
from halfspec.spec.claims import glue as claim

_HALF = Fraction(1, 2)
_DELTAS = (_HALF, Fraction(1, 10), Fraction(1, 1000))
_PARTS = (1, 2, 3, 5, 16)


def _unlucky(k: int) -> tuple[tuple[Fraction, ...], tuple[Fraction, ...]]:
    """Equal masses, where all parts but one get half of their expected examples."""
    return (Fraction(1, k),) * k, (*[_HALF] * (k - 1), Fraction(k + 1, 2))


def _unlucky_draws() -> Iterator[Case]:
    for masses, luck in map(_unlucky, _PARTS):
        epsilons = (_HALF, Fraction(1, 20))
        yield from grid(
            masses=[masses], luck=[luck], c=(8, 20), d=(0, 1, 50), epsilon=epsilons, delta=_DELTAS
        )


def _loads() -> Iterator[Case]:
    pairs = [(_HALF, _HALF), (Fraction(1, 5), Fraction(4, 5))]
    yield from grid(masses=pairs, counts=product(range(7), repeat=2), need=(1, 2, 5))
    for masses, luck in map(_unlucky, _PARTS):
        yield {"masses": masses, "counts": [int(100 * share) for share in luck], "need": 8}


@st.composite
def _random_draws(draw: st.DrawFn) -> Case:
    k = draw(st.integers(1, 8))
    luck = st.sampled_from((_HALF, Fraction(3, 4), Fraction(1), Fraction(2)))
    return {
        "masses": draw(strategies.masses(k)),
        "luck": draw(st.tuples(*[luck] * k)),
        "c": draw(st.integers(8, 20)),
        "d": draw(st.integers(0, 99)),
        "epsilon": Fraction(draw(st.integers(1, 99)), 100),
        "delta": Fraction(draw(st.integers(1, 99)), 100),
    }


def _sample_size(outer: int, inner: int) -> claim.SampleSize:
    """The lemma's sample size, with other numbers in place of its two 2s."""
    return lambda c, k, d, epsilon, delta: ceil(
        real(outer * c * k / epsilon**2) * (real(d) + ln(inner * k / delta))
    )


@plan_for("glue.proof-steps")
def proof_steps(profile: Profile) -> Plan:
    most = profile.pick(quick=200, full=800)
    examples = profile.pick(quick=60, full=1000)
    quarters = [Fraction(i, 4) for i in range(5)]
    lopsided = spec.Distribution({((), -1): 3, ((1,), 1): 1})

    return Plan(
        parts={"sample_size": spec.glued_sample_size, "part": len},
        checks=[
            Exhaustive(
                claim.parts_succeed_together,
                "the union bound, for k ≤ 32",
                lambda: grid(k=range(1, 33), delta=_DELTAS),
            ),
            Exhaustive(
                claim.padding_keeps_the_guarantee,
                "m̂_i may be raised to m_i, for L and m̂_i up to 12",
                lambda: grid(need=range(1, 13), count=range(13)),
            ),
            Exhaustive(
                claim.error_splits_over_parts,
                "the error splits over two parts of unequal mass",
                lambda: grid(
                    h=[spec.Halfspace((w,), b) for w, b in product((1, -1), (0, -1))],
                    distribution=[lopsided],
                ),
            ),
            Exhaustive(
                claim.cauchy_schwarz,
                "Cauchy–Schwarz, for two parts with everything in quarters",
                lambda: grid(
                    masses=[(a, 1 - a) for a in quarters], excess=product(quarters, repeat=2)
                ),
            ),
            Exhaustive(
                claim.light_part_is_harmless,
                "a light part adds at most 1 to the sum, for values up to 6",
                lambda: grid(expected=range(7), need=range(1, 7), count=range(7)),
            ),
            Exhaustive(
                claim.chernoff,
                f"Chernoff's bound against the exact binomial tail, for m ≤ {most}",
                lambda: grid(m=range(1, most + 1), alpha=[Fraction(i, 16) for i in (1, 4, 8, 15)]),
            ),
            Exhaustive(
                claim.heavy_part_rarely_starves,
                "that bound is at most δ/k, on a grid of C, d, k and δ",
                lambda: grid(c=range(1, 13), d=(0, 1, 50), k=_PARTS, delta=_DELTAS),
            ),
            Exhaustive(
                claim.load_is_bounded,
                "Σ α_i m/m_i ≤ 2k, for two small parts, and for up to 16 with all but one at half",
                _loads,
            ),
            Exhaustive(
                claim.excess_errors_add_up,
                "the steps add up to ε, on a grid with up to 16 parts, all but one at half",
                _unlucky_draws,
            ),
            Proved(
                _theorems.glue_inductions,
                "Cauchy–Schwarz and Σ α_i m/m_i ≤ 2k for every k, by induction on the parts",
            ),
            Randomized(
                claim.error_splits_over_parts,
                "the error splits over the parts, for distributions on C_{3,3}",
                st.fixed_dictionaries(
                    {"h": strategies.halfspaces(3), "distribution": strategies.distributions(3, 3)}
                ),
                examples,
            ),
            Randomized(
                claim.excess_errors_add_up,
                "the steps add up to ε, for up to 8 parts of any mass",
                _random_draws(),
                examples,
            ),
        ],
        mutants=[
            Mutant("each part may fail with the whole δ", share=lambda delta, k: delta),
            Mutant("m_i is L + m̂_i", pad=lambda need, count: need + count),
            Mutant("m_i is min(L, m̂_i + 1)", pad=lambda need, count: min(need, count + 1)),
            Mutant("two parts always weigh half each", mass=lambda distribution, event: _HALF),
            Mutant("Cauchy–Schwarz squares α_i too", power=2),
            Mutant("Chernoff's exponent has 4 for 8", rate=Fraction(1, 4)),
            Mutant("C ≥ 4 is enough", least_c=4),
            Mutant("the sum is at most k", factor=1),
            Mutant("the leading 2 is dropped", sample_size=_sample_size(1, 2)),
            Mutant("the 2 in the logarithm is dropped", sample_size=_sample_size(2, 1)),
        ],
        untested="Chernoff's bound, and the sum of all the steps, are checked only on grids.",
    )
