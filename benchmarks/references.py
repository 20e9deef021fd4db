"""What `--against` and `--laws` find. Each audit runs on one core.

regressions  Our own, each against its reference, at the defaults of `--class linear`.
itself       scikit-learn's classifiers against themselves, with one seed for both and with none.
laws         Each library under each law. It needs what `libraries.py` needs.
reports      Bugs from scikit-learn's tracker, in the releases that have them.
"""

import argparse
import os
import secrets
import sys
from importlib import import_module
from pathlib import Path

from libraries import SCIKIT_LEARN, learners

import halfspec
from halfspec._audit.options import LAWS

sys.path.insert(0, str(Path(__file__).with_name("learners")))
from regressed import REGRESSIONS

SHORT = {"hypotheses": "linear", "one_label": "constant", "samples": 300, "effort": 0.2}
FEWER_TREES = {
    "RandomForestClassifier": {"n_estimators": 5},
    "XGBoost": {"n_estimators": 10},
    "LightGBM": {"n_estimators": 10},
}
REPORTS = [
    ("1.5.2", "svm:LinearSVC", {"class_weight": "balanced"}, "weights", {"n": 3}),
    ("1.7.2", "svm:SVC", {"probability": True}, "scores", {"n": 3, "samples": 300}),
    ("1.7.2", "neural_network:MLPClassifier", {"early_stopping": True}, "labels", SHORT),
    ("1.5.2", "linear_model:LogisticRegression", {"solver": "saga"}, "sparse", SHORT),
]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*names):
    row(*names)
    row(*["---"] * len(names))


def timed(learner, **claim):
    """The audit, and the CPU seconds of this process and its workers."""
    started = sum(os.times()[:4])
    result = halfspec.audit(learner, **claim, jobs=1)
    return result, f"{sum(os.times()[:4]) - started:.0f}"


def outcome(result):
    if result.counterexample:
        return f"refuted, {len(result.counterexample.answers):,}"
    return result.sizes[0].verdict


def regressions(options):
    head("Regression", "Reference", "Verdict, points", "Runs", "CPU seconds")
    for new, old in REGRESSIONS:
        result, seconds = timed(new, against=old, hypotheses="linear", seed=options.seed)
        row(new.__name__, old.__name__, outcome(result), result.sizes[0].runs, seconds)


def unseeded(kind, params):
    """The audit seeds NumPy's own generator alike for both sides, so this goes round it."""
    return lambda: kind(**params, random_state=secrets.randbits(31))


def itself(options):
    head("Classifier", "Seeded", "Unseeded", "Runs", "CPU seconds")
    for path in SCIKIT_LEARN:
        module, _, name = path.partition(":")
        kind, params = getattr(import_module(f"sklearn.{module}"), name), FEWER_TREES.get(name, {})
        ways = [kind(**params)]
        if "random_state" in kind().get_params():
            ways.append(unseeded(kind, params))
        audits = [timed(way, against=way, **SHORT, seed=options.seed) for way in ways]
        verdicts = [*(outcome(result) for result, _ in audits), "takes no seed"][:2]
        runs = sum(result.sizes[0].runs for result, _ in audits)
        row(name, *verdicts, runs, sum(int(seconds) for _, seconds in audits))


def laws(options):
    head("Classifier", *LAWS, "CPU seconds")
    for name, learner, flags in learners():
        if options.only and name not in options.only:
            continue
        if name in FEWER_TREES:
            flags = flags | {"params": flags.get("params", {}) | FEWER_TREES[name]}
        if name in ("XGBoost", "LightGBM"):
            flags = flags | {"python": options.python}
        result, seconds = timed(learner, laws="all", **SHORT, **flags, seed=options.seed)
        points = [
            f", {len(s.counterexample.answers):,}" if s.counterexample else "" for s in result.sizes
        ]
        row(name, *map(str.__add__, result.laws.values(), points), seconds)
        keep(options, name, result)


def reports(options):
    head("Release", "Classifier", "Law", "Verdict, points", "CPU seconds")
    for release, path, params, law, claim in REPORTS:
        python = Path(options.releases) / release
        result, seconds = timed(f"sklearn.{path}", params=params, laws=law, python=python, **claim)
        row(release, f"{path.partition(':')[2]}, {params}", law, outcome(result), seconds)
        keep(options, law, result)


def keep(options, name, result):
    if options.keep:
        Path(options.keep, f"{name}.txt").write_text(f"{result}\n", encoding="utf-8")


def main():
    tables = {table.__name__: table for table in (regressions, itself, laws, reports)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("table", choices=tables)
    parser.add_argument("--only", nargs="+", help="these libraries, for the laws")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--python", help="an interpreter with XGBoost and LightGBM, if not this")
    parser.add_argument("--releases", help="a folder with an environment 1.5.2, and one 1.7.2")
    parser.add_argument("--keep", help="a folder for the whole reports")
    options = parser.parse_args()
    tables[options.table](options)


if __name__ == "__main__":
    main()
