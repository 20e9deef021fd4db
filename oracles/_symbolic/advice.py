"""What would help, for each kind of cause that stops a proof."""

import re

_EXACT = "Use Fraction, with ln, exp and sqrt from halfspec.spec.arithmetic."
_ADVICE = {
    r"numpy|ndarray": "Use lists of Fractions, with sum and zip.",
    r"float|math\.(log|exp|sqrt|pow)": _EXACT,
    r"cache": "Prove it of the function without its cache.",
    r"iterator|generator": "Make it a list first.",
    r"private name": "Give it one underscore.",
    r"source": "Define the function in a file or a notebook cell, and import that afresh.",
    r"recursion": "Write it as a loop with an invariant.",
    r"unknown order|\bset\b": "Use a list.",
    r"divisor": "Assume that it is not 0, or say so in an invariant.",
    r"index|length|values to unpack": "Give the lengths, by Size or in an invariant.",
    r"\bclass\b|attribute|special method": "Use a plain class or a dataclass, without hooks.",
    r"\bchange\b": "Build a new value instead.",
    r"may be false": "If it is true, add a step towards it with `and`, or strengthen an invariant.",
    r"\bmay\b": "If no input does this, say why in an assumption or an invariant.",
}


def advice_on(cause: str) -> str:
    found = (advice for pattern, advice in _ADVICE.items() if re.search(pattern, cause))
    return next(found, "Write it with the constructs that the manual lists under Proofs.")
