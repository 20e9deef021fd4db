"""Proofs about Python code, by running it on symbols along every path.

| Part | Modules |
| --- | --- |
| The outcome | `proving`, `following`, `results`, `reach`, `advice` |
| The inputs | `inputs`, `domains` |
| Following code | `functions`, `statements`, `expressions`, `interpreter`, `scopes`, `source` |
| What is modelled | `classes`, `changes`, `library`, `iterators` |
| Loops | `loops`, `invariants`, `state`, `shapes` |
| Values | `values`, `numbers`, `items`, `sequences`, `sums`, `comparisons`, `dicts` |
| Reasoning | `paths`, `reasoning`, `solver`, `terms`, `polynomials`, `binders` |
| Theories | `axioms`, `lemmas`, `sum_rules`, `function_rules`, `matrices` |
| Probability | `chance`, `chance_sums` |
| Witnesses | `witness`, `draws`, `models`, `running`, `agreement`, `evaluation`, `smtlib` |
"""

from halfspec.oracles._symbolic.inputs import Some
from halfspec.oracles._symbolic.proving import Inputs, Statement
from halfspec.oracles._symbolic.results import Attempt, Budget, Refusal

__all__ = ["Attempt", "Budget", "Inputs", "Refusal", "Some", "Statement"]
