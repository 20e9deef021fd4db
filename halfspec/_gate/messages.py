"""The fields of requests and replies: how each is read, and how JSON Schema describes it.

Nothing in a message is taken on trust.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from halfspec._core.stored import Exact, Whole, from_json
from halfspec.spec.arithmetic import rational
from halfspec.spec.hypotheses import Halfspace
from halfspec.spec.matrices import Matrix
from halfspec.spec.vectors import Vector, vector

T = TypeVar("T")
Json: TypeAlias = dict[str, Any]
Wholes: TypeAlias = tuple[Whole, ...]


class Wrong(Exception):
    """A message that the spec rejects."""

    def __init__(self, message: str, got: Json | None = None, kind: str = "wrong") -> None:
        super().__init__(message)
        self.got, self.kind = got, kind


class Unsupported(Exception):
    """The request is outside the implementation's range."""


def has(message: Json, name: str) -> bool:
    return message.get(name) is not None


def read(message: Json, name: str, kind: type[T]) -> T:
    value: T = read_into(message, name, kind, lambda value: value)
    return value


def read_into(message: Json, name: str, kind: Any, make: Callable[[Any], T]) -> T:
    """The field as a `kind`, and then as `make` makes it, which may raise a ValueError too."""
    if not has(message, name):
        raise Wrong(f'there is no "{name}"')
    try:
        return make(from_json(message[name], kind))
    except ValueError as error:
        raise Wrong(f'in "{name}", {error}') from None


def read_point(message: Json, name: str) -> Vector:
    return read_into(message, name, Wholes, vector)


def read_points(message: Json, name: str) -> tuple[Vector, ...]:
    return read_into(message, name, list[Wholes], lambda points: tuple(map(vector, points)))


def read_matrix(message: Json, name: str) -> Matrix:
    rows = read(message, name, tuple[tuple[Exact, ...], ...])
    if len({len(row) for row in rows}) != 1 or not rows[0]:
        raise Wrong(f'in "{name}", a matrix needs rows of one length, and at least one entry')
    return rows


def read_halfspace(message: Json) -> Halfspace:
    bias = read_exact(message, "bias") if has(message, "bias") else 0
    return Halfspace(read(message, "weights", tuple[Exact, ...]), bias)


def read_exact(message: Json, name: str) -> Exact:
    return read_into(message, name, Exact, rational)


def listing(items: Json) -> Json:
    return {"type": "array", "items": items}


def record(required: Json, **optional: Json) -> Json:
    return {"type": "object", "required": list(required), "properties": {**required, **optional}}


COUNT: Json = {"type": "integer", "minimum": 0}
LABEL: Json = {"enum": [1, -1]}
EXACT: Json = {"$ref": "#/$defs/exact"}
INDICES: Json = {"$ref": "#/$defs/indices"}
MATRIX: Json = {"$ref": "#/$defs/matrix"}

DEFINITIONS: Json = {
    "exact": {
        "description": "A rational. Fractions, and integers above 2^53, are strings.",
        "type": ["integer", "string"],
        "pattern": "^-?[0-9]+(/[0-9]+)?$",
    },
    "indices": {
        "description": "A clause or a point, as signed indices from 1.",
        **listing({"type": "integer", "not": {"const": 0}}),
    },
    "matrix": {"description": "A list of rows.", **listing(listing(EXACT))},
}
