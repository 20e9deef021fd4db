"""A labelled sample of exact numbers: which label is +1, and how the sample was read."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple
from unicodedata import normalize

from halfspec._core.naming import named
from halfspec._read.decimals import is_number, value_of
from halfspec._read.source import HowRead, Origin, counted, folded, listed, quoted
from halfspec._read.table import first_spellings, gist
from halfspec.spec.arithmetic import Rational
from halfspec.spec.distributions import Example, Examples
from halfspec.spec.hypotheses import HypothesisClass, class_named
from halfspec.spec.linear import RealHalfspaces, RealSample
from halfspec.spec.vectors import Label, Vector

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
    negative: tuple[str, ...] = ()
    """The labels that are −1."""
    ignored: tuple[str, ...] = ()
    """The columns that were left out."""
    weight: str | None = None
    """The name of the column of weights."""
    how: HowRead = field(default_factory=HowRead, compare=False)
    """The options that it was read with, and all that was noted on the way."""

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
            "negative": self.negative,
        }
        if self.format == "svmlight":
            fields |= {"index_base": self.index_base}
        else:
            fields |= {"label": self.label, "header": self.header, "words": self.words}
        left_out = {"dropped": self.dropped, "ignored": self.ignored}
        return fields | left_out | {"weight": self.weight, "notes": self.how.notes}

    def __str__(self) -> str:
        """How the data was read, in a few lines."""
        size = f"{counted(len(self.sample), 'example')}, {counted(self.sample.n, 'feature')}"
        if self.header is not None:
            size += ", below a header" if self.header else ", and no header"
        plus = "no label" if self.positive is None else f"the label {quoted(self.positive)}"
        column = f" in the column {quoted(self.label)}" if self.label else ""
        lines = [size, f"{plus}{column} is +1"]
        if self.words:
            lines.append(f"a 0/1 feature for each word of {listed(self.words)}")
        return "\n".join([*lines, *self.how.notes])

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


class Labels(NamedTuple):
    signs: list[Label]
    positive: str | None
    negative: tuple[str, ...]


def read_labels(
    origin: Origin,
    cells: Sequence[str],
    lines: Sequence[int],
    positive: str | None,
    other_advice: str = "",
) -> Labels:
    """Of two numbers the larger is +1, and of two words the later in the alphabet.

    A lone label is +1 unless it is a number of at most 0.
    """
    first = _first_spellings(origin, list(dict.fromkeys(cells)), positive)
    labels = list(dict.fromkeys(first.values()))
    plus: str | None = max(labels, key=partial(_order, is_old=origin.rules <= 2))
    if positive is not None:
        if (spelling := _find(positive.strip(), list(first))) is None:
            cause = f"no example has the label {quoted(positive)}"
            raise origin.error(None, f"{cause}: the labels are {listed(labels)}")
        plus = first[spelling]
    elif len(labels) > 2:
        one, two, three = map(quoted, labels[:3])
        cause = f"{three} is a third label, after {one} and {two}"
        advice = f"Say which of the {len(labels):,} is +1 with {named('positive')}{other_advice}"
        origin.fault(lines[cells.index(labels[2])], f"{cause}. {advice}")
    elif len(labels) == 1 and (value := value_of(labels[0])) is not None and value <= 0:
        plus = None
    negative = tuple(label for label in labels if label != plus)
    if positive is not None and negative:
        origin.note(f"-1 is for {listed(negative, 20)}")
    signs = {spelling: 1 if label == plus else -1 for spelling, label in first.items()}
    return Labels(list(map(signs.__getitem__, cells)), plus, negative)


def _first_spellings(origin: Origin, spellings: list[str], positive: str | None) -> dict[str, str]:
    """1 and 1.0 are one label. So are Yes, yes and `yes.`, unless two such are all there is."""
    words = [spelling for spelling in spellings if not is_number(spelling)]
    if len(spellings) == len(words) == 2 and gist(words[0]) == gist(words[1]):
        if positive is None:
            advice = f"If they are two, say which is +1 with {named('positive')}"
            origin.doubt(None, f"the only labels, {listed(words)}, may be one", advice)
        return {word: word for word in words}
    by_word = first_spellings(origin, words, folded)
    by_value: dict[Hashable, str] = {}
    return {
        s: by_word[s] if s in by_word else by_value.setdefault(value_of(s), s) for s in spellings
    }


def _order(spelling: str, is_old: bool) -> tuple[bool, Rational, str, str]:
    value = value_of(spelling)
    # Old rules put letters of another form, such as full-width ones, after all the plain ones.
    letters = folded(spelling if is_old else normalize("NFKC", spelling))
    return value is None, value or 0, letters, spelling


def _find(wanted: str, spellings: list[str]) -> str | None:
    """The spelling that is nearest to it."""
    for key in (str, value_of) if is_number(wanted) else (str, folded, gist):
        if (found := next((s for s in spellings if key(s) == key(wanted)), None)) is not None:
            return found
    return None
