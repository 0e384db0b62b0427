"""The peer on OpenCL: a kernel with one work-item for each output, as libraries write it.

It gets every advantage that such a kernel can have. All sizes are constants, and the range has
three dimensions, the first along memory, so that a 2-D pool needs no division.
"""

import math

from workloads import Workload

# The stored type, and how to load `x[i]` and to store `v` in `y[i]`.
ACCESSES = {
    "f32": ("float", "x[i]", "y[i] = v"),
    "u8": ("uchar", "x[i]", "y[i] = v"),
    "f16": ("half", "vload_half(i, x)", "vstore_half(v, i, y)"),
    # Only maxima of bf16 are measured, and those need no rounding.
    "bf16": ("ushort", "as_float((uint)x[i] << 16)", "y[i] = as_uint(v) >> 16"),
}


def _offset(names: list[str], sizes: tuple[int, ...]) -> str:
    return " + ".join(f"{name} * {math.prod(sizes[d + 1 :])}" for d, name in enumerate(names))


def _window(row: Workload, axis: int) -> str:
    """Declares the first tap along `axis`, and the end of the taps."""
    size, outputs, o = row.shape[2 + axis], row.output_shape[2 + axis], f"o{axis}"
    if row.op in ("global_avg", "adaptive_avg"):
        first, end = f"{o} * {size} / {outputs}", f"(({o} + 1) * {size} - 1) / {outputs} + 1"
        return f"int s{axis} = {first}, e{axis} = {end};"
    kernel = row.kernel[axis]
    if row.op == "fractional_max":
        u = f"samples[(n * {row.shape[1]} + c) * {row.spatial_rank} + {axis}]"
        step = f"({size - kernel}.0f / {outputs - 1}.0f)"
        moved = f"(int)(({o} + {u}) * {step}) - (int)({u} * {step})"
        first = f"{o} == {outputs - 1} ? {size - kernel} : {moved}"
    else:
        first = f"{o} * {row.stride[axis]} - {row.pad[axis]}"
    return f"int s{axis} = {first}, e{axis} = s{axis} + {kernel};"


def write_kernel(row: Workload) -> tuple[str, list[int]]:
    """Returns the source of `pool`, which takes the row's inputs and outputs, and its range."""
    axes = range(row.spatial_rank)
    taps, places = (
        ["n", *names, "c"] if row.channels_last else ["n", "c", *names]
        for names in ([f"{letter}{axis}" for axis in axes] for letter in "to")
    )
    sizes = row.stored(row.output_shape)
    lines = [f"int {places[-1]} = get_global_id(0), {places[-2]} = get_global_id(1);"]
    lines.append("uint rest = get_global_id(2);")
    for name, size in list(zip(places, sizes, strict=True))[-3:0:-1]:
        lines.append(f"int {name} = rest % {size}; rest /= {size};")
    lines += ["int n = rest;", *(_window(row, axis) for axis in axes)]

    stored, load, store = ACCESSES[row.dtype]
    is_max, is_byte = "max" in row.op, row.dtype == "u8"
    start = "-INFINITY" if is_max and not is_byte else "0"
    lines.append(f"{'uchar' if is_byte else 'float'} v = {start}; int count = 0, winner = 0;")
    is_clipped = any(row.pad) or row.ceil
    for axis in axes:
        first, end = f"s{axis}", f"e{axis}"
        if is_clipped:
            first, end = f"max({first}, 0)", f"min({end}, {row.shape[2 + axis]})"
        lines.append(f"for (int t{axis} = {first}; t{axis} < {end}; ++t{axis})")
    wins = "tap > v" if is_byte else "(tap > v) | (tap != tap)"
    position = _offset([f"t{axis}" for axis in axes], row.shape[2:])
    fold = "v += tap; ++count;"
    if is_max:
        # A branch on the data would be mispredicted.
        fold = f"int wins = {wins}; winner = select(winner, {position}, wins); "
        fold += "v = max(v, tap);" if is_byte else "v = select(v, tap, wins);"
    if row.op == "lp":
        assert row.p == 2
        fold = "v += tap * tap;"
    lines.append(f"{{ int i = {_offset(taps, row.stored(row.shape))};")
    lines.append(f"  {'uchar' if is_byte else 'float'} tap = {load}; {fold} }}")
    if not is_max:
        count = math.prod(row.kernel) if row.count_pad else "count"
        lines.append("v = sqrt(v);" if row.op == "lp" else f"v /= {count};")
    lines.append(f"int i = {_offset(places, sizes)}; {store};")

    parameters = [f"const {stored} *restrict x", f"{stored} *restrict y"]
    if row.op == "fractional_max":
        parameters.insert(1, "const float *restrict samples")
    if row.returns_indices:
        parameters.append("long *restrict indices")
        lines.append("indices[i] = winner;")
    signature = ", ".join(f"__global {parameter}" for parameter in parameters)
    source = "\n".join([f"__kernel void pool({signature}) {{", *lines, "}"])
    return source, [sizes[-1], sizes[-2], math.prod(sizes[:-2])]
