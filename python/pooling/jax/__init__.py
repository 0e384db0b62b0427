"""Flax's pooling functions, for JAX arrays of the shape (batch..., spatial..., channels)."""

from collections.abc import Sequence

import jax
import jax.numpy as jnp
from jax.typing import ArrayLike

from .._native import Error
from .pools import Padding, Pool
from .primitives import run

__all__ = ["avg_pool", "max_pool", "min_pool"]


def _pool(
    name: str,
    inputs: ArrayLike,
    window_shape: Sequence[int],
    strides: Sequence[int] | None,
    padding: Padding,
    counts_pads: bool = False,
) -> jax.Array:
    x = jnp.asarray(inputs)
    is_float = jnp.issubdtype(x.dtype, jnp.floating)
    if not (is_float or jnp.issubdtype(x.dtype, jnp.integer)):
        raise Error(f"inputs must hold floats or integers, but hold {x.dtype}")
    if name == "avg" and not is_float:
        x = x.astype(float)
    result: jax.Array = run(
        x, Pool.parse(name, x.shape, window_shape, strides, padding, counts_pads)
    )
    return result


def max_pool(
    inputs: ArrayLike,
    window_shape: Sequence[int],
    strides: Sequence[int] | None = None,
    padding: Padding = "VALID",
) -> jax.Array:
    """The greatest element of each window, or NaN if it holds one.

    `strides` default to 1. `padding` is "VALID", "SAME", "SAME_LOWER", or a pair for each spatial
    dimension. A window's gradient goes to its first greatest element, or to its last NaN.
    """
    return _pool("max", inputs, window_shape, strides, padding)


def min_pool(
    inputs: ArrayLike,
    window_shape: Sequence[int],
    strides: Sequence[int] | None = None,
    padding: Padding = "VALID",
) -> jax.Array:
    """The least element of each window. The arguments are those of `max_pool`."""
    return _pool("min", inputs, window_shape, strides, padding)


def avg_pool(
    inputs: ArrayLike,
    window_shape: Sequence[int],
    strides: Sequence[int] | None = None,
    padding: Padding = "VALID",
    count_include_pad: bool = True,
) -> jax.Array:
    """The mean of each window. See `max_pool` for the windows. Integers give floats."""
    return _pool("avg", inputs, window_shape, strides, padding, bool(count_include_pad))
