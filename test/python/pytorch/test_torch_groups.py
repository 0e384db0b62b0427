"""Which ops the back end of `torch.compile` takes, and that they give eager mode's values."""

import math
import random
from unittest import mock

import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint

import pooling
from cpu.torch_programs import PROGRAMS
from torch_compile import check, compile_pools, image, without_code_generation


@pytest.fixture(autouse=True)
def record():
    torch.manual_seed(0)
    with without_code_generation() as record:
        yield record


def op(name, rank):
    return getattr(functional, f"{name}{rank}d")


def pool_and_unpool(x, rank):
    y, indices = op("max_pool", rank)(x, 2, return_indices=True)
    return op("max_unpool", rank)(y, indices, 2, output_size=x.shape[-rank:])


def every_pool(x, rank):
    pools = (
        op("max_pool", rank)(x, 3, 2, 1, ceil_mode=True),
        *op("max_pool", rank)(x, 2, 1, 0, 2, return_indices=True),
        op("avg_pool", rank)(x, 3, 2, 1, count_include_pad=False),
        *op("adaptive_max_pool", rank)(x, 3, return_indices=True),
        op("adaptive_max_pool", rank)(x, 1),
        op("adaptive_avg_pool", rank)(x, 5),
        op("lp_pool", rank)(x, 2, 3, 2),
        op("lp_pool", rank)(x, -math.inf, 2),
        pool_and_unpool(x, rank),
    )
    if rank == 1:
        return pools
    return *pools, op("fractional_max_pool", rank)(x, 2, 3), x.amax(tuple(range(-rank, 0)))


@pytest.mark.parametrize(
    ("rank", "batch", "channel"), [(1, [2], 1), (2, [2], None), (2, [1], 1), (3, [], 0)]
)
def test_every_pool(rank, batch, channel, record):
    x = image(*batch, 3, *(6, 7, 8)[-rank:], channel=channel, dtype=torch.float64)
    check(lambda x: every_pool(x, rank), x.requires_grad_())
    assert not record.left("pool")


def test_dynamic_shapes_share_their_code(record):
    def model(x):
        y = functional.max_pool2d(x.relu(), 3, 2, 1, ceil_mode=True)
        y = functional.avg_pool2d(functional.pad(y, (1, 1, 1, 1), "reflect"), 3, 1) - y
        return torch.cat([pool_and_unpool(y, 2), y], 1), functional.adaptive_avg_pool2d(x, 3)

    compiled = compile_pools(model, dynamic=True, target="cpu")
    check(model, image(2, 5, 9, 11, channel=1).requires_grad_(), compiled=compiled)
    count = len(record.sources)
    check(model, image(3, 4, 13, 15, channel=1).requires_grad_(), compiled=compiled)
    assert len(record.sources) == count
    assert not record.left("pool")


@pytest.mark.parametrize("name", PROGRAMS)
def test_programs(name, record):
    function, shapes = PROGRAMS[name]
    shape = (2, 14, 5) if len(shapes[0]) == 3 else (2, 4, 7, 9)
    inputs = [image(*shape, channel=1).abs().requires_grad_() for _ in shapes]
    # The skeleton's 30 pools take seconds to compile.
    compiled = compile_pools(function, target="reference" if name == "skeleton" else "cpu")
    check(function, *inputs, compiled=compiled, rtol=1e-4, atol=1e-4)
    assert not record.left("pool")
    assert record.is_whole == (name not in ("token-mixer", "generalised-mean"))
    assert not any("transpose" in source or "tensor.pad" in source for source in record.sources)


def wrap_by_hand(x):
    return torch.cat([x[..., -2:], x, x[..., :1]], -1)


def causal(x):
    return torch.cat([x[:, :, :1].expand(-1, -1, 3, -1), x], 2)


@pytest.mark.parametrize(
    ("function", "spelling"),
    [
        (lambda x: functional.max_pool2d(functional.pad(x, (1, 2, 2, 0), "circular"), 3), "= wrap"),
        (lambda x: functional.avg_pool2d(wrap_by_hand(x).square(), (1, 4), 1), "border = wrap"),
        (lambda x: functional.avg_pool2d(causal(x), (4, 1), 1), "low = [3], border = edge"),
        (lambda x: -functional.max_pool2d(-functional.pad(x, [1] * 4, "replicate"), 3), "= edge"),
        (lambda x: -functional.max_pool2d(-x, 3, 1), "pooling.min"),
        (lambda x: functional.avg_pool2d(functional.pad(wrap_by_hand(x), [0] * 4), 3), "wrap"),
        (lambda x: functional.local_response_norm(x, 4), "low = [2], high = [1]"),
        (lambda x: functional.interpolate(x, (4, 3), mode="area"), "adaptive"),
    ],
)
def test_pools_in_disguise_and_pads(function, spelling, record):
    check(function, image(2, 5, 7, 8).requires_grad_())
    assert spelling in record.sources[0]
    assert record.is_whole, record.graphs


def test_indices_of_a_padded_tensor_count_the_pad():
    def model(x):
        return functional.max_pool2d(functional.pad(x, [1] * 4, "reflect"), 3, return_indices=True)

    check(model, image(2, 3, 7, 8).requires_grad_())


def test_only_a_gradient_needs_indices_and_they_are_bytes(record):
    pool, x = torch.nn.MaxPool2d(3, 2), image(1, 2, 7, 7)
    check(pool, x)
    assert "indices" not in record.sources[0]
    check(pool, x.requires_grad_())
    assert "-> (tensor<2x3x3xf32>, tensor<2x3x3xi8>)" in record.sources[1]


def test_a_group_ends_where_least_is_stored(record):
    def model(x):
        high, low = functional.max_pool2d(x, 3), -functional.max_pool2d(-x, 3)
        spread = high - low
        return (spread * 2).sum(), (spread * spread).sum()

    check(model, image(2, 3, 9, 9))
    (source,) = record.sources
    assert source.splitlines()[0].endswith("-> tensor<2x3x3x3xf32> {")


def test_batch_norm_takes_its_roots_once_for_each_channel(record):
    model = torch.nn.Sequential(torch.nn.BatchNorm2d(3), torch.nn.ReLU(), torch.nn.MaxPool2d(2))
    with torch.no_grad():
        check(model.eval(), image(2, 3, 6, 6, channel=1))
    assert record.is_whole
    assert record.sources[0].partition("sqrt")[2].partition("} -> ")[2].startswith("tensor<3xf32>")


def test_what_inductor_does_as_fast_stays_with_it(record):
    def model(small, large):
        stored = large.sin()
        means = stored.mean((1, 2, 3)), large.mean((0, 2, 3)), large.mean((2, 3))
        return functional.max_pool2d(small, 2), stored, *means

    inputs = image(1, 2, 8, 8), image(1, 64, 64, 64)
    check(model, *inputs, compiled=compile_pools(model, target=None))
    assert not record.sources
    assert record.left("_low_memory_max_pool")
    pool = torch.nn.MaxPool2d(2)
    check(pool, inputs[1], compiled=compile_pools(pool, target=None))
    assert record.sources


def test_types_and_views():
    def model(wide, narrow, codes, long):
        return [functional.max_pool2d(x, 2) * 3 for x in (wide, narrow, codes, long)]

    x = image(2, 6, 8, 8, channel=1) * 20
    check(
        model, x.double()[:, 1:4], x.bfloat16().transpose(2, 3), x.abs().byte()[..., ::2], x.long()
    )


def test_autocast_gives_eager_types(record):
    convolution = torch.nn.Conv3d(2, 3, 1)

    def model(x):
        with torch.autocast("cpu"):
            y = convolution(x)
            return functional.avg_pool3d(y, 2), functional.max_pool2d(y[0], 2)

    x = image(1, 2, 4, 6, 6).requires_grad_()
    assert [y.dtype for y in model(x)] == [torch.float32, torch.bfloat16]
    check(model, x)
    assert not record.left("pool")


def test_checkpoints_and_branches(record):
    def model(x):
        y = checkpoint(lambda x: functional.max_pool2d(x.sin(), 2), x, use_reentrant=False)
        branches = (lambda x: functional.max_pool2d(x, 2)), (lambda x: functional.avg_pool2d(x, 2))
        return y, torch.cond(x.sum() > 0, *branches, (x.detach(),))

    check(model, image(1, 2, 6, 6).requires_grad_())
    assert not record.left("pool")


@pytest.mark.parametrize(
    "view",
    [
        lambda y: y.as_strided((4, 5), (7, 2)),
        lambda y: torch.view_as_real(torch.view_as_complex(y) * 1j),
        lambda y: y.view(torch.float64).clone(),
    ],
    ids=["strided", "complex", "wider"],
)
def test_views_see_the_strides_of_eager_mode(view):
    check(lambda x: view(functional.adaptive_max_pool3d(x, 2)), image(2, 3, 4, 4, 4, channel=1))


def peaks_of_padded(x):
    heat = functional.pad(x, [1] * 4, "replicate").sigmoid()
    return functional.max_pool2d(heat, 3, 1) == heat[..., 1:-1, 1:-1]


def distance_to_peaks(x):
    heat = functional.pad(x.detach(), [1] * 4, "replicate").tanh()
    return (functional.max_pool2d(heat, 3, 1).flip(0) - heat.flip(0)[..., 1:-1, 1:-1]).sqrt() ** 2


@pytest.mark.parametrize(
    "model",
    [
        lambda x: (x.sigmoid().amax((2, 3)), x.exp().amin((2, 3)), x.tanh().amax((2, 3))),
        lambda x: functional.avg_pool2d(x, 5, 1, 2).amax(1),
        lambda x: (y := x.tanh()) * (functional.max_pool2d(y, 13, 1, 6) <= y),
        peaks_of_padded,
        lambda x: functional.max_pool2d(x, 3, 1, 1).tanh() == x.tanh().flip(0).flip(0),
        lambda x: x.tanh().flip(0).flip(0) / functional.max_pool2d(x, 3, 1, 1).tanh() == 1,
        distance_to_peaks,
    ],
    ids=["extrema", "of averages", "peaks", "of padded", "two tanh", "ratio", "distance"],
)
def test_a_comparison_sees_one_rounding_of_a_value(model):
    check(model, image(2, 8, 16, 16).requires_grad_(), compiled=compile_pools(model, target="cpu"))


def test_groups_that_cannot_be_calls_stay_with_inductor():
    def model(x):
        count = functional.avg_pool2d(torch.ones(1, 1, 10, 10), 3, 1, 1)
        grad = torch.func.grad(lambda x: (functional.max_pool2d(x, 5) * x[..., :2, :2]).sum())(x)
        return functional.avg_pool2d(x, 3, 1, 1) / count, grad

    def whole(x):
        return functional.max_pool2d(x.sin(), 32)

    check(model, image(2, 3, 10, 10))
    check(whole, image(4, 64, 32, 32).requires_grad_(), compiled=compile_pools(whole, target=None))


def test_groups_do_not_wait_for_each_other():
    """Both read the square without its pad, which no node of the graph computes."""

    def pad(x):
        return functional.pad(x, [1] * 4, "reflect")

    def model(x, other):
        late = functional.avg_pool2d(functional.max_pool2d(other, 3, 1, 1).cumsum(1), 3, 1, 1)
        square = pad(x).square()
        early = functional.avg_pool2d(square, 3, 1).cumsum(1)
        return late + functional.avg_pool2d(square * pad(early), 3, 1)

    check(model, image(2, 3, 6, 6), image(2, 3, 6, 6))


def test_a_dynamic_size_of_one_broadcasts():
    def model(x):
        return functional.avg_pool2d(x * functional.max_pool2d(x, 6), 2)

    compiled = compile_pools(model, dynamic=True, target="cpu")
    for size in (7, 9):
        check(model, image(2, 3, size, size + 1), compiled=compiled)


def test_a_circular_pad_by_the_sizes_of_a_tensor():
    def model(x, like):
        return functional.avg_pool2d(functional.pad(x, like.shape, "circular"), 3)

    inputs = image(2, 3, 7, 8), torch.empty(2, 3, 4, 2)
    check(model, *inputs, compiled=compile_pools(model, dynamic=True))


def test_a_group_that_the_compiler_refuses_stays_with_inductor(record):
    with mock.patch("pooling.torch_backend.vetting.compile", side_effect=pooling.Error("refused")):
        check(torch.nn.MaxPool2d(2), image(2, 3, 4, 4).requires_grad_())
    assert not record.sources


def test_second_and_batched_derivatives_point_to_eager_mode():
    x = image(1, 2, 6, 6).requires_grad_()
    compiled = compile_pools(lambda x: functional.avg_pool2d(x.sin(), 2).flatten())
    with pytest.raises(RuntimeError, match=r"no second derivatives.*pooling\.torch\.enable\(\)"):
        torch.autograd.grad(compiled(x).sum(), x, create_graph=True)
    with pytest.raises(RuntimeError, match=r"no batched gradients.*pooling\.torch\.enable\(\)"):
        torch.autograd.functional.jacobian(compiled, x, vectorize=True)


def test_zero_gradients_transforms_and_empty_batches():
    pool, x = torch.nn.AvgPool2d(2), image(2, 3, 4, 4).requires_grad_()
    compiled = compile_pools(pool)
    assert not torch.autograd.grad(compiled(x).sgn().sum(), x)[0].any()
    with torch.autograd.forward_ad.dual_level():
        y = compiled(torch.autograd.forward_ad.make_dual(x.detach(), x.detach().cos()))
        assert_close(torch.autograd.forward_ad.unpack_dual(y).tangent, pool(x.detach().cos()))
    check(pool, image(0, 3, 4, 4))
    check(torch.vmap(pool), x)


def test_refusals():
    x = image(1, 1, 2, 2)
    with pytest.raises(Exception, match="index"):
        compile_pools(torch.nn.MaxUnpool2d(2))(x, torch.full(x.shape, 16))
    with pytest.raises(RuntimeError, match="unknown option 'speed'; the options are target"):
        compile_pools(torch.nn.AvgPool2d(2), speed=1)(x)


def draw_step(draw):
    """A function of two tensors that keeps their shape."""
    kernel = draw.choice([(3, 3), (1, 3), (5, 1)])
    pads = tuple(size // 2 for size in kernel)
    amounts = (pads[1], pads[1], pads[0], pads[0])
    mode = draw.choice(["reflect", "replicate", "circular", "constant"])
    pool = draw.choice([functional.max_pool2d, functional.avg_pool2d])
    dims = draw.choice([(2, 3), 1])

    def pad(x):
        return functional.pad(x, amounts, mode)

    return draw.choice(
        [
            lambda x, y: pool(x, kernel, 1, pads),
            lambda x, y: -pool(-x, kernel, 1, pads),
            lambda x, y: pool(pad(x) * pad(y), kernel, 1),
            lambda x, y: pool(pad(x).abs(), kernel, 1) + pool(pad(x), kernel, 1),
            lambda x, y: pool(x.transpose(1, 3), kernel, 1, pads).transpose(1, 3),
            lambda x, y: pool(x.transpose(2, 3), kernel, 1, pads).transpose(2, 3),
            lambda x, y: pool(torch.cat([x, y], 2), kernel, 1, pads)[:, :, 2 : 2 + x.shape[2]],
            lambda x, y: x - y.mean((2, 3), keepdim=True),
            lambda x, y: torch.where(x > 0.1, y, x * 0.5),
            lambda x, y: (x + y).relu(),
            lambda x, y: torch.min(x, y * 2),
            lambda x, y: y - x.amax(dims, keepdim=True),
            lambda x, y: x * y[:, :1],
            lambda x, y: x.float().double(),
            lambda x, y: x.sin(),
            lambda x, y: x.cumsum(1),
        ]
    )


def test_random_programs(rare_seed):
    draw = random.Random(rare_seed)
    steps = [(draw_step(draw), -draw.randint(1, 2), draw.randrange(i + 2)) for i in range(6)]
    shown = draw.sample(range(2, 7), draw.randint(0, 2))

    def program(*inputs):
        values = list(inputs)
        for step, first, second in steps:
            values.append(step(values[first], values[second]))
        return values[-1], *(values[i] for i in shown)

    shape = draw.choice([1, 2]), 4, 6, 7
    inputs = [image(*shape, channel=draw.choice([None, 1]), dtype=torch.float64) for _ in range(2)]
    inputs = [x.requires_grad_(draw.random() < 0.7) for x in inputs]
    check(program, *inputs, compiled=compile_pools(program, dynamic=rare_seed % 8 == 7))
