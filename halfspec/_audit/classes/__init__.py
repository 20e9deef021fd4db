"""The classes that can be audited, a file for each. Importing one registers it."""

from halfspec._audit.classes import (  # noqa: F401
    binary,
    conjunction,
    decision_list,
    disjunction,
    dnf,
    halfspace,
    intersection,
    linear,
    polynomial,
    ranking,
    tree,
    weighted,
)
