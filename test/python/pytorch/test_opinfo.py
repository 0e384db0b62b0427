"""PyTorch's own samples for its pooling ops, under `pooling.torch.enable()`.

Each op runs one sample on the interpreter for every 8 of `--cases`, and compiles one for every 100.
"""

import random
from itertools import islice

import pytest
import torch
from torch.testing import assert_close

from eager_tools import enabled
from harness import as_tuple

NAMES = [
    *(
        f"nn.functional.{kind}{rank}d"
        for kind in ("max_pool", "avg_pool", "adaptive_max_pool", "adaptive_avg_pool", "max_unpool")
        for rank in (1, 2, 3)
    ),
    "nn.functional.fractional_max_pool2d",
    "nn.functional.fractional_max_pool3d",
    "max_pool2d_with_indices_backward",
]


@pytest.fixture(scope="module")
def infos():
    # Only the worker that runs these tests pays for the import.
    from torch.testing._internal.common_methods_invocations import op_db

    found = [info for info in op_db if "pool" in info.name]
    assert {info.name for info in found} == set(NAMES)
    return found


def run(info, sample, trains=False):
    torch.default_generator.manual_seed(0)
    with torch.set_grad_enabled(trains):
        results = as_tuple(info(sample.input, *sample.args, **sample.kwargs))
    if not results[0].requires_grad:
        return results
    return (*results, *torch.autograd.grad(results[0], sample.input, torch.randn_like(results[0])))


def is_for_pytorch(sample):
    """Whether there is nothing to pool, or the samples of a fractional pool are no fractions."""
    fractions = sample.kwargs.get("_random_samples", torch.zeros(()))
    return sample.input.numel() == 0 or not ((fractions >= 0) & (fractions < 1)).all()


@pytest.mark.parametrize("name", NAMES)
def test_samples(name, infos, pytestconfig):
    count, draw = pytestconfig.option.cases, random.Random(pytestconfig.option.first_seed)
    cases = [
        (info, sample, trains)
        for info in infos
        if info.name == name
        for sample in islice(info.sample_inputs("cpu", torch.float32, True), 2 * count)
        for trains in (False, True)
    ]
    draw.shuffle(cases)
    for target, chosen in (("reference", cases[: count // 8]), ("cpu", cases[: count // 100])):
        expected = [run(*case) for case in chosen]
        with enabled(target) as calls:
            for (info, sample, trains), wanted in zip(chosen, expected, strict=True):
                calls.handed_back.clear()
                assert_close(run(info, sample, trains), wanted, check_stride=True)
                assert is_for_pytorch(sample) or not calls.handed_back, sample
        assert calls.ours or target == "cpu"
        print(
            f"{target}: {len(chosen)} samples, {calls.ours} calls of {len(calls.sources)} kernels"
        )


@pytest.mark.parametrize("name", NAMES)
def test_errors(name, infos, pytestconfig):
    for info in infos:
        if info.name != name or not info.error_inputs_func:
            continue
        for bad in islice(info.error_inputs("cpu"), pytestconfig.option.cases // 24):
            with enabled(), pytest.raises(bad.error_type, match=bad.error_regex):
                run(info, bad.sample_input)
