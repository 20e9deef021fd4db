"""Proofs about Python code, by running it on symbols along every path.

`statements`, `expressions` and `interpreter` follow the code, and `library` and `reals` say what
the functions beneath it mean. `paths` branches, and `solver` asks Z3. The other modules are the
mathematics of numbers and collections of unknown size.
"""

from halfspec.oracles._symbolic.inputs import Excluded, Some
from halfspec.oracles._symbolic.paths import Unfinished
from halfspec.oracles._symbolic.proving import Inputs, Statement
from halfspec.oracles._symbolic.results import Attempt, Budget, Refusal

__all__ = ["Attempt", "Budget", "Excluded", "Inputs", "Refusal", "Some", "Statement", "Unfinished"]
