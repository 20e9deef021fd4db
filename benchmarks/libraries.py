"""What the audit of `--class linear` finds in well-known classifiers, under each noise model.

Each runs with its default parameters, at n = 2, ε = δ = 0.1 and the default sample size. None of
them claims these guarantees. It needs the `bench` extra, and LIBLINEAR's commands on the path.
"""

import argparse

import halfspec

CLAIMS = {
    "No noise": {"realizable": True},
    "Random, 0.2": {"noise": "random:0.2"},
    "Massart, 0.2, to η + ε": {"noise": "massart:0.2", "bound": "eta"},
    "Agnostic": {},
}
SCIKIT_LEARN = [
    "linear_model:LogisticRegression",
    "svm:LinearSVC",
    "linear_model:Perceptron",
    "linear_model:RidgeClassifier",
    "discriminant_analysis:LinearDiscriminantAnalysis",
    "svm:SVC",
    "naive_bayes:GaussianNB",
    "neighbors:KNeighborsClassifier",
    "tree:DecisionTreeClassifier",
    "ensemble:RandomForestClassifier",
]


def learners():
    for name in SCIKIT_LEARN:
        yield name.partition(":")[2], f"sklearn.{name}", {}
    yield "XGBoost", "xgboost:XGBClassifier", {"labels": "01", "params": {"n_jobs": 1}}
    yield "LightGBM", "lightgbm:LGBMClassifier", {"params": {"n_jobs": 1, "verbose": -1}}
    train, predict = (
        "liblinear-train -q -B 1 {train} {model}",
        "liblinear-predict -q {test} {model} {out}",
    )
    yield "LIBLINEAR", halfspec.TrainPredict(train, predict), {}


def cell(result):
    if not result.counterexample:
        return {"inconclusive": "out of time"}.get(result.verdict, result.verdict)
    size, points = result.sizes[0], len(result.counterexample.answers)
    is_noise = size.without_noise and not size.without_noise.failures
    return f"{points:,}" + (" †" if is_noise else "") + ("" if size.is_complete else " ‡")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="for each audit")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    shared = {"hypotheses": "linear", "one_label": "constant", "jobs": options.jobs}
    print(f"| Classifier | {' | '.join(CLAIMS)} |\n|{' --- |' * (len(CLAIMS) + 1)}")
    for name, learner, flags in learners():
        results = [
            halfspec.audit(learner, **shared, **claim, **flags, time_limit=options.seconds)
            for claim in CLAIMS.values()
        ]
        print(f"| {name} | {' | '.join(map(cell, results))} |", flush=True)
    print("\nEach number is the points of a counterexample.")
    print("† The noise is the cause. ‡ The time ran out while shrinking.")


if __name__ == "__main__":
    main()
