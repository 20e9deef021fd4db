"""Which sizes a proof leaves bounded, so that "for every size" is said only where it is true."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from halfspec.oracles._symbolic import domains
from halfspec.oracles._symbolic.inputs import Unknown
from halfspec.oracles._symbolic.models import size_symbols
from halfspec.oracles._symbolic.paths import Path, Proof
from halfspec.oracles._symbolic.solver import Solver
from halfspec.oracles._symbolic.terms import Fact, node_of
from halfspec.oracles._symbolic.values import Kind, is_plain, kind_of_collection
from halfspec.spec.quantifiers import ChoiceDomain, ListDomain, Quantifiers


def bounded_sizes(proof: Proof, paths: Sequence[Path], quantifiers: Quantifiers) -> Iterator[str]:
    parts = dict(p for name, whole in quantifiers.items() for p in domains.parts_of(whole, name))
    sizes = size_symbols(proof)
    size_names = {unknown.name for symbol, unknown in proof.unknowns.items() if symbol in sizes}
    for name, domain in parts.items():
        if isinstance(domain, ListDomain) and domain.size and type(domain.size.end) is int:
            yield f"{domains.length_name(name)} = {domain.size.end}"
        elif isinstance(domain, ChoiceDomain) and all(type(v) is int for v in domain.values):
            is_counted = name in size_names and "[·]" not in name  # A list's labels may be.
            clues = (is_counted, name in quantifiers, _may_count(domain.values))
            if sum(clues) >= 2:  # Otherwise it is a label.
                yield f"{name} is {domain}"
    solver = Solver(proof.notebook.budget.work)
    for symbol, unknown in proof.unknowns.items():
        is_a_choice = isinstance(parts.get(unknown.name), ChoiceDomain)
        is_a_size = (
            symbol in sizes or unknown.name.startswith("len(") or not unknown.term.num_args()
        )
        if unknown.kind != Kind.INT or is_a_choice or not is_a_size:
            continue
        if (most := _greatest(unknown, symbol, proof, paths, solver)) is not None:
            yield f"{unknown.name} ≤ {most}"


def _may_count(values: Sequence[int]) -> bool:
    return min(values) >= 0 and max(values) > 1


def _greatest(
    unknown: Unknown, symbol: str, proof: Proof, paths: Sequence[Path], solver: Solver
) -> int | None:
    """The least bound that plainly follows from what is known, on every path that has it."""
    knowing = [p for p in paths if any(symbol in node_of(f.body).symbols for f in p.known)]

    def is_at_most(bound: int) -> bool:
        beyond = [Fact(unknown.given), Fact(unknown.term > bound)]
        return all(solver.contradicts([*path.known, *beyond], "") for path in knowing)

    far = 10**6 * (int(max(map(abs, proof.constants), default=0)) + 1) ** 2
    if not knowing or not is_at_most(far):
        return None
    low, high = -1, 0
    while not is_at_most(high):
        low, high = high, min(2 * high + 1, far)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_at_most(middle) else (middle, high)
    return high


def fixed_arguments(case: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The arguments that an inputs function makes a constant, or a list of constant length."""
    for name, value in case.items():
        if type(value) is int:
            yield name, f"{name} = {value}"
        elif kind_of_collection(value) is list and is_plain(value.pieces):
            yield name, f"len({name}) = {len(value.pieces)}"
