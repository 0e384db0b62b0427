"""Linalg with the structure that torch-mlir and StableHLO give their pools.

Each function writes the IR as it is before canonicalisation.
"""

import math

MINUS_INFINITY = "0xFF800000"


def _type(shape, element, dynamic=()):
    sizes = ["?" if dim in dynamic else str(size) for dim, size in enumerate(shape)]
    return f"tensor<{'x'.join([*sizes, element])}>"


def _generic(name, ins, outs, reductions, body):
    """`ins` and `outs` hold a value, its type, its name in the body and its index expressions."""
    rank = len(outs[0][3])
    loops = ", ".join(f"d{i}" for i in range(rank + reductions))
    maps = ", ".join(f"affine_map<({loops}) -> ({', '.join(o[3])})>" for o in [*ins, *outs])
    kinds = ", ".join(['"parallel"'] * rank + ['"reduction"'] * reductions)
    clauses = [
        f"{word}({', '.join(o[0] for o in group)} : {', '.join(o[1] for o in group)})"
        for word, group in (("ins", ins), ("outs", outs))
        if group
    ]
    arguments = ", ".join(f"{o[2]}: {o[1][7:-1].split('x')[-1]}" for o in [*ins, *outs])
    indices = [f"%i{i} = linalg.index {i} : index" for i in range(rank + reductions)]
    return "\n".join(
        [
            f"{name} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}",
            f"{' '.join(clauses)} {{ ^bb0({arguments}):",
            *indices,
            *body,
            f"}} -> ({', '.join(o[1] for o in outs)})",
        ]
    )


def _loops(begin, end):
    return [f"d{i}" for i in range(begin, end)]


def _pad(name, source, types, low, high, value, element):
    arguments = ", ".join(f"%{name[1:]}_at{i}: index" for i in range(len(low)))
    return f"""{name} = tensor.pad {source} low{list(low)} high{list(high)} {{
      ^bb0({arguments}): tensor.yield {value} : {element}
    }} : {types[0]} to {types[1]}"""


def _empty(name, shape, element, dynamic=(), sizes="%n"):
    operands = ", ".join(f"{sizes}{dim}" for dim in sorted(dynamic) if dim < len(shape))
    return f"{name} = tensor.empty({operands}) : {_type(shape, element, dynamic)}"


def _fill(name, value, shape, element, dynamic=(), sizes="%n"):
    own = _type(shape, element, dynamic)
    return f"""{_empty(f"{name}_empty", shape, element, dynamic, sizes)}
    {name} = linalg.fill ins({value} : {element}) outs({name}_empty : {own}) -> {own}"""


def _sizes(shape, dynamic):
    """Defines `%n0` and so on as the sizes of `%x`."""
    lines = [f"%c{i} = arith.constant {i} : index" for i in range(len(shape))]
    for dim, size in enumerate(shape):
        query = f"tensor.dim %x, %c{dim} : {_type(shape, 'f32', dynamic)}"
        lines += [f"%n{dim} = {query if dim in dynamic else f'arith.constant {size} : index'}"]
    return lines


def _main(parameters, lines, results):
    signature = ", ".join(f"{name}: {own}" for name, own in parameters.items())
    types = ", ".join(results.values())
    body = "\n".join([*lines, f"return {', '.join(results)} : {types}"])
    return f"func.func @main({signature}) -> ({types}) {{\n{body}\n}}\n"


def _flatten(position, first):
    """Defines `%flat` as the number of `position` among the dimensions from `first` on."""
    lines, number = [], position[0]
    for dim, index in enumerate(position[1:], first + 1):
        lines += [f"%row{dim} = arith.muli {number}, %n{dim} : index"]
        lines += [f"%flat{dim} = arith.addi %row{dim}, {index} : index"]
        number = f"%flat{dim}"
    return [*lines, f"%flat = arith.index_cast {number} : index to i64"]


def torch_adaptive(kind, shape, size, dynamic=()):
    """`kind` is `avg`, `max`, or `max_values` for a maximum whose indices are unused."""
    rank, count = len(shape), len(size)
    first = rank - count
    pooled = range(first, rank)
    result, batch = [*shape[:first], *size], [dim for dim in dynamic if dim < first]
    high = [0] * first + [1] * count
    x, y = _type(shape, "f32", dynamic), _type(result, "f32", batch)
    wide = _type([n + more for n, more in zip(shape, high, strict=True)], "f32", dynamic)
    bounds = [1 + math.ceil((shape[dim] - 1) / size[dim - first]) for dim in pooled]
    open_bounds = [dim - first for dim in dynamic if dim >= first]

    lines = _sizes(shape, dynamic)
    lines += [f"%filler = arith.constant {'0.0' if kind == 'avg' else MINUS_INFINITY} : f32"]
    body, element, volume = [], "%element", "%c1"
    for axis, d in enumerate(pooled):
        lines += [
            f"%m{d} = arith.constant {size[axis]} : index",
            f"%less{d} = arith.subi %n{d}, %c1 : index",
            f"%step{d} = arith.ceildivsi %less{d}, %m{d} : index",
            f"%bound{axis} = arith.addi %c1, %step{d} : index",
        ]
        body += [
            f"%scaled{d} = arith.muli %i{d}, %n{d} : index",
            f"%start{d} = arith.floordivsi %scaled{d}, %m{d} : index",
            f"%next{d} = arith.addi %i{d}, %c1 : index",
            f"%beyond{d} = arith.muli %next{d}, %n{d} : index",
            f"%before{d} = arith.subi %beyond{d}, %c1 : index",
            f"%last{d} = arith.floordivsi %before{d}, %m{d} : index",
            f"%end{d} = arith.addi %c1, %last{d} : index",
            f"%at{d} = arith.addi %start{d}, %i{d + count} : index",
        ]
    position = [f"%{'at' if dim >= first else 'i'}{dim}" for dim in range(rank)]
    body += [f"%element = tensor.extract %padded[{', '.join(position)}] : {wide}"]
    for d in pooled:
        body += [
            f"%inside{d} = arith.cmpi ult, %at{d}, %end{d} : index",
            f"%masked{d} = arith.select %inside{d}, {element}, %filler : f32",
            f"%length{d} = arith.subi %end{d}, %start{d} : index",
            f"%volume{d} = arith.muli {volume}, %length{d} : index",
        ]
        element, volume = f"%masked{d}", f"%volume{d}"

    lines += [
        _empty("%window", bounds, "i1", open_bounds, "%bound"),
        _fill("%init", "%filler", result, "f32", batch),
        _pad("%padded", "%x", (x, wide), [0] * rank, high, "%filler", "f32"),
    ]
    window = ("%window", _type(bounds, "i1", open_bounds), "%unused", _loops(rank, rank + count))
    best = ("%init", y, "%best", _loops(0, rank))
    if kind == "avg":
        counts = _type(size, "f32")
        body += [
            f"%sum = arith.addf {element}, %best : f32",
            f"%integer = arith.index_cast {volume} : index to i64",
            "%count = arith.sitofp %integer : i64 to f32",
            "linalg.yield %sum, %count : f32, f32",
        ]
        extra = ("%extra", counts, "%old", _loops(first, rank))
        lines += [_empty("%extra", size, "f32")]
        lines += [_generic("%y:2", [window], [best, extra], count, body)]
        divide = ["%mean = arith.divf %sum, %count : f32", "linalg.yield %mean : f32"]
        ins, outs = [("%y#1", counts, "%count", extra[3])], [("%y#0", y, "%sum", best[3])]
        return _main({"%x": x}, [*lines, _generic("%z", ins, outs, 0, divide)], {"%z": y})

    indices = _type(result, "i64", batch)
    body += [
        f"%take = arith.cmpf ogt, {element}, %best : f32",
        f"%value = arith.select %take, {element}, %best : f32",
        *_flatten(position[first:], first),
        "%index = arith.select %take, %flat, %old : i64",
        "linalg.yield %value, %index : f32, i64",
    ]
    lines += [_empty("%extra", result, "i64", batch)]
    lines += [_generic("%y:2", [window], [best, ("%extra", indices, "%old", best[3])], count, body)]
    return _main({"%x": x}, lines, {"%y#0": y} | ({"%y#1": indices} if kind == "max" else {}))


def torch_max_with_indices(shape, kernel, stride, padding, dilation, dynamic=()):
    """A 2-D max pool of NCHW, whose batch and channels may be dynamic."""
    pads = [0, 0, *padding]
    padded = [n + 2 * p for n, p in zip(shape, pads, strict=True)]
    result = list(shape[:2])
    for n, k, s, d in zip(padded[2:], kernel, stride, dilation, strict=True):
        result.append((n - (k - 1) * d - 1) // s + 1)
    x, wide, y = (_type(sizes, "f32", dynamic) for sizes in (shape, padded, result))
    indices = _type(result, "i64", dynamic)
    lines = [
        *_sizes(shape, dynamic),
        f"%least = arith.constant {MINUS_INFINITY} : f32",
        "%none = arith.constant -1 : i64",
        _pad("%padded", "%x", (x, wide), pads, pads, "%least", "f32"),
        _fill("%init", "%least", result, "f32", dynamic),
        _empty("%kernel", kernel, "f32"),
        f"""%y = linalg.pooling_nchw_max {{strides = dense<{list(stride)}> : vector<2xi64>,
            dilations = dense<{list(dilation)}> : vector<2xi64>}}
            ins(%padded, %kernel : {wide}, {_type(kernel, "f32")}) outs(%init : {y}) -> {y}""",
        _fill("%unset", "%none", result, "i64", dynamic),
        _empty("%window", kernel, "i64"),
    ]
    body = []
    for d, numbers in enumerate(zip(stride, dilation, padding, strict=True), 2):
        for name, number in zip(("stride", "dilation", "low"), numbers, strict=True):
            lines += [f"%{name}{d} = arith.constant {number} : index"]
        body += [
            f"%origin{d} = arith.muli %i{d}, %stride{d} : index",
            f"%offset{d} = arith.muli %i{d + 2}, %dilation{d} : index",
            f"%at{d} = arith.addi %origin{d}, %offset{d} : index",
            f"%unpadded{d} = arith.subi %at{d}, %low{d} : index",
        ]
    body += [
        f"%element = tensor.extract %padded[%i0, %i1, %at2, %at3] : {wide}",
        "%wins = arith.cmpf oeq, %element, %maximum : f32",
        *_flatten(["%unpadded2", "%unpadded3"], 2),
        "%candidate = arith.select %wins, %flat, %old : i64",
        "%open = arith.cmpi eq, %old, %none : i64",
        "%index = arith.select %open, %candidate, %old : i64",
        "linalg.yield %index : i64",
    ]
    ins = [
        ("%y", y, "%maximum", _loops(0, 4)),
        ("%window", _type(kernel, "i64"), "%unused", _loops(4, 6)),
    ]
    lines += [_generic("%z", ins, [("%unset", indices, "%old", _loops(0, 4))], 2, body)]
    return _main({"%x": x}, lines, {"%y": y, "%z": indices})


def reduce_window(operands, shape, window, stride, low, high, body):
    """Each of `operands` is an element type, and `argument` or `iota`.

    The parameters are the operands that are arguments, and then a 0-d seed for each operand.
    `body` folds `%tap0`, `%tap1`... into `%best0`, `%best1`... An iota numbers all elements.
    """
    rank = len(shape)
    padded = [sum(sizes) for sizes in zip(shape, low, high, strict=True)]
    result = [(n - k) // s + 1 for n, k, s in zip(padded, window, stride, strict=True)]
    kernel = [k for k in window if k != 1]
    taps = iter(_loops(rank, rank + len(kernel)))
    position = [
        f"d{dim} * {s}" + (f" + {next(taps)}" if k != 1 else "")
        for dim, (k, s) in enumerate(zip(window, stride, strict=True))
    ]
    arguments, seeds, results, lines, ins, outs = {}, {}, {}, [], [], []
    for i, (element, origin) in enumerate(operands):
        x, wide, y, seed = (_type(sizes, element) for sizes in (shape, padded, result, []))
        seeds[f"%seed{i}"], results[f"%y#{i}"] = seed, y
        if origin == "argument":
            arguments[f"%x{i}"] = x
        else:
            flat = _type([math.prod(shape)], element)
            count = [
                f"%e = arith.index_cast %i0 : index to {element}",
                f"linalg.yield %e : {element}",
            ]
            lines += [
                f"%line{i} = tensor.empty() : {flat}",
                _generic(f"%iota{i}", [], [(f"%line{i}", flat, "%old", ["d0"])], 0, count),
                f"%x{i} = tensor.expand_shape %iota{i} [{list(range(rank))}]",
                f"output_shape {list(shape)} : {flat} into {x}",
            ]
        spread = [(f"%seed{i}", seed, "%one", [])], [(f"%empty{i}", y, "%old", _loops(0, rank))]
        lines += [
            _empty(f"%empty{i}", result, element),
            _generic(f"%init{i}", *spread, 0, [f"linalg.yield %one : {element}"]),
        ]
        if any([*low, *high]):
            lines += [f"%pad{i} = tensor.extract %seed{i}[] : {seed}"]
            lines += [_pad(f"%padded{i}", f"%x{i}", (x, wide), low, high, f"%pad{i}", element)]
        ins += [(f"%padded{i}" if any([*low, *high]) else f"%x{i}", wide, f"%tap{i}", position)]
        outs += [(f"%init{i}", y, f"%best{i}", _loops(0, rank))]
    ins += [("%window", _type(kernel, "f32"), "%unused", _loops(rank, rank + len(kernel)))]
    lines += [_empty("%window", kernel, "f32")]
    lines += [_generic(f"%y:{len(outs)}", ins, outs, len(kernel), body)]
    return _main(arguments | seeds, lines, results)
