"""Translates the ATen ops that surround pools: arithmetic, slices, concatenations and pads.

A pad with a border moves down the graph, past transposes and elementwise ops. So it ends in front
of a pool, which takes it as part of its window.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._native import Error
from . import pool_ops, tensor_ops, torch_elementwise
from .borders import pad_with_border
from .fields import Field
from .ir import FLOATS, Index, Size, Tensor, argument
from .pool_ops import Pool
from .torch_ops import CLAMPS, CONVERTERS, Arguments
from .windows import BORDERS, Global

_PADS = {
    "constant_pad_nd": "constant",
    **{f"reflection_pad{rank}d": "reflect" for rank in (1, 2, 3)},
    **{f"replication_pad{rank}d": "replicate" for rank in (1, 2, 3)},
}
_BORDER_OF_MODE = {"reflect": "reflect", "replicate": "edge", "circular": "wrap"}
_TRANSPOSES = ("movedim", "permute", "transpose", "unsqueeze")
_END = np.iinfo(np.int64).max


@dataclass(frozen=True)
class _Border:
    mode: str
    low: tuple[int, ...]
    high: tuple[int, ...]


def _find_border(positions: list[int], size: int) -> tuple[str, int, int] | None:
    """The mode and the amounts of the pad that reads these `positions` of an axis."""
    total = len(positions) - size
    for low in range(total + 1):
        if positions[low] == 0 and positions[low : low + size] == list(range(size)):
            for mode in BORDERS:
                is_short = mode == "edge" or max(low, total - low) < size
                if is_short and np.pad(range(size), (low, total - low), mode).tolist() == positions:  # type: ignore[call-overload]
                    return mode, low, total - low
    return None


def _apply(name: str, element: str, **arguments: Any) -> Field:
    return torch_elementwise.apply(name, arguments, element)


def _group_norm(arguments: Arguments, groups: int) -> Tensor:
    x, epsilon = arguments.tensor("input"), arguments["eps"]
    if (channels := x.shape[1]) is None:
        raise Error("the number of channels must not be dynamic")
    wide = "f64" if x.element == "f64" else "f32"
    split = [x.size(0), groups, channels // groups, *x.sizes()[2:]]
    values = Field.of(tensor_ops.reshape(x, split) if groups > 1 else x)

    def mean(field: Field) -> Field:
        axes = range(1 + (groups > 1), field.rank)
        return Field.of(
            Pool("avg", _apply("convert", wide, self=field).store(), axes, Global()).output
        )

    centred = _apply("sub", wide, self=values, other=mean(values))
    variance = _apply("add", wide, self=mean(_apply("square", wide, self=centred)), other=epsilon)
    scale = Field.of(_apply("rsqrt", wide, self=variance).store())
    y = _apply("mul", wide, self=centred, other=scale)
    if groups > 1:
        y = Field.of(tensor_ops.reshape(y.store(), x.sizes()))
    for name, key in (("mul", "weight"), ("add", "bias")):
        if arguments[key] is not None:
            factors = Field.of(arguments.tensor(key))
            per_channel = factors.view((0, *[None] * (x.rank - 2)), [channels, *[1] * (x.rank - 2)])
            y = _apply(name, wide, self=y, other=per_channel)
    return _apply("convert", x.element, self=y).store()


class Translator:
    """Has a converter for each op of `torch_ops.CONVERTERS`, and for those that surround pools."""

    def __init__(self) -> None:
        self._borders: dict[Tensor, tuple[Tensor, _Border]] = {}
        # The tensors that are known positions along one axis of another: it, that axis, and these.
        self._gathers: dict[Tensor, tuple[Tensor, int, list[int]]] = {}
        self._converters: dict[str, Callable[[Arguments], Any]] = {
            **CONVERTERS,
            "cat": self._concat,
            "expand": self._expand,
            "group_norm": lambda arguments: _group_norm(arguments, arguments["num_groups"]),
            "index": self._index,
            "native_group_norm": lambda arguments: [_group_norm(arguments, arguments["group"])],
            "pad": self._pad,
            "repeat": self._repeat,
            "slice": self._slice,
        }

    def convert(self, name: str, arguments: Arguments, element: Callable[[], str]) -> Any:
        """`element` gives the type of the op's result."""
        x = arguments.get("self")
        is_pooled = isinstance(x, Tensor) and pool_ops.is_pooled(x)
        has_numbers = not any(isinstance(v, Tensor | np.ndarray) for v in [*arguments.values()][1:])
        if name.removesuffix("_") in CLAMPS and is_pooled and has_numbers:
            return CONVERTERS[name](arguments)
        if name in ("to", "_to_copy", "scalar_tensor"):
            return self._map("convert", {"self": arguments.get("s", x)}, element())
        if (plain := name if "__" in name else name.removesuffix("_")) in torch_elementwise.NAMES:
            return self._map(plain, arguments, element())
        if name in _PADS:
            amounts = arguments.get("pad") or arguments["padding"]
            return self._pad(Arguments(arguments, mode=_PADS[name], pad=amounts))
        if name in _TRANSPOSES and isinstance(x, Tensor) and x in self._borders:
            return self._transpose_border(name, arguments)
        if name not in self._converters:
            raise Error("this op is not supported")
        return self._converters[name](arguments)

    def _add_border(self, x: Tensor, border: _Border) -> Tensor:
        if x in self._borders:
            source, inner = self._borders[x]
            pads = list(zip(inner.low, inner.high, border.low, border.high, strict=True))
            if inner.mode == border.mode and not any((a or b) and (c or d) for a, b, c, d in pads):
                low, high = zip(*((a + c, b + d) for a, b, c, d in pads), strict=True)
                x, border = source, _Border(border.mode, low, high)
        padded = pad_with_border(x, border.mode, border.low, border.high)
        if padded is not x:
            self._borders[padded] = x, border
        return padded

    def _transpose_border(self, name: str, arguments: Arguments) -> Tensor:
        x, border = self._borders[arguments["self"]]

        def transpose(y: Tensor) -> Any:
            return CONVERTERS[name](Arguments({**arguments, "self": y}))

        def move(amounts: tuple[int, ...]) -> tuple[int, ...]:
            labelled = argument(tuple(amount + 1 for amount in amounts), x.element)
            return tuple(size - 1 for size in transpose(labelled).shape)

        return self._add_border(
            transpose(x), _Border(border.mode, move(border.low), move(border.high))
        )

    def _map(self, name: str, arguments: dict[str, Any], element: str) -> Tensor:
        is_tensor = Tensor | np.ndarray
        tensors = {
            k: tensor_ops.as_tensor(v) for k, v in arguments.items() if isinstance(v, is_tensor)
        }
        if name == "convert" and tensors and tensors["self"].element == element:
            return tensors["self"]
        borders = {self._borders[x][1] if x in self._borders else None for x in tensors.values()}
        border = borders.pop() if len(borders) == 1 and element in FLOATS else None
        fields = {key: Field.of(self._borders[x][0] if border else x) for key, x in tensors.items()}
        result = torch_elementwise.apply(name, arguments | fields, element).store()
        return self._add_border(result, border) if border else result

    def _pad(self, arguments: Arguments) -> Tensor:
        x, amounts = arguments.tensor(), list(arguments["pad"])
        if any(isinstance(amount, Index) for amount in amounts):
            raise Error("the amounts must not depend on a dynamic size")
        amounts += [0] * (2 * x.rank - len(amounts))
        sides = amounts[-2::-2], amounts[::-2]
        low, high = (tuple(max(amount, 0) for amount in side) for side in sides)
        crops = ([max(-amount, 0) for amount in side] for side in sides)
        if arguments["mode"] == "constant":
            return tensor_ops.pad(tensor_ops.crop(x, *crops), low, high, arguments["value"] or 0)
        if min(amounts) < 0:
            raise Error(f"the mode '{arguments['mode']}' takes no negative amount")
        return self._add_border(x, _Border(_BORDER_OF_MODE[arguments["mode"]], low, high))

    def _as_border(self, x: Tensor, axis: int, positions: list[int]) -> Tensor | None:
        if not (found := _find_border(positions, x.shape[axis] or 0)):
            return None
        low, high = (tuple(pad * (dim == axis) for dim in range(x.rank)) for pad in found[1:])
        return self._add_border(x, _Border(found[0], low, high))

    def _index(self, arguments: Arguments) -> Tensor:
        x, given = arguments.tensor(), arguments["indices"]
        (axis, index), *others = (pair for pair in enumerate(given) if pair[1] is not None)
        is_known = isinstance(index, np.ndarray) and index.ndim == 1 and x.shape[axis]
        if others or not is_known or not (y := self._as_border(x, axis, index.tolist())):
            raise Error("only the constant indices that spell a pad are supported")
        return y

    def _slice(self, arguments: Arguments) -> Tensor:
        x, start, end = arguments.tensor(), arguments["start"] or 0, arguments["end"]
        axis = x.normalize_axis(arguments["dim"])
        size, end = x.size(axis), _END if end is None else end
        if arguments["step"] != 1:
            raise Error(f"the step must be 1, but is {arguments['step']}")
        if start == 0 and end == _END:
            return x
        if isinstance(start, Index) or isinstance(end, Index):
            raise Error("the bounds must not depend on a dynamic size")
        positions = range(size)[start:end] if isinstance(size, int) else None
        length: Size
        if positions is not None:
            offset: Size = positions.start
            length = len(positions)
        else:
            # A call is refused unless the bounds lie within the axis.
            offset = size + start if start < 0 else start
            stop = 0 if end == _END else end
            if (start < 0) == (end < 0 or end == _END):
                length = max(stop - start, 0)
            else:
                length = stop - start + (size if start >= 0 else 0 - size)
        offsets = [offset if dim == axis else 0 for dim in range(x.rank)]
        sizes = [length if dim == axis else x.size(dim) for dim in range(x.rank)]
        part = tensor_ops.extract_slice(x, offsets, sizes)
        if positions:
            self._gathers[part] = x, axis, list(positions)
        return part

    def _broadcast(self, x: Tensor, sizes: Sequence[Size]) -> Tensor:
        y = Field.of(x).broadcast(sizes).store()
        if x in self._gathers and x.rank == y.rank:
            source, axis, positions = self._gathers[x]
            grown = [dim for dim in range(x.rank) if x.shape[dim] != y.shape[dim]]
            if grown == [axis] and (count := y.shape[axis]):
                self._gathers[y] = source, axis, positions * count
        return y

    def _expand(self, arguments: Arguments) -> Tensor:
        x, sizes = arguments.tensor(), list(arguments["size"])
        for dim in range(-x.rank, 0):
            if sizes[dim] == -1 or x.shape[dim] != 1:
                sizes[dim] = x.size(dim)
        return self._broadcast(x, sizes)

    def _repeat(self, arguments: Arguments) -> Tensor:
        x, counts = arguments.tensor(), arguments["repeats"]
        x = tensor_ops.unsqueeze(x, range(len(counts) - x.rank))
        for axis, count in enumerate(counts):
            if x.shape[axis] != 1 and count != 1:
                if isinstance(count, Index) or count < 1:
                    raise Error(f"the count for axis {axis} must be a positive constant")
                x = tensor_ops.concat([x] * count, axis)
        sizes = [count if x.shape[dim] == 1 else x.size(dim) for dim, count in enumerate(counts)]
        return self._broadcast(x, sizes)

    def _concat(self, arguments: Arguments) -> Tensor:
        parts = list(map(tensor_ops.as_tensor, arguments["tensors"]))
        kinds = {(part.rank, part.element, part.quantization) for part in parts}
        if len(kinds) > 1:
            raise Error(f"cannot concatenate {' and '.join(part.type for part in parts)}")
        axis = parts[0].normalize_axis(arguments["dim"])
        for x in parts:
            whole = x, axis, list(range(x.shape[axis] or 0))
            gathers = [whole if part is x else self._gathers.get(part) for part in parts]
            if x.shape[axis] and all(gather and gather[:2] == (x, axis) for gather in gathers):
                positions = [position for gather in gathers if gather for position in gather[2]]
                if padded := self._as_border(x, axis, positions):
                    return padded
        return tensor_ops.concat(parts, axis)
