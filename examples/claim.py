"""A claim with a plan of its own: halfspec verify examples/claim.py"""

from itertools import product

from halfspec import impl, spec, strategies
from halfspec.extend import Exhaustive, Mutant, Plan, Quantified, UnderTest, claim, grid, plan_for


@claim("table.beats-halfspaces", source="My notes, page 3")
def table_does_no_worse(
    sample: spec.Sample, h: spec.Hypothesis, table: UnderTest[spec.Learner]
) -> bool:
    """On its own sample, the majority table errs no more often than any halfspace."""
    d = spec.Distribution(sample)
    return spec.err(table(sample), d) <= spec.err(h, d)


@plan_for("table.beats-halfspaces")
def table_plan(profile):
    examples = list(product(spec.sparse_vectors(1, 1), (1, -1)))
    constants = [spec.Halfspace((0,), bias) for bias in (1, -1)]
    drawn = {"sample": strategies.samples(3, 2, min_size=1), "h": strategies.halfspaces(3)}
    return Plan(
        parts={"table": impl.majority_table},
        checks=[
            Exhaustive(
                table_does_no_worse,
                "every sample of three examples with n = 1, against the constants",
                lambda: grid(sample=product(examples, repeat=3), h=constants),
            ),
            Quantified(table_does_no_worse, within=drawn),
        ],
        mutants=[Mutant("repeats are ignored", table=lambda s: impl.majority_table(list(set(s))))],
        untested="Nothing is tried past n = 3.",
    )
