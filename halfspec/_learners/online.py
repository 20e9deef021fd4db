"""It goes once its callers import from `adapter` and `opening`."""

from halfspec._learners.adapter import OnlineAdapter, stated_bound
from halfspec._learners.opening import open_online

__all__ = ["OnlineAdapter", "open_online", "stated_bound"]
