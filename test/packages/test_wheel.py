"""The wheel needs nothing but Python, and shares a process with other compilers."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from sections import ROOT, SYSTEM_PATH

EXAMPLE = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]

TOOLS = """
test -z "$(find /usr -name 'libLLVM*' -o -name 'libgomp*' -o -name cc)"
pooling-opt tutorial.mlir --pooling-codegen | grep vector.load > /dev/null
pooling-lsp-server --help | grep EXAMPLES
for triple in x86_64 aarch64 riscv64; do
  pooling-compile tutorial.mlir --triple=$triple-linux-gnu -o pool.o
done
pooling-compile tutorial.mlir --target=cuda --emit=ptx | grep '\\.entry' > /dev/null
pooling-compile tutorial.mlir --target=opencl --chips=mali --emit=opencl | grep kernel > /dev/null
pooling-opt tutorial.mlir --emit-bytecode -o tutorial.mlirbc
for target in cpu reference cuda-emulator rocm-emulator; do
  pooling-run tutorial.mlirbc --target=$target --input 'dense<2.0> : tensor<1x2x16xf32>' |
    grep -Fx 'dense<2.000000e+00> : tensor<1x2x8xf32>'
done
"""
# Each of these has an LLVM of its own, and uses it here.
OTHER_COMPILERS = """
import jax
from triton._C.libtriton import llvm

llvm.init_targets()
assert jax.jit(lambda x: x + 1)(1) == 2
"""
IN_JAX = """
pooled = jax.jit(lambda x: pooling.jax.max_pool(x, (2,), (2,)))(jax.numpy.arange(4.0)[:, None])
assert pooled.tolist() == [[1], [3]]
"""
COUNT_RUNTIMES = """
import numpy as np
pooling.max_pool(np.ones((64, 256, 256), np.float32), (3, 3))
torch.ones(1 << 20).sum()
maps = open("/proc/self/maps").read().split()
print(len({path for path in maps if "/libgomp" in path or "/libomp" in path}))
"""


@pytest.fixture(scope="module")
def in_bare_root(wheel, tmp_path_factory):
    """Runs a script in a Debian 12 that has only Python and the wheel."""
    assert os.geteuid() == 0, "only root can make a root"
    root = tmp_path_factory.mktemp("root")
    packages = "--include=python3,python3-venv"
    subprocess.run(["debootstrap", "--variant=minbase", packages, "bookworm", root], check=True)
    subprocess.run(
        [*PIP, "download", "--dest", root / "wheels", f"{wheel}[jax]", "triton"], check=True
    )
    shutil.copy(ROOT / "examples/tutorial.mlir", root)

    def run(script, text=""):
        isolate = ["unshare", "--fork", "--pid", "--net", "--mount-proc", f"--root={root}"]
        command = [*isolate, "bash", "-euo", "pipefail", "-c", script]
        variables = {"PATH": f"/venv/bin:{SYSTEM_PATH}", "POOLING_CACHE_DIR": ""}
        variables |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "/wheels", "PIP_NO_COMPILE": "0"}
        subprocess.run(command, input=text, text=True, env=variables, check=True)

    run("python3 -m venv /venv; pip install --quiet pooling")
    return run


@pytest.fixture(scope="module")
def packages(wheel, tmp_path_factory):
    """A folder with the wheel in it, for use beside the frameworks of this environment."""
    folder = tmp_path_factory.mktemp("packages")
    subprocess.run([*PIP, "install", "--no-deps", "--target", folder, wheel], check=True)
    return folder


def test_size_and_contents(wheel):
    assert wheel.stat().st_size < 45e6
    names = set(zipfile.ZipFile(wheel).namelist())
    runtimes = re.search(
        r"set\(shared_libraries (.*)\)", (ROOT / "cmake/Install.cmake").read_text()
    )
    assert {f"pooling/lib/lib{name}.so" for name in runtimes[1].split()} <= names
    assert {"pooling/py.typed", "pooling/_native.pyi", "pooling/lib/libgomp.so.1"} <= names
    assert [name for name in names if name.startswith("pooling.libs/") and name[-1] != "/"] == []


def test_auditwheel_confirms_the_tag(wheel, tmp_path):
    subprocess.run([*PIP, "install", "--target", tmp_path, "auditwheel"], check=True)
    command = [sys.executable, "-m", "auditwheel", "show", wheel]
    report = subprocess.check_output(command, text=True, env={"PYTHONPATH": tmp_path})
    tag = re.search(r'platform\s+tag:\s+"(manylinux\w+)"', report)[1]
    assert tag in wheel.name


def test_only_the_c_api_is_exported(packages):
    command = ["nm", "--dynamic", "--defined-only", "-j", packages / "pooling/lib/libPooling.so"]
    symbols = subprocess.check_output(command, text=True).split()
    assert "poolingCompile" in symbols
    assert [symbol for symbol in symbols if not symbol.startswith("pooling")] == []


def test_example_and_tools_in_a_bare_root(in_bare_root):
    in_bare_root("python -", EXAMPLE)
    in_bare_root(TOOLS)


def test_beside_jax_and_triton_in_a_bare_root(in_bare_root):
    in_bare_root("pip install --quiet jax triton")
    in_bare_root("python -", OTHER_COMPILERS + EXAMPLE + IN_JAX)
    in_bare_root("python -", EXAMPLE + OTHER_COMPILERS + IN_JAX)


@pytest.mark.parametrize("order", ["pooling, torch", "torch, pooling"])
def test_one_openmp_runtime_beside_pytorch(order, packages):
    command = [sys.executable, "-c", f"import {order}{COUNT_RUNTIMES}"]
    environment = os.environ | {"PYTHONPATH": packages}
    assert subprocess.check_output(command, text=True, env=environment) == "1\n"


def test_every_op_finds_its_dialects(packages):
    """The wheel has only a part of upstream, which the other tests would not notice."""
    files = ["codegen/test_random_modules", "dialect/test_tosa", "api/test_stored_ir"]
    files += ["standalone/test_mixed_modules"]
    # The tests look for the tools two folders above the package.
    build = packages / "build"
    (build / "python").mkdir(parents=True)
    (build / "python/pooling").symlink_to(packages / "pooling")
    (build / "bin").symlink_to(packages / "pooling/bin")
    paths = f"pythonpath={build}/python bench bench/gpu test/python/support"
    command = [sys.executable, "-m", "pytest", "-q", "--cases=24", "--override-ini", paths]
    subprocess.run([*command, *(f"test/python/{file}.py" for file in files)], cwd=ROOT, check=True)


def test_the_gpu_bundle_checks_the_routes(wheel, tmp_path):
    options = ["--target=cuda-emulator", "--cases=^$", "--rows=^$", "--wheels", wheel]
    subprocess.run([sys.executable, ROOT / "bench/gpu/pack.py", tmp_path, *options], check=True)
    subprocess.run([sys.executable, "-E", "run.py", "--check-only"], cwd=tmp_path, check=True)
    checks = json.loads((tmp_path / "results.json").read_text())["checks"]
    assert checks["route_backend_last"] == ""
