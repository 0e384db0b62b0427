"""At other sizes than its example's, an imported function gives eager's result or names a guard."""

import io
import math
import re

import pytest
import torch
from torch import nn
from torch.export import Dim
from torch.nn import functional
from torch.testing import assert_close

import pooling

EXAMPLE = (2, 3, 12, 10)


def image(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(0), dtype=torch.float64)


def check(function, source, targets, takes=(), refuses=None):
    """`refuses` maps shapes to the reason. A function of several inputs has a shape for each."""

    def inputs(shape):
        return [image(*each) for each in (shape if isinstance(shape[0], tuple) else [shape])]

    for target in targets:
        executable = pooling.compile(source, target=target)
        for shape in takes:
            assert_close(executable(*inputs(shape)), function(*inputs(shape)))
        for shape, reason in (refuses or {}).items():
            with pytest.raises(pooling.Error, match=re.escape(reason)):
                executable(*inputs(shape))


def traced(function, shape=EXAMPLE):
    return pooling.from_torch(function, image(*shape), dynamic_shapes=True)


def branching(condition):
    return lambda *xs: (functional.avg_pool2d if condition(*xs) else functional.max_pool2d)(
        xs[0], 2
    )


class Branching(nn.Module):
    def __init__(self, condition):
        super().__init__()
        self.function = branching(condition)

    def forward(self, x, *rest, other=None):
        return self.function(x, *rest, *([] if other is None else [other["y"]]))


def test_kernel_of_the_inputs_size(targets):
    source = traced(lambda x: functional.avg_pool2d(x, x.size()[2:]), (1, 1, 2, 2))
    for target in targets:
        x = torch.arange(9, dtype=torch.float64).view(1, 1, 3, 3)
        assert pooling.compile(source, target=target)(x).tolist() == [[[[4]]]]


WHOLE_AXES = {
    "max": lambda x: functional.max_pool2d(x, kernel_size=x.shape[2:]).flatten(1),
    "indices": lambda x: functional.max_pool2d(x, x.shape[2:], return_indices=True),
    "rows": lambda x: functional.avg_pool2d(x, (1, x.size(3))),
    "series": lambda x: functional.max_pool1d(x.flatten(2), x.size(2) * x.size(3)).squeeze(2),
    "after a pool": lambda x: nn.AvgPool2d((y := functional.max_pool2d(x, 2)).shape[2:])(y),
    "lp": lambda x: functional.lp_pool2d(x, 2, x.shape[2:]),
    "lp of -infinity": lambda x: functional.lp_pool2d(x, -math.inf, x.shape[2:]),
}


@pytest.mark.parametrize("name", WHOLE_AXES)
def test_other_kernels_of_the_inputs_size(name):
    function = WHOLE_AXES[name]
    check(function, traced(function), ["reference"], [(1, 2, 3, 2), (3, 1, 17, 25)])


def test_branch_on_a_size(targets):
    function = branching(lambda x: x.shape[-1] > 8)
    refuses = {(2, 3, 12, 8): "torch.export assumed that input0.shape[3] > 8"}
    check(function, traced(function), targets, [(1, 1, 2, 9)], refuses)


BRANCHES = {
    "input0.shape[0] != 1": (lambda x: x.size(0) == 1, (3, 1, 2, 2), (1, 3, 12, 10)),
    "input0.shape[3] % 5 == 0": (lambda x: x.size(3) % 5 == 0, (1, 1, 2, 15), (2, 3, 12, 11)),
    "input0.shape[2] / input0.shape[3] > 1.1": (
        lambda x: x.size(2) / x.size(3) > 1.1,
        (1, 1, 23, 20),
        (2, 3, 21, 20),
    ),
    "input0.shape[0] >= 1": (lambda x: x.numel() == 0, (1, 1, 2, 2), (0, 3, 12, 10)),
    "math.ceil(": (lambda x: math.ceil(x.size(3) / 4) == 3, (1, 1, 2, 9), (2, 3, 12, 13)),
    "max(": (lambda x: torch.sym_max(*x.shape[2:]) < 20, (1, 1, 2, 19), (2, 3, 20, 2)),
    # A guard that has no translation fixes its sizes.
    "input0.shape[3] == 10": (lambda x: x.size(3) ** 0.5 > 3, (1, 1, 2, 10), (2, 3, 12, 9)),
    # PyTorch's own shape function meets this condition first.
    "input0.shape[2] // 2 != 1": (
        lambda x: functional.max_pool2d(x, 2).size(2) == 1,
        (1, 1, 4, 2),
        (2, 3, 3, 10),
    ),
    "> 4": (lambda x: functional.max_pool1d(x[0], 2).size(2) > 4, (2, 2, 2, 13), (2, 3, 12, 9)),
}


@pytest.mark.parametrize("reason", BRANCHES)
def test_other_branches(reason):
    condition, good, bad = BRANCHES[reason]
    function = branching(condition)
    check(function, traced(function), ["cpu"], [good], {bad: reason})


def test_one_size_for_a_square_kernel():
    def function(x):
        return functional.avg_pool2d(x, x.size(3))

    refuses = {(2, 3, 9, 4): "assumed that input0.shape["}
    check(function, traced(function, (2, 3, 4, 4)), ["reference"], [(1, 1, 7, 7)], refuses)


def test_least_sizes_of_chosen_dimensions():
    function = branching(lambda x: x.size(0) > 1)
    shapes = [{0: Dim("batch", min=2), 1: Dim.AUTO}]
    source = pooling.from_torch(function, image(2, 1, 4, 4), dynamic_shapes=shapes)
    assert "tensor<?x1x4x4xf64>" in source
    check(function, source, ["reference"], [(3, 1, 4, 4)], {(1, 1, 4, 4): "input0.shape[0] >= 2"})


def test_size_that_becomes_a_constant():
    def function(x):
        return functional.max_pool2d(x, (3, x.size(3) // 2))

    check(function, traced(function), ["cpu"], [(1, 1, 7, 10)], {(2, 3, 12, 14): "input0.shape[3]"})
    function = nn.AdaptiveMaxPool2d((None, 3))
    refuses = {(2, 3, 14, 10): "input 0 must be a tensor<?x?x12x?xf64>"}
    check(function, traced(function), ["cpu"], [(1, 1, 12, 5)], refuses)


def unpool_after_ceil_mode(x):
    y, indices = functional.max_pool2d(x, 2, 2, 1, ceil_mode=True, return_indices=True)
    return functional.max_unpool2d(y, indices, 2, output_size=[2 * size for size in y.shape[2:]])


ANY_SIZE = {
    "ceil mode": unpool_after_ceil_mode,
    "unpooled axis": nn.Sequential(
        nn.MaxPool2d(2, 2, 1, 1, False, True), nn.AdaptiveAvgPool2d((None, 2))
    ),
    "series": lambda x: (y := functional.max_pool1d(x.flatten(1, 2), 2)).view(-1, y.size(2)),
    "channels last": lambda x: functional.avg_pool2d(x.movedim(3, 1), 2).movedim(1, 3).view(-1),
}


@pytest.mark.parametrize("name", ANY_SIZE)
def test_pytorchs_own_special_cases_refuse_nothing(name):
    """Those are sizes of 1, and in ceil mode whether the last window is dropped."""
    function = ANY_SIZE[name]
    check(function, traced(function), ["reference"], [(1, 2, 2, 2), (3, 5, 7, 9), (1, 2, 3, 16)])


def test_named_dimensions(targets):
    function = branching(lambda x, y: True)
    half, batch = Dim("half", min=2, max=9), Dim("batch")
    shapes = ({0: batch, 2: 2 * half + 2, 3: 2 * half}, {0: batch})
    source = pooling.from_torch(function, image(*EXAMPLE), image(2), dynamic_shapes=shapes)
    refuses = {
        ((2, 3, 12, 10), (3,)): "input1.shape[0] == input0.shape[0]",
        ((2, 3, 13, 11), (2,)): "assumed that input0.shape[2] ==",
        ((2, 3, 12, 12), (2,)): "assumed that input0.shape[3] ==",
        ((2, 3, 22, 20), (2,)): "input0.shape[2] <= 20",
        ((2, 3, 4, 2), (2,)): "input0.shape[2] >= 6",
    }
    check(function, source, targets, [((1, 3, 6, 4), (1,))], refuses)


def test_tensor_that_is_passed_twice():
    def function(x, y):
        return functional.max_pool2d(x, 2), functional.avg_pool2d(y, 2)

    x = image(*EXAMPLE)
    executable = pooling.compile(pooling.from_torch(function, x, x), target="reference")
    assert_close(executable(x, -x), function(x, -x))


@pytest.mark.parametrize("form", ["plain", "strict", "saved", "assertions"])
def test_exported_program(form):
    module = Branching(lambda x, y, z: x.size(3) % 5 == 0 and y.size(0) > z.size(0))
    program = torch.export.export(
        module,
        (image(*EXAMPLE), image(4)),
        {"other": {"y": image(3)}},
        dynamic_shapes=({0: Dim.AUTO, 3: Dim.AUTO}, ({0: Dim.AUTO},), {"y": {0: Dim.AUTO}}),
        strict=form == "strict",
        prefer_deferred_runtime_asserts_over_guards=form == "assertions",
    )
    if form == "saved":
        torch.export.save(program, file := io.BytesIO())
        program = torch.export.load(file)
    refuses = {
        ((2, 3, 12, 11), (4,), (3,)): "input0.shape[3] % 5 == 0",
        (EXAMPLE, (4,), (4,)): "input2.shape[0]",
    }
    takes = [((1, 3, 12, 15), (9,), (2,))]
    check(module.function, pooling.from_torch(program), ["reference"], takes, refuses)
