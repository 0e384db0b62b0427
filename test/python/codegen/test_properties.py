"""Seeded random pools, on every target, against PyTorch and ONNX Runtime.

`--cases` sets their number and `--first-seed` the first, so that
`--first-seed N --cases 1` repeats the case `test_random_case[N]`.
"""

import contextlib

import numpy as np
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


@contextlib.contextmanager
def _serial_oracle():
    """With several threads, PyTorch's unpool lets any duplicate index win."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@_serial_oracle()
def draw_case(seed):
    return FAMILIES[seed % len(FAMILIES)](np.random.default_rng(seed))


@_serial_oracle()
def check_case(seed, targets):
    rng = np.random.default_rng(seed)
    case = FAMILIES[seed % len(FAMILIES)](rng)
    case.check(targets, threads=pick(rng, 1, 2, 3))


def test_random_case(seed, targets):
    check_case(seed, targets)
