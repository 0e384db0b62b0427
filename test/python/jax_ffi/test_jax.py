"""`pooling.jax`, held to `lax.reduce_window` as Flax's functions call it."""

import math
import random
import re
from concurrent.futures import ThreadPoolExecutor

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

import pooling
import pooling.jax
from harness import run_python

jax.config.update("jax_num_cpu_devices", 2)
jax.config.update("jax_disable_most_optimizations", True)


def flax_pool(name, x, window, strides=None, padding="VALID", count_include_pad=True):
    outer = x.ndim - len(window) - 1
    if not isinstance(padding, str):
        padding = [*[(0, 0)] * outer, *padding, (0, 0)]
    window, strides = ((*[1] * outer, *v, 1) for v in (window, strides or [1] * len(window)))

    def reduce(x, start, combine):
        return lax.reduce_window(x, np.array(start, x.dtype), combine, window, strides, padding)

    if name == "avg":
        count = math.prod(window) if count_include_pad else reduce(jnp.ones_like(x), 0, lax.add)
        return reduce(x, 0, lax.add) / count
    is_integer = jnp.issubdtype(x.dtype, jnp.integer)
    low, high = (
        (jnp.iinfo(x.dtype).min, jnp.iinfo(x.dtype).max) if is_integer else (-np.inf, np.inf)
    )
    return reduce(x, low, lax.max) if name == "max" else reduce(x, high, lax.min)


def our_pool(name, x, *arguments, **keywords):
    return getattr(pooling.jax, f"{name}_pool")(x, *arguments, **keywords)


def both(name, *arguments, **keywords):
    return [
        lambda x, pool=pool: pool(name, x, *arguments, **keywords) for pool in (our_pool, flax_pool)
    ]


def assert_close(actual, expected, tolerance=1e-5):
    for a, b in zip(jax.tree.leaves(actual), jax.tree.leaves(expected), strict=True):
        assert (a.shape, a.dtype) == (b.shape, b.dtype)
        a, b = (np.asarray(v).astype("f8") for v in (a, b))  # noqa: PLW2901
        np.testing.assert_allclose(a, b, rtol=tolerance, atol=tolerance)


def run_here(function, *arguments):
    """Requires that no window is left to XLA."""
    lowered = jax.jit(function).lower(*arguments)
    assert "custom_call @pooling" in lowered.as_text()
    assert not re.search("reduce_window|select_and_scatter", lowered.as_text())
    return lowered.compile()(*arguments)


def with_gradient(pool):
    def run(x):
        y, pull_back = jax.vjp(pool, x)
        # Small whole numbers add up exactly in every type.
        return y, *pull_back((np.arange(y.size) % 5 - 2).reshape(y.shape).astype(y.dtype))

    return run


def normal(*shape):
    return np.random.default_rng(0).standard_normal(shape, "f4")


def test_random_case(rare_seed):
    draw, generator = random.Random(rare_seed), np.random.default_rng(rare_seed)
    name, rank = ("max", "min", "avg")[rare_seed % 3], draw.choice([1, 2, 2, 3])
    window = [draw.randint(1, 5 if rank < 3 else 3) for _ in range(rank)]
    strides = draw.choice([None, *[[draw.randint(1, 3) for _ in window]] * 3])
    pairs = [(draw.randrange(taps), draw.randrange(taps)) for taps in window]
    padding = draw.choice(["VALID", "SAME", "SAME_LOWER", pairs, pairs])
    keywords = {"count_include_pad": draw.random() < 0.5} if name == "avg" else {}
    batch = [draw.randint(1, 3) for _ in range(draw.choice([0, 1, 1, 2]))]
    sizes = [draw.randint(taps, taps + 24 // rank) for taps in window]
    shape = (*batch, *sizes, draw.choice([1, 3, 16, 21]))
    floats = ["float32", "float32", "float64", "bfloat16", "float16"]
    dtype = jnp.dtype(draw.choice(floats if name == "avg" else [*floats, "int8", "uint16"]))
    has_ties = draw.random() < 0.5
    x = generator.integers(0, 4, shape) if has_ties else generator.standard_normal(shape) * 20
    x = (x if jnp.issubdtype(dtype, jnp.floating) else x.astype(int)).astype(dtype)

    ours, theirs = both(name, window, strides, padding, **keywords)
    if jnp.issubdtype(dtype, jnp.floating):
        ours, theirs = with_gradient(ours), with_gradient(theirs)
    with jax.enable_x64(dtype == "float64"):
        results = run_here(ours, x)
        if name != "avg":
            assert_close(results, jax.jit(theirs)(x), tolerance=0)
        elif dtype.itemsize == 2:
            # XLA would round every partial sum to 16 bits.
            expected = [np.asarray(y).astype(dtype) for y in jax.jit(theirs)(x.astype("f4"))]
            assert_close(results, expected, float(jnp.finfo(dtype).eps))
        else:
            assert_close(results, jax.jit(theirs)(x), 100 * float(jnp.finfo(dtype).eps))


def cubed_sum(pool):
    return lambda x: (pool(x) ** 3).sum()


TRANSFORMS = {
    "vmap": lambda pool: lambda x: jax.vmap(pool, 2)(jnp.stack([x, -x], 2)),
    "vmap of grad": lambda pool: jax.vmap(jax.grad(cubed_sum(pool))),
    "jvp": lambda pool: lambda x: jax.jvp(pool, (x,), (jnp.cos(x),)),
    "hessian": lambda pool: jax.hessian(cubed_sum(pool)),
    "grad of grad": lambda pool: jax.grad(cubed_sum(jax.grad(cubed_sum(pool)))),
    "checkpoint": lambda pool: jax.grad(jax.checkpoint(cubed_sum(pool))),
}


@pytest.mark.parametrize("name", ["max", "avg"])
@pytest.mark.parametrize("transform", TRANSFORMS)
def test_transforms(transform, name):
    ours, theirs = map(TRANSFORMS[transform], both(name, (3, 2), (2, 1), "SAME"))
    x = normal(2, 5, 4, 2)
    assert_close(run_here(ours, x), jax.jit(theirs)(x))


def test_outside_jit():
    ours, theirs = map(with_gradient, both("max", (3, 2), (2, 1), "SAME"))
    x = normal(2, 5, 4, 2)
    expected = jax.jit(theirs)(x)
    assert_close(ours(x), expected)
    with jax.disable_jit():
        assert_close(ours(x), expected)


def test_a_window_of_more_taps_than_a_byte_counts():
    ours, theirs = map(with_gradient, both("min", (300,), (7,)))
    x = normal(400, 2)
    assert_close(run_here(ours, x), jax.jit(theirs)(x), tolerance=0)


@pytest.mark.parametrize("mode", ["Auto", "Explicit", "shard_map"])
def test_a_sharded_batch_is_not_gathered(mode):
    ours, theirs = both("max", (3, 2), (2, 1), "SAME")
    ours, theirs = (jax.grad(cubed_sum(pool)) for pool in (ours, theirs))
    axis_type = getattr(jax.sharding.AxisType, mode, jax.sharding.AxisType.Explicit)
    mesh, by_batch = jax.make_mesh((2,), ("batch",), (axis_type,)), jax.P("batch")
    if mode == "shard_map":
        ours = jax.shard_map(ours, mesh=mesh, in_specs=by_batch, out_specs=by_batch)
    x = normal(4, 5, 4, 2)
    sharded = jax.device_put(x, jax.NamedSharding(mesh, by_batch))
    compiled = jax.jit(ours).lower(sharded).compile()
    assert 'custom_call_target="pooling"' in compiled.as_text()
    assert not re.search("all-(gather|reduce|to-all)|collective", compiled.as_text())
    result = compiled(sharded)
    assert result.sharding.is_equivalent_to(sharded.sharding, x.ndim)
    assert_close(result, jax.jit(theirs)(x))


@pytest.mark.parametrize("mode", ["Auto", "Explicit"])
def test_other_shardings_give_the_same_values(mode):
    ours, theirs = (jax.grad(cubed_sum(pool)) for pool in both("max", (3, 2), (2, 1), "SAME"))
    mesh, x = (
        jax.make_mesh((2,), ("a",), (getattr(jax.sharding.AxisType, mode),)),
        normal(4, 5, 4, 2),
    )
    for spec in (jax.P(None, None, "a"), jax.P(None, None, None, "a")):
        sharded = jax.device_put(x, jax.NamedSharding(mesh, spec))
        assert_close(jax.jit(ours)(sharded), jax.jit(theirs)(x))


def test_many_large_calls_share_the_threads():
    ours, theirs = (
        jax.jit(lambda x, f=f: f(x) + f(-x)) for f in both("max", (3, 3), (2, 2), "SAME")
    )
    x = normal(4, 56, 56, 64)
    expected = theirs(x)
    with ThreadPoolExecutor(4) as threads:
        for result in threads.map(lambda _: np.asarray(ours(x)), range(16)):
            assert np.array_equal(result, expected)


def test_the_gradient_of_a_window_with_nan_goes_to_the_last_nan():
    x = np.array([1, np.nan, np.nan, 5, -np.inf, -np.inf, 2, 2], "f4")[:, None]
    ours, theirs = both("max", (4,), (4,))
    np.testing.assert_array_equal(ours(x), theirs(x))
    gradient = jax.jit(jax.grad(lambda x: ours(x).sum()))(x)
    assert np.ravel(gradient).tolist() == [0, 0, 1, 0, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("name", "shape", "padding"),
    [
        ("max", (0, 4, 2), "SAME"),
        ("min", (1, 2, 2), "VALID"),
        ("max", (1, 4, 2), [(-1, 4)]),
        ("avg", (1, 4, 2), [(3, 0)]),
    ],
)
def test_what_has_no_kernel_goes_to_xla(name, shape, padding):
    keywords = {"count_include_pad": False} if name == "avg" else {}
    ours, theirs = map(jax.jit, both(name, (3,), None, padding, **keywords))
    assert_close(ours(normal(*shape)), theirs(normal(*shape)))


def test_other_platforms_get_the_ops_of_xla():
    ours = jax.jit(jax.grad(cubed_sum(both("max", (2,))[0])))
    text = jax.export.export(ours, platforms=["tpu"])(normal(1, 4, 2)).mlir_module()
    assert "select_and_scatter" in text
    assert "custom_call @pooling" not in text


def test_an_exported_program_runs_in_another_process(tmp_path):
    ours = jax.jit(both("max", (2,), (2,))[0])
    allowed = [jax.export.DisabledSafetyCheck.custom_call("pooling")]
    exported = jax.export.export(ours, disabled_checks=allowed)(normal(4, 1))
    (tmp_path / "pool.mlirbc").write_bytes(exported.mlir_module_serialized)
    script = """if True:
        import pathlib, sys, jax.extend, numpy, pooling.jax
        backend = jax.extend.backend.get_backend()
        code = pathlib.Path(sys.argv[1]).read_bytes()
        program = backend.compile_and_load(code, backend.devices()[:1])
        x = jax.device_put(numpy.array([[1], [4], [3], [2]], "f4"))
        print(program.execute([x])[0].tolist())"""
    assert run_python("-c", script, tmp_path / "pool.mlirbc").stdout == "[[4.0], [3.0]]\n"


@pytest.mark.parametrize(
    ("source", "shape", "message"),
    [
        ("nonsense", (1, 2), "nonsense"),
        ("{0}<?x3xf32>) -> tensor<?x3xf32> {{ return %x : tensor<?x3xf32> }}", (1, 2), "input 0"),
        ("{0}<?x2xf32>) -> tensor<?x2xf32> {{ return %x : tensor<?x2xf32> }}", (2, 2), "refused"),
    ],
)
def test_the_handler_checks_its_buffers(source, shape, message):
    call = jax.ffi.ffi_call(pooling.jax.custom_calls.TARGET, jax.ShapeDtypeStruct(shape, "f4"))
    with pytest.raises((jax.errors.JaxRuntimeError, ValueError), match=message):
        call(normal(1, 2), source=source.format("func.func @f(%x: tensor")).block_until_ready()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((3,), "window_shape must be a sequence of whole numbers, but is 3"),
        (((2, 0),), r"must be positive, but are \(2, 0\)"),
        (((2, 2), (1,)), r"strides must have 2 entries, but is \(1,\)"),
        (((2, 2, 2),), r"3 spatial dimensions and then channels, but have the shape \(4, 4, 1\)"),
        (((2, 2), None, "CIRCULAR"), "or 2 pairs, but is 'CIRCULAR'"),
        (((2, 2), None, (1, 1)), "each entry of padding must be a sequence"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(pooling.Error, match=message):
        pooling.jax.max_pool(normal(4, 4, 1), *arguments)
