"""The claim under audit, and the sizes at which it can be tested."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from reprlib import repr as brief
from typing import Any, Literal, TypeAlias

from halfspec._adapters.adapter import Setting
from halfspec._core.codec import to_json
from halfspec.spec.arithmetic import probability
from halfspec.spec.concept_classes import (
    ConceptClass,
    Conjunctions,
    DecisionTrees,
    Disjunctions,
    Dnfs,
    Intersections,
)
from halfspec.spec.hypotheses import HypothesisClass, class_named
from halfspec.spec.vectors import domain_size

Origin: TypeAlias = Literal["given", "learner", "table"]

CUBE_CLASSES: dict[str, type[ConceptClass]] = {
    "conjunction": Conjunctions,
    "disjunction": Disjunctions,
    "dnf": Dnfs,
    "tree": DecisionTrees,
    "intersection": Intersections,
}
CLASSES = ("halfspace", "binary", "ranking", *CUBE_CLASSES)
MOST_CUBE_N, MOST_SIZE, MOST_MISTAKES = 1000, 256, 10**6
MOST_N = 100_000
MOST_K = 100
MOST_SAMPLES = 10**7
MOST_DEFAULT_SAMPLES = 10**6
"""A sample size that nobody typed must not start a run of many hours."""
_MOST_DENOMINATOR = 10**20
_NUMBER = re.compile(r"[-+]?[0-9.]{1,1000}(/[0-9]{1,1000}|[eE][-+]?[0-9]{1,3})?")


@dataclass(frozen=True)
class Guarantee(Setting):
    """On every distribution, Pr[Err(h) > OPT + ε] ≤ δ when h is learnt from `samples` examples."""

    realizable: bool
    """Whether it is claimed only where OPT = 0."""
    samples: int = 0
    """0 if the learner was to state it, and did not get that far."""
    samples_from: Origin = "learner"
    stated: int | None = field(default=None, compare=False)
    """The learner's own sample size, if it has one."""
    uniform: bool = field(default=False, kw_only=True)
    """Whether it is claimed only for the uniform distribution."""
    is_online: bool = field(default=False, kw_only=True)
    """Whether the claim is instead that no sequence forces more than `mistakes`."""
    mistakes: int | None = field(default=None, kw_only=True)
    """None until the learner has stated its own."""

    def __post_init__(self) -> None:
        if self.hypotheses not in CLASSES:
            raise ValueError(f"the class must be one of {', '.join(CLASSES)}")
        if self.is_cube:
            self._check_cube()
            return
        if self.uniform or self.is_online or (self.size, self.term_length) != (None, None):
            raise ValueError(
                "--size, --term-length, --uniform and --mistakes need a --class over the cube: "
                + ", ".join(CUBE_CLASSES)
            )
        is_ranking = self.hypotheses == "ranking"
        check_whole("n", self.n, 2 if is_ranking else 1, MOST_N)
        check_whole("k", self.k, 1, MOST_K)
        if is_ranking and self.k != 2:
            raise ValueError(f"rankings are over pairs of players, so k must be 2, not {self.k}")

    def _check_cube(self) -> None:
        check_whole("n", self.n, 1, MOST_CUBE_N)
        check_whole("the size", self.size, 1, max(MOST_SIZE, self.n * self.counts_literals))
        if self.k != self.n or not self.realizable:
            raise ValueError(
                "over the cube, k is n and the claim is realizable: --size is the target's"
            )
        if self.term_length is not None:
            check_whole("the term length", self.term_length, 1, MOST_CUBE_N)
            if self.hypotheses != "dnf":
                raise ValueError("--term-length is for --class dnf")
        if self.mistakes is not None:
            check_whole("the mistake bound", self.mistakes, 0, MOST_MISTAKES)
        if self.is_online and (self.uniform or self.samples):
            raise ValueError(
                "--mistakes is for every sequence, so it takes no --uniform or --samples"
            )

    @property
    def is_cube(self) -> bool:
        return self.hypotheses in CUBE_CLASSES

    @property
    def counts_literals(self) -> bool:
        return self.hypotheses in ("conjunction", "disjunction")

    @property
    def model(self) -> str:
        return "online" if self.is_online else "uniform" if self.uniform else "pac"

    def with_samples(self, samples: int, origin: Origin) -> "Guarantee":
        check_whole("the number of samples", samples, 1, MOST_SAMPLES)
        return replace(self, samples=samples, samples_from=origin)

    @cached_property
    def members(self) -> HypothesisClass | ConceptClass:
        if self.size is None:
            return self.sparse_members
        if self.hypotheses == "dnf":
            return Dnfs(self.n, self.size, self.term_length)
        return CUBE_CLASSES[self.hypotheses](self.n, self.size)

    @property
    def sparse_members(self) -> HypothesisClass:
        """For the oracles, which take no class over the cube."""
        return class_named(self.hypotheses, self.n, self.k)

    def points_over(self, coordinates: int) -> int:
        """The size of the domain, if only that many coordinates are used."""
        if self.is_cube:
            return 1 << coordinates
        if self.hypotheses == "ranking":
            return coordinates * (coordinates - 1)
        return domain_size(coordinates, self.k)

    def to_json(self) -> dict[str, Any]:
        over_the_cube = {"model": self.model, **self.sizes, "mistakes": self.mistakes}
        return {
            "class": self.hypotheses,
            "n": self.n,
            "k": self.k,
            "samples": self.samples or None,
            "samples_from": self.samples_from,
            "epsilon": to_json(self.epsilon),
            "delta": to_json(self.delta),
            "realizable": self.realizable,
            **(over_the_cube if self.is_cube else {}),
        }


def check_whole(name: str, value: object, least: int, most: int) -> None:
    if type(value) is not int or not least <= value <= most:
        raise ValueError(
            f"{name} must be a whole number from {least} to {most:,}, not {brief(value)}"
        )


def read_number(name: str, value: object) -> Fraction:
    """A float counts as the decimal that it prints as. The pattern keeps out 1e999999999."""
    text = str(value).strip()
    with suppress(ValueError, ZeroDivisionError):
        if _NUMBER.fullmatch(text):
            return Fraction(text)
    raise ValueError(f"{name} must be a number such as 0.1 or 1/10, not {brief(value)}")


def read_probability(name: str, value: object) -> Fraction:
    exact = probability(name, read_number(name, value))
    if exact.denominator > _MOST_DENOMINATOR:
        raise ValueError(f"{name} may have up to 20 decimal places")
    return exact
