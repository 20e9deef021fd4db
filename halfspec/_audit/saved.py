"""Reading a saved counterexample. It is data only, and nothing in it is taken on trust."""

from fractions import Fraction
from math import lcm
from reprlib import repr as brief
from typing import Any, cast, get_args

from halfspec._audit.classes.base import at_size, blaming, class_named, parameters_of
from halfspec._audit.guarantee import Guarantee, Origin, read_factor
from halfspec._audit.noise import Noise
from halfspec._audit.scenarios import FORMAT, Saved, Scenario, SequenceScenario, UniformScenario
from halfspec._audit.terms import Example, Json, field_of, read_number, read_probability, read_whole
from halfspec._core.stored import StoredFormat
from halfspec._read.source import PathLike, Source

_STORED = StoredFormat(FORMAT, "a saved counterexample", {1: Json, 2: Json, 3: Json})
"""Version 2 adds the cube and its models. Version 3 adds rows, noise and other bounds."""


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


def _scenario(document: Any) -> Saved:
    if isinstance(document, dict) and "verdict" in document:
        document = document.get("counterexample")
        if document is None:
            raise ValueError("this is the report of an audit that found no counterexample")
    fields = _STORED.read(document)
    g = _guarantee(fields)
    with blaming(type(g.audited)):
        witness = g.audited.load(field_of(fields, "witness", Json))
        if g.is_online:
            seed = read_whole('"seed"', field_of(fields, "seed", int), 0, 2**31 - 1)
            return SequenceScenario(g, witness, tuple(_examples(g, fields, "sequence")), seed)
        if g.uniform:
            return UniformScenario(g, witness)
        return Scenario.of(g, _weights(g, fields), witness)


def _guarantee(fields: Json) -> Guarantee:
    kind, n = class_named(field_of(fields, "class", str)), field_of(fields, "n", int)
    given = {name: fields[name] for name in parameters_of(kind) if fields.get(name) is not None}
    audited = at_size(kind, n, given)
    if field_of(fields, "k", int) != audited.space.k:
        raise ValueError(f'"k" must be {audited.space.k} for {audited}')
    has_models = max(fields["version"], kind.file_version) > 1
    model = field_of(fields, "model", str).strip().lower() if has_models else "pac"
    if model not in ("pac", "uniform", "online"):
        raise ValueError(f'"model" must be pac, uniform or online, not {brief(model)}')
    newer = fields if fields["version"] >= 3 else {}
    g = Guarantee.about(
        audited,
        n,
        read_probability("epsilon", field_of(fields, "epsilon", object)),
        read_probability("delta", field_of(fields, "delta", object)),
        realizable=field_of(fields, "realizable", bool),
        noise=None if newer.get("noise") is None else Noise.read(newer["noise"]),
        factor=read_factor(newer.get("factor", 1)),
        bound=newer.get("bound", "opt"),
        uniform=model == "uniform",
        is_online=model == "online",
        mistakes=field_of(fields, "mistakes", int) if model == "online" else None,
    )
    if g.is_online:
        return g
    if (origin := fields.get("samples_from", "given")) not in get_args(Origin):
        origins = ", ".join(get_args(Origin))
        raise ValueError(f'"samples_from" must be one of {origins}, not {brief(origin)}')
    return g.with_samples(field_of(fields, "samples", int), cast(Origin, origin))


def _examples(g: Guarantee, fields: Json, name: str) -> list[Example]:
    examples = []
    for number, row in enumerate(field_of(fields, name, list[Json]), 1):
        try:
            if (y := field_of(row, "y", int)) not in (1, -1):
                raise ValueError('"y" must be 1 or -1')
            examples.append((g.space.load(row), y))
        except ValueError as error:
            raise ValueError(f"example {number}: {error}") from error
    if not examples:
        raise ValueError(f'"{name}" is empty')
    return examples


def _weights(g: Guarantee, fields: Json) -> dict[Example, int]:
    masses: dict[Example, Fraction] = {}
    examples, unit = _examples(g, fields, "distribution"), 1
    for number, (example, row) in enumerate(zip(examples, fields["distribution"], strict=True), 1):
        if (mass := read_number(f'example {number}: "p"', row.get("p"))) < 0:
            raise ValueError(f'example {number}: "p" must be at least 0')
        masses[example] = masses.get(example, 0) + mass
        if (unit := lcm(unit, mass.denominator)) > 2**62:
            raise ValueError("the masses' common denominator is past the limit of 2^62")
    if (total := sum(masses.values())) != 1:
        raise ValueError(f"the masses add up to {total}, not 1")
    return {example: int(mass * unit) for example, mass in masses.items() if mass}
