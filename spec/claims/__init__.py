"""Each claim of the sources as a predicate. The code and oracles under it are its arguments."""

# In the sources' order, which is the order of every report.
from halfspec.spec.claims import reduction, matrix, glue, domain, dimension, learning  # noqa: I001
from halfspec.spec.claims import matrix_learning, sparse_learning, refuting, confidence, pac
from halfspec.spec.claims import uniform, dnf, table, ptf

__all__ = [
    "confidence",
    "dimension",
    "dnf",
    "domain",
    "glue",
    "learning",
    "matrix",
    "matrix_learning",
    "pac",
    "ptf",
    "reduction",
    "refuting",
    "sparse_learning",
    "table",
    "uniform",
]
