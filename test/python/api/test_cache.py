"""The disk cache. An entry that is compiled anew is a new file, so one that stays was a hit."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pooling
from harness import BUILD, run_python

MAX = """
func.func @main(%x: tensor<4xf32>) -> tensor<2xf32> {
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]> : tensor<4xf32> -> tensor<2xf32>
  return %y : tensor<2xf32>
}"""
MIN = MAX.replace("max", "min")
PROGRAM = f"""
import numpy, pooling
assert pooling.compile({MAX!r})(numpy.float32([1, 4, 3, 2])).tolist() == [4, 3]
"""


def run(source, **options):
    return pooling.compile(source, **options)(np.float32([1, 4, 3, 2])).tolist()


def run_process(folder, program=PROGRAM, **variables):
    run_python("-c", program, POOLING_CACHE_DIR=str(folder), **variables)


def entries(folder):
    return {path: path.stat().st_ino for path in folder.rglob("llvmcache-*")}


def test_processes_share_one_entry(tmp_path):
    folder = tmp_path / "new" / "caché folder"
    with ThreadPoolExecutor() as processes:
        list(processes.map(run_process, [folder] * 3))
    written = entries(folder)
    assert len(written) == 1
    assert folder.stat().st_mode & 0o077 == 0
    assert run(MAX, cache=folder) == [4, 3]
    assert entries(folder) == written


def test_threads_share_one_entry(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda _: run(MAX, cache=tmp_path), range(16))) == [[4, 3]] * 16
    assert len(entries(tmp_path)) == 1


def test_what_changes_the_code_changes_the_entry(tmp_path):
    assert run(MAX, cache=tmp_path) == [4, 3]
    assert run(MIN, cache=tmp_path) == [1, 2]
    variants = [{"target": "cuda-emulator"}, {"cpu": "x86-64"}, {"features": "-avx"}]
    for options in variants * 2:
        assert run(MAX, cache=tmp_path, **options) == [4, 3]
    assert run(MAX, cache=tmp_path, threads=1) == [4, 3]
    assert len(entries(tmp_path)) == 2 + len(variants)


def test_another_build_has_other_entries(tmp_path):
    library = (BUILD / "lib/libPooling.so").resolve()
    code = bytearray(library.read_bytes())
    code[code.index(b"\3\0\0\0GNU\0") + 8] ^= 1  # The first byte of the build ID.
    for name in library.parent.glob("libPooling.so*"):
        (tmp_path / name.name).write_bytes(code)
    run(MAX, cache=tmp_path)
    run_process(tmp_path, LD_LIBRARY_PATH=str(tmp_path))
    assert len(entries(tmp_path)) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:20],
        lambda data: data[:-1],
        lambda data: data + b"\0",
        lambda data: bytes(len(data)),
        lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
    ],
    ids=["empty", "short", "cut", "long", "zeros", "one bit"],
)
def test_damaged_entry_is_rebuilt(tmp_path, damage):
    run(MAX, cache=tmp_path)
    (entry,) = entries(tmp_path)
    whole = entry.read_bytes()
    entry.write_bytes(damage(whole))
    assert run(MAX, cache=tmp_path) == [4, 3]
    assert entry.read_bytes() == whole


def test_entry_of_other_code_is_rebuilt(tmp_path):
    run(MAX, cache=tmp_path / "max")
    run(MIN, cache=tmp_path / "min")
    shutil.copy(*entries(tmp_path / "min"), *entries(tmp_path / "max"))
    assert run(MAX, cache=tmp_path / "max") == [4, 3]


def test_folder_that_cannot_be_written_is_harmless(tmp_path):
    (tmp_path / "file").touch()
    for folder in ("file", "file/below", "not UTF-8 \udcff"):
        assert run(MAX, cache=tmp_path / folder) == [4, 3]
    full_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    run_process(tmp_path, full_disk + PROGRAM, PYTHONDONTWRITEBYTECODE="1")
    assert not entries(tmp_path)


def test_refused_source_leaves_nothing(tmp_path):
    with pytest.raises(pooling.Error, match="must be a dense ranked tensor"):
        run("func.func @f(%x: f32) { return }", cache=tmp_path)
    with pytest.raises(pooling.Error, match="cache must be True, False or a folder, but is 3"):
        run(MAX, cache=3)
    assert not list(tmp_path.iterdir())


def test_unused_entries_are_removed(tmp_path):
    last_year = time.time() - 365 * 24 * 3600
    for name in ("llvmcache-old", "other file"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (last_year, last_year))
    run(MAX, cache=tmp_path)
    assert len(entries(tmp_path)) == 1
    assert not (tmp_path / "llvmcache-old").exists()
    assert (tmp_path / "other file").exists()


@pytest.mark.parametrize(
    ("variables", "cache", "expected"),
    [
        ({}, True, ["home/.cache/pooling"]),
        ({"XDG_CACHE_HOME": "{}/xdg"}, True, ["xdg/pooling"]),
        ({"XDG_CACHE_HOME": "relative"}, True, ["home/.cache/pooling"]),
        ({"XDG_CACHE_HOME": "{}/xdg", "POOLING_CACHE_DIR": "{}/own"}, True, ["own"]),
        ({"POOLING_CACHE_DIR": ""}, True, []),
        ({"POOLING_CACHE_DIR": "{}/own"}, False, []),
    ],
)
def test_choice_of_folder(tmp_path, monkeypatch, variables, cache, expected):
    monkeypatch.chdir(tmp_path)
    for name in ("POOLING_CACHE_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {"HOME": "{}/home", **variables}.items():
        monkeypatch.setenv(name, value.format(tmp_path))
    run(MAX, cache=cache)
    assert [entry.parent for entry in entries(tmp_path)] == [tmp_path / path for path in expected]
