"""Lowers a primitive to a custom call of XLA, which python/bindings/Xla.cpp handles."""

from collections.abc import Sequence
from typing import Any

import jax
from jax.interpreters import mlir
from jax.interpreters.mlir import ir

from .. import _native
from ..executable import _cache_folder
from .pools import Pool

# Exported programs hold this name.
TARGET = "pooling"

_handler = _native.xla_handler(_cache_folder(True) or "")
jax.ffi.register_ffi_target(TARGET, {"instantiate": _handler, "execute": _handler}, platform="cpu")
jax.ffi.register_ffi_target_as_batch_partitionable(TARGET)


def _factor_name(number: int) -> str:
    """Shardy counts from i to z, and then z_1, z_2 and so on."""
    past_z = number - (ord("z") - ord("i"))
    return f"z_{past_z}" if past_z > 0 else chr(ord("i") + number)


def _sharding_rule(inputs: Sequence[Any], results: Sequence[Any], batch_rank: int) -> str:
    """Says that all arrays share the batch dimensions, and no others."""
    sizes = list(inputs[0].shape[:batch_rank])

    def list_factors(x: Any) -> str:
        own = range(len(sizes), len(sizes) + x.ndim - batch_rank)
        sizes.extend(x.shape[batch_rank:])
        return f"[{', '.join(map(_factor_name, (*range(batch_rank), *own)))}]"

    operands, returned = (", ".join(map(list_factors, arrays)) for arrays in (inputs, results))
    factors = ", ".join(f"{_factor_name(number)}={size}" for number, size in enumerate(sizes))
    return f"#sdy.op_sharding_rule<({operands})->({returned}) {{{factors}}}, custom>"


def lower(step: str, context: Any, *operands: Any, pool: Pool) -> Any:
    inputs, results = context.avals_in, context.avals_out
    batch_rank = inputs[0].ndim - pool.rank - 1
    # The rule spreads shardings through the call, and the count lets XLA split it.
    rule = _sharding_rule(inputs, results, batch_rank)
    attributes = {
        "sdy.sharding_rule": ir.Attribute.parse(rule),
        "mhlo.frontend_attributes": mlir.ir_attribute({"num_batch_dims": str(batch_rank)}),
    }
    lowering = jax.ffi.ffi_lowering(TARGET, extra_attributes=attributes)
    return lowering(context, *operands, source=pool.write(step, inputs, results))
