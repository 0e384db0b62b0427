"""The conversions of halves that code for RISC-V does by itself."""

import numpy as np
import pytest

from harness import assert_close, run


@pytest.mark.parametrize("cast", ["extf", "truncf"])
def test_halves(cast, targets):
    if "rv64gc" not in targets:
        pytest.skip("--targets does not name rv64gc")
    x = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    types, result = ["f16", "f32"], np.float32
    if cast == "truncf":
        # Each half, the tie after it, their neighbours, and floats of every exponent.
        bits = x.astype(np.float32).view(np.uint32)[:, None] + np.uint32([0, 1, 4095, 4096, 4097])
        ties = np.arange(2048, dtype=np.float32) * np.float32(2**-25)
        others = np.random.default_rng(0).integers(2**32, size=1 << 16, dtype=np.uint32)
        x = np.concatenate([bits.ravel(), ties.view(np.uint32), others]).view(np.float32)
        types, result = types[::-1], np.float16
    before, after = (f"tensor<{x.size}x{name}>" for name in types)
    source = f"""func.func @main(%x: {before}) -> {after} {{
      %y = arith.{cast} %x : {before} to {after}
      return %y : {after}
    }}"""
    with np.errstate(over="ignore", invalid="ignore"):
        assert_close("the result", run(source, [x], "rv64gc")[0], x.astype(result))
