"""What a certificate is about: a list of weighted items, of which a witness fails some.

To trust `halfspec check`, read `checking`, and what it imports from here and from `problems`.
"""

import json
from dataclasses import dataclass
from typing import Literal, TypeAlias

Item: TypeAlias = tuple[tuple[int, ...], int]
ItemKind: TypeAlias = Literal["demands", "points", "games", "rows"]
"""A demand is some literals, and how many of them must be true. A point or a game is an example in
signed indices. A row is y·(x, 1) in whole numbers, with the label 1."""


@dataclass(frozen=True)
class Statement:
    """A witness costs at least (unavoidable + the weight of the items that it fails) / unit."""

    fingerprint: str
    """Of the input as it was read, so that its layout and compression do not matter."""
    item_kind: ItemKind
    items: list[Item]
    weights: list[int]
    unit: int
    unavoidable: int = 0
    forbidden: int | None = None
    """The weight of a hard clause: one more than all the soft ones."""

    @property
    def has_demands(self) -> bool:
        return self.item_kind == "demands"

    @property
    def has_rows(self) -> bool:
        return self.item_kind == "rows"


class Rejected(Exception):
    """Why a certificate is not accepted."""


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise Rejected(fault)


def digest(value: object) -> str:
    import hashlib  # A search without a certificate should not wait for it.

    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()
