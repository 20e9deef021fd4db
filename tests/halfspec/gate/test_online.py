"""The gate's operations for online learners."""

import sys

import halfspec


def gate(path):
    command = halfspec.Command([sys.executable, path])
    only = ["online.conjunction-n10", "online.tree-n5"]
    return halfspec.gate(command, only=only, effort=0.2, jobs=1).to_json()


def test_a_sound_learner_passes_for_the_classes_that_it_takes(root):
    run = gate(root / "examples/elimination.py")
    assert (run["verdict"], run["passed"], len(run["unsupported"])) == ("passed", 1, 1)


def test_a_bound_that_is_too_low_fails_with_a_sequence(root, write):
    source = (root / "examples/elimination.py").read_text().replace('["n"] + 1}', '["n"] // 2}')
    (failure,) = gate(write("boastful.py", source))["failures"]
    assert (failure["kind"], failure["got"]["counterexample"]["mistakes_made"]) == ("refuted", 6)
