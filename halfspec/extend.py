"""The door for your own claims and classes. The built-in ones come in by it too."""

import halfspec.spec.claims  # noqa: F401 (so that a clash with a built-in id shows at its line)
from halfspec._audit.classes.base import AuditClass, audit_class
from halfspec._audit.classes.finite import finite_class
from halfspec._audit.spaces.cube import Cube
from halfspec._audit.spaces.real import Reals
from halfspec._audit.spaces.rows import Listed, RowSpace
from halfspec._audit.spaces.sparse import Sparse
from halfspec._audit.terms import Turn
from halfspec._core.extensions import LoadError, load
from halfspec._verify.checks import Case, Certified, Check, Exhaustive, Randomized, grid
from halfspec._verify.plan import Mutant, Plan, Profile, plan_for
from halfspec._verify.proofs import Proved, Symbolic
from halfspec._verify.quantified import Quantified
from halfspec._verify.statistical import Statistical
from halfspec.oracles._proofs import Theorem
from halfspec.oracles._symbolic import Some
from halfspec.spec.claim import UnderTest, as_printed, claim, lemma, step
from halfspec.spec.quantifiers import Built, Size, assume

__all__ = [
    "AuditClass",
    "Built",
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
    "Quantified",
    "Randomized",
    "Reals",
    "RowSpace",
    "Size",
    "Some",
    "Sparse",
    "Statistical",
    "Symbolic",
    "Theorem",
    "Turn",
    "UnderTest",
    "as_printed",
    "assume",
    "audit_class",
    "claim",
    "finite_class",
    "grid",
    "lemma",
    "load",
    "plan_for",
    "step",
]
