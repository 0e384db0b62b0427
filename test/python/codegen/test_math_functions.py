"""Powers, `exp`, `log`, `tanh` and `erf` have the accuracy that docs/spec.md states."""

import math

import ml_dtypes
import numpy as np
import pytest

import pooling
from harness import count_kernels_and_temporaries, one_op, run, run_tool

FUNCTIONS = {"exp": np.exp, "log": np.log, "tanh": np.tanh, "erf": np.vectorize(math.erf)}
FUNCTION_ULPS, POWER_ULPS = 3, 8
# The first take products and square roots.
SIMPLE_EXPONENTS = [-4, -3.5, -1, -0.75, -0.5, 0.125, 0.25, 0.5, 1.5, 3, 4, 7.5, 8]
EXPONENTS = [*SIMPLE_EXPONENTS, -5, 0, 1 / 3, 2.7, 9]
ELEMENTS = {np.float64: "f64", np.float32: "f32", np.float16: "f16", ml_dtypes.bfloat16: "bf16"}

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def special_values(dtype):
    limits = ml_dtypes.finfo(dtype)
    ends = [limits.smallest_subnormal, limits.tiny, limits.max, 1 - limits.epsneg, 1 + limits.eps]
    values = np.array([*ends, 0, 0.5, 1, 2, 2.5, 3, 2**23 + 1, 2**24, np.inf, np.nan], np.float64)
    return np.concatenate([values, -values]).astype(dtype)


def whole_range(dtype):
    """Every 16-bit float, or else numbers of all exponents and more where functions bend."""
    if np.dtype(dtype).itemsize == 2:
        return np.arange(2**16, dtype=np.uint16).view(dtype)
    rng = np.random.default_rng(0)
    anywhere = np.frombuffer(rng.bytes(2**17), dtype)
    near = [rng.uniform(-most, most, 2**13).astype(dtype) for most in (2, 10, 110)]
    return np.concatenate([special_values(dtype), anywhere, *near])


def module(lines, inputs, fused):
    """Each line gives `%r` from `%x0` and `%x1`. With `fused`, a pool takes maxima of pairs."""
    tensor = f"tensor<{inputs[0].size}x{ELEMENTS[inputs[0].dtype.type]}>"
    body = ""
    for i, line in enumerate(lines):
        body += line.replace("%r", f"%r{i}").replace("%c", f"%c{i}").replace("TYPE", tensor) + "\n"
        if fused:
            window = "sliding<kernel = [2], stride = [2]>"
            body += f"%y{i} = pooling.max %r{i} axes [0] {window} : {tensor} -> RESULT\n"
    result = tensor.replace(f"<{inputs[0].size}x", f"<{inputs[0].size // 2}x") if fused else tensor
    parameters = ", ".join(f"%x{i}: {tensor}" for i in range(len(inputs)))
    names = ", ".join(f"%{'y' if fused else 'r'}{i}" for i in range(len(lines)))
    types = ", ".join([result] * len(lines))
    text = f"func.func @main({parameters}) -> ({types}) {{\n{body}return {names} : {types}\n}}"
    return text.replace("RESULT", result)


def compute(lines, inputs, target, *, fused=True):
    """Runs elementwise ops alone, or in a max pool's tiles, on windows of two equal taps."""
    if fused:
        inputs = [np.repeat(x, 2) for x in inputs]
    return run(module(lines, inputs, fused), inputs, target)


def count_ulps(result, exact):
    """An infinity counts as the number after the greatest, and a wrong NaN as no match."""
    limits = ml_dtypes.finfo(result.dtype)
    exact = np.asarray(exact, np.longdouble)
    beyond = np.ldexp(np.longdouble(1), limits.maxexp)
    wide = result.astype(np.float64).astype(np.longdouble)
    wide, exact = (np.clip(values, -beyond, beyond) for values in (wide, exact))
    _, exponent = np.frexp(np.clip(abs(exact), float(limits.tiny), float(limits.max)))
    ulps = abs(wide - exact) / np.ldexp(np.longdouble(1), exponent - 1 - limits.nmant)
    return np.where(np.isnan(wide) & np.isnan(exact), 0, np.nan_to_num(ulps, nan=np.inf))


def check(name, result, function, inputs, bound):
    wider = np.longdouble if result.dtype == np.float64 else np.float64
    exact = function(*(x.astype(wider) for x in inputs))
    ulps = count_ulps(result, exact)
    worst = ulps.argmax()
    message = f"{name}{[x[worst] for x in inputs]} is {result[worst]}, not {exact[worst]}"
    assert ulps[worst] <= (bound if result.itemsize > 2 else 1), message
    # At zeros and infinities, results that are 0, 1 or infinite are exact.
    is_special = np.isin(abs(inputs[0].astype(wider)), [0, np.inf]) & ~np.isnan(exact)
    np.testing.assert_array_equal(result[is_special].astype(wider), exact[is_special], name)
    np.testing.assert_array_equal(np.signbit(result[is_special]), np.signbit(exact[is_special]))


def power_line(exponent):
    constant = f"%c = arith.constant dense<{exponent:.17e}> : TYPE"
    return f"{constant}\n%r = math.powf %x0, %c : TYPE"


@pytest.mark.parametrize("dtype", [np.float32, np.float16, ml_dtypes.bfloat16])
def test_functions(dtype, compiled_targets):
    x = whole_range(dtype)
    lines = [f"%r = math.{name} %x0 : TYPE" for name in FUNCTIONS]
    for target in compiled_targets:
        for name, result in zip(FUNCTIONS, compute(lines, [x], target), strict=True):
            check(f"{target}: {name}", result, FUNCTIONS[name], [x], FUNCTION_ULPS)


@pytest.mark.parametrize(
    ("dtype", "exponents"),
    [(np.float32, EXPONENTS), (np.float64, SIMPLE_EXPONENTS[::2]), (np.float16, [-1.5, 2.7])],
)
def test_constant_exponents(dtype, exponents, compiled_targets):
    x = whole_range(dtype)
    exponents = np.array(exponents, dtype)
    for target in compiled_targets:
        results = compute([power_line(float(p)) for p in exponents], [x], target)
        for p, result in zip(exponents, results, strict=True):
            check(f"{target}: pow", result, np.power, [x, np.full_like(x, p)], POWER_ULPS)


def test_any_exponent(compiled_targets):
    rng = np.random.default_rng(1)
    special = special_values(np.float32)
    bases = np.concatenate([whole_range(np.float32), rng.uniform(0.6, 1.5, 2**15)])
    # Most results are finite, and many are near the ends of the range.
    exponents = rng.uniform(-155, 135, bases.size) / np.log2(abs(bases))
    exponents = np.where(rng.random(bases.size) < 0.5, exponents, exponents.round())
    x = np.concatenate([np.repeat(special, special.size), bases]).astype(np.float32)
    y = np.concatenate([np.tile(special, special.size), exponents]).astype(np.float32)
    for target in compiled_targets:
        [result] = compute(["%r = math.powf %x0, %x1 : TYPE"], [x, y], target)
        check(f"{target}: pow", result, np.power, [x, y], POWER_ULPS)


def test_neither_fusion_nor_the_target_changes_a_bit(compiled_targets):
    """A program may compare a pool's maximum with the same function of each input."""
    x = whole_range(np.float32)
    lines = [*(f"%r = math.{name} %x0 : TYPE" for name in FUNCTIONS), power_line(2.7)]
    fused = compute(lines, [x], "sse2")
    for target in compiled_targets:
        np.testing.assert_array_equal(compute(lines, [x], target, fused=False), fused)
    np.testing.assert_array_equal(compute(lines, [x], compiled_targets[0]), fused)


@pytest.mark.parametrize("p", [4.0, 1.5, 2.7, -1.0])
def test_lp_and_its_gradient(p, compiled_targets):
    rng = np.random.default_rng(2)
    x = rng.uniform(0, 4, (40, 19)).astype(np.float32)
    x[::5, ::3] = rng.choice([0, -0.0, -1, np.inf, -np.inf, np.nan], x[::5, ::3].shape)
    window = f"axes [0] sliding<kernel = [3], stride = [2]> p {p}"
    forward = one_op(f"lp %x0 {window}", ["40x19xf32"], "19x19xf32")
    operands = ["19x19xf32", "40x19xf32", "19x19xf32"]
    backward = one_op(f"lp_grad %x0, %x1, %x2 {window}", operands, "40x19xf32")
    y = pooling.compile(forward, target="reference")(x)
    for source, inputs in [(forward, [x]), (backward, [np.ones_like(y), x, y])]:
        expected = run(source, inputs, "reference")
        for target in compiled_targets:
            np.testing.assert_allclose(run(source, inputs, target), expected, rtol=2e-6)


@pytest.mark.parametrize("fused", [True, False])
def test_no_library_is_called(fused):
    lines = [f"%r = math.{name} %x0 : TYPE" for name in FUNCTIONS]
    source = module([*lines, power_line(2.7)], [np.zeros(64, np.float32)], fused)
    assert count_kernels_and_temporaries(source) == (1 if fused else len(lines) + 1, 0)
    assembly = run_tool("pooling-compile", source, "--emit=asm")
    assert not [name for name in [*FUNCTIONS, "pow", "fma"] if f"{name}f" in assembly]
