"""The kinds of check."""

from halfspec._verify.checks.base import Case, Check, Evidence, Outcome, Parts, describe, grid
from halfspec._verify.checks.listed import Certified, Exhaustive
from halfspec._verify.checks.proofs import Proved, Symbolic
from halfspec._verify.checks.randomized import Randomized
from halfspec._verify.checks.statistical import Statistical

__all__ = [
    "Case",
    "Certified",
    "Check",
    "Evidence",
    "Exhaustive",
    "Outcome",
    "Parts",
    "Proved",
    "Randomized",
    "Statistical",
    "Symbolic",
    "describe",
    "grid",
]
