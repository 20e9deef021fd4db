"""The kinds of audited claim, a file for each, and the way to them from options or a saved file.

A new kind is one more file here, and the option in `options.py` that asks for it.
"""

from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from itertools import product
from pkgutil import iter_modules
from random import Random
from typing import Any

from halfspec._audit.classes.base import (
    AuditClass,
    at_size,
    blaming,
    class_named,
    load_member,
    parameters_of,
)
from halfspec._audit.data import Data
from halfspec._audit.guarantee import KINDS, Agnostic, Guarantee, Noise, Realizable, SizeOrigin
from halfspec._audit.options import AuditOptions
from halfspec._audit.scenarios import STORED, Saved
from halfspec._audit.terms import Json, field_of
from halfspec._core.naming import OptionError, named
from halfspec._core.options import Options
from halfspec._core.stored import from_json
from halfspec._read.options import DataReading
from halfspec._read.source import PathLike, Source

_MOST_SIZES = 100

for _file in iter_modules(__path__):
    import_module(f"{__name__}.{_file.name}")  # Its `claim_kind` enters it in KINDS.


def kind_asked(options: Options) -> type[Guarantee]:
    given = options.given()
    kind, *others = [each for each in KINDS.values() if each.keyword in given] or [KINDS["pac"]]
    for keyword in (*(other.keyword for other in others), *kind.refuses):
        if keyword in given:
            raise OptionError(f"{named(kind.keyword)} takes no {named(keyword)}")
    return kind


def claims(
    options: AuditOptions, data: Data | None = None, origin: SizeOrigin = "given"
) -> list[Guarantee]:
    """One for each n and ε, or more if the kind has several. `origin` is that of `samples`."""
    kind, given = kind_asked(options), options.given()
    hypotheses = data.kind if data else class_named(options.hypotheses)
    sizes: dict[str, Any] = {"n": hypotheses.default_n, **(data.needs if data else {})}
    sizes |= {name: given[name] for name in ("k", "size", "term_length", "margin") if name in given}
    default_n = sizes.pop("n")
    dimensions = options.n or (default_n,)
    if len(dimensions) * len(options.epsilon) > _MOST_SIZES:
        raise OptionError(f"{named('n')} and {named('epsilon')} make over {_MOST_SIZES} pairs")
    classes = {n: at_size(hypotheses, n, sizes) for n in dimensions}
    if options.proper:
        _check_can_tell(classes[dimensions[0]])

    is_realizable = hypotheses.is_realizable or kind.is_realizable
    shared: dict[str, Any] = {name: getattr(options, name) for name in ("delta", "proper", "erm")}
    shared["labelling"] = _labelling(options, is_realizable)
    shared["samples"] = options.samples or 0
    shared["samples_from"] = origin if options.samples else "learner"
    return [
        g
        for n, epsilon in product(dimensions, options.epsilon)
        for g in kind.made(options, audited=classes[n], n=n, epsilon=epsilon, **shared)
    ]


def claims_with_data(
    options: AuditOptions, reading: DataReading
) -> tuple[list[Guarantee], Data | None]:
    if options.data is None:
        for keyword in reading.given():
            raise OptionError(f"{named(keyword)} says how to read {named('data')}")
        return claims(options), None
    data = Data.read(options.data, class_named(options.hypotheses), reading)
    guarantees = claims(options, data)
    for g in {g.n: g for g in guarantees}.values():
        data.weights(g)
    return guarantees, data


def _labelling(options: AuditOptions, is_realizable: bool) -> Agnostic | Realizable | Noise:
    """Some classes and kinds are realizable unless there is noise."""
    noise, factor = named("noise"), named("factor")
    if options.bound == "eta" and (options.noise is None or options.factor != 1):
        raise OptionError(f"{named('bound', 'eta')} needs {noise}, and takes no {factor}")
    if options.noise is not None:
        if options.realizable:
            raise OptionError(f"{noise} flips labels, so it takes no {named('realizable')}")
        return Noise.read(options.noise, None if options.bound == "eta" else options.factor)
    is_realizable = is_realizable or options.realizable
    if options.factor != 1 and (is_realizable or options.uniform):
        raise OptionError(f"{factor} multiplies OPT, which is 0 here: it needs {noise}")
    return Realizable() if is_realizable else Agnostic(options.factor)


def _check_can_tell(audited: AuditClass) -> None:
    with blaming(type(audited)):
        conflict = audited.conflict([(audited.space.points(Random(0), 1)[0], 1)])
    if conflict is None:
        raise OptionError(
            f"{named('proper')} needs a way to tell whether a member fits, and there is none for "
            f"{audited}: a class of your own needs `fits` or `best`"
        )


@dataclass(frozen=True)
class _StoredClaim:
    """What every kind has in a saved file. A default is what an older version's silence means."""

    n: int
    k: int
    epsilon: Fraction
    delta: Fraction
    realizable: bool
    samples: int | None = None
    samples_from: SizeOrigin = "given"
    model: str = "pac"
    noise: str | None = None
    factor: Fraction = Fraction(1)
    bound: str = "opt"


def options_of(fields: Json) -> AuditOptions:
    """Those that make the claim which these fields state."""
    stored, name = from_json(fields, _StoredClaim), field_of(fields, "class", str)
    if not (kind := KINDS.get(stored.model)):
        raise ValueError(f'"model" must be one of {", ".join(KINDS)}')
    given: Json = {size: fields.get(size) for size in parameters_of(class_named(name))}
    for same in ("n", "samples", "epsilon", "delta", "realizable", "noise", "factor", "bound"):
        given[same] = getattr(stored, same)
    if kind.keyword:
        given[kind.keyword] = fields.get(kind.own_fields[0]) if kind.own_fields else True
    return AuditOptions(hypotheses=name, **given)


def read_scenario(path: PathLike) -> Saved:
    """The file of `--save`, or the output of `--json` when it has a counterexample."""
    source = Source(path)
    document = source.json()
    try:
        return _scenario(document)
    except ValueError as error:
        raise source.error(None, str(error)) from error
    except RecursionError as error:
        raise source.error(None, "the nesting is too deep") from error


def _scenario(document: object) -> Saved:
    if isinstance(document, dict) and "verdict" in document:
        document = document.get("counterexample")
        if document is None:
            raise ValueError("this is the report of an audit that found no counterexample")
    fields = STORED.read(document)
    stored = from_json(fields, _StoredClaim)
    g = claims(options_of(fields), origin=stored.samples_from)[0]
    if stored.model != g.model:
        raise ValueError(f'"model" must be {g.model} for a claim with these fields')
    if stored.k != g.space.k:
        raise ValueError(f'"k" must be {g.space.k} for {g.audited}')
    with blaming(type(g.audited)):
        return g.load(fields, load_member(g.audited, field_of(fields, "witness", Json)))
