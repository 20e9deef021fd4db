"""The manual's page of claims and errata."""

import re
from collections.abc import Sequence

from halfspec._core.text import printable
from halfspec._verify.results import CheckInfo, ClaimInfo

_INTRODUCTION = """\
# Claims and errata

<!-- `make docs` writes this page from the registry. Edit spec/claims and evidence. -->

The sources are *More data speeds up training time in learning halfspaces over sparse vectors*, by
Amit Daniely, Nati Linial and Shai Shalev-Shwartz (2013), and lecture 6 of Rocco Servedio's course,
of 22 February 2007, with notes by Andrew Wan. The statements here are in our own words.

A clause has three distinct variables, sign(0) = +1, and sample sizes are rounded up. The checks
listed are the quick profile's. [Verifying the claims](../how-to/verify.md) explains the terms.
"""


def _escaped(text: str) -> str:
    return re.sub(r"([\\*_|<\[`])", r"\\\1", text)


def _link(claim: ClaimInfo) -> str:
    return f"[`{claim.id}`](#{claim.id.replace('.', '')})"


def _proof(claim: ClaimInfo) -> str:
    if "proved" in claim.evidence:
        return "**the whole claim**"
    return "a step" if "lemma" in claim.evidence else "no"


def _row(check: CheckInfo) -> str:
    sensitivity = f". Sensitivity: {check.sensitivity}" if check.sensitivity else ""
    return f"| {check.evidence} | {_escaped(check.scope + sensitivity)} |"


def claims_page(claims: Sequence[ClaimInfo]) -> str:
    lines = [_INTRODUCTION, "| Claim | Status | Proved | Source |", "| --- | --- | --- | --- |"]
    lines += [f"| {_link(c)} | {c.status} | {_proof(c)} | {_escaped(c.source)} |" for c in claims]

    errata = [claim for claim in claims if claim.status == "erratum"]
    if errata:
        lines += ["", "## Errata", "", "Each run computes a counterexample to what is printed.", ""]
        lines += [f"- {_link(claim)}: {_escaped(claim.note)}" for claim in errata]

    lines += ["", "## The claims"]
    for claim in claims:
        lines += ["", f"### {claim.id}", "", f"> {_escaped(claim.statement)}"]
        if claim in errata:
            lines += ["", "This is the corrected statement. See [Errata](#errata)."]
        elif claim.note:
            lines += ["", _escaped(claim.note)]
        if claim.checks:
            lines += ["", "| Evidence | Checked |", "| --- | --- |"]
            lines += map(_row, claim.checks)
        if claim.untested:
            lines += ["", f"Not shown: {_escaped(claim.untested)}"]
        if claim.faults:
            lines += ["", f"Mutants: {_escaped('; '.join(claim.faults))}."]
    return printable("\n".join(lines), keep_lines=True)
