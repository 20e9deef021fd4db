"""It goes once its callers import from `options`."""

from halfspec._learners.options import PLAIN, Conventions

__all__ = ["PLAIN", "Conventions"]
