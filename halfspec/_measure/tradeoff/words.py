"""A curve in a few words, for the table, the page and the picture."""

from typing import Any


def growth(curve: dict[str, Any]) -> str:
    if curve["exponent"] is not None:
        low, high = curve["interval"]
        part = "" if curve["status"] == "learnt" else ", where it got there"
        return f"n^{curve['exponent']:.2f} ({low:.2f} to {high:.2f}){part}"
    words = {"never": "never learns", "timeout": "ran out of time", "error": "broke down"}
    return words.get(curve["status"], "too few points")
