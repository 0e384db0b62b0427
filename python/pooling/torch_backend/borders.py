"""Folds pads into the windows of pools, and the gradients of pads into those of pools.

A border commutes with elementwise ops: `f(pad(x), pad(y))` is `pad(f(x, y))`. Its gradient is
linear, and so moves through sums, and through products with a value that has the same border.
"""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral

from .._importers.torch_patterns import aten_name, named_arguments
from .._importers.windows import Sliding
from .terms import Extent, Kind, Padding, Term, Terms, Windows

# The arguments in which an op is linear, all at once, while its others stay fixed.
_LINEAR_IN = {
    "add": [{"self", "other"}],
    "sub": [{"self", "other"}],
    "mul": [{"self"}, {"other"}],
    "div": [{"self"}],
    "neg": [{"self"}],
    "convert": [{"self"}],
    "where": [{"self", "other"}],
}


def pad_windows(windows: Windows, padding: Padding) -> Windows | None:
    """The pool of a tensor that equals `windows` of that tensor with `padding`, if there is one."""
    window, options = windows.window, windows.options
    if not isinstance(window, Sliding) or window.ceil or not set(padding.dims) <= set(windows.axes):
        return None
    if not padding.dims:
        return windows
    own = zip(windows.axes, window.low, window.high, strict=True)
    padded = {axis for axis, low, high in own if low or high}
    if padding.mode == "zero":
        if windows.name != "avg" or window.border or (padded and not options):
            return None
        options = options or "divisor<padded>"
    elif padded and (window.border != padding.mode or padded.intersection(padding.dims)):
        return None
    else:
        window = replace(window, border=padding.mode)
    low = [pad + padding.low[axis] for axis, pad in zip(windows.axes, window.low, strict=True)]
    high = [pad + padding.high[axis] for axis, pad in zip(windows.axes, window.high, strict=True)]
    return replace(windows, window=replace(window, low=low, high=high), options=options)


def _without(x: Term, padding: Padding) -> Term | None:
    """An operand of an elementwise op on padded tensors, as the op on their insides needs it."""
    if x.unpadded and x.unpadded[0] == padding:
        return x.unpadded[1]
    from_end = (dim - len(padding.low) for dim in padding.dims)
    return x if all(-dim > x.rank or x.shape[dim] == 1 for dim in from_end) else None


def _along(axis: int, rank: int, mode: str, low: Extent, high: Extent) -> Padding | None:
    if not all(isinstance(pad, Integral) for pad in (low, high)):
        return None
    sides = (tuple(int(pad) * (dim == axis) for dim in range(rank)) for pad in (low, high))
    return Padding(mode, *sides)


def _modes(offset: Extent, length: Extent, pad: Extent, size: Extent, is_low: bool) -> set[str]:
    """The borders in which `pad` cells at one end come from this range of an axis of `size`."""
    is_first, is_last = offset == 0, offset + length == size
    is_near, is_far = (is_first, is_last) if is_low else (is_last, is_first)
    return ({"edge"} if is_near and length == 1 else set()) | (
        {"wrap"} if is_far and length == pad else set()
    )


def _modes_of_side(parts: tuple[Term, ...], x: Term, axis: int, is_low: bool) -> set[str]:
    modes, pad = {"edge", "wrap"}, sum(part.shape[axis] for part in parts)
    for whole in parts:
        repeats = [None if dim == axis else dim for dim in range(x.rank)]
        part = whole.source if whole.kind is Kind.VIEW and whole["dims"] == repeats else whole
        if part.kind is not Kind.SLICE or part.source is not x or part["axis"] != axis:
            return set()
        modes &= _modes(part["offset"], part.shape[axis], pad, x.shape[axis], is_low)
    return modes


def find_padding(terms: Terms, term: Term) -> tuple[Padding, Term] | None:
    """What `term.unpadded` should be, given that of its operands."""
    if term.kind is Kind.CONCAT:
        axis = term["axis"]
        for i, x in enumerate(term.operands):
            before, after = term.operands[:i], term.operands[i + 1 :]
            modes = _modes_of_side(before, x, axis, True) & _modes_of_side(after, x, axis, False)
            low, high = (sum(part.shape[axis] for part in side) for side in (before, after))
            if modes and (padding := _along(axis, x.rank, min(modes), low, high)):
                return padding, x
        return None

    paddings = (x.unpadded[0] for x in term.operands if x.unpadded)
    if not (padding := next(paddings, None)):
        return None
    if term.kind is Kind.VIEW and term.source.unpadded:
        padding = padding.view(term["dims"])
        return padding, terms.remake(term, term.source.unpadded[1:], padding.strip(term.shape))
    if term.kind is Kind.MAP and padding.mode != "zero" and len(padding.low) == term.rank:
        insides = tuple(filter(None, (_without(x, padding) for x in term.operands)))
        if len(insides) == len(term.operands):
            return padding, terms.remake(term, insides, padding.strip(term.shape))
    return None


def is_zero(x: Term) -> bool:
    while x.kind is Kind.VIEW:
        x = x.source
    return x.is_constant and x["arguments"]["self"] == 0


class PadGradient:
    """Applies the gradient of a pad to terms, where that can end in the gradients of pools."""

    def __init__(self, terms: Terms, padding: Padding) -> None:
        self._terms = terms
        self._padding = padding
        self._known: dict[Term, Term | None] = {}

    def __call__(self, grad: Term) -> Term | None:
        if grad not in self._known:
            self._known[grad] = self._apply(grad) if grad.rank == len(self._padding.low) else None
        return self._known[grad]

    def _apply(self, grad: Term) -> Term | None:
        padding, shape = self._padding, self._padding.strip(grad.shape)
        if grad.kind is Kind.GRADIENT:
            windows = pad_windows(grad["windows"], padding)
            if not windows or grad["space"]:
                return None
            attributes = grad.attributes | {"windows": windows}
            return self._terms.make(grad.kind, grad.operands, shape, grad.dtype, **attributes)
        if grad.kind is Kind.VIEW and all(grad["dims"][dim] is not None for dim in padding.dims):
            places = {old: new for new, old in enumerate(grad["dims"])}
            inner = padding.view([places.get(dim) for dim in range(grad.source.rank)])
            source = PadGradient(self._terms, inner)(grad.source)
            return source and self._terms.remake(grad, (source,), shape)
        if grad.kind is Kind.MAP:
            for keys in _LINEAR_IN.get(grad["name"], []):
                if operands := self._apply_to_operands(grad, keys):
                    return self._terms.remake(grad, operands, shape)
        return None

    def _apply_to_operands(self, grad: Term, linear_keys: set[str]) -> tuple[Term, ...]:
        if not linear_keys <= set(grad["keys"]):
            return ()
        operands = []
        for key, x in zip(grad["keys"], grad.operands, strict=True):
            if key not in linear_keys or is_zero(x):
                is_padded = x.unpadded and self._padding.mode == "zero"
                operand = None if is_padded else _without(x, self._padding)
            else:
                operand = self(x) if x.shape == grad.shape else None
            if not operand:
                return ()
            operands.append(operand)
        return tuple(operands)


def _summands(total: Term) -> list[Term]:
    summands: list[Term] = []
    pending = [total]
    while pending:
        x = pending.pop()
        is_sum = x.is_map("add") and x["arguments"] == {"alpha": 1} and len(x.operands) == 2
        is_like = all((y.shape, y.dtype) == (x.shape, x.dtype) for y in x.operands)
        # Sums that share their parts would otherwise unfold without bound.
        if is_sum and is_like and len(summands) + len(pending) < 32:
            pending += reversed(x.operands)
        else:
            summands.append(x)
    return summands


def _foreign_name(x: Term) -> str:
    return aten_name(x.nodes[0]) if x.kind is Kind.FOREIGN and x.operands else ""


def _summed_slice(x: Term, axis: int) -> Term | None:
    """The slice that `x` is, or that `x` sums along `axis` and no other dimension."""
    # For each dimension of `x` that is longer than 1, its place in the term that is in hand.
    places = {dim: dim for dim, size in enumerate(x.shape) if size != 1}
    rank, is_summed = x.rank, False
    while x.kind is not Kind.SLICE:
        if x.kind is Kind.VIEW and all(x["dims"][place] is not None for place in places.values()):
            places = {dim: x["dims"][place] for dim, place in places.items()}
        elif _foreign_name(x) == "sum" and not is_summed and x.dtype == x.source.dtype:
            arguments, is_summed = named_arguments(x.nodes[0]), True
            summed = {dim % x.source.rank for dim in arguments.get("dim") or range(x.source.rank)}
            if not arguments.get("keepdim"):
                kept = [dim for dim in range(x.source.rank) if dim not in summed]
                places = {dim: kept[place] for dim, place in places.items()}
        else:
            return None
        x = x.source
    others = {dim for dim, size in enumerate(x.shape) if size != 1} - {axis}
    is_in_place = all(dim == place for dim, place in places.items())
    return x if x.rank == rank and is_in_place and others == places.keys() - {axis} else None


def _gradients_of_side(
    summands: list[Term], inside: Term, offset: Extent, pad: Extent, is_low: bool
) -> Iterator[tuple[str, Term]]:
    """The summands that add the pad at `offset` of a gradient to the cells that it came from."""
    axis = inside["axis"]
    for x in summands:
        if x.attributes.get("axis") != axis or _foreign_name(x) != "slice_scatter":
            continue
        zeros, values = x.operands[:2]
        part = _summed_slice(values, axis)
        if not (is_zero(zeros) and part and part.source is inside.source):
            continue
        if (part["axis"], part["offset"], part.shape[axis]) == (axis, offset, pad):
            modes = _modes(x["offset"], values.shape[axis], pad, x.shape[axis], is_low)
            yield from ((mode, x) for mode in modes)


def fold_gradient_of_concat(terms: Terms, total: Term) -> Term | None:
    """Folds the gradient of a concatenation that pads. Autograd spells it as a sum of slices."""
    summands = _summands(total)
    for inside in summands:
        if inside.kind is not Kind.SLICE:
            continue
        axis, low = inside["axis"], inside["offset"]
        end = low + inside.shape[axis]
        high = inside.source.shape[axis] - end
        sides = [
            dict(_gradients_of_side(summands, inside, offset, pad, is_low))
            for offset, pad, is_low in ((0, low, True), (end, high, False))
            if pad != 0
        ]
        for mode in ("edge", "wrap"):
            padding = _along(axis, total.rank, mode, low, high)
            if not padding or not all(mode in side for side in sides):
                continue
            if result := PadGradient(terms, padding)(inside.source):
                for used in (inside, *(side[mode] for side in sides)):
                    summands.remove(used)
                for other in summands:
                    result = terms.add(result, other)
                return result
    return None
