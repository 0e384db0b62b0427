"""Options and fixtures shared by the Python tests."""

import functools
import os
from pathlib import Path

import pytest

# Test processes share the cores, so idle OpenMP threads must not spin.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
# Tests must really compile, and leave the user's cache alone.
os.environ["POOLING_CACHE_DIR"] = ""
# PoCL would hide a division by zero anywhere in the process.
os.environ["POCL_SIGFPE_HANDLER"] = "0"
os.environ.setdefault("POCL_CACHE_DIR", str(Path(__file__).parents[2] / "build/pocl-cache"))
pytest.register_assert_rewrite("harness")

TARGETS = "reference,cpu,cuda-emulator"
QUICK_CASES = 48


def pytest_addoption(parser):
    group = parser.getgroup("pooling")
    group.addoption("--targets", default=TARGETS, help=f"targets to run on (default: {TARGETS})")
    group.addoption("--cases", type=int, default=QUICK_CASES, help="number of property cases")
    group.addoption("--first-seed", type=int, default=0, help="seed of the first property case")
    group.addoption("--opencl-cases", type=int, default=16, help="number of cases on OpenCL")
    group.addoption("--shrink", action="store_true", help="shrink the case of a failing seed")
    group.addoption("--cycles", type=int, default=30, help="number of compile-and-drop cycles")


def pytest_generate_tests(metafunc):
    """Runs a test that takes `target` on each target, and one that takes `seed` with each seed."""
    option = metafunc.config.option
    if "target" in metafunc.fixturenames and not _sets_own(metafunc, "target"):
        metafunc.parametrize("target", option.targets.split(","))
    if "seed" in metafunc.fixturenames and not _sets_own(metafunc, "seed"):
        metafunc.parametrize("seed", range(option.first_seed, option.first_seed + option.cases))
    # For tests whose cases cost more.
    if "rare_seed" in metafunc.fixturenames:
        count = -(-option.cases // 4)
        metafunc.parametrize("rare_seed", range(option.first_seed, option.first_seed + count))


def pytest_collection_modifyitems(config, items):
    if not config.option.shrink:
        return
    # Importing Hypothesis would slow every other run.
    from shrinking import run_and_shrink

    for item in items:
        if {"seed", "rare_seed"} & set(item.fixturenames):
            item.runtest = functools.partial(run_and_shrink, item.runtest)


def _sets_own(metafunc, name):
    return any(name in mark.args[0] for mark in metafunc.definition.iter_markers("parametrize"))


@pytest.fixture
def targets(pytestconfig):
    """All targets at once, for a test whose set-up is too slow to repeat."""
    return pytestconfig.option.targets.split(",")


@pytest.fixture
def compiled_targets(targets):
    """The targets but the interpreter, for a test of what it cannot run."""
    compiled = [target for target in targets if target != "reference"]
    if not compiled:
        pytest.skip("no compiled target is chosen")
    return compiled


@pytest.fixture(scope="session")
def opencl_device():
    """The first OpenCL device. Skips the test without one."""
    import pooling

    try:
        return pooling.opencl_devices()[0]
    except pooling.Error as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The project, installed in a temporary prefix."""
    # It imports the harness, which must wait for the settings above.
    from installation import Installation

    return Installation.create(tmp_path_factory.mktemp("installed"))
