"""A labelled sample of exact numbers, with what a user needs to know about how it was read."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from halfspec._read.cells import listed
from halfspec._read.source import HowRead, quoted
from halfspec.spec.arithmetic import Rational
from halfspec.spec.distributions import Example, Examples
from halfspec.spec.hypotheses import HypothesisClass, class_named
from halfspec.spec.linear import RealHalfspaces, RealSample
from halfspec.spec.vectors import Vector

MOST_FEATURES = 10_000_000
"""A halfspace lists a weight for each."""
MOST_ENTRIES = 50_000_000
"""The cells of a table, or the INDEX:VALUE entries of an svmlight file."""
_MOST_LISTED_INDICES = 100_000


@dataclass(frozen=True)
class Dataset:
    """Labelled examples from a file, an array or a DataFrame."""

    sample: RealSample
    format: str
    """csv for any table, or svmlight."""
    names: tuple[str, ...] | None = None
    """Of the features. None where they are simply numbered from `index_base`."""
    label: str | None = None
    """The name of the column of labels."""
    positive: str | None = None
    """The label that is +1, as it was typed. None if every example is −1."""
    header: bool | None = None
    """Whether a table had one."""
    words: tuple[str, ...] = ()
    """The columns of words, each of which became a 0/1 feature for each word."""
    dropped: int = 0
    """How many rows were left out for a missing cell."""
    index_base: int | None = None
    """An svmlight file's index for the first feature."""
    how: HowRead = field(default_factory=HowRead, compare=False)

    def feature(self, i: int) -> str:
        """The name of the feature i, counted from 0."""
        return str(i + (self.index_base or 0)) if self.names is None else self.names[i]

    @property
    def features(self) -> tuple[str, ...] | None:
        """A name for each weight, or None for over 100,000 that are only numbered."""
        if self.names is None and self.sample.n > _MOST_LISTED_INDICES:
            return None
        return tuple(map(self.feature, range(self.sample.n)))

    def description(self) -> dict[str, Any]:
        """The fields of a command's output that say how the data was read."""
        fields = {
            "features": self.features,
            "examples": len(self.sample),
            "positive": self.positive,
        }
        if self.format == "svmlight":
            return fields | {"dropped": self.dropped, "index_base": self.index_base}
        table = {"label": self.label, "header": self.header, "words": self.words}
        return fields | table | {"dropped": self.dropped}

    def __str__(self) -> str:
        """How the data was read, in a few lines."""
        size = f"{_counted(len(self.sample), 'example')}, {_counted(self.sample.n, 'feature')}"
        if self.header is not None:
            size += ", below a header" if self.header else ", and no header"
        plus = "no label" if self.positive is None else f"the label {quoted(self.positive)}"
        column = f" in the column {quoted(self.label)}" if self.label else ""
        lines = [size, f"{plus}{column} is +1"]
        if self.words:
            lines.append(f"a 0/1 feature for each word of {listed(self.words)}")
        if self.dropped:
            lines.append(f"{_counted(self.dropped, 'row')} with a missing cell left out")
        if self.sample.weights is not None:
            lines.append("each example counts as its weight")
        return "\n".join(lines)

    @cached_property
    def is_ternary(self) -> bool:
        """Whether every entry is −1, 0 or 1, as in the paper."""
        return all(
            column.denominator == 1 and set(column.numerators) <= {-1, 0, 1}
            for column in self.sample.columns.values()
        )

    @cached_property
    def vectors(self) -> tuple[Vector, ...]:
        """The points as signed indices, which needs `is_ternary`."""
        if not self.is_ternary:
            feature = next(
                self.feature(i)
                for i, column in self.sample.columns.items()
                if column.denominator > 1 or not set(column.numerators) <= {-1, 0, 1}
            )
            raise ValueError(
                f"this class is for entries of -1, 0 and 1, and the feature {feature!r} has others"
            )
        points: list[list[int]] = [[] for _ in self.sample.labels]
        for i, column in sorted(self.sample.columns.items()):
            signed = {1: i + 1, -1: -i - 1}
            for position, value in column.entries():
                if value:
                    points[position].append(signed[value])
        return tuple(map(tuple, points))

    @property
    def k(self) -> int:
        """The most nonzero entries in a row, which needs `is_ternary`."""
        return max(map(len, self.vectors), default=0)

    def signed_examples(self) -> Examples:
        """The sample over `vectors`, with its weights if it has any."""
        examples = tuple(zip(self.vectors, self.sample.labels, strict=True))
        if self.sample.weights is None:
            return examples
        weights: dict[Example, Rational] = dict.fromkeys(examples, 0)
        for example, weight in zip(examples, self.sample.weights, strict=True):
            weights[example] += weight
        return weights

    def subject(self, problem: str = "halfspace") -> tuple[Any, Any]:
        """The class and the examples, as `oracles.erm` takes them.

        Halfspaces on an svmlight file of −1, 0 and 1 are the paper's, over signed indices. On other
        data, and for the problem "linear", they are those over ℝⁿ.
        """
        is_sparse = self.format == "svmlight" and self.is_ternary
        if problem == "linear" or (problem == "halfspace" and not is_sparse):
            return RealHalfspaces(self.sample.n), self.sample
        hypotheses: HypothesisClass = class_named(problem, self.sample.n, self.k)
        return hypotheses, self.signed_examples()


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
