"""`pooling.torch.enable()` and `torch.ops.pooling`, held to PyTorch's own kernels."""

import math
import random
import threading
from contextlib import contextmanager

import pytest
import torch
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn import functional
from torch.testing import assert_close

import pooling
import pooling.torch
from eager_tools import enabled
from harness import as_tuple
from pooling.torch.aten import OPS

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(autouse=True)
def _seed():
    torch.default_generator.manual_seed(0)


def op(name, rank):
    return getattr(functional, f"{name}{rank}d")


def pool_and_unpool(x, rank):
    y, indices = op("max_pool", rank)(x, 2, return_indices=True)
    return op("max_unpool", rank)(y, indices, 2, output_size=x.shape[-rank:])


def fractional(x, rank):
    planes = (1, *x.shape[:-rank])[-2:]
    samples = torch.linspace(0, 0.99, math.prod(planes) * rank).view(*planes, rank).to(x).detach()
    return op("fractional_max_pool", rank)(x, 2, 3, return_indices=True, _random_samples=samples)


POOLS = {
    "max": lambda x, rank: op("max_pool", rank)(x, 3, 2, 1, ceil_mode=True),
    "max with indices": lambda x, rank: op("max_pool", rank)(x, 2, 1, 0, 2, return_indices=True),
    "whole max": lambda x, rank: op("max_pool", rank)(x, x.shape[-rank:]),
    "avg": lambda x, rank: op("avg_pool", rank)(x, 3, 2, 1, count_include_pad=False),
    "whole avg": lambda x, rank: op("avg_pool", rank)(x, x.shape[-rank:]),
    "adaptive max": lambda x, rank: op("adaptive_max_pool", rank)(x, 3, return_indices=True),
    "adaptive avg": lambda x, rank: op("adaptive_avg_pool", rank)(x, 3),
    "unpool": pool_and_unpool,
    "fractional": fractional,
}
KINDS = [(name, rank) for name in POOLS for rank in (1, 2, 3) if (name, rank) != ("fractional", 1)]


def run(function, x):
    """Returns the results, and the gradient if `x` takes one."""
    results = as_tuple(function(x))
    if not x.requires_grad:
        return results
    grad = torch.linspace(-1, 1, results[0].numel()).view(results[0].shape).to(results[0])
    return (*results, *torch.autograd.grad(results[0], x, grad))


def check(function, *arguments, target="reference", check_stride=False):
    """Requires PyTorch's results, with every pool run here."""
    expected = function(*arguments)
    with enabled(target) as calls:
        results = function(*arguments)
    assert_close(results, expected, check_stride=check_stride, equal_nan=True)
    assert calls.ours
    assert not calls.handed_back


def arrangements(rank):
    """Tensors with and without a batch, dense and not, and with sizes of 1."""
    spatial = (5, 6, 7)[-rank:]
    for planes in ((2, 3), (3,), (1, 3), (2, 1)):
        x, channel = torch.randn(*planes, *spatial), len(planes) - 1
        last = x.movedim(channel, -1).contiguous().movedim(-1, channel)
        yield from (x, last)
        if planes[-1] > 1 and planes[0] > 1:
            yield from (x[..., 1:], last[..., 1:], x.mT.contiguous().mT)
            yield x.narrow(channel, 0, 1).expand(x.shape)


@pytest.mark.parametrize(("name", "rank"), KINDS)
def test_values_and_strides(name, rank):
    def run_all(tensors):
        return [run(lambda x: POOLS[name](x, rank), x) for x in tensors]

    tensors = [
        x.detach().requires_grad_(trains) for x in arrangements(rank) for trains in (False, True)
    ]
    check(run_all, tensors, check_stride=True)


@pytest.mark.parametrize("stride", [-1, 0, [1, 1, 1]])
def test_a_whole_window_still_needs_a_valid_stride(stride):
    with enabled("reference"), pytest.raises(RuntimeError, match="stride"):
        functional.avg_pool2d(torch.ones(1, 2, 4, 4), 4, stride)


def test_random_calls(seed):
    """Many of these are bad calls, which must raise what PyTorch does."""
    draw = random.Random(seed)
    rank, kind = draw.randint(1, 3), draw.choice(["max_pool", "avg_pool"])

    def per_axis(low, high):
        return [draw.randint(low, high) for _ in range(draw.choice([1, rank, rank]))]

    keywords = {"kernel_size": per_axis(1, 4), "ceil_mode": draw.random() < 0.5}
    keywords |= {
        "stride": draw.choice([[], per_axis(1, 3)]),
        "padding": per_axis(0, draw.randint(0, 2)),
    }
    if kind == "max_pool":
        keywords |= {"dilation": per_axis(1, 2), "return_indices": draw.random() < 0.5}
    else:
        keywords["count_include_pad"] = draw.random() < 0.5
        keywords |= {"divisor_override": draw.choice([None, None, 0, -3])} if rank > 1 else {}
    shape = [draw.randint(1, 3), draw.randint(1, 3), *(draw.randint(1, 9) for _ in range(rank))]
    x = torch.randint(
        -3, 3, shape[draw.randint(0, 1) :], generator=torch.Generator().manual_seed(seed)
    )
    x = x.to(draw.choice([torch.float32, torch.float32, torch.float64, torch.int8, torch.int64]))
    if x.is_floating_point():
        x[x == -3] = draw.choice([-math.inf, math.nan, 0])
        x.requires_grad_(draw.random() < 0.5)

    def outcome():
        try:
            return run(lambda x: op(kind, rank)(x, **keywords), x)
        except (RuntimeError, NotImplementedError) as error:
            return str(error)

    expected = outcome()
    with enabled():
        results = outcome()
    if isinstance(expected, str):
        assert results == expected
    else:
        assert_close(results, expected, equal_nan=True, check_stride=True)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_compiled_kernels_train_a_network(device):
    model = torch.nn.Sequential(
        torch.nn.Conv2d(3, 20, 3),
        torch.nn.MaxPool2d(3, 2, 1),
        torch.nn.ReLU(inplace=True),
        torch.nn.AvgPool2d(2),
    ).to(device)

    def step(x):
        with torch.inference_mode():
            y = model(x)
        return y, torch.autograd.grad(model(x).square().mean(), list(model.parameters()))

    check(step, torch.randn(2, 3, 50, 46, device=device), target="cpu")


def cubed_sum(pool):
    return lambda x: pool(x).pow(3).sum()


def third_derivative(pool, x):
    x.requires_grad_()
    value = cubed_sum(pool)(x)
    for _ in range(3):
        value = torch.autograd.grad(value.sum(), x, create_graph=True)[0]
    return value


def tangent(pool, x):
    with forward_ad.dual_level():
        return forward_ad.unpack_dual(pool(forward_ad.make_dual(x, x.cos()))).tangent


def gradient_of(function, x):
    return torch.autograd.grad(function(x.requires_grad_()).sum(), x)


def under_autocast(pool, x):
    with torch.autocast("cpu"):
        return pool(x.bfloat16())


TRANSFORMS = {
    "third derivative": third_derivative,
    "forward mode": tangent,
    "zero tensor": lambda pool, x: gradient_of(lambda x: pool(x).sgn(), x),
    "negated view": lambda pool, x: pool(torch.complex(x, x).conj().imag),
    "vmap": lambda pool, x: torch.vmap(pool, 1)(torch.stack([x, -x], 1)),
    "func.grad": lambda pool, x: torch.func.grad(cubed_sum(pool))(x),
    "func.hessian": lambda pool, x: torch.func.hessian(cubed_sum(pool))(x),
    "jacobian": lambda pool, x: torch.autograd.functional.jacobian(pool, x, vectorize=True),
    "checkpoint": lambda pool, x: gradient_of(
        lambda x: torch.utils.checkpoint.checkpoint(pool, x, use_reentrant=False), x
    ),
    "autocast": under_autocast,
}
ROUTES = {
    "max": lambda x: functional.max_pool2d(x, 3, 2, 1),
    "avg": lambda x: functional.avg_pool2d(x, 3, 2, 1),
    "adaptive avg": lambda x: functional.adaptive_avg_pool2d(x, 3),
}
TWINS = {
    "max": lambda x: torch.ops.pooling.max_pool2d(x, 3, 2, 1),
    "avg": lambda x: torch.ops.pooling.avg_pool2d(x, 3, 2, 1),
    "adaptive avg": lambda x: torch.ops.pooling.adaptive_avg_pool2d(x, [3, 3]),
}


@pytest.mark.filterwarnings("ignore:`torch.jit.script` is deprecated")
@pytest.mark.parametrize("name", ROUTES)
@pytest.mark.parametrize("transform", TRANSFORMS)
def test_transforms(transform, name):
    x, apply = torch.randn(1, 2, 5, 4), TRANSFORMS[transform]
    expected = apply(ROUTES[name], x.clone())
    for pool in (ROUTES[name], TWINS[name]):
        with enabled() as calls:
            assert_close(apply(pool, x.clone()), expected)
        assert calls.ours
        assert not calls.handed_back


def test_a_max_finds_indices_only_for_a_gradient():
    x = torch.randn(1, 2, 8, 8, requires_grad=True)
    for mode in (torch.no_grad, torch.inference_mode, torch.enable_grad):
        with enabled() as calls, mode():
            functional.max_pool2d(x, 2)
        assert ["indices" in source for source in calls.sources] == [mode is torch.enable_grad]


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
def test_other_kinds_of_tensor_keep_their_kernels(mode):
    x = torch.randn(1, 2, 8, 8)
    with enabled() as calls, mode():
        quantized = functional.max_pool2d(torch.quantize_per_tensor(x, 0.1, 0, torch.qint8), 2)
        blocked = functional.max_pool2d(x.to_mkldnn(), 2)
        assert functional.max_pool2d(x.to("meta"), 2).shape == (1, 2, 4, 4)
        assert functional.max_pool2d(x[:0], 2).shape == (0, 2, 4, 4)
    assert not calls.ours
    assert_close(blocked.to_dense(), functional.max_pool2d(x, 2))
    assert_close(quantized.dequantize(), blocked.to_dense(), atol=0.051, rtol=0)


@pytest.mark.filterwarnings("ignore:`torch.jit.trace.*deprecated")
def test_traces_hold_the_ops_of_pytorch():
    model, x = torch.nn.MaxPool2d(2), torch.randn(1, 2, 8, 8)
    with enabled():
        exported, traced = torch.export.export(model, (x,)), torch.jit.trace(model, x)
        with torch.inference_mode():
            decomposed = make_fx(model)(x)
    assert "aten.max_pool2d.default" in str(exported.graph)
    assert "aten.max_pool2d_with_indices" in str(decomposed.graph)
    for replay in (exported.module(), traced, decomposed):
        assert_close(replay(-x), model(-x))


def test_a_trace_after_disable_has_gradients():
    model, x = torch.nn.MaxPool2d(2), torch.randn(1, 2, 8, 8, requires_grad=True)
    with enabled():
        torch.export.export(model, (x.detach(),))
    assert_close(run(torch.compile(model, backend="aot_eager"), x), run(model, x))


def test_dynamo_leaves_the_kernels_alone():
    graphs = []

    @torch.compiler.disable(recursive=False)
    def pool(x):
        return torch.max_pool2d(x, 2)

    @torch.compile(backend=lambda graph, _: graphs.append(graph) or graph)
    def compiled(x):
        return pool(x)

    check(compiled, torch.randn(1, 2, 8, 8))
    assert not graphs


@pytest.mark.parametrize("target", ["reference", "cpu"])
def test_indices_that_no_pool_gives(target):
    x, indices = torch.randn(1, 1, 4, 4), torch.tensor([[[[15, 15], [0, 1]]]])
    grad = torch.randn(indices.shape)
    backward = torch.ops.aten.max_pool2d_with_indices_backward
    expected = backward(grad, x, 2, 2, 0, 1, False, indices)
    with enabled(target):
        assert_close(backward(grad, x, 2, 2, 0, 1, False, indices), expected)
        with pytest.raises(RuntimeError, match="invalid max index: 16"):
            functional.max_unpool2d(grad, indices + 1, 2)


def test_small_tensors_stay_with_pytorch():
    with enabled(only_if_faster=True) as calls:
        functional.avg_pool2d(torch.randn(1, 2, 8, 8), 2)
        assert (calls.ours, calls.sources) == (0, [])
        functional.avg_pool2d(torch.randn(1, 8, 64, 64), 2)
        assert calls.ours == 1


def test_changing_sizes_share_kernels():
    with enabled() as calls:
        for size in range(40, 60):
            x = torch.randn(1 + size % 2, size % 3 + 1, size - 35, size, requires_grad=True)
            functional.max_pool2d(x, 3, 2, 1).sum().backward()
            functional.avg_pool2d(x, x.shape[2:]).sum().backward()
    assert (calls.ours, len(calls.sources)) == (80, 4)


def test_changing_windows_stop_compiling(monkeypatch):
    monkeypatch.setattr(pooling.torch.runner, "_MAX_KERNELS_PER_OP", 3)
    x = torch.randn(1, 8, 64, 64)
    expected = [functional.adaptive_avg_pool2d(x, size) for size in range(2, 8)]
    with enabled(only_if_faster=True) as calls:
        assert_close([functional.adaptive_avg_pool2d(x, size) for size in range(2, 8)], expected)
    assert (calls.ours, len(calls.sources)) == (3, 3)


@contextmanager
def deterministic_algorithms():
    torch.use_deterministic_algorithms(True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(False)


@pytest.mark.parametrize(
    ("name", "rank", "device"),
    [
        ("unpool", 2, "cpu"),
        ("unpool", 3, "cpu"),
        *(
            pytest.param(name, rank, "cuda", marks=needs_gpu)
            for name, rank in (
                ("avg", 3),
                ("adaptive avg", 2),
                ("adaptive max", 2),
                ("fractional", 2),
            )
        ),
    ],
)
def test_pools_that_deterministic_pytorch_refuses(name, rank, device):
    x = torch.randn(1, 2, *[6] * rank, device=device, requires_grad=True)

    def pool(x):
        if name != "unpool":
            return POOLS[name](x, rank)
        y, indices = op("max_pool", rank)(x, 2, return_indices=True)
        steps = [[2] * 3, [0] * 3] if rank == 3 else []
        return getattr(torch.ops.aten, f"max_unpool{rank}d")(y, indices, [6] * rank, *steps)

    expected = run(pool, x)
    with deterministic_algorithms():
        with pytest.raises(RuntimeError, match="does not have a deterministic implementation"):
            run(pool, x)
        with enabled(only_if_faster=True):
            assert_close(run(pool, x), expected)


def profiled_names(function):
    with torch.autograd.profiler.profile() as profile:
        function()
    return {event.name for event in profile.function_events if event.name.startswith("pooling::")}


def test_enable_and_disable_show_in_the_profiler():
    x = torch.randn(1, 8, 64, 64, requires_grad=True)

    def step():
        functional.avg_pool2d(x, 2).sum().backward()

    with enabled():
        pooling.torch.enable(target="reference", cache=False)
        assert pooling.torch.is_enabled()
        assert profiled_names(step) == {"pooling::avg_pool2d", "pooling::avg_pool2d_backward"}
    assert not pooling.torch.is_enabled()
    assert not profiled_names(step)


def test_other_threads_follow():
    with enabled() as calls:
        thread = threading.Thread(target=ROUTES["max"], args=[torch.randn(1, 2, 8, 8)])
        thread.start()
        thread.join()
    assert calls.ours == 1


@pytest.mark.parametrize(
    ("options", "message"), [({"taget": "cpu"}, "taget"), ({"target": "tpu"}, "tpu")]
)
def test_bad_options(options, message):
    with pytest.raises(pooling.Error, match=message):
        pooling.torch.enable(**options)
    assert not pooling.torch.is_enabled()


def twin_arguments(aten_op):
    """Arguments for any of the ops, with the channels last."""
    rank = aten_op.rank
    x = torch.randn(1, *[4] * rank, 2, dtype=torch.float64).movedim(-1, 1)
    y, indices = op("max_pool", rank)(x, 2, return_indices=True)
    is_unpool = "unpool" in aten_op.name
    arguments = {
        "self": (y.clone() if is_unpool else x).requires_grad_(),
        "grad_output": y.requires_grad_(),
        "indices": indices.contiguous(),
        "random_samples": torch.rand(1, 2, rank, dtype=torch.float64),
        "output_size": [4 if is_unpool else 2] * rank,
        "kernel_size": [2] * rank,
        "stride": [2] * rank,
        "padding": [0] * rank,
        "dilation": [1] * rank,
        "ceil_mode": False,
        "count_include_pad": True,
        "divisor_override": None,
    }
    return tuple(arguments[name] for name in aten_op.parameters)


@pytest.mark.parametrize("name", OPS)
def test_twins(name, pytestconfig):
    aten_op = OPS[name]
    arguments = twin_arguments(aten_op)
    checks = ["test_schema", "test_autograd_registration", "test_faketensor"]
    # Tracing with dynamic sizes is slow.
    if name in ("max_pool2d", "_adaptive_avg_pool2d") or pytestconfig.option.cases >= 1000:
        checks.append("test_aot_dispatch_dynamic")

    def differentiate(overload):
        return run(lambda first: overload(first, *arguments[1:]), arguments[0])

    expected = differentiate(aten_op.overload)
    with enabled() as calls:
        assert_close(differentiate(aten_op.twin), expected)
        torch.library.opcheck(aten_op.twin, arguments, test_utils=checks)
    assert not calls.handed_back


@pytest.mark.parametrize("name", [name for name in OPS if not OPS[name].is_backward])
def test_twins_under_autocast(name):
    arguments = [
        x.detach().bfloat16() if isinstance(x, torch.Tensor) and x.is_floating_point() else x
        for x in twin_arguments(OPS[name])
    ]
    with torch.autocast("cpu"):
        expected = getattr(torch.ops.aten, OPS[name].twin_name)(*arguments)
        assert_close(OPS[name].twin(*arguments), expected)


@pytest.mark.parametrize(("name", "position"), [("max_unpool2d", 0), ("fractional_max_pool2d", 3)])
def test_twins_save_no_more_than_pytorch(name, position):
    def derive(overload):
        torch.manual_seed(0)
        first, *others = twin_arguments(OPS[name])
        arguments = first * 1, *others
        y = as_tuple(overload(*arguments))[0]
        arguments[position].zero_()
        return torch.autograd.grad(y.square().sum(), first)

    assert_close(derive(OPS[name].twin), derive(OPS[name].overload))


def test_the_gradient_of_a_whole_window_has_one_element_for_each_plane():
    x, grad = torch.randn(2, 3, 8, 8), torch.randn(2, 3, 3, 3)
    with enabled(), pytest.raises(RuntimeError, match=r"size\[2\] == 1"):
        torch.ops.aten.avg_pool2d_backward(grad, x, [8, 8], [8, 8], [0, 0], False, True, None)


def test_a_subclass_stays_out_of_gradients_under_the_profiler():
    class Plain(torch.Tensor):
        pass

    x = torch.randn(2, 3, 8, 8, requires_grad=True)
    with enabled(), torch.autograd.profiler.profile():
        y = functional.avg_pool2d(x.as_subclass(Plain), 2).as_subclass(torch.Tensor)
        assert type(torch.autograd.grad(y.sum(), x)[0]) is torch.Tensor


def test_export_keeps_a_twin():
    class Model(torch.nn.Module):
        def forward(self, x):
            return TWINS["avg"](x)

    x = torch.randn(2, 8, 64, 64)
    program = torch.export.export(Model(), (x,))
    assert "pooling.avg_pool2d" in str(program.graph)
    assert profiled_names(lambda: assert_close(program.module()(x), ROUTES["avg"](x)))
