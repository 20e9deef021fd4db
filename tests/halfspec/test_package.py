"""The import rules, the exports and the manual."""

import doctest
import importlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import halfspec

PAGES = [
    *sorted(Path(__file__).parents[2].glob("*.md")),
    *sorted(Path(__file__).parents[2].glob("docs/**/*.md")),
]


def lint_imports(root, site):
    program = Path(sys.executable).with_name("lint-imports")
    command = [program, "--no-cache", "--config", root / "pyproject.toml"]
    return subprocess.run(command, cwd=site, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "line", "is_allowed"),
    [
        ("impl/_occam.py", "import halfspec.spec.bounds", True),
        ("impl/_occam.py", "import halfspec.oracles", False),
        ("oracles/_val/by_z3.py", "from halfspec.impl import occam", False),
        ("spec/claims/pac.py", "from halfspec import impl", False),
        ("oracles/_beta.py", "import halfspec.strategies", False),
        ("impl/__init__.py", "from halfspec import val", False),
        ("impl/_occam.py", "import oracles", False),
        ("spec/models.py", "import numpy", False),
    ],
)
def test_the_import_rules_catch_a_planted_violation(root, planted, file, line, is_allowed):
    run = lint_imports(root, planted(file, "\nfrom ", f"\n{line}\nfrom "))
    assert (run.returncode, "BROKEN" in run.stdout) == ((0, False) if is_allowed else (1, True))


@pytest.mark.parametrize("module", ["halfspec.spec", "halfspec._cli", "halfspec.oracles"])
def test_heavy_libraries_load_only_when_used(module):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"cvxpy", "hypothesis", "joblib", "numpy", "pysat", "rich", "z3"}


@pytest.mark.parametrize(
    "name",
    [
        "extend",
        "spec",
        "spec.arithmetic",
        "spec.chance",
        "impl",
        "impl.learners",
        "oracles",
        "strategies",
    ],
)
def test_every_export_exists_and_is_in_the_manual(root, name):
    module = importlib.import_module(f"halfspec.{name}")
    manual = (root / "docs/reference/python.md").read_text(encoding="utf-8")
    assert all(hasattr(module, export) for export in module.__all__)
    assert f".. automodule:: halfspec.{name}\n" in manual


def test_each_name_at_the_top_stands_under_one_task(root):
    manual = (root / "docs/reference/python.md").read_text(encoding="utf-8")
    listed = " ".join(re.findall(r"\.\. exports:: (.*)", manual)).split()
    homes = {getattr(halfspec, name).__module__.split(".")[1] for name in halfspec.__all__}
    assert sorted(listed) == sorted(homes)


def test_the_page_of_claims_is_current(root, cli):
    page = (root / "docs/reference/claims.md").read_text(encoding="utf-8")
    assert cli("claims", "--markdown").stdout == page, "run `make docs`"


def code_blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", path.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_links_and_python_examples_work(page):
    text = "\n".join(code_blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
    assert doctest.DocTestRunner().run(examples) == (0, len(re.findall("(?m)^>>>", text)))
    prose = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    for file, section in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / (file or page.name)
        assert target.exists()
        assert not section or section in anchors(target)


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/tutorials/gap.md"])
def test_a_page_shows_real_output(root, real_cli, write, tmp_path, page):
    write("mine.py", "\n".join(code_blocks(root / page, "python")))
    shutil.copytree(root / "examples", tmp_path / "examples")
    shutil.copy(root / "examples/exam.csv", tmp_path)
    blocks = code_blocks(root / page, "console")
    assert len(blocks) >= 3
    for block in blocks:
        command, *shown = block.splitlines()
        printed = real_cli(*command.split()[2:]).stdout.splitlines()
        assert [line for line in shown if line not in [*printed, "..."]] == []


def test_the_example_of_a_new_claim_holds(root, real_cli, write):
    blocks = code_blocks(root / "docs/how-to/adding-a-claim.md", "python")
    file = write("mine.py", "\n".join(blocks))
    run = real_cli("verify", "table.beats-*", "*.is-odd", "--load", file, "--jobs", 1, "--json")
    found = {(claim["id"], claim["status"], claim["proof"]) for claim in run.json["claims"]}
    assert found == {
        ("table.beats-halfspaces", "holds", None),
        ("halfspace.is-odd", "holds", "proved"),
    }


@pytest.mark.slow
@pytest.mark.parametrize("page", ["docs/how-to/proving.md", "docs/how-to/proving-probabilities.md"])
def test_a_guides_claims_are_proved(root, real_cli, write, page):
    file = write("mine.py", "\n".join(code_blocks(root / page, "python")))
    assert {claim["proof"] for claim in real_cli("verify", file, "--json").json["claims"]} == {
        "proved"
    }
