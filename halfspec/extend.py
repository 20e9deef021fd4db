"""The door for your own claims and classes. The built-in ones come in by it too."""

import halfspec.spec.claims  # noqa: F401 (so that a clash with a built-in id shows at its line)
from halfspec._audit.classes.base import AuditClass, audit_class
from halfspec._audit.classes.finite import finite_class
from halfspec._audit.spaces.cube import Cube
from halfspec._audit.spaces.listed import Listed
from halfspec._audit.spaces.real import Reals
from halfspec._audit.spaces.rows import RowSpace
from halfspec._audit.spaces.sparse import Sparse
from halfspec._audit.terms import Turn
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
    "AuditClass",
    "Case",
    "Certified",
    "Check",
    "Cube",
    "Exhaustive",
    "Listed",
    "LoadError",
    "Mutant",
    "Plan",
    "Profile",
    "Proved",
    "Randomized",
    "Reals",
    "RowSpace",
    "Some",
    "Sparse",
    "Statistical",
    "Symbolic",
    "Theorem",
    "Turn",
    "UnderTest",
    "as_printed",
    "audit_class",
    "claim",
    "finite_class",
    "grid",
    "load",
    "plan_for",
    "step",
]
