"""The claim under audit."""

from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from reprlib import repr as brief
from typing import Any, Literal, TypeAlias

from halfspec._audit.classes.base import AuditClass
from halfspec._audit.noise import Noise
from halfspec._audit.spaces.base import DenseSpace, Space
from halfspec._audit.terms import Json, read_number, read_whole
from halfspec._core.codec import to_json
from halfspec._learners.adapter import Setting

Origin: TypeAlias = Literal["given", "learner", "table", "dimension"]

MOST_MISTAKES = 10**6
MOST_SAMPLES = 10**7


@dataclass(frozen=True, kw_only=True)
class Guarantee(Setting):
    """On every distribution, Pr[Err(h) > OPT + ε] ≤ δ when h is learnt from `samples` examples.

    The other fields narrow the distributions, loosen the bound, or replace it by a mistake bound.
    """

    audited: AuditClass = field(compare=False, repr=False)
    realizable: bool = False
    """Whether it is claimed only where OPT = 0."""
    noise: Noise | None = None
    factor: Fraction = Fraction(1)
    """The multiple of OPT that is allowed."""
    bound: str = "opt"
    """With "eta", the noise's η stands in the place of OPT."""
    uniform: bool = False
    """Whether it is claimed only for the uniform distribution."""
    is_online: bool = False
    """Whether the claim is instead that no sequence forces more than `mistakes`."""
    mistakes: int | None = None
    """None until the learner has stated its own."""
    samples: int = 0
    """0 if the learner was to state it, and did not get that far."""
    samples_from: Origin = "learner"
    stated: int | None = field(default=None, compare=False)
    """The learner's own sample size, if it has one."""

    @classmethod
    def about(
        cls, audited: AuditClass, n: int, epsilon: Fraction, delta: Fraction, **claim: Any
    ) -> "Guarantee":
        """Some classes, and every mistake bound, are realizable unless there is noise."""
        if claim.get("noise") is None and (audited.is_realizable or claim.get("is_online")):
            claim["realizable"] = True
        sizes = {name: getattr(audited, name) for name in ("size", "term_length", "margin")}
        task = {"hypotheses": audited.name, "n": n, "k": audited.space.k, **sizes}
        return cls(**task, epsilon=epsilon, delta=delta, audited=audited, **claim)

    def __post_init__(self) -> None:
        self._check_model()
        self._check_bound()

    def _check_model(self) -> None:
        name, space = self.hypotheses, self.space
        if self.is_online and not isinstance(space, DenseSpace):
            raise ValueError(
                f"--mistakes needs a --class over the cube or over rows of numbers, not {name}"
            )
        if self.uniform and not (isinstance(space, DenseSpace) and space.has_uniform):
            raise ValueError(f"--uniform needs a --class over the cube or a listed one, not {name}")
        if self.is_online and (self.uniform or self.samples):
            raise ValueError(
                "--mistakes is for every sequence, so it takes no --uniform or --samples"
            )
        if self.mistakes is not None:
            read_whole("the mistake bound", self.mistakes, 0, MOST_MISTAKES)
        if self.noise and (self.realizable or self.is_online):
            raise ValueError("--noise flips labels, so it takes no --realizable or --mistakes")
        if self.noise and self.uniform and self.noise.kind != "random":
            raise ValueError("--uniform takes random noise only")

    def _check_bound(self) -> None:
        if self.bound not in ("opt", "eta"):
            raise ValueError(f'the bound must be "opt" or "eta", not {brief(self.bound)}')
        if self.bound == "eta" and (not self.noise or self.factor != 1):
            raise ValueError("--bound eta needs --noise, and takes no --factor")
        if self.factor != 1 and (self.realizable or (self.uniform and not self.noise)):
            raise ValueError("--factor multiplies OPT, which is 0 here: it needs noise")

    @property
    def space(self) -> Space:
        return self.audited.space

    @property
    def members(self) -> Any:
        """The class, as `spec` has it if it does."""
        return getattr(self.audited, "members", self.audited)

    @property
    def model(self) -> str:
        return "online" if self.is_online else "uniform" if self.uniform else "pac"

    @property
    def setting(self) -> Setting:
        """What goes to a worker, which needs no class."""
        return Setting(**{part.name: getattr(self, part.name) for part in fields(Setting)})

    def baseline(self, optimum: Fraction) -> Fraction:
        """The error that is allowed before ε is added, given an upper bound on OPT."""
        return self.noise.eta if self.noise and self.bound == "eta" else self.factor * optimum

    @property
    def tolerance(self) -> Fraction:
        """The mass on which a learner may differ from the target, at the full rate of noise."""
        eta = self.noise.eta if self.noise else Fraction(0)
        return (self.baseline(eta) + self.epsilon - eta) / (1 - 2 * eta)

    def with_samples(self, samples: object, origin: Origin) -> "Guarantee":
        count = read_whole("the number of samples", samples, 1, MOST_SAMPLES)
        return replace(self, samples=count, samples_from=origin)

    @property
    def file_version(self) -> int:
        """The oldest format that can hold it, so that older releases read what they can."""
        is_plain = not self.noise and self.factor == 1 and self.samples_from != "dimension"
        return self.audited.file_version if is_plain else 3

    def to_json(self) -> Json:
        document = {
            "class": self.hypotheses,
            "n": self.n,
            "k": self.k,
            "samples": self.samples or None,
            "samples_from": self.samples_from,
            "epsilon": to_json(self.epsilon),
            "delta": to_json(self.delta),
            "realizable": self.realizable,
        }
        if self.file_version >= 2:
            document |= {"model": self.model, **self.sizes, "mistakes": self.mistakes}
        if self.file_version >= 3:
            noise, factor = self.noise and str(self.noise), to_json(self.factor)
            document |= {"noise": noise, "factor": factor, "bound": self.bound}
            document |= {"margin": to_json(self.margin)}
        return document


def read_factor(value: object) -> Fraction:
    factor = read_number("the factor", value)
    if not 1 <= factor <= 10**6 or factor.denominator > 10**6:
        raise ValueError(
            f"the factor must be from 1 to 1,000,000, in up to 6 decimals, not {value}"
        )
    return factor
