"""A learner that misbehaves can neither take the audit down nor pass it."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

import halfspec

ON_ONE_CLASS = """
    def fit(self, X, y):
        if len(set(y.tolist())) == 1:
            {}
        return super().fit(X, y)
"""


def kinds(audit):
    return {finding.kind for finding in audit.findings}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("raise KeyError('boom')", "crash"),
        ("raise KeyboardInterrupt", "crash"),
        ("sys.exit(0)", "quit"),
        ("os._exit(0)", "quit"),
        ("ctypes.string_at(0)", "crash"),
        ("time.sleep(100)", "hang"),
    ],
)
def test_the_search_goes_on_past_a_breakdown(learner, quick, statement, kind):
    audit = quick(learner(ON_ONE_CLASS.format(statement)), fit_timeout=1, effort=0.02)
    (finding,) = audit.findings
    assert (audit.verdict, finding.kind, finding.stage) == ("error", kind, "fit")
    assert len({y for _, y in finding.sample}) == 1
    assert audit.sizes[0].is_complete


def test_a_refutation_outranks_a_crash(learner, quick):
    wrong = "\n    def decide(self, plus, minus, rng): return np.ones_like(plus)"
    audit = quick(learner(ON_ONE_CLASS.format("raise ValueError") + wrong))
    assert (audit.verdict, kinds(audit)) == ("refuted", {"crash"})


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("def predict(self, X): return np.full(len(X), np.nan)", "labels"),
        ("def predict(self, X): return (self.label(X) + 1) // 2", "labels"),
        ("def predict(self, X): return self.label(X) > 0", "labels"),
        ("def predict(self, X): return self.label(X)[1:]", "labels"),
        ("def predict(self, X): pass", "labels"),
        ("def fit(self, X, y): super().fit(X, y); y[:] = -y", "modified-input"),
        ("def predict(self, X): y = self.label(X); X += 1; return y", "modified-input"),
        ("def unseen(self, keys): return 1 if len(keys) > 1 else -1", "batch-dependent"),
        (
            "def decide(self, plus, minus, rng):\n"
            "    self.coin = np.random.choice([1, -1])\n"
            "    return super().decide(plus, minus, rng)\n"
            "def unseen(self, keys): return self.coin",
            "nondeterministic",
        ),
        ("def sample_size(self, *_): return -3", "sample-size"),
    ],
)
def test_a_breach_of_the_contract_is_found(learner, quick, body, kind):
    audit = quick(learner(body), samples=None if kind == "sample-size" else 2000)
    assert (audit.verdict, kinds(audit)) == ("error", {kind})


def test_what_a_learner_prints_stays_out_of_the_json(learner, cli):
    target = learner("def unseen(self, keys): print('{'); os.write(1, b'\\xff'); return 1")
    run = cli("audit", target, "--n", 2, "--effort", 0.05, "--json")
    assert (run.returncode, run.json["verdict"], run.stderr) == (0, "passed", "")


def test_proper_and_erm_are_separate_checks(zoo, quick):
    table, linear = zoo("sound").Table, zoo("faulty").LeastSquares
    assert kinds(quick(table, proper=True, erm=True)) == {"improper"}
    assert kinds(quick(linear, proper=True, erm=True)) == {"not-erm"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ("print('hello world')", "protocol"),
        ("print('[]')", "protocol"),
        ("sys.exit()", "quit"),
        ("""print('{"unsupported": "no"}')""", "unsupported"),
    ],
)
def test_a_program_that_breaks_the_protocol_is_a_finding(write, quick, reply, kind):
    hello = """print('{"ops": ["fit", "predict"]}')"""
    script = write("p.py", f"import sys\ninput(); {hello}\nfor _ in sys.stdin: {reply}")
    audit = quick(halfspec.Command([sys.executable, "-u", script]), effort=0.01)
    assert (audit.verdict, kinds(audit)) == ("error", {kind})


def test_a_template_is_not_given_to_a_shell(tmp_path, quick):
    mark = tmp_path / "mark"
    audit = quick(halfspec.TrainPredict(f"true {{train}} ; touch {mark}", "true {test} {out}"))
    assert (kinds(audit), mark.exists()) == ({"quit"}, False)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_audit(learner, tmp_path, number):
    mark = tmp_path / "started"
    target = learner(f"""
        def fit(self, X, y):
            subprocess.Popen(["sleep", "100"], start_new_session=True)
            open({str(mark)!r}, "w").close()
            time.sleep(100)
    """)
    command = [sys.executable, "-m", "halfspec", "audit", target, "--jobs", "1"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as audit:
        while not mark.exists():
            assert audit.poll() is None
            time.sleep(0.05)
        descendants = psutil.Process(audit.pid).children(recursive=True)
        audit.send_signal(number)
        printed = audit.stdout.read()
    _, alive = psutil.wait_procs(descendants, timeout=10)
    assert len(descendants) == 3
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    if number == signal.SIGINT:
        assert (audit.returncode, "Inconclusive" in printed) == (3, True)


def test_a_time_limit_gives_no_verdict(learner, quick):
    audit = quick(learner("def fit(self, X, y): time.sleep(100)"), time_limit=1)
    assert (audit.verdict, bool(audit)) == ("inconclusive", False)
