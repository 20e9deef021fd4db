"""What a proof takes on trust."""

AXIOMS: dict[str, str] = {}
