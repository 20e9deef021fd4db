"""What the operations that an audit judges have in common."""

from typing import Any

from halfspec._core.stored import Whole
from halfspec._gate.cases import Case
from halfspec._gate.operation import Subject
from halfspec._learners.messages import Json, Unsupported, Wrong, read


def declared(reply: Json, field: str, least: int, most: int) -> int:
    """The samples or the mistakes that an implementation claims to need."""
    try:
        number = read(reply, field, Whole)
    except Wrong as wrong:
        raise Wrong(str(wrong), reply) from None
    if number < least:
        raise Wrong(f"it declares {number} {field}", reply)
    if number > most:
        raise Unsupported(f"it declares more than the {most:,} {field} that we run to")
    return number


def pass_audit(subject: Subject, case: Case, share: float = 1, **claim: Any) -> None:
    from halfspec._audit.api import audit

    result = audit(
        subject.command,
        **claim,
        effort=subject.options.effort * share,
        fit_timeout=subject.options.timeout,
        # A case that a baseline can name must have the same outcome under every --seed.
        seed=subject.options.seed if case.is_fresh else 0,
        jobs=subject.options.jobs,
    )
    (size,) = result.sizes
    if size.broken_runs == size.runs and {f.kind for f in size.findings} == {"unsupported"}:
        raise Unsupported(size.findings[0].message)
    if not result.passed:
        kind = "refuted" if result.counterexample else result.findings[0].kind
        raise Wrong(str(result), result.to_json(), kind)
