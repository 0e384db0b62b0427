"""Seeded random pools, on every target, against PyTorch and ONNX Runtime.

`--cases` sets their number and `--first-seed` the first, so that
`--first-seed N --cases 1` repeats the case `test_random_case[N]`.
"""

import numpy as np
import pytest
import torch

import onnx_cases
import torch_cases
from geometry import pick

# Sliding max and average pools are the commonest in networks, so they come up twice.
FAMILIES = [
    *torch_cases.FAMILIES,
    *onnx_cases.FAMILIES,
    *torch_cases.FAMILIES[:2],
    *onnx_cases.FAMILIES[:2],
]


@pytest.fixture(autouse=True)
def _serial_oracle():
    """With several threads, PyTorch's unpool lets any duplicate index win."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def test_random_case(seed, targets):
    rng = np.random.default_rng(seed)
    case = FAMILIES[seed % len(FAMILIES)](rng)
    case.check(targets, threads=pick(rng, 1, 2, 3))
