"""`torch.compile(backend="pooling")`, held to eager mode in values, strides and gradients."""

import copy
import math
import re
from contextlib import contextmanager

import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.nn import functional
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint

import pooling
import pooling.torch_backend
from harness import as_tuple, run_tool
from models import make_model

pytestmark = pytest.mark.filterwarnings("error:pooling leaves")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(autouse=True)
def _start_afresh():
    torch.compiler.reset()
    torch.manual_seed(0)


@pytest.fixture
def sources(monkeypatch):
    """The text of each kernel that the back end compiles."""
    texts = []

    def compile_and_note(source, **options):
        texts.append(source)
        return pooling.compile(source, **options)

    monkeypatch.setattr(pooling.torch_backend, "compile", compile_and_note)
    return texts


@contextmanager
def eager_ops():
    """Fills a list with the names of the ops that PyTorch runs."""
    names = []
    with torch.autograd.profiler.profile() as profile:
        yield names
    names += [event.name for event in profile.function_events if event.name.startswith("aten::")]


def pools_among(names):
    return {name for name in names if re.search("pool|::mean|::amax|::amin", name)}


def compile_pools(function, *, dynamic=None, **options):
    return torch.compile(
        function, backend="pooling", fullgraph=True, dynamic=dynamic, options=options or None
    )


def image(*shape, channel=None, **options):
    """Random data, with the dimension `channel` innermost in memory."""
    x = torch.randn(shape, **options)
    return x if channel is None else x.movedim(channel, -1).contiguous().movedim(-1, channel)


def run(function, x):
    """Returns the results, and the gradient if `x` takes one."""
    torch.manual_seed(1)
    results = as_tuple(function(x))
    if not x.requires_grad:
        return results, None
    grad = torch.randn(results[0].shape).to(results[0])
    return results, torch.autograd.grad(results[0], x, grad)


def check(function, x, compiled=None, *, left=(), **tolerance):
    """Compares with eager mode. The ops `left` to it are the only pools that it may run."""
    compiled = compile_pools(function) if compiled is None else compiled
    results, gradient = run(compiled, x)
    expected, expected_gradient = run(function, x)
    assert_close(results, expected, check_stride=True, **tolerance)
    assert_close(gradient, expected_gradient, **tolerance)
    with eager_ops() as names:
        run(compiled, x)
    assert pools_among(names) == set(left)


def op(name, rank):
    return getattr(functional, f"{name}{rank}d")


def pool_and_unpool(x, rank):
    y, indices = op("max_pool", rank)(x, 2, return_indices=True)
    return op("max_unpool", rank)(y, indices, 2, output_size=x.shape[-rank:])


POOLS = {
    "max": lambda x, rank: op("max_pool", rank)(x, 3, 2, 1, ceil_mode=True),
    "max with indices": lambda x, rank: op("max_pool", rank)(x, 2, 1, 0, 2, return_indices=True),
    "avg": lambda x, rank: op("avg_pool", rank)(x, 3, 2, 1, count_include_pad=False),
    "adaptive max": lambda x, rank: op("adaptive_max_pool", rank)(x, 3, return_indices=True),
    "global max": lambda x, rank: op("adaptive_max_pool", rank)(x, 1),
    "adaptive avg": lambda x, rank: op("adaptive_avg_pool", rank)(x, 3),
    "global avg": lambda x, rank: op("adaptive_avg_pool", rank)(x, 1),
    "lp": lambda x, rank: op("lp_pool", rank)(x, 2, 3, 2),
    "lp of infinity": lambda x, rank: op("lp_pool", rank)(x, math.inf, 2),
    "lp of -infinity": lambda x, rank: op("lp_pool", rank)(x, -math.inf, 2),
    "unpool": pool_and_unpool,
    "fractional": lambda x, rank: op("fractional_max_pool", rank)(x, 2, 3),
    "mean": lambda x, rank: x.mean(tuple(range(-rank, 0))),
}
KINDS = [
    (name, rank)
    for name in POOLS
    for rank in (1, 2, 3)
    if rank > 1 or name not in ("fractional", "mean")
]


def spatial(rank):
    return (6, 7, 8)[-rank:]


@pytest.mark.parametrize(("name", "rank"), KINDS)
def test_layouts(name, rank):
    """The interpreter takes no time to compile, and layouts are the same on every target."""

    def pool(x):
        return POOLS[name](x, rank)

    for batch, is_last, trains in ((1, 0, 1), (1, 1, 1), (1, 1, 0), (0, 1, 1)):
        x = image(*[2] * batch, 5, *spatial(rank), channel=batch if is_last else None)
        check(
            pool,
            x.requires_grad_(bool(trains)),
            compile_pools(pool, dynamic=False, target="reference"),
        )


@pytest.mark.parametrize("name", POOLS)
def test_training_with_dynamic_shapes(name, sources):
    def pool(x):
        return POOLS[name](x, 2)

    compiled = compile_pools(pool, dynamic=True)
    for shape in ((2, 5, 7, 8), (3, 4, 12, 9)):
        check(pool, image(*shape, channel=1).requires_grad_(), compiled)
    assert len(sources) == (4 if name == "unpool" else 2)
    assert "_grad" in sources[1]


@pytest.mark.parametrize("name", ["max", "avg", "global avg"])
def test_kernels_of_the_gpu(name):
    def pool(x):
        return POOLS[name](x, 2)

    x = image(2, 8, 7, 8, channel=1).requires_grad_()
    check(pool, x, compile_pools(pool, target="cuda-emulator"))


def test_tensors_on_a_gpu_take_the_target_cuda(monkeypatch):
    """With tensors that have no memory, and kernels that are only compiled."""
    devices = []

    def compile_only(source, target):
        assert ".entry" in run_tool("pooling-compile", source, f"--target={target}", "--emit=ptx")
        return lambda *inputs, out: devices.extend(x.device.type for x in (*inputs, *out))

    monkeypatch.setattr(pooling.torch_backend, "compile", compile_only)
    monkeypatch.setattr(pooling.torch_backend.graph, "_is_plain", lambda _: True)
    with FakeTensorMode():
        x = torch.empty(2, 8, 6, 6, device="cuda", memory_format=torch.channels_last)
        y = compile_pools(torch.nn.MaxPool2d(2), target="reference")(x)
    assert devices == ["cuda", "cuda"]
    assert (y.shape, y.stride()) == ((2, 8, 3, 3), (72, 1, 24, 8))


def test_a_late_report_from_a_gpu_is_not_left_to_eager_mode(monkeypatch):
    def report(*inputs, out):
        raise pooling.Error("an index was out of range")

    monkeypatch.setattr(pooling.torch_backend, "compile", lambda source, target: report)
    monkeypatch.setattr(pooling.torch_backend.graph, "_is_plain", lambda _: True)
    with FakeTensorMode(), pytest.raises(RuntimeError, match="an index was out of range"):
        compile_pools(torch.nn.MaxPool2d(2))(torch.empty(2, 8, 6, 6, device="cuda"))


@needs_gpu
@pytest.mark.parametrize("name", POOLS)
def test_on_a_gpu(name):
    check(lambda x: POOLS[name](x, 2), image(2, 5, 7, 8, device="cuda").requires_grad_())


def test_other_spellings():
    modules = torch.nn.MaxPool2d(2), torch.nn.LPPool2d(2, 2), torch.nn.AdaptiveAvgPool2d((None, 3))

    def pools(x):
        return (
            *(module(x) for module in modules),
            torch.max_pool2d(input=x, kernel_size=[2]),
            torch.ops.aten.avg_pool2d.default(x, [2, 2], divisor_override=3),
            torch.ops.aten.avg_pool2d_backward(x, x, [3, 3], [1, 1], [1, 1], False, True, None),
            functional.avg_pool2d(x, x.size()[2:]),
            torch.amax(x, dim=(2, 3), keepdim=True),
            x.permute(0, 2, 3, 1).amin((1, 2)),
        )

    compiled = compile_pools(pools, target="reference")
    for shape in ((2, 5, 7, 8), (3, 5, 9, 6), (1, 1, 2, 2)):
        check(pools, image(*shape), compiled)


def test_numbers_that_are_dynamic():
    """Dynamo leaves floats open too, and an Lp pool is then an average between other ops."""
    check(pool := torch.nn.LPPool2d(2.0, 2), image(2, 3, 6, 6), compile_pools(pool, dynamic=True))


def test_channels_last_is_not_copied(sources):
    compiled = compile_pools(torch.nn.MaxPool2d(3, 2, 1))
    x = image(2, 16, 9, 9, channel=1).requires_grad_()
    grad = torch.ones_like(compiled(x))
    with eager_ops() as names:
        torch.autograd.grad(compiled(x), x, grad)
    assert "aten::empty_permuted" in names
    assert "aten::copy_" not in names
    assert not any("transpose" in source for source in sources)


def test_inputs_that_are_not_dense():
    pool = torch.nn.AvgPool2d(2)
    compiled = compile_pools(pool, target="reference")
    x = image(2, 6, 8, 8, channel=1)
    for view in (x[:, 1:4], x[..., ::2], x.transpose(2, 3), x[:1, :, :1].expand(2, 6, 4, 8)):
        check(pool, view, compiled)


@pytest.mark.parametrize(
    "pool",
    [
        torch.nn.MaxPool2d(2),
        torch.nn.AdaptiveMaxPool2d(3),
        lambda x: functional.max_pool2d(x, 2, return_indices=True)[0],
    ],
)
def test_inference_computes_no_indices_that_nobody_reads(pool, sources):
    x = image(1, 2, 6, 6)
    with torch.inference_mode():
        assert_close(compile_pools(pool, target="reference")(x), pool(x))
    (source,) = sources
    assert "indices" not in source


@pytest.mark.parametrize("dtype", [torch.float64, torch.float16, torch.bfloat16, torch.uint8])
def test_types(dtype):
    check(torch.nn.MaxPool2d(2), torch.randint(0, 100, (2, 3, 6, 6)).to(dtype))


def test_autocast_gives_eager_types():
    convolution = torch.nn.Conv3d(2, 3, 1)

    def model(x):
        with torch.autocast("cpu"):
            y = convolution(x)
            return functional.avg_pool3d(y, 2), functional.max_pool2d(y[0], 2)

    x = image(1, 2, 4, 6, 6).requires_grad_()
    assert [y.dtype for y in model(x)] == [torch.float32, torch.bfloat16]
    check(model, x)


@pytest.mark.parametrize("name", ["max", "global avg", "lp", "mean"])
def test_result_may_change_in_place(name):
    def pool(x):
        return POOLS[name](x, 2).sub_(1).relu_()

    x = image(2, 5, 7, 8, channel=1).requires_grad_()
    check(pool, x, compile_pools(pool, target="reference"))


def test_checkpointed_region():
    def model(x):
        return checkpoint(lambda x: functional.max_pool2d(x.sin(), 2), x, use_reentrant=False)

    check(model, image(1, 2, 6, 6).requires_grad_())


def test_branches():
    def model(x):
        branches = (lambda x: functional.max_pool2d(x, 2)), (lambda x: functional.avg_pool2d(x, 2))
        return torch.cond(x.sum() > 0, *branches, (x,))

    check(model, image(1, 2, 6, 6))


def test_other_reductions_stay_with_pytorch(sources):
    def reductions(x):
        return x.mean(), x.mean(-1), x.mean((0, 2, 3)), x.mean((2, 3), dtype=torch.float64)

    check(reductions, image(2, 3, 4, 4), left=["aten::mean"])
    assert not sources


def test_transforms_and_empty_batches_stay_with_pytorch():
    pool = torch.nn.AvgPool2d(2)
    check(pool, image(0, 3, 4, 4), left=["aten::avg_pool2d"])
    check(torch.vmap(pool), image(2, 3, 4, 4), left=["aten::avg_pool2d"])


def test_warns_of_a_pool_that_it_leaves():
    with pytest.warns(UserWarning, match="leaves max_pool2d to PyTorch: .*xi64"):
        check(
            torch.nn.MaxPool2d(2),
            torch.randint(0, 9, (1, 2, 4, 4)),
            left=["aten::max_pool2d", "aten::max_pool2d_with_indices"],
        )
    with pytest.warns(UserWarning, match="leaves amax to PyTorch: its gradient is shared"):
        check(
            lambda x: x.amax((2, 3)), torch.ones(1, 2, 4, 4).requires_grad_(), left=["aten::amax"]
        )


def test_refusals():
    x = image(1, 1, 2, 2).requires_grad_()
    with pytest.raises(RuntimeError, match="invalid max index: 16"):
        compile_pools(torch.nn.MaxUnpool2d(2))(x, torch.full(x.shape, 16))
    with pytest.raises(RuntimeError, match="unknown option 'speed'; the options are target"):
        compile_pools(torch.nn.AvgPool2d(2), speed=1)(x)


def test_gradient_penalty(target):
    x, w = (torch.tensor(value, requires_grad=True) for value in ([[[1.0, 2.0]]], 3.0))
    s = compile_pools(lambda x, w: (functional.max_pool1d(x, 2) * w).sum(), target=target)(x, w)
    (slope,) = torch.autograd.grad(s, x, create_graph=True)
    assert torch.autograd.grad(s + slope.square().sum(), w)[0].item() == 8


@pytest.mark.parametrize("name", POOLS)
def test_second_derivatives(name):
    def pool(x):
        return as_tuple(POOLS[name](x, 2))[0]

    def derivatives(function):
        def seeded(x):
            torch.manual_seed(1)
            return function(x)

        hessian = torch.autograd.functional.hessian(lambda x: seeded(x).pow(3).sum(), x)
        return hessian, torch.autograd.functional.jvp(seeded, x, x.cos())

    x = image(1, 2, 5, 5, channel=1, dtype=torch.float64)
    expected = derivatives(pool)
    assert expected[0].any()
    assert_close(derivatives(compile_pools(pool, target="reference")), expected)


def test_fractional_pool_draws_on_each_call():
    pool, x = torch.nn.FractionalMaxPool2d(2, 3), image(2, 8, 9, 9)
    compiled = compile_pools(pool, target="reference")
    assert not torch.equal(compiled(x), compiled(x))


@pytest.mark.parametrize(
    ("name", "size", "channel"),
    [
        ("resnet18", 64, None),
        ("googlenet", 64, 1),
        ("densenet121", 64, None),
        ("inception_v3", 107, 1),
    ],
)
def test_network(name, size, channel):
    network = make_model(name)
    x = image(1, 3, size, size, channel=channel)
    with torch.no_grad():
        scale = network(x).abs().max().item()
        assert not torch.allclose(network(x), network(-x), rtol=0, atol=scale / 100)
        check(network, x, rtol=0, atol=scale * 1e-5)


def test_gradients_of_resnet18():
    network = make_model("resnet18").train()
    twin = copy.deepcopy(network)
    compiled = compile_pools(twin)
    x, labels = image(2, 3, 64, 64), torch.tensor([3, 7])
    for _ in range(2):
        functional.cross_entropy(network(x), labels).backward()
    functional.cross_entropy(compiled(x), labels).backward()
    with eager_ops() as names:
        functional.cross_entropy(compiled(x), labels).backward()
    assert "aten::convolution_backward" in names
    assert not pools_among(names)
    for ours, eager in zip(twin.parameters(), network.parameters(), strict=True):
        assert_close(ours.grad, eager.grad, rtol=0, atol=eager.grad.abs().max().item() * 1e-4)
