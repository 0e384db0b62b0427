"""TOSA's pools, against the formulas of its specification and against upstream's lowering."""

import math
import re
import subprocess
from dataclasses import dataclass

import ml_dtypes
import numpy as np
import pytest

from harness import Case, make_data, run_tool, sum_tolerance
from random_pools import element_type, tensor_type


def function(argument, body, result):
    return f"func.func @main(%x: {argument}) -> {result} {{\n{body}\nreturn %y : {result}\n}}"


def constant(name, array):
    kind = tensor_type(array.shape, array.dtype)
    values = f'dense<"0x{array.tobytes().hex()}"> : {kind}'
    return f'{name} = "tosa.const"() {{values = {values}}} : () -> {kind}\n'


def scale_by_reciprocal(total, count):
    """The specification's `apply_scale_32` of `total` with `reciprocal_scale(count)`."""
    bits = (count - 1).bit_length()
    multiplier = (((1 << 30) + 1) << bits) // count
    return (total * multiplier + (1 << (29 + bits))) >> (30 + bits)


@dataclass
class Pool:
    op: str
    x: np.ndarray
    kernel: tuple
    stride: tuple = (1, 1)
    pad: tuple = (0, 0, 0, 0)
    ignores_nan: bool = False
    accumulator: type = np.float32
    zero_points: tuple = (0, 0)
    dynamic: tuple = ()

    @property
    def is_integer(self):
        return np.issubdtype(self.x.dtype, np.integer)

    def fold(self, x, reduce):
        """Calls `reduce` on the valid taps of each window, which lie along axis 1."""
        spans = []
        for axis, (kernel, stride) in enumerate(zip(self.kernel, self.stride, strict=True)):
            low, high = self.pad[2 * axis : 2 * axis + 2]
            starts = range(-low, x.shape[1 + axis] + high - kernel + 1, stride)
            spans.append([slice(max(start, 0), start + kernel) for start in starts])
        taps = (len(x), -1, x.shape[3])
        results = [[reduce(x[:, h, w].reshape(taps)) for w in spans[1]] for h in spans[0]]
        return np.array(results).transpose(2, 0, 1, 3)

    def average_codes(self, taps):
        before, after = self.zero_points
        mean = scale_by_reciprocal((taps - before).sum(1), taps.shape[1])
        limits = np.iinfo(self.x.dtype)
        return np.clip(mean + after, limits.min, limits.max)

    def specified(self):
        """The result, and the error that each of its elements may have."""
        x = self.x.astype(np.int64 if self.is_integer else np.float64)
        if self.op == "max":
            maximum = np.fmax if self.ignores_nan else np.maximum
            return self.fold(x, lambda taps: maximum.reduce(taps, 1)).astype(self.x.dtype), None
        if self.is_integer:
            return self.fold(x, self.average_codes).astype(self.x.dtype), None
        mean, magnitude = (self.fold(data, lambda taps: taps.mean(1)) for data in (x, abs(x)))
        terms = np.prod(self.kernel)
        return mean, sum_tolerance(mean, magnitude, terms, self.x.dtype.type, self.accumulator)

    def case(self):
        expected, tolerance = self.specified()
        x, y = (
            tensor_type(
                [None if d in self.dynamic else n for d, n in enumerate(shape)], self.x.dtype
            )
            for shape in (self.x.shape, expected.shape)
        )
        window = ", ".join(
            f"{name} = array<i64: {', '.join(map(str, getattr(self, name)))}>"
            for name in ("kernel", "stride", "pad")
        )
        if self.op == "max":
            mode = "IGNORE" if self.ignores_nan else "PROPAGATE"
            body = f"%y = tosa.max_pool2d %x {{{window}, nan_mode = {mode}}} : ({x}) -> {y}"
        else:
            zero = tensor_type([1], self.x.dtype)
            accumulator = "i32" if self.is_integer else element_type(self.accumulator)
            before, after = (np.array([point], self.x.dtype) for point in self.zero_points)
            body = (
                f"{constant('%before', before)}{constant('%after', after)}"
                f"%y = tosa.avg_pool2d %x, %before, %after {{{window}, acc_type = {accumulator}}}"
                f" : ({x}, {zero}, {zero}) -> {y}"
            )
        return Case(function(x, body, y), [self.x], [expected], tolerance)


def draw_pool(seed, op, dtype, **attributes):
    rng = np.random.default_rng(seed)
    kernel, stride = rng.integers(1, 6, 2).tolist(), rng.integers(1, 4, 2).tolist()
    pad, sizes = [], []
    for taps, step in zip(kernel, stride, strict=True):
        pad += rng.integers(0, taps, 2).tolist()
        # The stride must divide what is left.
        size = taps - sum(pad[-2:]) + step * int(rng.integers(0, 5))
        sizes.append(size if size > 0 else size % step + step)
    if op == "avg" and np.dtype(dtype).itemsize == 1:
        attributes["zero_points"] = tuple(make_data(rng, "random", 2, dtype).tolist())
    shape = (rng.integers(1, 4), *sizes, rng.choice([1, 3, 19, 64]))
    fill = rng.choice(["nan", "infinite"]) if op == "max" else "random"
    return Pool(op, make_data(rng, fill, shape, dtype), kernel, stride, tuple(pad), **attributes)


@pytest.mark.parametrize("dynamic", [(), (0,), (0, 1, 2, 3)], ids=["static", "batch", "dynamic"])
@pytest.mark.parametrize(
    ("op", "dtype", "attributes"),
    [
        ("max", np.float32, {}),
        ("max", np.float32, {"ignores_nan": True}),
        ("max", ml_dtypes.bfloat16, {}),
        ("max", np.int8, {}),
        ("avg", np.float32, {}),
        ("avg", np.float16, {"accumulator": np.float16}),
        ("avg", np.int8, {}),
        ("avg", np.uint8, {}),
        ("avg", np.int16, {}),
    ],
)
def test_specification(op, dtype, attributes, dynamic, targets, pytestconfig):
    key = [len(dynamic), len(attributes), *(op + element_type(dtype)).encode()]
    option = pytestconfig.option
    for seed in range(option.first_seed, option.first_seed + 1 + option.cases // 100):
        draw_pool([seed, *key], op, dtype, dynamic=dynamic, **attributes).case().check(targets)


@pytest.mark.parametrize(("value", "ignores_nan"), [(-np.inf, False), (np.nan, True)])
def test_window_without_a_finite_number(value, ignores_nan, targets):
    x = np.full((1, 2, 2, 1), value, np.float32)
    case = Pool("max", x, (2, 2), pad=(1, 0, 0, 1), ignores_nan=ignores_nan).case()
    np.testing.assert_array_equal(case.expected[0], x)
    case.check(targets)


def pool_with_sums(sums, kernel, dtype, zero_points=(0, 0)):
    """An average whose channels have the given sums."""
    count = kernel[0] * kernel[1]
    x = (sums + np.arange(count)[:, None]) // count
    return Pool("avg", x.reshape(1, *kernel, -1).astype(dtype), kernel, zero_points=zero_points)


@pytest.mark.parametrize("kernel", [(1, 2), (2, 3), (3, 3), (7, 7)])
def test_every_sum_of_bytes(kernel, targets):
    count = kernel[0] * kernel[1]
    sums = np.arange(-128 * count, 127 * count + 1)
    pool_with_sums(sums, kernel, np.int8, zero_points=(11, -20)).case().check(targets)


def pool_that_rounding_would_get_wrong():
    """TOSA's multiplier is a little too large, which shows in large windows of large numbers."""
    count = 59 * 281
    sums = np.arange(2**15 - 1) * count + count // 2
    sums = sums[scale_by_reciprocal(sums, count) != np.round(sums / count)]
    assert sums.size
    return pool_with_sums(np.concatenate([sums[:1], -sums[:1]]), (59, 281), np.int16)


def test_reciprocal_is_not_exact_division(targets):
    pool_that_rounding_would_get_wrong().case().check(targets)


def run_upstream(cases):
    """The integer results of `cases` by the stock tools, with no code of this project."""
    functions, calls = [], []
    for number, case in enumerate(cases):
        x, y = (tensor_type(a.shape, a.dtype) for a in (case.inputs[0], case.expected[0]))
        wide = re.sub(r"i\d+>", "i32>", y)
        functions.append(case.source.replace("@main", f"private @f{number}"))
        calls.append(f"""{constant(f"%x{number}", case.inputs[0])}
            %y{number} = call @f{number}(%x{number}) : ({x}) -> {y}
            %w{number} = tosa.cast %y{number} : ({y}) -> {wide}
            %u{number} = tensor.cast %w{number} : {wide} to tensor<*xi32>
            call @printMemrefI32(%u{number}) : (tensor<*xi32>) -> ()""")
    main = "\n".join(["func.func @main() {", *calls, "return }"])
    source = "\n".join([*functions, main, "func.func private @printMemrefI32(tensor<*xi32>)"])
    script = """
        mlir-opt-22 -p 'builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg))' |
        mlir-opt-22 --tosa-to-tensor --tosa-to-arith=include-apply-rescale --canonicalize \
          --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops \
          --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm \
          --reconcile-unrealized-casts |
        mlir-runner-22 --entry-point-result=void \
          --shared-libs="$(llvm-config-22 --libdir)"/libmlir_{c_,}runner_utils.so
    """
    output = subprocess.check_output(["bash", "-c", script], input=source, text=True)
    printed = re.findall(r"data = \s*(\[[^U]*)", output)
    return [np.array(re.findall(r"-?\d+", text), int) for text in printed]


def test_upstream_agrees_with_the_specification_on_integers():
    kinds = [("avg", np.int8), ("avg", np.int8), ("avg", np.int16), ("max", np.int16)]
    pools = [draw_pool(seed, *kind) for seed, kind in enumerate(kinds * 4)]
    cases = [pool.case() for pool in [*pools, pool_that_rounding_would_get_wrong()]]
    for case, result in zip(cases, run_upstream(cases), strict=True):
        np.testing.assert_array_equal(result, case.expected[0].ravel(), case.source)


def test_network_matches_upstream(targets):
    rng = np.random.default_rng(0)
    x, weights = (make_data(rng, "random", s, np.int8) for s in [(2, 10, 10, 3), (8, 3, 3, 3)])
    body = f"""{constant("%weights", weights)}{constant("%zero", np.array([-7], np.int8))}
      %0 = "tosa.const"() {{values = dense<0> : tensor<1xi8>}} : () -> tensor<1xi8>
      %00 = "tosa.const"() {{values = dense<0> : tensor<1xi32>}} : () -> tensor<1xi32>
      %bias = "tosa.const"() {{values = dense<900> : tensor<8xi32>}} : () -> tensor<8xi32>
      %scale = "tosa.const"() {{values = dense<1518500250> : tensor<1xi32>}} : () -> tensor<1xi32>
      %shift = "tosa.const"() {{values = dense<39> : tensor<1xi8>}} : () -> tensor<1xi8>
      %flat = tosa.const_shape {{values = dense<[2, 128]> : tensor<2xindex>}}
        : () -> !tosa.shape<2>
      %conv = tosa.conv2d %x, %weights, %bias, %zero, %0 {{acc_type = i32,
        stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}}
        : (tensor<2x10x10x3xi8>, tensor<8x3x3x3xi8>, tensor<8xi32>, tensor<1xi8>, tensor<1xi8>)
        -> tensor<2x8x8x8xi32>
      %codes = tosa.rescale %conv, %scale, %shift, %00, %zero {{scale32 = true, per_channel = false,
        rounding_mode = SINGLE_ROUND, input_unsigned = false, output_unsigned = false}}
        : (tensor<2x8x8x8xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>)
        -> tensor<2x8x8x8xi8>
      %relu = tosa.clamp %codes {{min_val = -7 : i8, max_val = 100 : i8}}
        : (tensor<2x8x8x8xi8>) -> tensor<2x8x8x8xi8>
      %max = tosa.max_pool2d %relu {{
        kernel = array<i64: 3, 3>, stride = array<i64: 2, 2>, pad = array<i64: 1, 0, 1, 0>}}
        : (tensor<2x8x8x8xi8>) -> tensor<2x4x4x8xi8>
      %mean = tosa.avg_pool2d %max, %zero, %0 {{acc_type = i32,
        kernel = array<i64: 3, 3>, stride = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>}}
        : (tensor<2x4x4x8xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2x4x4x8xi8>
      %y = tosa.reshape %mean, %flat : (tensor<2x4x4x8xi8>, !tosa.shape<2>) -> tensor<2x128xi8>"""
    y = np.empty((2, 128), np.int8)
    case = Case(
        function(tensor_type(x.shape, x.dtype), body, tensor_type(y.shape, y.dtype)), [x], [y]
    )
    y.flat = run_upstream([case])[0]
    assert len(np.unique(y)) > 20
    case.check(target for target in targets if target != "reference")


def test_residual_block_with_a_dynamic_batch():
    """Upstream broadcasts dynamic sizes in branches, and leaves `erf` to the C library."""
    x = make_data(np.random.default_rng(0), "random", (3, 4, 4, 5), np.float32)
    pooled, _ = Pool("max", x, (2, 2), pad=(1, 0, 1, 0)).specified()
    kind = "tensor<?x4x4x5xf32>"
    body = f"""
      %pooled = tosa.max_pool2d %x {{
        kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 1, 0, 1, 0>}}
        : ({kind}) -> {kind}
      %sum = tosa.add %pooled, %x : ({kind}, {kind}) -> {kind}
      %y = tosa.erf %sum : ({kind}) -> {kind}"""
    expected = np.vectorize(math.erf)(pooled + x)
    case = Case(function(kind, body, kind), [x], [expected], 2 * np.finfo(np.float32).eps)
    case.check(["cpu"])


@pytest.mark.parametrize("flags", [["--emit=asm"], ["--target=cuda", "--emit=ptx"]])
def test_stem_is_the_kernel_of_the_pooling_op(flags):
    x, y = "tensor<1x112x112x64xf32>", "tensor<1x56x56x64xf32>"
    window = "sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]>"
    ours = function(x, f"%y = pooling.max %x axes [1, 2] {window} : {x} -> {y}", y)
    stem = Pool("max", np.zeros((1, 112, 112, 64), np.float32), (3, 3), (2, 2), (1, 0, 1, 0))
    code = [run_tool("pooling-compile", source, *flags) for source in (ours, stem.case().source)]
    assert "max" in code[0]
    assert code[0] == code[1]
