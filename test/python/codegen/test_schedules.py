"""Any schedule that passes its checks gives the interpreter's results.

The chosen schedules reach only some of the tiler, so these are drawn at random.
"""

import math
import re
from dataclasses import replace
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import pooling
import test_every_attribute
from geometry import chance, pick
from harness import Case, make_data, one_op, run, sum_tolerance
from instruction_sets import emit
from random_pools import draw_border

SCHEDULE = re.compile(r"#pooling_codegen\.schedule<\w+, tile = \[(?P<tile>[^\]]*)\][^>]*>")
REFUSAL = re.compile("the schedule |'box' goes with")
MOST_CASES, MOST_SCHEDULES = 200, 12
MOST_VECTORS_IN_A_TILE = 30
TYPES = {"f32": np.float32, "f64": np.float64, "f16": np.float16, "bf16": ml_dtypes.bfloat16}
TYPES |= {"i8": np.int8}
SEPARABLE = ("max", "max", "min", "avg", "sum")
POOLS, GRADIENTS = (*SEPARABLE, "argmax"), ("select_grad", "avg_grad")


def draw_window(rng, sizes, is_large):
    """Returns a window over `sizes`, and its output sizes."""
    kind = "sliding" if is_large else pick(rng, *["sliding"] * 4, "global", "adaptive")
    if kind == "global":
        return "global", [1] * len(sizes)
    if kind == "adaptive":
        outputs = [int(rng.integers(1, size + 3)) for size in sizes]
        return f"adaptive<size = {outputs}>", outputs
    axes = []
    for size in sizes:
        dilation = pick(rng, 1, 1, 1, 1 if is_large else 2)
        kernel = int(rng.integers(5, size + 6)) if is_large else pick(rng, 1, 2, 3, 3, 4, 7, 9)
        kernel = min(kernel, (size - 1) // dilation + 1)
        stride = pick(rng, 1, 1, 1, 2, 3, 4) if is_large else pick(rng, 1, 1, 2, 2, 3, 4, 8)
        # Some windows lie wholly in a pad.
        most = kernel + 3 if chance(rng, 0.1) else kernel // 2 + 1
        low, high = (int(pad) for pad in rng.integers(0, most, 2))
        outputs = (size + low + high - (kernel - 1) * dilation - 1) // stride + 1
        axes.append((kernel, stride, dilation, low, high, outputs))
    *lists, outputs = map(list, zip(*axes, strict=True))
    names = ("kernel", "stride", "dilation", "low", "high")
    fields = ", ".join(f"{name} = {values}" for name, values in zip(names, lists, strict=True))
    if border := draw_border(rng, sizes, np.maximum(*lists[3:])):
        fields += f", border = {border}"
    return f"sliding<{fields}>", outputs


def draw_sizes(rng, is_large):
    """Returns the sizes before, along and after the pooled axes."""
    if is_large and chance(rng, 0.4):
        sizes = [pick(rng, 60, 150, 333)]
    elif is_large:
        sizes = [pick(rng, 9, 14, 41), pick(rng, 7, 19, 45)]
    else:
        sizes = [pick(rng, 4, 7, 8, 12, 16, 19) for _ in range(rng.integers(0, 2))]
        sizes.append(pick(rng, 3, 5, 7, 8, 16, 23, 32, 48, 70))
    channels = pick(rng, 2, 3, 4, 9) if is_large else pick(rng, 2, 3, 4, 5, 8, 20)
    return (
        [pick(rng, 1, 2) if is_large else pick(rng, 1, 2, 5)],
        sizes,
        [channels][: chance(rng, 0.4)],
    )


def draw_case(rng, is_large=False, ops=POOLS):
    outer, sizes, inner = draw_sizes(rng, is_large)
    window, outputs = draw_window(rng, sizes, is_large)
    axes = list(range(1, len(sizes) + 1))
    op = pick(rng, *ops)
    is_sum = op not in ("max", "min", "argmax")
    element = pick(rng, *[name for name in TYPES if name != "i8" or not is_sum], "f32")
    is_dynamic = (rng.random(len(outer + sizes + inner)) < 0.6) & chance(rng, 0.4)

    def tensor(middle, element=element):
        shape = outer + middle + inner
        dims = ("?" if unknown else size for size, unknown in zip(shape, is_dynamic, strict=True))
        return "x".join([*map(str, dims), element])

    def write(name, attributes, operands, results):
        names = ", ".join(f"%x{number}" for number in range(len(operands)))
        return one_op(f"{name} {names} axes {axes} {window} {attributes}", operands, *results)

    fill = "random" if is_sum else pick(rng, "random", "negative", "nan", "infinite", "ties")
    x = make_data(rng, fill, outer + sizes + inner, TYPES[element])
    if fill == "nan" and element != "i8":
        x[rng.random(x.shape) < 0.5] *= -1
    indices, index_type = f"indices<{axes}>", tensor(outputs, pick(rng, "i32", "i64"))
    source = write("max", indices, [tensor(sizes)], [tensor(outputs), index_type])
    inputs = [x]
    if op in GRADIENTS:
        grad, winners = run(source, [x], "reference")
        inputs = [grad := make_data(rng, fill, grad.shape, grad.dtype), x]
        operands = [tensor(outputs), tensor(sizes)]
        if op == "select_grad":
            inputs.append(winners)
            operands.append(index_type)
        source = write(op, indices if op == "select_grad" else "", operands, [tensor(sizes)])
    elif op != "argmax":
        source = write(op, "", [tensor(sizes)], [tensor(outputs)])

    expected = list(run(source, inputs, "reference"))
    tolerance = None
    if is_sum:
        (magnitude,) = run(source, [np.abs(inputs[0]), *inputs[1:]], "reference")
        as_f64 = (array.astype(np.float64) for array in (expected[0], magnitude))
        tolerance = sum_tolerance(*as_f64, math.prod(sizes), x.dtype)
    return Case(source, inputs, expected, tolerance)


def draw_fields(rng, processor, rank):
    """Any values for a schedule's fields. Those that the compiler refuses are drawn again."""
    lanes = pick(rng, 1, 2, 4, 8, 16, *[8, 32, 64] * (processor == "cpu"))
    tile = [pick(rng, 1, 1, 2, 3, 5, *[2, 6] * (processor == "cpu")) for _ in range(rank)]
    while math.prod(tile) > MOST_VECTORS_IN_A_TILE / max(lanes / 8, 1):
        tile[rng.integers(rank)] = 1
    fields = {"tile": tile, "lanes": lanes, "unroll": pick(rng, 0, 1, 2, 2, 3)}
    fields["lanes_over"] = "taps" if chance(rng, 0.3) else "outputs"
    if fields["lanes_over"] == "outputs":
        tile[-1] = min(tile[-1], 3) * lanes
    if processor == "cuda":
        fields["block"] = 128
        if chance(rng, 0.4):
            fields |= {"split": pick(rng, 2, 8, 32), "split_stride": pick(rng, 1, 1, 4)}
        elif chance(rng, 0.5):
            fields["box"] = [pick(rng, 1, 2, 3, 80, 80) for _ in range(rank)]
            fields |= {flag: chance(rng, 0.5) for flag in ("copy_planes", "two_passes")}
        return fields

    fields["prefetch"] = pick(rng, 0, 100)
    fields["defer_nan"] = chance(rng, 0.3)
    if chance(rng, 0.5):
        fields["task"] = rng.integers(0, 4, rank).tolist()
    if chance(rng, 0.2):
        # Most cases have their columns along the second dimension.
        fields |= {"two_passes": True, "box": [1] * rank}
        fields["box"][1 % rank] = pick(rng, 1, 2, 3, 80)
    return fields


def has_lanes(fields, over, least=2):
    return fields["lanes_over"] == over and fields["lanes"] >= least


# The seeds take these in turn. A new field needs a draw above, and a kind here.
KINDS = {
    "cpu": {
        "scalar": lambda fields: fields["lanes"] == 1,
        "lanes over outputs": lambda fields: has_lanes(fields, "outputs"),
        "lanes over taps": lambda fields: has_lanes(fields, "taps"),
        "512-bit vectors": lambda fields: has_lanes(fields, "outputs", 16),
        "loops over taps": lambda fields: has_lanes(fields, "outputs") and fields["unroll"] == 0,
        "unrolled rows": lambda fields: has_lanes(fields, "outputs") and fields["unroll"] == 1,
        "unrolled windows": lambda fields: has_lanes(fields, "outputs") and fields["unroll"] == 3,
        "deferred NaN": lambda fields: has_lanes(fields, "outputs") and fields["defer_nan"],
        "prefetch": lambda fields: fields["prefetch"],
        "tasks": lambda fields: "task" in fields,
        "two passes": lambda fields: "box" in fields,
        "large windows in two passes": lambda fields: "box" in fields,
        "large windows": lambda fields: has_lanes(fields, "outputs") and fields["unroll"] == 0,
        "gradients": lambda fields: has_lanes(fields, "outputs") and fields["unroll"] > 0,
    },
    "cuda": {"any": lambda fields: True},
}


def draw_schedule(rng, processor, rank, is_of_kind):
    while not is_of_kind(fields := draw_fields(rng, processor, rank)):
        pass
    text = ", ".join(f"{name} = {value}".lower() for name, value in fields.items())
    return f"#pooling_codegen.schedule<{processor}, {text}>"


def schedule(source, processor):
    return emit(source, f"--target={processor}", "--emit=scheduled").decode()


def check_forced_schedule(seed, processor, targets, scheduled_for=None):
    """Draws cases until one takes a schedule of the seed's kind."""
    rng = np.random.default_rng(seed)
    kind, is_of_kind = list(KINDS[processor].items())[seed % len(KINDS[processor])]

    def redraw(chosen):
        return draw_schedule(rng, processor, chosen["tile"].count(",") + 1, is_of_kind)

    for _ in range(MOST_CASES):
        if kind == "gradients":
            case = draw_case(rng, ops=GRADIENTS)
        elif kind.startswith("large windows"):
            case = draw_case(rng, is_large=True, ops=SEPARABLE)
        elif processor == "cpu" and chance(rng, 0.4):
            case = test_every_attribute.draw_case(rng.integers(1 << 31))
        else:
            case = draw_case(rng, ops=POOLS + GRADIENTS)
        scheduled = schedule(case.source, scheduled_for or processor)
        # A window of one tap is no reduction, and has no schedule.
        for _ in range(MOST_SCHEDULES if SCHEDULE.search(scheduled) else 0):
            try:
                return replace(case, source=SCHEDULE.sub(redraw, scheduled)).check(targets)
            except pooling.Error as error:
                if not REFUSAL.search(str(error)):
                    raise
    return pytest.fail(f"no case takes a schedule of the kind '{kind}'")


@pytest.mark.parametrize("processor", KINDS)
def test_random_schedule(processor, seed, targets):
    compiled = [target for target in targets if target != "reference"]
    # These GPUs have other limits, so each gets a source that is scheduled for it.
    apart = [target for target in compiled if target in ("opencl", "rocm-emulator")]
    for target in apart if processor == "cuda" else ():
        check_forced_schedule(seed, processor, [target], scheduled_for=target)
    others = [target for target in compiled if target not in apart]
    chosen = [target for target in others if target.startswith("cuda") == (processor == "cuda")]
    if chosen:
        check_forced_schedule(seed, processor, chosen)
    elif processor != "cuda" or not apart:
        pytest.skip(f"no chosen target has schedules for {processor}")


@pytest.mark.parametrize("kind", ["large windows", "gradients", "pools"])
def test_chosen_schedule(kind, rare_seed, compiled_targets):
    """These shapes are larger than those of the property tests, and so get other schedules."""
    rng = np.random.default_rng(rare_seed)
    ops = {"large windows": SEPARABLE, "gradients": GRADIENTS, "pools": POOLS}[kind]
    draw_case(rng, is_large=kind == "large windows", ops=ops).check(compiled_targets)


def test_every_field_is_drawn():
    page = (Path(__file__).parents[3] / "docs/reference/schedule.md").read_text()
    syntax = page.split("#pooling_codegen.schedule<")[1].split("```")[0]
    declared = set(re.findall(r"^  \S+ +# (\w+)$", syntax, re.MULTILINE))
    rng = np.random.default_rng(0)
    drawn = {name for _ in range(200) for name in draw_fields(rng, pick(rng, *KINDS), 2)}
    assert drawn == declared - {"processor"}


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
