"""Any schedule that passes its checks gives the interpreter's results.

The chosen schedules reach only some of the tiler, so these are drawn at random.
"""

import math
import re
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import pooling
from harness import Case, make_data, run, sum_tolerance

POOLING_OPT = Path(pooling.__file__).parents[2] / "bin" / "pooling-opt"
SCHEDULE = re.compile(r"#pooling_codegen\.schedule<[^>]*>")
PROCESSORS = {"cpu": "cpu", "cuda": "cuda", "cuda-emulator": "cuda"}
TYPES = {"f32": np.float32, "f64": np.float64, "f16": np.float16, "bf16": ml_dtypes.bfloat16}
TYPES |= {"i8": np.int8}


def draw_window(rng, sizes):
    """Returns a window over `sizes`, and its output sizes."""
    kind = rng.choice(["sliding"] * 4 + ["global", "adaptive"])
    if kind == "global":
        return "global", [1] * len(sizes)
    if kind == "adaptive":
        outputs = [int(rng.integers(1, size + 3)) for size in sizes]
        return f"adaptive<size = {outputs}>", outputs
    axes = []
    for size in sizes:
        dilation = int(rng.choice([1, 1, 1, 2]))
        kernel = int(min(rng.choice([1, 2, 3, 3, 4, 7, 9]), (size - 1) // dilation + 1))
        stride = int(rng.choice([1, 1, 2, 2, 3]))
        low, high = (int(pad) for pad in rng.integers(0, kernel // 2 + 1, 2))
        outputs = (size + low + high - (kernel - 1) * dilation - 1) // stride + 1
        axes.append((kernel, stride, dilation, low, high, outputs))
    *lists, outputs = map(list, zip(*axes, strict=True))
    names = ("kernel", "stride", "dilation", "low", "high")
    fields = ", ".join(f"{name} = {values}" for name, values in zip(names, lists, strict=True))
    return f"sliding<{fields}>", outputs


def draw_case(rng):
    sizes = [int(rng.choice([4, 7, 8, 12, 16, 19])) for _ in range(rng.integers(0, 2))]
    sizes.append(int(rng.choice([5, 8, 16, 23, 32, 48, 70])))
    window, outputs = draw_window(rng, sizes)
    outer = [int(rng.integers(1, 6))]
    inner = [int(rng.choice([3, 4, 8, 20]))] if rng.random() < 0.4 else []
    axes = list(range(1, len(sizes) + 1))
    op = rng.choice(["max", "max", "min", "argmax", "avg", "sum"])
    element = rng.choice([name for name in TYPES if name != "i8" or op not in ("avg", "sum")])

    is_dynamic = (rng.random(len(outer + sizes + inner)) < 0.5) & (rng.random() < 0.3)

    def tensor(shape, element):
        dims = ("?" if unknown else size for size, unknown in zip(shape, is_dynamic, strict=True))
        return f"tensor<{'x'.join(map(str, dims))}x{element}>"

    operand = tensor(outer + sizes + inner, element)
    results = {"%y": tensor(outer + outputs + inner, element)}
    if op == "argmax":
        op, window = "max", f"{window} indices<{axes}>"
        results["%i"] = tensor(outer + outputs + inner, "i32")
    names, types = ", ".join(results), ", ".join(results.values())
    source = f"""
        func.func @main(%x: {operand}) -> ({types}) {{
          {names} = pooling.{op} %x axes {axes} {window} : {operand} -> {types}
          return {names} : {types}
        }}"""

    is_sum = op in ("avg", "sum")
    fill = rng.choice(["random"] if is_sum else ["random", "negative", "nan", "infinite", "ties"])
    x = make_data(rng, fill, outer + sizes + inner, TYPES[element])
    if fill == "nan" and element != "i8":
        x[rng.random(x.shape) < 0.5] *= -1
    expected = list(run(source, [x], "reference"))
    tolerance = None
    if is_sum:
        (magnitude,) = run(source, [np.abs(x)], "reference")
        as_f64 = (array.astype(np.float64) for array in (expected[0], magnitude))
        tolerance = sum_tolerance(*as_f64, math.prod(sizes), x.dtype)
    return Case(source, [x], expected, tolerance)


def draw_schedule(rng, processor, rank):
    lanes = int(rng.choice([1, 2, 4, 8, 16]))
    tile = [int(rng.choice([1, 1, 2, 3, 5])) for _ in range(rank)]
    fields = {"lanes": lanes, "unroll": int(rng.choice([0, 1, 2, 2]))}
    if rng.random() < 0.3:
        fields["lanes_over"] = "taps"
    else:
        tile[-1] = min(tile[-1], 3) * lanes
    if processor == "cuda":
        fields["block"] = 128
        if rng.random() < 0.4:
            fields |= {"split": rng.choice([2, 8, 32]), "split_stride": rng.choice([1, 1, 4])}
        elif rng.random() < 0.5:
            fields["box"] = [int(size) for size in rng.choice([1, 2, 3, 80, 80], rank)]
            for flag in ("copy_planes", "two_passes"):
                fields[flag] = rng.choice(["true", "false"])
    else:
        fields["prefetch"] = rng.choice([0, 100])
        fields["defer_nan"] = rng.choice(["true", "false"])
        if rng.random() < 0.5:
            fields["task"] = [int(size) for size in rng.integers(0, 4, rank)]
    text = ", ".join(f"{name} = {value}" for name, value in fields.items())
    return f"#pooling_codegen.schedule<{processor}, tile = {tile}, {text}>"


def schedule(source, processor):
    passes = ["--convert-pooling-to-linalg", "--canonicalize"]
    passes.append(f"--pooling-choose-schedule=target={processor}")
    command = [POOLING_OPT, *passes, "--mlir-print-local-scope"]
    return subprocess.run(command, input=source, text=True, capture_output=True, check=True).stdout


def pytest_generate_tests(metafunc):
    """The interpreter has no schedules."""
    targets = metafunc.config.option.targets.split(",")
    if "compiled_target" in metafunc.fixturenames:
        metafunc.parametrize("compiled_target", [name for name in targets if name in PROCESSORS])


def test_random_schedule(compiled_target, seed):
    target = compiled_target
    rng = np.random.default_rng(seed)
    scheduled = ""
    # A window of one tap is no reduction.
    while not SCHEDULE.search(scheduled):
        case = draw_case(rng)
        scheduled = schedule(case.source, PROCESSORS[target])

    for _ in range(500):
        drawn = draw_schedule(rng, PROCESSORS[target], case.inputs[0].ndim)
        try:
            results = run(SCHEDULE.sub(drawn, scheduled), case.inputs, target)
        except pooling.Error as error:
            if re.search("the schedule |'box' goes with", str(error)):
                continue
            error.add_note(f"with {drawn} on:{case.source}")
            raise
        try:
            case.compare(results)
        except AssertionError as error:
            error.add_note(f"with {drawn} on shape {case.inputs[0].shape} of:{case.source}")
            raise
        return
    pytest.fail(f"every schedule was refused for:{case.source}")


@pytest.mark.parametrize(
    ("shape", "axes", "kernel", "stride", "flags"),
    [
        ([2, 8, 9, 13], [2, 3], 3, 1, "copy_planes = true>"),
        ([1, 8, 19, 17], [2, 3], 9, 1, "copy_planes = true, two_passes = true>"),
        ([1, 3, 45, 37], [2, 3], 9, 1, "], two_passes = true>"),
        ([1, 2, 43, 72], [2, 3], 13, 1, "], two_passes = true>"),
        ([1, 41, 29, 20], [1, 2], 15, 2, "], two_passes = true>"),
        ([1, 6, 9, 27, 4], [1, 2, 3], 5, 1, "], two_passes = true>"),
    ],
)
@pytest.mark.parametrize("op", ["max", "sum"])
def test_chosen_boxes(op, shape, axes, kernel, stride, flags):
    """Random schedules seldom fit a box, so these shapes are ones that get one."""
    outputs = [-(-size // stride) if dim in axes else size for dim, size in enumerate(shape)]
    operand, result = (f"tensor<{'x'.join(map(str, sizes))}xf32>" for sizes in (shape, outputs))
    window = f"kernel = {[kernel] * len(axes)}, stride = {[stride] * len(axes)}, padding = same_end"
    source = f"""
        func.func @main(%x: {operand}) -> {result} {{
          %y = pooling.{op} %x axes {axes} sliding<{window}> : {operand} -> {result}
          return %y : {result}
        }}"""
    assert flags in schedule(source, "cuda")
    # Sums of small integers are exact in any order.
    x = np.random.default_rng(0).integers(-999, 0, shape).astype(np.float32)
    Case(source, [x], list(run(source, [x], "reference"))).check(["cuda-emulator"])
