"""The back end of `torch.compile`, where a program or its caller changes tensors in place."""

import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint

from torch_compile import compile_pools, image, without_code_generation


@pytest.fixture(autouse=True)
def record():
    torch.manual_seed(0)
    with without_code_generation() as record:
        yield record


def test_a_gradient_does_not_read_a_changed_input():
    def model(x, shift):
        y = functional.avg_pool2d(x + shift, 3, 1, 1) * functional.avg_pool2d(
            x + 2 * shift.clone(), 3, 1, 1
        )
        shift.add_(1)
        return y

    def derive(function):
        shift = torch.full((3, 1, 1), 2.0)
        return torch.autograd.grad(function(x, shift).sum(), x), shift

    x = image(2, 3, 6, 6).requires_grad_()
    assert_close(derive(compile_pools(model)), derive(model))


def test_a_gradient_does_not_read_an_input_that_changes_after_the_graph():
    def model(x):
        y = functional.avg_pool2d(x * 2, 3, 1, 1).square()
        x.add_(1)
        return y

    def derive(function):
        return torch.autograd.grad(function(leaf * 1).sum(), leaf)

    leaf = image(2, 3, 6, 6).requires_grad_()
    assert_close(derive(compile_pools(model)), derive(model))


def test_results_share_memory_as_in_eager_mode():
    def model(x):
        y = functional.avg_pool2d(x, 2)
        return y, y.view(y.shape), (transposed := y.mT), functional.max_pool2d(transposed, 2)

    def change(function):
        results = function(x)
        results[0].add_(1)
        return results

    x = image(2, 3, 8, 12)
    assert_close(change(compile_pools(model)), change(model))


def test_results_may_change_in_place():
    def model(x):
        return functional.avg_pool2d(x, 2), functional.avg_pool2d(x, 2)

    first, second = compile_pools(model)(image(2, 3, 4, 4, channel=1).requires_grad_())
    first.add_(1)
    assert_close(first, second + 1)


def test_equal_results_do_not_share_memory():
    def model(x):
        inner, first, second = (functional.avg_pool2d(x, 2) for _ in range(3))
        return inner.cumsum(1), first, second

    _, first, second = compile_pools(model)(image(2, 3, 4, 4))
    first.add_(1)
    assert_close(first, second + 1)


def test_a_checkpoint_does_not_spread_to_what_reads_a_changed_input():
    def model(x, scale):
        y = functional.avg_pool2d(x + scale, 3, 1, 1)
        y = checkpoint(lambda y: functional.avg_pool2d(y * y, 3, 1, 1), y, use_reentrant=False)
        scale.add_(1)
        return y.cumsum(1).sin()

    def derive(function):
        return torch.autograd.grad(function(x, torch.full((3, 1, 1), 2.0)).sum(), x)

    x = image(2, 3, 6, 6).requires_grad_()
    assert_close(derive(compile_pools(model)), derive(model))


@pytest.mark.parametrize(
    "view",
    [lambda y: y, lambda y: y.flatten(1), lambda y: y.repeat(1, 1, 1, 1)],
    ids=["whole", "view", "needless copy"],
)
@pytest.mark.parametrize(
    "tail",
    [
        lambda y, x: functional.avg_pool2d(y + 1, 3, 1, 1).square(),
        lambda y, x: functional.avg_pool2d(x, 3, 1, 1).square(),
    ],
    ids=["read", "equal"],
)
def test_a_gradient_does_not_read_a_result_that_the_caller_changes(tail, view):
    def model(x):
        y = functional.avg_pool2d(x, 3, 1, 1)
        z = y.cumsum(1)
        return view(y), view(z), tail(z, x)

    def derive(function):
        *changed, last = function(x)
        for y in changed:
            y.detach().mul_(3)
        return torch.autograd.grad(last.sum(), x)

    x = image(2, 3, 6, 6).requires_grad_()
    assert_close(derive(compile_pools(model)), derive(model))
