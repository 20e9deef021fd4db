"""Kernels get what they are given, and no state of the cache changes an answer."""

import errno
import math
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from halfspec.oracles import OracleError
from halfspec.oracles._compiled import Kernel, cache

SOURCE = """
import math
from halfspec.oracles._compiled.compiler import kernel

@kernel
def double(x):
    return 2 * x

@kernel
def mixed(table, bounds, flag):
    table[1, 0] = bounds.steps[2]
    return not flag, table[0, 1] + bounds.least, math.exp(bounds.scale), flag

@kernel
def fails(x):
    if x:
        raise ValueError

@kernel
def prints(x):
    print(x)
"""


class Bounds(NamedTuple):
    least: int
    steps: np.ndarray
    scale: float


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "toy_kernels.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("HALFSPEC_CACHE", str(tmp_path / "cache"))
    return "toy_kernels"


def test_arguments_and_results_of_every_type(module):
    mixed = Kernel(module, "mixed")
    table = np.arange(12, dtype=np.int16).reshape(3, 4)[:, ::2]
    bounds = Bounds(-(2**62), np.array([7, 8, 9], dtype=np.uint8), 0.5)
    assert mixed(table, bounds, True) == (False, 2 - 2**62, pytest.approx(math.exp(0.5)), True)
    assert table[1, 0] == 9
    double = Kernel(module, "double")
    assert (double(np.int8(-100)), double(0.25)) == (-200, 0.5)
    with pytest.raises(OverflowError):
        double(2**63)
    with pytest.raises(TypeError, match="cannot take list"):
        double([1])


def test_an_exception_is_not_taken_for_a_result(module):
    assert Kernel(module, "fails")(0) is None
    with pytest.raises(OracleError):
        Kernel(module, "fails")(1)


def test_a_kernel_that_needs_numba_to_run_is_refused(module):
    with pytest.raises(TypeError, match="needs numba's runtime"):
        Kernel(module, "prints")(1)


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-40], lambda b: b[:-300] + bytes(300), lambda b: b[::-1]]
)
def test_a_damaged_entry_is_replaced(module, damage):
    Kernel(module, "double")(1)
    (entry,) = cache.folder().iterdir()
    whole = entry.read_bytes()
    entry.write_bytes(damage(whole))
    assert Kernel(module, "double")(21) == 42
    assert entry.read_bytes() == whole


def test_a_full_disk_leaves_nothing_behind(module, monkeypatch):
    def refuse(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    assert Kernel(module, "double")(21) == 42
    assert not list(cache.folder().iterdir())


def test_a_folder_that_cannot_be_made(module, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert Kernel(module, "double")(21) == 42


def test_a_copy_elsewhere_shares_the_code_and_an_edit_does_not(module, tmp_path):
    Kernel(module, "double")(1)
    program = (
        "import sys; from halfspec.oracles._compiled import Kernel;"
        "print(Kernel('toy_kernels', 'double')(21), 'numba' in sys.modules)"
    )
    for name, source, expected in [
        ("copy", SOURCE, "42 False\n"),
        ("edit", SOURCE.replace("2 * x", "3 * x"), "63 True\n"),
    ]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "toy_kernels.py").write_text(source)
        command = [sys.executable, "-c", program]
        assert subprocess.check_output(command, cwd=tmp_path / name, text=True) == expected


def test_the_key_covers_what_a_kernel_imports():
    sources = cache._sources("halfspec.oracles._cube.dense_kernel")
    names = {name.rpartition(".")[2] for name in sources}
    assert names >= {"dense_kernel", "simd", "vectors", "compiler", "calling"}


@pytest.mark.parametrize("part", ["entry", "kernels", "cache"])
@pytest.mark.parametrize("mode", [0o777, 0o770])
def test_code_that_others_could_have_written_is_not_loaded(module, part, mode):
    Kernel(module, "double")(1)
    (entry,) = cache.folder().iterdir()
    assert cache.read(entry.name)
    {"entry": entry, "kernels": entry.parent, "cache": entry.parent.parent}[part].chmod(mode)
    assert cache.read(entry.name) is None
    assert Kernel(module, "double")(21) == 42


def test_code_of_another_user_is_not_loaded(module):
    if os.geteuid() != 0:
        pytest.skip("only root can give a folder away")
    Kernel(module, "double")(1)
    (entry,) = cache.folder().iterdir()
    os.chown(cache.folder(), 4321, -1)
    assert cache.read(entry.name) is None


def test_a_loose_umask_and_a_sticky_folder_keep_the_cache(module):
    before = os.umask(0)
    try:
        Kernel(module, "double")(1)
    finally:
        os.umask(before)
    (entry,) = cache.folder().iterdir()
    assert cache.read(entry.name)
    cache.folder().parent.chmod(0o1777)
    assert cache.read(entry.name)


@pytest.mark.slow
def test_compiling_is_not_timed_and_needs_no_jit(real_cli, root, tmp_path):
    settings = {"HALFSPEC_CACHE": str(tmp_path / "cache"), "NUMBA_DISABLE_JIT": "1"}
    run = real_cli("erm", root / "examples/exam.csv", "--time-limit", 3, "--json", **settings)
    assert (run.returncode, run.json["cost"]) == (0, 9)
    assert list((tmp_path / "cache/kernels").iterdir())
