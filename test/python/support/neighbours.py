"""Adds the upstream ops that stand around pools to a `random_pools.Function`."""

import numpy as np

from random_pools import Value, element_type, tensor_type


def scalar(function, value, dtype):
    """A constant. Those of arith are signless, and NaN has to be given by its bits."""
    type_, array = element_type(dtype), np.array(value, dtype)
    bits = f"0x{int(array.view(f'u{array.itemsize}')):X}"
    [name] = function.emit(f"arith.constant {bits} : {type_.removeprefix('u')}")
    if type_.startswith("u"):
        [name] = function.emit(
            f"builtin.unrealized_conversion_cast {name} : {type_[1:]} to {type_}"
        )
    return name


def dynamic_like(function, x, text, dtype=None):
    """Adds the op `text`, which ends before the fully dynamic type of its result."""
    shape, dtype = [None] * len(x.shape), dtype or x.dtype
    return Value(function.emit(f"{text} {tensor_type(shape, dtype)}")[0], shape, dtype)


def forget_sizes(function, x):
    if all(size is None for size in x.shape):
        return x
    return dynamic_like(function, x, f"tensor.cast {x.name} : {x.type} to")


def empty(function, x, dims):
    sizes = ", ".join(function.size(x, dim) for dim in dims)
    return dynamic_like(function, x, f"tensor.empty({sizes}) :")


def transpose(function, x, permutation):
    x = forget_sizes(function, x)
    init = empty(function, x, permutation)
    [name] = function.emit(
        f"linalg.transpose ins({x.name} : {x.type}) outs({init.name} : {x.type})"
        f" permutation = {permutation}"
    )
    return Value(name, x.shape, x.dtype)


def padded(function, x, low, high, value):
    value = scalar(function, value, x.dtype)
    x = forget_sizes(function, x)
    indices = ", ".join(f"%i{dim}: index" for dim in range(len(x.shape)))
    body = f"{{ ^bb0({indices}): tensor.yield {value} : {element_type(x.dtype)} }}"
    return dynamic_like(
        function, x, f"tensor.pad {x.name} low{low} high{high} {body} : {x.type} to"
    )


def bordered(function, x, low, high, border):
    """A pad in one of NumPy's modes, in another spelling than the compiler's and the importers'."""
    x = forget_sizes(function, x)
    rank = len(x.shape)
    before, after = {
        "edge": ("0", "n - 1"),
        "reflect": ("-({t})", "2 * n - 2 - ({t})"),
        "wrap": ("{t} + n", "{t} - n"),
    }[border]
    lines, [zero] = [], function.emit("arith.constant 0 : index")
    for dim in range(rank):
        size, t = function.size(x, dim), f"i - {low[dim]}"
        for name, expr in (("at", t), ("before", before), ("after", after)):
            formula = f"affine_map<(i)[n] -> ({expr.format(t=t)})>"
            lines.append(f"%{name}{dim} = affine.apply {formula}(%i{dim})[{size}]")
        lines += [
            f"%has_begun{dim} = arith.cmpi sge, %at{dim}, {zero} : index",
            f"%has_ended{dim} = arith.cmpi sle, {size}, %at{dim} : index",
            f"%early{dim} = arith.select %has_begun{dim}, %at{dim}, %before{dim} : index",
            f"%read{dim} = arith.select %has_ended{dim}, %after{dim}, %early{dim} : index",
        ]
    read = ", ".join(f"%read{dim}" for dim in range(rank))
    lines.append(f"%element = tensor.extract {x.name}[{read}] : {x.type}")
    indices = ", ".join(f"%i{dim}: index" for dim in range(rank))
    body = (
        f"{{ ^bb0({indices}): {' '.join(lines)} tensor.yield %element : {element_type(x.dtype)} }}"
    )
    return dynamic_like(
        function, x, f"tensor.pad {x.name} low{low} high{high} {body} : {x.type} to"
    )


def splat(function, x, value):
    """A tensor like `x` that holds `value` everywhere."""
    sizes = ", ".join(function.size(x, dim) for dim in range(len(x.shape)))
    return dynamic_like(function, x, f"tensor.splat {scalar(function, value, x.dtype)}[{sizes}] :")


def elementwise(function, name, *operands):
    operands = [forget_sizes(function, x) for x in operands]
    return dynamic_like(function, operands[0], f"{name} {', '.join(x.name for x in operands)} :")


def broadcast(function, vector, x, dim):
    """A tensor like `x` that repeats `vector`, which runs along `dim`."""
    vector = forget_sizes(function, vector)
    init = empty(function, x, range(len(x.shape)))
    others = [other for other in range(len(x.shape)) if other != dim]
    [name] = function.emit(
        f"linalg.broadcast ins({vector.name} : {vector.type}) outs({init.name} : {init.type})"
        f" dimensions = {others}"
    )
    return Value(name, init.shape, init.dtype)
