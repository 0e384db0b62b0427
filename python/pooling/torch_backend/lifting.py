"""Restates each node of an ATen graph as a term."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Set
from dataclasses import replace
from typing import Any

import torch
from torch._inductor.fx_passes.post_grad import remove_noop_ops
from torch.fx import Graph, Node

from .._importers import torch_elementwise
from .._importers.fields import Field
from .._importers.ir import argument
from .._importers.pool_ops import Pool
from .._importers.torch_ops import CONVERTERS, Arguments, sliding_window
from .._importers.torch_patterns import aten_name, named_arguments, schema_of
from .._importers.windows import Global, Sliding
from .._native import Error
from . import borders
from .programs import element_of
from .sizes import Sizes
from .terms import Extent, Kind, Padding, Term, Terms, Windows

REDUCTIONS = ("mean", "amax", "amin")
_COPIES = ("alias", "clone", "detach")
_RESHAPES = ("view", "_unsafe_view", "reshape", "squeeze", "unsqueeze")
_PAD_MODES = {"reflection_pad": "reflect", "replication_pad": "edge", "constant_pad": "zero"}
_MAX_BYTE_TAPS = 128
_CONVERT = torch.ops.prims.convert_element_type.default

Shape = tuple[Extent, ...]
# Says whether to take a pool, given the taps of all its windows and whether it has just one.
Policy = Callable[[int, bool, torch.device], bool]


def _storage(node: Node) -> int | None:
    value: Any = node.meta.get("val")
    is_dense = isinstance(value, torch.Tensor) and value.layout == torch.strided
    return value.untyped_storage()._cdata if is_dense else None


def _implies_mutation(node: Node) -> bool:
    """Whether the first operand of `node` is changed in place, in the graph or just after it."""
    # AOTAutograd clones an input that it updates afterwards, and nothing else in the graph tells.
    if aten_name(node) == "clone":
        return not node.kwargs and node.all_input_nodes[0].op == "placeholder"
    return bool(aten_name(node)) and schema_of(node).is_mutable


def _views_among_results(graph: Graph) -> set[Node]:
    """The views through which results share their memory. A group would make copies of them."""
    counts = Counter(map(_storage, graph.output_node().all_input_nodes))
    views = (node for node in graph.nodes if getattr(node.target, "is_view", False))
    return {node for node in views if counts[_storage(node)] > 1}


def _returned_storages(graph: Graph) -> set[int | None]:
    """The memory that the caller gets, before and after Inductor removes needless copies."""
    later = Graph()
    later.output(later.graph_copy(graph, {}))
    remove_noop_ops(later)
    results = (node for own in (graph, later) for node in own.output_node().all_input_nodes)
    return set(map(_storage, results)) - {None}


def _device(pool: Node) -> torch.device:
    device: torch.device = pool.all_input_nodes[0].meta["val"].device
    return device


def _declare(x: Term) -> Any:
    shape = tuple(size if isinstance(size, int) else None for size in x.shape)
    assert x.dtype
    return argument(shape, element_of(x.dtype))


def _is_global_average(windows: Windows, x: Term) -> bool:
    window = windows.window
    if windows.name != "avg" or windows.options or not isinstance(window, Sliding):
        return False
    sizes = [x.shape[axis] for axis in windows.axes]
    return list(window.kernel) == sizes and not any([*window.low, *window.high])


def _padding(name: str, arguments: dict[str, Any], rank: int) -> Padding | None:
    """The padding that the op `name`, or the one whose gradient it is, puts on a tensor."""
    mode = next((mode for prefix, mode in _PAD_MODES.items() if name.startswith(prefix)), None)
    amounts = arguments.get("padding", arguments.get("pad", []))
    if not mode or arguments.get("value", 0) != 0 or not all(type(n) is int for n in amounts):
        return None
    amounts = [*amounts, *[0] * (2 * rank - len(amounts))]
    return Padding(mode, tuple(amounts[-2::-2]), tuple(amounts[::-2]))


class Lifting:
    """The terms of `graph`, whose results are the operands of `roots`. `unfit` stay foreign."""

    def __init__(self, graph: Graph, sizes: Sizes, is_worthwhile: Policy, unfit: Set[Node]) -> None:
        self.terms = Terms()
        self.roots: list[Term] = []
        self._sizes = sizes
        self._is_worthwhile = is_worthwhile
        self._of: dict[Node, Term] = {}
        # For an op with values and indices: the values, and the pool that has those indices.
        self._pairs: dict[Node, tuple[Term, Term]] = {}
        self._unfit = unfit | _views_among_results(graph)
        self._returned = _returned_storages(graph)
        mutations = filter(_implies_mutation, graph.nodes)
        self._mutated = {_storage(node.all_input_nodes[0]) for node in mutations} - {None}
        for node in graph.nodes:
            # Inductor may yet remove a copy, and read the original.
            if aten_name(node) in _COPIES and _storage(node.all_input_nodes[0]) in self._mutated:
                self._mutated.add(_storage(node))
            known = len(self.terms.all)
            self._of[node] = term = self._lift(node)
            for new in self.terms.all[known:]:
                new.origin = node
            if not node.users:
                self.roots.append(term)

    def is_mutated(self, term: Term) -> bool:
        """Whether the graph changes the memory of `term`, so that a later read would differ."""
        return any(_storage(node) in self._mutated for node in term.nodes)

    def is_returned(self, term: Term) -> bool:
        """Whether the caller gets the memory of `term`, and may change it before the gradient."""
        return any(_storage(node) in self._returned for node in term.nodes)

    def _must_stay_apart(self, node: Node, term: Term) -> bool:
        """Whether `node` and the others with the value of `term` may not come to share memory."""
        storages = set(map(_storage, [node, *term.nodes]))
        return len(storages) > 1 and not storages.isdisjoint(self._returned)

    def _lift(self, node: Node) -> Term:
        shape: Shape = ()
        dtype = term = None
        try:
            if isinstance(value := node.meta.get("val"), torch.Tensor):
                shape, dtype = self._type_of(value)
            term = None if node in self._unfit else self._restate(node, shape, dtype)
        except Error:
            pass
        if term and aten_name(node) in _COPIES:
            return term
        if term and self._must_stay_apart(node, term):
            term = None if term.kind is Kind.FOREIGN else self.terms.duplicate(term)
        term = term or self._foreign(node, shape, dtype)
        term.nodes.append(node)
        if not term.unpadded and term.kind is not Kind.FOREIGN:
            term.unpadded = borders.find_padding(self.terms, term)
        if term.unpadded and self.is_mutated(term.unpadded[1]):
            term.unpadded = None
        return term

    def _type_of(self, value: torch.Tensor) -> tuple[Shape, torch.dtype]:
        element_of(value.dtype)
        if value.layout != torch.strided or value.device.type not in ("cpu", "cuda"):
            raise Error("the tensor is not in memory that a kernel can read")
        shape = tuple(map(self._sizes.extent, value.shape))
        if not self._sizes.count(shape):
            raise Error("the tensor is empty")
        return shape, value.dtype

    def _foreign(self, node: Node, shape: Shape, dtype: torch.dtype | None) -> Term:
        operands = tuple(self._of[x] for x in node.all_input_nodes)
        term, name = self.terms.foreign(operands, shape, dtype), aten_name(node)
        if not dtype or not name or not operands or not operands[0].dtype:
            return term
        arguments = named_arguments(node)
        padding = _padding(name, arguments, len(shape))
        if padding and "backward" not in name and min(padding.low + padding.high) >= 0:
            term.unpadded = padding, term.source
        elif name == "slice_scatter" and len(operands) == 2 and operands[1].dtype:
            term.attributes = self._slice_bounds(arguments, shape) or {}
        return term

    def _restate(self, node: Node, shape: Shape, dtype: torch.dtype | None) -> Term | None:
        """Raises `Error`, or returns None, for an op that stays with Inductor."""
        if node.target is operator.getitem:
            return self._pick(node)
        name = "convert" if node.target is _CONVERT else aten_name(node)
        if not name or schema_of(node).is_mutable:
            return None
        tensors = [x for x in node.all_input_nodes if isinstance(x.meta.get("val"), torch.Tensor)]
        devices = {x.meta["val"].device for x in ([node, *tensors] if dtype else tensors)}
        if len(devices) > 1 or not all(self._of[x].dtype for x in tensors):
            return None
        arguments: dict[str, Any] = {
            key: self._of[value] if isinstance(value, Node) and value in tensors else value
            for key, value in named_arguments(node).items()
        }
        if ("pool" in name and name in CONVERTERS) or name in REDUCTIONS:
            return self._pool(node, name, arguments)
        if not dtype:
            return None
        if name in ("full", "scalar_tensor"):
            value = arguments.get("fill_value", arguments.get("s"))
            scalar = self._map("convert", {"self": value}, (), dtype)
            return scalar and self._view(scalar, [None] * len(shape), shape)
        if name == "convert":
            return self._map(name, {"self": arguments["a"]}, shape, dtype)
        if name in torch_elementwise.NAMES:
            return self._map(name, arguments, shape, dtype)
        if name == "cat":
            return self._concat([self._of[x] for x in arguments["tensors"]], arguments, shape)
        if "pad" in name:
            return self._pad_gradient(name, arguments, shape)
        x = arguments.get("self")
        if isinstance(x, Term) and x.dtype == dtype:
            return self._rearrange(name, x, arguments, shape)
        return None

    def _map(
        self, name: str, arguments: dict[str, Any], shape: Shape, dtype: torch.dtype
    ) -> Term | None:
        # In f64 those call the C library for each element, where Inductor has vector code.
        if dtype == torch.float64 and torch_elementwise.is_transcendental(name, arguments):
            return None
        tensors = {key: x for key, x in arguments.items() if isinstance(x, Term)}
        # A dynamic size may be 1 by a guard, but only a static one broadcasts in a group.
        pairs = (p for x in tensors.values() for p in zip(x.shape[::-1], shape[::-1], strict=False))
        if any(a != 1 and self._sizes.example(a - b) != 0 for a, b in pairs):
            return None
        fields = {key: Field.of(_declare(x)) for key, x in tensors.items()}
        torch_elementwise.apply(name, arguments | fields, element_of(dtype))
        if name == "neg":
            return self.terms.negate(tensors["self"])
        others = {key: value for key, value in arguments.items() if key not in tensors}
        attributes = {"name": name, "keys": list(tensors), "arguments": others}
        term = self.terms.make(Kind.MAP, tuple(tensors.values()), shape, dtype, **attributes)
        return (name == "add" and borders.fold_gradient_of_concat(self.terms, term)) or term

    def _view(self, x: Term, dims: list[int | None], shape: Shape) -> Term:
        if dims == list(range(x.rank)):
            return x
        return self.terms.make(Kind.VIEW, (x,), shape, x.dtype, dims=dims)

    def _rearrange(
        self, name: str, x: Term, arguments: dict[str, Any], shape: Shape
    ) -> Term | None:
        if name in _COPIES:
            return None if self.is_mutated(x) else x
        if name == "permute":
            return self._view(x, [dim % x.rank for dim in arguments["dims"]], shape)
        if name in (*_RESHAPES, "expand", "repeat", "slice") and shape == x.shape:
            return None if arguments.get("step", 1) != 1 or self.is_mutated(x) else x
        if name in _RESHAPES:
            long_dims = [dim for dim, size in enumerate(x.shape) if size != 1]
            if [x.shape[dim] for dim in long_dims] == [size for size in shape if size != 1]:
                return self._view(x, [None if n == 1 else long_dims.pop(0) for n in shape], shape)
        elif name in ("expand", "repeat"):
            pairs = zip(range(x.rank - len(shape), x.rank), shape, strict=True)
            dims = [dim if dim >= 0 and x.shape[dim] == size else None for dim, size in pairs]
            if all(size == 1 or dim in dims for dim, size in enumerate(x.shape)):
                return self._view(x, dims, shape)
        elif name == "slice" and (bounds := self._slice_bounds(arguments, x.shape)):
            return self.terms.make(Kind.SLICE, (x,), shape, x.dtype, **bounds)
        return None

    def _slice_bounds(self, arguments: dict[str, Any], whole: Shape) -> dict[str, Any] | None:
        start = arguments["start"] or 0
        if arguments["step"] != 1 or not isinstance(start, int):
            return None
        axis = arguments["dim"] % len(whole)
        offset = start + whole[axis] if start < 0 else start
        # Tracing has already guarded on this comparison.
        return {"axis": axis, "offset": offset if self._sizes.example(offset) >= 0 else 0}

    def _concat(self, parts: list[Term], arguments: dict[str, Any], shape: Shape) -> Term | None:
        dtype, axis = parts[0].dtype, arguments["dim"] % len(shape)
        if dtype == torch.bool or any(part.dtype != dtype for part in parts):
            return None
        return self.terms.make(Kind.CONCAT, tuple(parts), shape, dtype, axis=axis)

    def _pad_gradient(self, name: str, arguments: dict[str, Any], shape: Shape) -> Term | None:
        if not (padding := _padding(name, arguments, len(shape))):
            return None
        if padding.mode == "zero":
            low, high = (tuple(-pad for pad in side) for side in (padding.low, padding.high))
            padding, grad = Padding("zero", low, high), arguments["self"]
        else:
            grad = arguments.get("grad_output")
        if not grad or min(padding.low + padding.high) < 0:
            return None
        return borders.PadGradient(self.terms, padding)(grad)

    def _windows(self, node: Node, name: str, arguments: dict[str, Any], outputs: Shape) -> Windows:
        """The windows of the forward op `name`. Raises `Error` unless they are worth taking."""
        x, given = arguments["self"], Arguments()
        for key, value in arguments.items():
            if any(isinstance(n, Node) for n in (value if isinstance(value, list) else [value])):
                raise Error(f"{key} is dynamic")
            given[key] = _declare(value) if isinstance(value, Term) else value
        given.pop("random_samples", None)
        result: Any = CONVERTERS[name](Arguments(given, keepdim=True))
        pool = result if isinstance(result, Pool) else result.op
        if name in REDUCTIONS and (len(pool.axes) < 2 or 0 in pool.axes):
            raise Error("this reduction is no pool")
        kernel = getattr(pool.window, "kernel", None)
        is_global = all(pool.output.shape[axis] == 1 for axis in pool.axes)
        taps = self._sizes.count(outputs) * math.prod(kernel) if kernel else 0
        if not self._is_worthwhile(max(taps, self._sizes.count(x.shape)), is_global, _device(node)):
            raise Error("Inductor is as fast")
        return Windows(pool.name, tuple(pool.axes), pool.window, pool.options)

    def _pool(self, node: Node, name: str, arguments: dict[str, Any]) -> Term | None:
        x, value = arguments["self"], node.meta["val"]
        has_indices = not isinstance(value, torch.Tensor)
        shape, dtype = self._type_of(value[0] if has_indices else value)
        if "unpool" in name:
            space = list(range(x.rank - int(name[-2]), x.rank))
            if not dtype.is_floating_point or not self._is_worthwhile(
                self._sizes.count(shape), False, _device(node)
            ):
                return None
            return self.terms.make(
                Kind.UNPOOL, (x, arguments["indices"]), shape, dtype, space=space
            )
        if name.endswith("_backward"):
            return self._gradient(node, name.removesuffix("_backward"), arguments)

        windows = self._windows(node, name, arguments, shape)
        dims = [dim for dim in range(x.rank) if len(shape) == x.rank or dim not in windows.axes]
        kept = tuple(shape[dims.index(dim)] if dim in dims else 1 for dim in range(x.rank))
        is_negated = windows.name == "max" and x.is_map("neg")
        if is_negated:
            x, windows = x.source, replace(windows, name="min")
        while x.unpadded and not (has_indices and _shows_indices(node)):
            if not (padded := borders.pad_windows(windows, x.unpadded[0])):
                break
            x, windows = x.unpadded[1], padded
        if _is_global_average(windows, x):
            windows = replace(windows, window=Global())
        samples = [arguments["random_samples"]] if "random_samples" in arguments else []
        pool = self.terms.make(Kind.POOL, (x, *samples), kept, dtype, windows=windows)
        values = self.terms.negate(pool) if is_negated else pool
        if not has_indices:
            return self._view(values, list(dims), shape)
        self._pairs[node] = values, pool
        return None

    def _pick(self, node: Node) -> Term | None:
        if not (pair := self._pairs.get(node.all_input_nodes[0])):
            return None
        values, pool = pair
        if node.args[1] == 0:
            return values
        if not _shows_indices(node.all_input_nodes[0]) and isinstance(
            pool["windows"].window, Sliding
        ):
            return None
        space = list(pool["windows"].axes)
        return self.terms.make(Kind.INDICES, (pool,), pool.shape, torch.int64, space=space)

    def _gradient(self, node: Node, name: str, arguments: dict[str, Any]) -> Term:
        x, grad, indices = arguments["self"], arguments["grad_output"], arguments.get("indices")
        windows, space = self._windows(node, name, arguments, grad.shape), []
        if not x.dtype.is_floating_point or (windows.name == "max" and not indices):
            raise Error("this gradient is not supported")
        if indices:
            forward = named_arguments(node)["indices"].all_input_nodes[:1]
            if indices.kind is Kind.FOREIGN and forward and forward[0] in self._pairs:
                pool = self._pairs[forward[0]][1]
                fits_byte = math.prod(pool["windows"].window.kernel) <= _MAX_BYTE_TAPS
                dtype = torch.int8 if fits_byte else torch.int32
                indices = self.terms.make(Kind.INDICES, (pool,), pool.shape, dtype, space=[])
            else:
                space = list(windows.axes)
        is_negated = grad.is_map("neg")
        operands = tuple(filter(None, (grad.source if is_negated else grad, indices)))
        term = self.terms.make(
            Kind.GRADIENT, operands, x.shape, x.dtype, windows=windows, space=space
        )
        return self.terms.negate(term) if is_negated else term


def _shows_indices(pool: Node) -> bool:
    """Whether anything but the gradient of `pool`, with the same windows, reads its indices."""

    def is_own_gradient(user: Node) -> bool:
        if aten_name(user) != f"{aten_name(pool)}_backward":
            return False
        theirs, ours = named_arguments(user), named_arguments(pool)
        if (
            "dilation" not in ours
            or theirs["self"].meta["val"].ndim != ours["self"].meta["val"].ndim
        ):
            return False
        rank = int(aten_name(pool).removeprefix("max_pool")[0])
        return sliding_window(rank, Arguments(theirs)) == sliding_window(rank, Arguments(ours))

    picks = [user for user in pool.users if user.args[1] == 1]
    return not all(is_own_gradient(user) for pick in picks for user in pick.users)
