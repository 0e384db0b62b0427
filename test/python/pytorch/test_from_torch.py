"""What `pooling.from_torch` takes beyond the functions of the property tests, and refuses."""

import re

import numpy as np
import pytest
import torch
from torch import nn
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn import functional

import pooling
from cpu.torch_programs import PROGRAMS
from harness import as_tuple, run, run_python, run_tool

GENERATOR = torch.Generator().manual_seed(0)
X1, X2, X3 = (
    torch.randn(2, 3, *spatial, generator=GENERATOR, dtype=torch.float64)
    for spatial in ([12], [8, 10], [6, 8, 10])
)
SAMPLES = torch.rand(5, 3, 3, generator=GENERATOR, dtype=torch.float64)


def check(function, *inputs, source=None, targets=("reference",), **options):
    source = source or pooling.from_torch(function, *inputs, **options)
    for target in targets:
        results = run(source, [x.numpy() for x in inputs], target)
        expected = as_tuple(function(*inputs))
        torch.testing.assert_close(tuple(map(torch.from_numpy, results)), expected)


def modules_of_rank(rank):
    def module(name, *arguments, **options):
        return getattr(nn, f"{name}{rank}d")(*arguments, **options)

    yield module("MaxPool", 3, 2, 1, ceil_mode=True)
    yield module("MaxPool", 2, return_indices=True)
    yield module("AvgPool", 3, padding=1)
    yield module("LPPool", 2, 2)
    yield module("AdaptiveMaxPool", 5, return_indices=True)
    yield module("AdaptiveAvgPool", 13)
    if rank > 1:
        samples = SAMPLES[..., :rank].contiguous()
        yield module("AdaptiveAvgPool", (None, *[3] * (rank - 1)))
        yield module("FractionalMaxPool", 2, output_ratio=0.6, _random_samples=samples[:2])


@pytest.mark.parametrize("batched", [True, False], ids=["batched", "unbatched"])
@pytest.mark.parametrize(
    ("module", "x"),
    [(module, x) for x in (X1, X2, X3) for module in modules_of_rank(x.ndim - 2)],
)
def test_module(module, x, batched):
    check(module, x if batched else x[0])


@pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])
@pytest.mark.parametrize("x", [X1, X2, X3], ids=["1d", "2d", "3d"])
def test_unpool_module(x, dynamic, targets):
    pool = getattr(nn, f"MaxPool{x.ndim - 2}d")(2, return_indices=True)
    unpool = getattr(nn, f"MaxUnpool{x.ndim - 2}d")(2)
    check(lambda x: unpool(*pool(x)), x, dynamic_shapes=dynamic, targets=targets)


def pool(x):
    return functional.max_pool2d(x, 2)


def several_results(x):
    values, indices = functional.max_pool2d(x, 3, return_indices=True)
    return indices, values.relu(), functional.avg_pool2d(values, 2), values


AROUND_A_POOL = {
    "several results": several_results,
    "in-place activation": nn.Sequential(nn.AvgPool2d(2), nn.ReLU6(inplace=True)),
    "clamps compose": lambda x: pool(x).clamp(max=0.9).clamp(min=0.1).clamp_(0.3, 2),
    "crossed bounds": lambda x: pool(x).clamp(1, 0),
    "clamp after a permute": lambda x: pool(x.permute(0, 3, 1, 2)).transpose(1, -1).clamp_min(1),
    "flatten": lambda x: functional.adaptive_avg_pool2d(x, 1).flatten(1).relu(),
    "view": lambda x: functional.adaptive_max_pool2d(x, 2).view(x.size(0), -1),
    "squeeze": lambda x: functional.adaptive_avg_pool3d(x.unsqueeze(1), 1).squeeze((2, 3)),
    "reductions": lambda x: (x.mean((2, 3)), x.amax(-1, keepdim=True), x.amin((1, 2))),
    "unpooled axis": lambda x: functional.adaptive_max_pool2d(x, (None, 3), return_indices=True),
    "contiguous": lambda x: pool(x.transpose(2, 3).contiguous()).clone(),
}


@pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])
@pytest.mark.parametrize("name", AROUND_A_POOL)
def test_ops_around_a_pool(name, dynamic, targets):
    check(AROUND_A_POOL[name], X2, dynamic_shapes=dynamic, targets=targets)


@pytest.mark.parametrize(
    ("function", "x"),
    [
        (lambda x: functional.max_pool1d(x, 3, 2), X1),
        (lambda x: functional.avg_pool1d(x, 3, 2), X1),
        (lambda x: functional.adaptive_max_pool1d(x, 3), X1),
        (lambda x: functional.lp_pool2d(x, 2, 3, ceil_mode=True), X2),
        (
            lambda x: functional.max_unpool2d(*functional.max_pool2d(x, 2, return_indices=True), 2),
            X2,
        ),
    ],
)
def test_dynamic_function_takes_other_sizes(function, x):
    source = pooling.from_torch(function, x, dynamic_shapes=True)
    check(function, x.repeat([2] * x.ndim)[1:], source=source)


@pytest.mark.parametrize("form", ["by position", "by name", "exported"])
def test_chosen_dimensions_are_dynamic(form):
    batch = {0: torch.export.Dim("batch")}
    module = nn.AvgPool2d(2)
    if form == "exported":
        source = pooling.from_torch(torch.export.export(module, (X2,), dynamic_shapes=[batch]))
    else:
        shapes = {"input": batch} if form == "by name" else (batch,)
        source = pooling.from_torch(module, X2, dynamic_shapes=shapes)
    assert "(%arg0: tensor<?x3x8x10xf64>) -> tensor<?x3x4x5xf64>" in source


def test_arguments_that_are_not_tensors_are_constants():
    assert pooling.from_torch(functional.max_pool2d, X2, 2) == pooling.from_torch(pool, X2)


def test_large_tile_of_halves_compiles():
    """Its many equal blocks are slow to merge."""

    def function(x):
        values = functional.max_pool2d(x.permute(0, 3, 1, 2), 13, 1, 3)
        return functional.relu6(values).permute(0, 2, 3, 1)

    check(function, torch.randn(3, 26, 35, 3, generator=GENERATOR).half(), targets=["cpu"])


def test_spare_samples_are_dropped(targets):
    def fractional(x, samples):
        return functional.fractional_max_pool2d(x, 2, (3, 4), _random_samples=samples)

    samples = SAMPLES[..., :2].contiguous()
    check(fractional, X2, samples, targets=targets)
    check(fractional, X2[:0], samples[:0], targets=targets)
    check(lambda x: fractional(x, samples), X2)


@pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])
def test_each_call_draws_the_samples_that_eager_mode_would(dynamic, targets):
    module = nn.Sequential(nn.FractionalMaxPool2d(2, (5, 7)), nn.FractionalMaxPool2d(2, 3))
    source = pooling.from_torch(module, X2, dynamic_shapes=dynamic)
    x = X2.repeat(3, 1, 2, 2) if dynamic else X2
    torch.manual_seed(1)
    expected = module(x), module(x), module(x)
    assert not torch.equal(*expected[:2])
    for target in targets:
        executable = pooling.compile(source, target=target)
        assert executable.functions == ("main",)
        torch.manual_seed(1)
        results = executable(x), torch.from_numpy(executable["main"](x.numpy()))
        samples = [torch.rand(len(x), 3, 2, dtype=x.dtype) for _ in module]
        torch.testing.assert_close((*results, executable(x, *samples)), expected, rtol=0, atol=0)


def test_samples_are_drawn_without_pytorch_and_from_a_later_stage():
    source = pooling.from_torch(nn.FractionalMaxPool2d(2, 3), torch.ones(1, 64, 9, 9).half())
    assert "pooling_module" in run_tool("pooling-compile", source, "--emit=header")
    script = f"""
import sys, numpy, pooling
executable = pooling.compile({run_tool("pooling-compile", source, "--emit=scheduled")!r})
x = numpy.broadcast_to(numpy.arange(81, dtype="float16").reshape(9, 9), (1, 64, 9, 9))
assert (executable(x) != executable(x)).any() and "torch" not in sys.modules
"""
    run_python("-c", script)


@pytest.mark.parametrize(
    ("module", "x"),
    [(nn.MaxPool1d(3, 2), X1), (nn.AvgPool3d(3, 2, 1), X3), (nn.AdaptiveMaxPool2d(3), X2)],
)
def test_gradient_traced_by_make_fx(module, x):
    def gradient(x, grad):
        return torch.func.vjp(module, x)[1](grad)

    grad = module(x) + 1
    check(gradient, x, grad, source=pooling.from_torch(make_fx(gradient)(x, grad), x, grad))


def test_quantized_relu_clamps_at_the_zero_point():
    def function(x):
        return functional.relu(functional.avg_pool2d(x, 2))

    x = torch.quantize_per_tensor(X2.float(), 0.05, 100, torch.quint8)
    (result,) = run(pooling.from_torch(function, x), [x.int_repr().numpy()], "reference")
    np.testing.assert_array_equal(result, function(x).int_repr().numpy(), strict=True)


def export(function, *inputs):
    module = nn.Module()
    module.forward = function
    return torch.export.export(module, inputs)


@pytest.mark.parametrize("name", PROGRAMS)
def test_whole_program(name):
    function, shapes = PROGRAMS[name]
    inputs = [
        X2[0].abs().add(i) if len(shape) == 3 else X2.abs().add(i) for i, shape in enumerate(shapes)
    ]
    source = pooling.from_torch(function, *inputs)
    check(function, *inputs, source=source, targets=["reference", "cpu"])
    decomposed = pooling.from_torch(export(function, *inputs).run_decompositions())
    check(function, *inputs, source=decomposed)
    for text in (source, decomposed):
        assert "tensor.pad" not in run_tool("pooling-opt", text, "--canonicalize")


def normalise(x):
    weight = torch.tensor([1, 2, -3, 4, 0.5, 6], dtype=x.dtype)
    return functional.group_norm(x.repeat(1, 2, 1, 1), 3, weight, -weight)


@pytest.mark.parametrize("dynamic", [None, [{0: torch.export.Dim.AUTO, 3: torch.export.Dim.AUTO}]])
@pytest.mark.parametrize(
    "function",
    [
        lambda x: pool(functional.pad(x, (1, 2, 0, 3), "circular")),
        lambda x: functional.pad(x, (2, 1, 1, 0), "replicate").exp(),
        lambda x: pool(functional.pad(x, (1, -1, 2, 0), value=0.5)),
        lambda x: torch.cat([x[..., -2:], x[..., 1:-1], x[..., :3], x[..., 4:]], -1),
        lambda x: (x - x.mean((2, 3), keepdim=True)).float() * x[:, :1].expand(-1, 3, -1, -1),
        normalise,
    ],
    ids=["wrap", "edge", "constant", "slices", "broadcasts", "group norm"],
)
def test_ops_around_pools(function, dynamic):
    source = pooling.from_torch(function, X2, dynamic_shapes=dynamic)
    check(function, X2.repeat(2, 1, 1, 2) if dynamic else X2, source=source)


def every_elementwise_op(x, y):
    return (
        *(x + y, torch.sub(x, y, alpha=3), 2 - x, x * y, x / y, -x, x.abs(), x.reciprocal()),
        *(x**power for power in (0, 1, 2, 3, -2, 1.3)),
        *(x.abs() ** power for power in (0.5, 0.75, -0.25)),
        *(x.sqrt(), x.rsqrt(), x.exp(), x.log(), x.log1p(), x.tanh(), x.erf(), x.sigmoid()),
        *(torch.min(x, y), torch.maximum(x, y), x.clamp(-1, 0.3), x.clamp(y), x.relu(), x.sign()),
        *(x * compare(x, y) for compare in (torch.eq, torch.ne, torch.lt, torch.ge)),
        torch.where((x > 0.3) & (y <= 0) | x.isnan(), x, 2.0),
        x.masked_fill(torch.logical_not(x < y), 5),
    )


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_elementwise_ops(dtype, targets):
    x = torch.tensor([-torch.inf, -2, -0.0, 0, 0.3, 1, 7, torch.inf, torch.nan], dtype=dtype)
    source = pooling.from_torch(every_elementwise_op, x, x[:, None])
    for target in targets:
        results = pooling.compile(source, target=target)(x, x[:, None])
        torch.testing.assert_close(results, every_elementwise_op(x, x[:, None]), equal_nan=True)


def changes_a_view(x):
    y = pool(x)
    y.transpose(2, 3).relu_()
    return y


def changes_its_input(x):
    x.zero_()
    return pool(x)


class Counter(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("steps", torch.zeros(1))

    def forward(self, x):
        return pool(x) * self.steps.add_(1)


NO_DATA = X2.to("meta")
REFUSALS = {
    "aten.sin.default (node 'sin'): this op is not supported": (lambda x: pool(x.sin()), X2),
    "this op is not supported on i32": (lambda x: pool(x + 1), X2.int()),
    "result 0 is a mask": (lambda x: pool(x) > 0, X2),
    "the step must be 1, but is 2": (lambda x: pool(x[..., ::2]), X2),
    "only the constant indices that spell a pad": (lambda x: pool(x[:, [1, 0]]), X2),
    "cannot clamp tensor<2x3x4x5xf64> to [nan": (lambda x: pool(x).clamp(min=torch.nan), X2),
    "it changes a tensor that has other uses": (changes_a_view, X2),
    "steps', which a compiled function cannot keep": (Counter(), X2),
    "aten.zero_.default": (changes_its_input, X2),
    "result 1 is not a tensor": (lambda x: (pool(x), 3), X2),
    "cannot take the max pool of tensor<2x3x8x10xi64>": (pool, X2.long()),
    "element type complex128 is not supported": (torch.clone, X2.cdouble()),
    "PyTorch cannot export the function": (nn.MaxPool2d(20), X2),
    "lost track of a tensor": (lambda x, g: torch.func.vjp(pool, x)[1](g), X2, pool(X2)),
    "a captured tensor must be dense": (lambda x: (x, pool(NO_DATA)), X2),
    "expected a function or a module, but got a str": ("pool", X2),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal(message):
    with pytest.raises(pooling.Error, match=re.escape(message)):
        pooling.from_torch(*REFUSALS[message])


def test_output_size_must_be_static():
    with pytest.raises(pooling.Error, match="output_size must not depend on a dynamic size"):
        pooling.from_torch(
            lambda x: functional.adaptive_avg_pool2d(x, (x.size(2) // 2, 2)),
            X2,
            dynamic_shapes=True,
        )


def test_frameworks_are_optional():
    script = """
import sys
sys.modules.update(torch=None, onnx=None)
import pooling
pooling.from_torch(abs)
"""
    process = run_python("-c", script, status=1)
    assert "Error: this needs the package 'torch'" in process.stderr


def test_an_empty_slice_of_a_dynamic_axis():
    x = torch.ones(2, 3, 8, 8)
    source = pooling.from_torch(lambda x: x[..., 5:3] + 1, x, dynamic_shapes=True)
    assert pooling.compile(source)(x).shape == (2, 3, 8, 0)
