"""The pages, as headless Chromium shows them."""

import json
import re
import shutil
import subprocess
import sys
from html import escape, unescape

import pytest

import halfspec

HOSTILE = "<img src=x onerror=alert(1)></pre><script>$x_$&amp;"
# Frames, since Chromium's own window cannot be as narrow as a phone.
MEASURE = """<body>{frames}<pre id="out"></pre><script>
onload = () => out.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(f => {{
  const page = f.contentDocument;
  return {{
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    text: page.body.textContent,
    scripts: page.scripts.length,
    images: [...page.images].map(image => image.naturalWidth > 0),
    fetched: f.contentWindow.performance.getEntriesByType("resource").length,
    cells: page.querySelectorAll("svg rect").length,
  }};
}}));
</script>"""


def results(write):
    class Rude:
        def fit(self, X, y):
            if len(set(y.tolist())) == 1:
                raise ValueError(HOSTILE)

        def predict(self, X):
            return [1] * len(X)

    Rude.__name__ = HOSTILE
    adapter = write("a.py", f"def example(request):\n    raise KeyError({HOSTILE!r})")
    return {
        "verify": halfspec.verify(["matrix.staircase-submatrix", "hardness.*"], jobs=1),
        "audit": halfspec.audit(Rude, n=3, samples=500, jobs=1),
        "gate": halfspec.gate(adapter, only=["example.paper"]),
        "tradeoff": halfspec.tradeoff([Rude], standard=False, n=[4], families=["parity"], jobs=1),
    }


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_each_page_fits_works_offline_and_keeps_text_as_text(write, tmp_path):
    pages = {job: halfspec.html_report(result) for job, result in results(write).items()}
    shown = [(job, width) for job in pages for width in (360, 1200)]
    frames = "".join(
        f'<iframe width={w} srcdoc="{escape(pages[job])}"></iframe>' for job, w in shown
    )
    harness = write("harness.html", '<meta charset="utf-8">' + MEASURE.format(frames=frames))
    options = ["--headless", "--no-sandbox", f"--user-data-dir={tmp_path}/profile", "--dump-dom"]
    dom = subprocess.run(
        ["chromium", *options, harness], capture_output=True, encoding="utf-8"
    ).stdout
    measured = json.loads(unescape(re.findall(r'<pre id="out">(.*?)</pre>', dom, re.DOTALL)[-1]))

    for (job, _), page in zip(shown, measured, strict=True):
        assert (page["overflow"], page["scripts"], page["fetched"]) == (0, 0, 0), job
        assert page["images"] == ([True, True] if job == "tradeoff" else [])
        assert (HOSTILE in page["text"]) == (job != "verify")
        assert page["cells"] == (12 * 12 + 3 * 3 if job == "verify" else 0)
    assert "The witness" in measured[2]["text"]


@pytest.mark.parametrize(
    "command",
    [
        ["verify", "domain.size"],
        ["audit", "table", "--time-limit", 0],
        ["gate", "--command", f"{sys.executable} -m halfspec serve", "--only", "example.paper"],
    ],
    ids=lambda command: command[0],
)
def test_each_command_writes_its_page(cli, tmp_path, command):
    cli(*command, "--html", "page.html")
    assert f"<h1>halfspec {command[0]}" in (tmp_path / "page.html").read_text(encoding="utf-8")
