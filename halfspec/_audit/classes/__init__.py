"""The classes that can be audited. Importing a file registers those in it."""

from halfspec._audit.classes import linear, over_cube, over_sparse  # noqa: F401
