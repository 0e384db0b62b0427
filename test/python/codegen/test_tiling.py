"""Ops that a transform script has tiled or fused give the interpreter's untiled results."""

import re
from dataclasses import replace

import numpy as np
import pytest

from geometry import between, chance, pick
from harness import Case, one_op, run, run_tool
from test_every_attribute import draw_case

HANDLE = "!transform.any_op"


def transform(source, name, commands):
    """Runs transform `commands` on `source`. `%op` stands for the ops called `name`."""
    text = f"""
        module attributes {{transform.with_named_sequence}} {{
          {source}
          transform.named_sequence @__transform_main(%root: {HANDLE} {{transform.readonly}}) {{
            %op = transform.structured.match ops{{["{name}"]}} in %root : ({HANDLE}) -> {HANDLE}
            {commands}
            transform.yield
          }}
        }}"""
    return run_tool(
        "pooling-opt",
        text,
        "--pooling-infer-shapes=keep-signatures",
        "--transform-interpreter",
        "--symbol-privatize=exclude=main",
        "--symbol-dce",
        "--mlir-print-local-scope",
    )


def with_handles(command, count):
    return f"%tiled:{count} = {command} : ({HANDLE}) -> ({', '.join([HANDLE] * count)})"


def tile_using_for(sizes):
    command = f"transform.structured.tile_using_for %op tile_sizes {sizes}"
    return with_handles(command, 1 + np.count_nonzero(sizes))


def tile_using_forall(sizes):
    return with_handles(f"transform.structured.tile_using_forall %op tile_sizes {sizes}", 2)


def tile_by_threads(sizes):
    """With more threads than outputs, some tiles are empty."""
    counts = [min(size, 5) for size in sizes]
    return with_handles(f"transform.structured.tile_using_forall %op num_threads {counts}", 2)


def fuse(sizes):
    command = f"transform.structured.fuse %op tile_sizes {sizes}"
    return with_handles(command, 1 + np.count_nonzero(sizes))


def pull_in(name):
    """Fuses the op `name` into the loop that `tile_using_forall` has made."""
    handle = f"%{name}"
    return f"""
        {handle} = transform.structured.match ops{{["{name}"]}} in %root : ({HANDLE}) -> {HANDLE}
        transform.structured.fuse_into_containing_op {handle} into %tiled#1
            : ({HANDLE}, {HANDLE}) -> ({HANDLE}, {HANDLE})"""


def draw_tile_sizes(rng, shape):
    """Sizes that cut one to three dimensions, each into a few tiles."""
    sizes = [0] * len(shape)
    for dim in rng.permutation(len(shape))[: pick(rng, 1, 2, 2, 3)]:
        sizes[dim] = between(rng, shape[dim] // 6 + 1, shape[dim] // 2 + 1 + chance(rng, 0.2))
    return sizes


def test_random_tiles(rare_seed, compiled_targets):
    case = draw_case(rare_seed)
    if case.expected[0].size == 0:
        pytest.skip("there is nothing to tile")
    rng = np.random.default_rng(rare_seed)
    tile = pick(rng, tile_using_for, tile_using_for, tile_using_forall, tile_by_threads)
    [name] = re.findall(r"pooling\.\w+", case.source)
    tiled = transform(case.source, name, tile(draw_tile_sizes(rng, case.expected[0].shape)))
    assert name in tiled
    assert "tensor.extract_slice" in tiled
    replace(case, source=tiled).check(compiled_targets)


def test_empty_result_is_refused():
    source = one_op("max %x0 axes [1] sliding<kernel = [2]>", ["0x8xf32"], "0x7xf32")
    with pytest.raises(AssertionError, match="is empty, and cannot be tiled"):
        transform(source, "pooling.max", tile_using_for([0, 2]))


def test_tile_of_a_tile(compiled_targets):
    window = "sliding<kernel = [3], stride = [2], low = [2], high = [1], rounding = ceil>"
    source = one_op(f"max %x0 axes [0] {window} indices<[0]>", ["41xi8"], "22xi8", "22xi32")
    once = transform(source, "pooling.max", tile_using_for([7]))
    function = once[once.index("func.func") : once.rindex("}")]
    twice = transform(function, "pooling.max", tile_using_for([3]))
    assert twice.count("scf.for") == 2
    x = np.random.default_rng(0).integers(-128, -125, 41, np.int8)
    Case(twice, [x], run(source, [x], "reference")).check(compiled_targets)


def elementwise(name, result, operand, shape):
    return f"""
        {result}_out = tensor.empty() : {shape}
        {result} = linalg.{name} ins({operand} : {shape}) outs({result}_out : {shape}) -> {shape}"""


@pytest.mark.parametrize(
    ("pool", "indices"),
    [("avg", ""), ("max", "indices<[0, 2, 1]>"), ("max", "indices<window>")],
)
@pytest.mark.parametrize("root", ["pool", "consumer", "forall"])
def test_fusion(pool, indices, root, compiled_targets):
    operand, result = "tensor<3x13x20xf32>", "tensor<3x7x11xf32>"
    names, types = ("%y, %i", f"{result}, tensor<3x7x11xi32>") if indices else ("%y", result)
    op = f"""{names} = pooling.{pool} %x axes [1, 2]
        sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1], rounding = ceil>
        {indices} : {operand} -> {types}"""
    plain = f"func.func @main(%x: {operand}) -> ({types}) {{ {op} return {names} : {types} }}"
    source = f"""
        func.func @main(%in: {operand}) -> ({types}) {{
          {elementwise("abs", "%x", "%in", operand)}
          {op}
          {elementwise("negf", "%z", "%y", result)}
          return {names.replace("%y", "%z")} : {types}
        }}"""
    name = f"pooling.{pool}" if root == "pool" else "linalg.negf"
    commands = fuse([2, 3, 4])
    if root == "forall":
        commands = tile_using_forall([2, 3, 4]) + pull_in(f"pooling.{pool}") + pull_in("linalg.abs")
    fused = transform(source, name, commands)
    loops = fused[fused.index("scf.for") :]
    assert "linalg.abs" in loops
    assert f"pooling.{pool}" in loops

    # Small integers have ties, and sums that are exact in any order.
    x = np.random.default_rng(0).integers(-3, 4, (3, 13, 20)).astype(np.float32) * 36
    y, *rest = run(plain, [abs(x)], "reference")
    Case(fused, [x], [-y, *rest], np.abs(y) * 2e-7).check(compiled_targets)
