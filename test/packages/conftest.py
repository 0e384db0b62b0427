"""The option of utils/packages."""

from pathlib import Path


def pytest_addoption(parser):
    parser.addoption("--clone", type=Path, help="an empty folder to build in")
