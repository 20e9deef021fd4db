"""Whole files of claims: those that once got a wrong verdict, the examples and the tutorial."""

import re
import shutil

import pytest

import halfspec

FALSE = ["cache", "induction", "lazy", "len", "mangling", "scope", "setattr"]


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_never_proved(cli, inputs, name):
    run = cli("verify", "false.*", "--load", inputs / f"false_{name}.py", "--jobs", 1, "--json")
    (claim,) = run.json["claims"]
    assert (run.returncode, claim["proof"], claim["for_all"]) == (1, None, [])


def test_ceil_is_what_its_proof_takes_it_for(inputs):
    module = halfspec.extend.load(inputs / "false_ceil.py")
    assert module.is_least(**module.COUNTEREXAMPLE)


def test_a_proof_within_bounds_shows_them(cli, inputs):
    file = inputs / "false_bounded.py"
    assert "n: an integer ≥ 0 and ≤ 9" in cli("explain", file, "--json").json["for_all"]
    for command in "verify", "explain":
        assert "every size" not in cli(command, file).stdout


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_users_proofs_work_on_any_number_of_jobs(cli, inputs, jobs):
    run = cli("verify", inputs / "two_proofs.py", "--jobs", jobs, "--json")
    assert [claim["proof"] for claim in run.json["claims"]] == ["proved", "proved"]


def test_a_tail_bound_that_is_too_small_is_refuted(cli, inputs):
    run = cli("verify", inputs / "weak_tail.py", "--json")
    assert (run.returncode, run.json["claims"][0]["status"]) == (1, "refuted")


@pytest.mark.slow
def test_a_textbooks_code_is_tested_as_it_is_written(inputs, stated, tmp_path):
    shutil.copy(inputs / "textbook.py", tmp_path)
    file = stated("""
        import textbook

        Count = Annotated[int, Ge(1)]
        Bits = Annotated[list[Literal[0, 1]], Size("n")]
        Signs = Annotated[list[Literal[1, -1]], Size("n")]
        Losses = Annotated[list[Annotated[float, Ge(0), Le(1)]], Size("n")]

        @claim("book.novikoff")
        def novikoff(n: Count, u: Signs, xs: Annotated[list[Signs], MinLen(1)]):
            ys = np.sign(np.array(xs) @ u)
            hypothesis.assume(ys.all())
            return textbook.perceptron(xs, ys) <= n * np.dot(u, u)

        @claim("book.halving")
        def halving(n: Count, H: Annotated[list[Bits], MinLen(1)]):
            return textbook.halving(H, H[0], range(n)) <= np.log2(len(H))

        @claim("book.hedge")
        def hedge(n: Count, losses: Annotated[list[Losses], MinLen(1)]):
            best = np.sum(losses, axis=0).min()
            return textbook.hedge(losses, 0.5) <= best + 2 * np.log(n) + len(losses) / 16

        @claim("book.vc")
        def vc(n: Count, H: Annotated[list[Bits], MinLen(1)]):
            return 2 ** textbook.vc(H, n) <= len(H)

        @claim("book.adaboost")
        def adaboost(n: Count, margins: Annotated[list[Signs], MinLen(1)]):
            error, es = textbook.adaboost(margins)
            return error <= np.prod([2 * np.sqrt(e * (1 - e)) for e in es]) + 1e-9
    """)
    assert [claim.status for claim in halfspec.verify(file, jobs=2).claims] == ["holds"] * 5


def test_a_plan_may_describe_a_proofs_inputs_by_a_function(checked):
    result = checked("""
        from halfspec import spec

        @claim("my.odd", source="My notes")
        def is_odd(w: list[int], i: int, halfspace: UnderTest[object]) -> bool:
            h = halfspace(w)
            return w[i - 1] == 0 or h((-i,)) == -h((i,))

        def inputs(some: Some) -> dict:
            n = some.integer("n", least=1)
            w = [some.integer("w", j) for j in range(n)]
            return {"w": w, "i": some.integer("i", least=1, most=n)}

        @plan_for("my.odd")
        def plan(profile):
            biased = Mutant("a bias", halfspace=lambda w: spec.Halfspace(w, bias=1))
            return Plan({"halfspace": spec.Halfspace}, [Symbolic(is_odd, "all", inputs)], [biased])
    """)
    assert (result.proof, result.mutants_caught, result.bounded) == ("proved", 1, ())


TWINS = {
    "novikoff": ("(radius / margin) ** 2", "radius / margin"),
    "halving": ("2 ** halving", "3 ** halving"),
    "hedge": ("len(rounds) / 8", "len(rounds) / 100"),
    "sauer": ("sum(comb(n, i) for i in range(d + 1))", "2**d"),
    "adaboost": ("2 * math.sqrt(e * (1 - e))", "2 * e"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", TWINS)
def test_an_example_holds(root, name):
    (result,) = halfspec.verify(root / f"examples/claims/{name}.py").claims
    assert result.status == "holds"
    assert {"exhaustive", "randomized"} <= set(result.evidence)


@pytest.mark.parametrize("name", TWINS)
def test_the_false_twin_of_an_example_is_refuted(root, write, name):
    text = (root / f"examples/claims/{name}.py").read_text(encoding="utf-8")
    (result,) = halfspec.verify(write("twin.py", text.replace(*TWINS[name]))).claims
    left, right = (side.value for side in result.values)
    assert (result.status, left > right) == ("refuted", True)


@pytest.mark.slow
def test_the_tutorial_shows_real_output(root, real_cli, write):
    page = (root / "docs/tutorials/first-claim.md").read_text(encoding="utf-8")
    code, codes = "", []
    for kind, block in re.findall(r"```(python|console)\n(.*?)```", page, re.DOTALL):
        if kind == "python":
            write("notes.py", code := f"{code}\n{block}")
            continue
        command, *shown = block.splitlines()
        run = real_cli(*command.split()[2:])
        codes.append(run.returncode)
        patterns = [".*".join(map(re.escape, line.split("..."))) for line in shown]
        assert [p for p in patterns if not re.search(f"^{p}$", run.stdout, re.MULTILINE)] == []
    assert codes == [0, 1, 0, 0]
    assert len(list(filter(None, code.splitlines()))) < 30
