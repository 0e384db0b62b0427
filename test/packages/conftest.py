"""The options of utils/packages, and the wheel that its tests share."""

from pathlib import Path

import pytest

from sections import create_environment, run_in_clone


def pytest_addoption(parser):
    parser.addoption("--clone", type=Path, help="an empty folder to build in")
    parser.addoption("--wheel", type=Path, help="a wheel to check, in place of building one")


@pytest.fixture(scope="session")
def wheel(pytestconfig, tmp_path_factory):
    if pytestconfig.option.wheel:
        return pytestconfig.option.wheel.resolve()
    folder = tmp_path_factory.mktemp("wheel")
    clone = pytestconfig.option.clone or folder / "clone"
    run_in_clone("Wheel", clone, create_environment(folder), then=f"cp dist/*.whl {folder}")
    (built,) = folder.glob("*.whl")
    return built
