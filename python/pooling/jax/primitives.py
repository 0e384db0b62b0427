"""JAX primitives whose derivatives are again among them, so that every order and mode works.

pool(x)               the pool. An average is linear, and its transpose is spread
find(x)               a max or min, and the tap that won each window
take(x, indices)      those taps of another array: the tangent of a max or min
spread(g, [indices])  the transpose of take, or of an average
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir, xla

from . import custom_calls
from .pools import Pool


def _resized(x: Any, sizes: Sequence[int]) -> Any:
    return x.update(shape=(*x.shape[: -len(sizes) - 1], *sizes, x.shape[-1]), weak_type=False)


def _pooled_type(x: Any, *_: Any, pool: Pool) -> Any:
    return _resized(x, pool.pooled_sizes)


def _found_types(x: Any, *, pool: Pool) -> Any:
    y = _pooled_type(x, pool=pool)
    return y, y.update(dtype=pool.index_dtype)


def _spread_type(grad: Any, *_: Any, pool: Pool) -> Any:
    return _resized(grad, pool.sizes)


def _batch(
    primitive: Primitive, axis: Any, arrays: Sequence[Any], dims: Sequence[int | None], pool: Pool
) -> Any:
    """The mapped dimension is one more batch dimension."""
    is_mapped = any(dim is not None for dim in dims)
    if is_mapped:
        arrays = [
            batching.bdim_at_front(x, dim, axis.size, axis.explicit_mesh_axis)
            for x, dim in zip(arrays, dims, strict=True)
        ]
    results, dim = primitive.bind(*arrays, pool=pool), 0 if is_mapped else None
    return results, [dim] * len(results) if primitive.multiple_results else dim


def _define(step: str, infer_types: Callable[..., Any]) -> Primitive:
    primitive = Primitive(f"pooling_{step}")
    primitive.multiple_results = step == "find"
    primitive.def_impl(partial(xla.apply_primitive, primitive))
    primitive.def_abstract_eval(infer_types)
    batching.fancy_primitive_batchers[primitive] = partial(_batch, primitive)
    if step == "take":
        lowering = mlir.lower_fun(lambda *arrays, pool: pool.take_in_lax(*arrays), False)
    else:
        lowering = partial(custom_calls.lower, step)
    mlir.register_lowering(primitive, lowering, platform="cpu")
    return primitive


_pool = _define("pool", _pooled_type)
_find = _define("find", _found_types)
_take = _define("take", _pooled_type)
_spread = _define("spread", _spread_type)


def _differentiate_linear(
    primitive: Primitive, primals: Sequence[Any], tangents: Sequence[Any], *, pool: Pool
) -> Any:
    """For a primitive that is linear in its first operand, and takes indices as any other."""
    tangent = primitive.bind(ad.instantiate_zeros(tangents[0]), *primals[1:], pool=pool)
    return primitive.bind(*primals, pool=pool), tangent


def _differentiate_find(primals: Sequence[Any], tangents: Sequence[Any], *, pool: Pool) -> Any:
    y, indices = _find.bind(*primals, pool=pool)
    tangent = _take.bind(ad.instantiate_zeros(tangents[0]), indices, pool=pool)
    return (y, indices), (tangent, ad.Zero(jax.typeof(indices).to_tangent_aval()))


def _differentiate_pool(primals: Sequence[Any], tangents: Sequence[Any], *, pool: Pool) -> Any:
    if pool.name == "avg":
        return _differentiate_linear(_pool, primals, tangents, pool=pool)
    results, result_tangents = _differentiate_find(primals, tangents, pool=pool)
    return results[0], result_tangents[0]


def _transpose_pool(cotangent: Any, _: Any, *indices: Any, pool: Pool) -> Any:
    gradient = _spread.bind(ad.instantiate_zeros(cotangent), *indices, pool=pool)
    return gradient, *[None] * len(indices)


def _transpose_spread(cotangent: Any, _: Any, *indices: Any, pool: Pool) -> Any:
    primitive = _take if indices else _pool
    gradient = primitive.bind(ad.instantiate_zeros(cotangent), *indices, pool=pool)
    return gradient, *[None] * len(indices)


ad.primitive_jvps[_pool] = _differentiate_pool
ad.primitive_jvps[_find] = _differentiate_find
ad.primitive_jvps[_take] = partial(_differentiate_linear, _take)
ad.primitive_jvps[_spread] = partial(_differentiate_linear, _spread)
ad.primitive_transposes[_pool] = _transpose_pool
ad.primitive_transposes[_take] = _transpose_pool
ad.primitive_transposes[_spread] = _transpose_spread


@partial(jax.jit, static_argnums=1)
def run(x: jax.Array, pool: Pool) -> jax.Array:
    """Runs our kernels on a CPU, and XLA's elsewhere."""
    if not pool.has_kernel_for(x):
        return pool.in_lax(x)
    result: jax.Array = jax.lax.platform_dependent(
        x, cpu=partial(_pool.bind, pool=pool), default=pool.in_lax
    )
    return result
