"""Times `pooling.jax` beside `lax.reduce_window`, both inside `jax.jit`, on all usable cores."""

import argparse
import math
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import numpy as np
from jax import lax

import pooling.jax
from cpu.timing import keep_freed_memory, measure

WINDOW, STRIDES = (3, 3), (2, 2)
GOALS = {"forward": 3, "gradient": 10}

Pool = Callable[[jax.Array], Any]


def _reduce(x: jax.Array, start: float, combine: Any) -> Any:
    return lax.reduce_window(x, start, combine, (1, *WINDOW, 1), (1, *STRIDES, 1), "SAME")


# As Flax spells them.
PEERS: dict[str, Pool] = {
    "max": lambda x: _reduce(x, -np.inf, lax.max),
    "avg": lambda x: _reduce(x, 0.0, lax.add) / math.prod(WINDOW),
}


def _gradient(pool: Pool, x: jax.Array, grad: jax.Array) -> Any:
    return jax.vjp(pool, x)[1](grad)[0]


def _finish(function: Any, *arrays: jax.Array) -> Any:
    return function(*arrays).block_until_ready()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", nargs=4, type=int, default=(8, 112, 112, 64), metavar="SIZE")
    shape = parser.parse_args().shape
    keep_freed_memory()
    x = jax.random.normal(jax.random.key(0), shape)

    print("| Pool | XLA, ms | pooling, ms | XLA / ours | Goal |")
    print("|---|--:|--:|--:|--:|")
    for name, peer in PEERS.items():
        function = getattr(pooling.jax, f"{name}_pool")
        ours = partial(function, window_shape=WINDOW, strides=STRIDES, padding="SAME")
        for step, goal in GOALS.items():
            arrays = (x,) if step == "forward" else (x, ours(x))
            calls = {
                who: partial(
                    _finish,
                    jax.jit(pool if step == "forward" else partial(_gradient, pool)),
                    *arrays,
                )
                for who, pool in (("xla", peer), ("ours", ours))
            }
            if not np.allclose(calls["ours"](), calls["xla"](), rtol=1e-5, atol=1e-5):
                print(f"The {name} pool's {step} result is wrong.", file=sys.stderr)
                return 1
            xla, own = measure(calls).values()
            print(
                f"| {name}, {step} | {xla * 1e3:.1f} | {own * 1e3:.2f} | {xla / own:.1f} | {goal} |"
            )
    return 0


if __name__ == "__main__":
    sys.exit(main())
