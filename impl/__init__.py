"""The learners and conversions that the sources describe."""

from halfspec.impl._confidence import boost_confidence
from halfspec.impl._conjunctions import learn_conjunction
from halfspec.impl._conversion import online_to_pac
from halfspec.impl._decompositions import (
    decompose_staircase,
    decompose_submatrix,
    decompose_tensor,
    decompose_triangular,
    embed_staircase,
)
from halfspec.impl._ellipsoid import Ellipsoid
from halfspec.impl._glue import glue
from halfspec.impl._lists import LevelledRules, tree_to_list
from halfspec.impl._occam import occam
from halfspec.impl._online import Elimination, Halving
from halfspec.impl._random_formulas import planted_formula, random_formula
from halfspec.impl._realization import realization_cell, realization_part, realize
from halfspec.impl._reduction import (
    assignment_halfspace,
    clause_example,
    formula_distribution,
    ranking_halfspace,
)
from halfspec.impl._refuter import amplify, refuter_error
from halfspec.impl._slices import restrict_to_slice, slice_part, slice_point
from halfspec.impl._table import majority_table
from halfspec.impl._winnow import LiteralWinnow, Winnow

__all__ = [
    "Elimination",
    "Ellipsoid",
    "Halving",
    "LevelledRules",
    "LiteralWinnow",
    "Winnow",
    "amplify",
    "assignment_halfspace",
    "boost_confidence",
    "clause_example",
    "decompose_staircase",
    "decompose_submatrix",
    "decompose_tensor",
    "decompose_triangular",
    "embed_staircase",
    "formula_distribution",
    "glue",
    "learn_conjunction",
    "majority_table",
    "occam",
    "online_to_pac",
    "planted_formula",
    "random_formula",
    "ranking_halfspace",
    "realization_cell",
    "realization_part",
    "realize",
    "refuter_error",
    "restrict_to_slice",
    "slice_part",
    "slice_point",
    "tree_to_list",
]
