"""The options that say how a learner is made and called."""

import ast
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from halfspec._core.options import Options, Unfit, option

if TYPE_CHECKING:
    from halfspec._learners.batch import Batch
    from halfspec._learners.targets import Target

LEARNER = "The learner"
_WORDS = {"true": True, "false": False, "null": None, "inf": float("inf")}


def literal(text: str) -> object:
    """A Python or JSON constant, or else the text itself."""
    try:
        return ast.literal_eval(text.strip())
    except (ValueError, SyntaxError, TypeError):
        return _WORDS.get(text.strip().lower(), text)


def _parse_parameters(texts: Sequence[str]) -> dict[str, object]:
    parameters = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not (equals and key.strip().isidentifier()):
            raise ValueError(f"expected KEY=VALUE, found {key + equals!r}")
        parameters[key.strip()] = literal(value)
    return parameters


def _parameters(value: object) -> dict[str, object]:
    if not isinstance(value, Mapping):
        raise Unfit("a dict of arguments by name")
    return dict(value)


def params_option(help: str) -> Any:
    return option(
        None,
        help,
        check=_parameters,
        metavar="KEY=VALUE",
        parse=_parse_parameters,
        is_repeated=True,
    )


def _interpreter(value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise Unfit("the path of a Python interpreter")
    return os.fspath(value)


def python_option(help: str) -> Any:
    return option(None, help, check=_interpreter, metavar="PATH")


@dataclass(frozen=True, kw_only=True)
class SparseOption(Options):
    heading = LEARNER
    sparse: bool = option(False, "Give a Python learner scipy.sparse matrices.")


@dataclass(frozen=True, kw_only=True)
class PythonOptions(SparseOption):
    params: Mapping[str, object] | None = params_option(
        "An argument for a Python learner. "
        "Its value may be {n}, {k}, {epsilon}, {delta}, {class}, {size} or {margin}."
    )


@dataclass(frozen=True)
class Conventions(Options):
    """The habits of real libraries that are no fault in learning."""

    heading = LEARNER
    labels: str = option(
        "pm1",
        "The labels that the learner gets and gives: +1 and -1, or 0 and 1.",
        choices=["pm1", "01"],
    )
    one_label: str = option(
        "ask",
        "For a sample with one label: ask the learner, or answer that label.",
        choices=["ask", "constant"],
    )

    def to_json(self) -> dict[str, str]:
        return asdict(Conventions.of(self))

    def flags(self) -> list[str]:
        """The words that ask for these on a command line."""
        labels = ["--labels", "01"] if self.labels == "01" else []
        one_label = ["--one-label", "constant"] if self.one_label == "constant" else []
        return labels + one_label


PLAIN = Conventions()


@dataclass(frozen=True, kw_only=True)
class LearnerOptions(Conventions, PythonOptions):
    heading = LEARNER
    python: str | None = python_option(
        "Run the learner in this interpreter, which needs NumPy and not halfspec."
    )

    @property
    def conventions(self) -> Conventions:
        return Conventions.of(self)

    def target(self, learner: object, form: "type[Batch] | None" = None) -> "Target":
        from halfspec._learners.targets import as_target

        return as_target(learner, self.params, self.sparse, form, self.python)
