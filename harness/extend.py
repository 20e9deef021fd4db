"""The door for your own claims and classes. The built-in ones come in by it too."""

import halfspec.spec.claims  # noqa: F401 (so that a clash with a built-in id shows at its line)
from halfspec._core.extensions import LoadError, load
from halfspec._verify.checks import (
    Case,
    Certified,
    Check,
    Exhaustive,
    Proved,
    Randomized,
    Statistical,
    Symbolic,
    grid,
)
from halfspec._verify.plan import Mutant, Plan, Profile, plan_for
from halfspec.oracles._proofs import Theorem
from halfspec.oracles._symbolic import Some
from halfspec.spec.claim import UnderTest, as_printed, claim, step

__all__ = [
    "Case",
    "Certified",
    "Check",
    "Exhaustive",
    "LoadError",
    "Mutant",
    "Plan",
    "Profile",
    "Proved",
    "Randomized",
    "Some",
    "Statistical",
    "Symbolic",
    "Theorem",
    "UnderTest",
    "as_printed",
    "claim",
    "grid",
    "load",
    "plan_for",
    "step",
]
