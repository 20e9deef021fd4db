"""Writing a random program, by filling the holes of the grammar."""

import random
import re

from .grammar import BRANCHES, DEFINITIONS, IMPORTS, LEAVES, PROGRAM, TOPICS, VARIABLES

HOLE = re.compile(r"<([a-z]+)((?: [\w.]+)*)>")
DEPTH = 2


def write_program(topic, number):
    """The number is the seed, and successive ones go through the topic's statements."""
    rng = random.Random(f"{topic} {number}")
    statements = [TOPICS[topic][number % len(TOPICS[topic])]]
    if rng.random() < 1 / 3:
        statements.insert(rng.randint(0, 1), "<statement>")
    body = "\n".join(statements).replace("\n", "\n    ")
    program = filled(PROGRAM.replace("<body>", body), rng, VARIABLES, DEPTH)
    needed = [text for name, text in DEFINITIONS.items() if re.search(rf"\b{name}\b", program)]
    return "\n".join([IMPORTS, *(filled(text, rng, {}, 1) for text in needed), program])


def filled(template, rng, variables, depth):
    def fill(hole):
        kind, bound = hole[1], hole[2].split()
        # Newly bound names are favoured, or most bodies would ignore them.
        known = {**variables, "int": [*variables.get("int", ()), *bound * 3]}
        text = filled(choice_for(kind, rng, known, depth), rng, known, depth - 1)
        line = template[: hole.start()].rpartition("\n")[2]
        return text.replace("\n", "\n" + " " * (len(line) - len(line.lstrip())))

    return HOLE.sub(fill, template)


def choice_for(kind, rng, variables, depth):
    if kind == "block":
        return "\n".join(["<statement>"] * rng.randint(1, 2))
    if kind in BRANCHES and rng.random() < depth / 4 + (kind == "statement" and depth > 0):
        return rng.choice(BRANCHES[kind])
    if variables.get(kind) and rng.random() < (1 / 4 if kind == "bool" else 4 / 5):
        return rng.choice(variables[kind])
    return rng.choice(LEAVES[kind])
