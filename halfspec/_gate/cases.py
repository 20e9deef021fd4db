"""A case of the gate, and the files of fixed ones."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from halfspec._core.stored import StoredFormat
from halfspec._learners.messages import Json

STORED = Path(__file__).with_name("stored")


@dataclass(frozen=True)
class Case:
    """A fixed vector, or a family of fresh requests."""

    id: str
    hunts: str
    request: Json = field(default_factory=dict)
    expected: Json = field(default_factory=dict)

    @property
    def op(self) -> str:
        return self.id.partition(".")[0]

    @property
    def is_fresh(self) -> bool:
        return self.id.endswith(".fresh")


@dataclass(frozen=True)
class VectorFile:
    op: str
    rule: str
    vectors: tuple[Case, ...]


VECTORS = StoredFormat("halfspec-vectors", "a file of vectors", {1: VectorFile})


def read_vectors(path: Path) -> tuple[Case, ...]:
    return VECTORS.read(json.loads(path.read_bytes())).vectors


@cache
def stored_vectors(op: str) -> tuple[Case, ...]:
    return read_vectors(STORED / f"{op}.json")
