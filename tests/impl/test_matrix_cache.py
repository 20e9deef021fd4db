"""The matrix learner's compiled code, with a cache that cannot be read or written."""

import os
import runpy

import numba
import pytest

from halfspec.impl.learners._matrix import caching, descent

KERNEL = """
from numba import njit
from halfspec.impl.learners._matrix.caching import cached

@cached
@njit
def double(x):
    return 2 * x
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """The kernel as a new process would find it."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    (tmp_path / "kernel.py").write_text(KERNEL)
    return lambda: runpy.run_path(str(tmp_path / "kernel.py"), run_name="os")["double"]


def test_the_solver_has_this_cache():
    assert isinstance(descent.descend._cache, caching._ForgivingCache)


@pytest.mark.parametrize(("suffix", "kept"), [("nbi", 0), ("nbi", 30), ("nbc", 0), ("nbc", 200)])
def test_a_damaged_file_costs_one_compile(load, tmp_path, suffix, kept):
    assert load()(2) == 4
    [file] = tmp_path.rglob(f"*.{suffix}")
    os.truncate(file, kept)
    damaged, mended = load(), load()
    assert (damaged(3), mended(4)) == (6, 8)
    assert (len(damaged.stats.cache_hits), len(mended.stats.cache_hits)) == (0, 1)


def test_no_folder_can_be_written_to(load, tmp_path):
    for folder in ("__pycache__", "home"):
        (tmp_path / folder).touch()
    assert load()(2) == 4
    assert not list(tmp_path.rglob("*.nbi"))


def test_the_disk_is_full(load, monkeypatch):
    def refuse(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(numba.core.caching.IndexDataCacheFile, "save", refuse)
    assert load()(2) == 4
