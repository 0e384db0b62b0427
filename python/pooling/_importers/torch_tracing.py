"""Exports a PyTorch function so that its guards are the decisions of its own Python code.

Left alone, `torch.export` records too little and too much. It assumes in silence that no dynamic
size is 0 or 1, so `if x.size(0) == 1` leaves no guard. And it guards on each case that an op's
shape function tells apart, though the imported op is right in all of them.
"""

import inspect
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from itertools import starmap
from typing import Any

import sympy
import torch
import torch.fx.experimental._config as shape_config
from torch._guards import detect_fake_mode
from torch.export import Dim, ExportedProgram
from torch.fx.experimental import proxy_tensor
from torch.fx.experimental.symbolic_shapes import statically_known_true
from torch.overrides import TorchFunctionMode, redispatch_function
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only

from .._native import Error
from .torch_ops import CONVERTERS, Arguments, sliding_window
from .torch_patterns import bind_arguments
from .windows import Sliding

_SLIDING_POOL = re.compile(r"(max|avg)_pool(\d)d(_with_indices)?")
# The rank of a squeeze's result depends on sizes, so its guards are needed.
_RIGHT_AT_ANY_SIZE = {*CONVERTERS, "abs", "mul", "neg", "pow", "rand", "sign"} - {"squeeze"}
_TAKES_DYNAMIC_SIZES = re.compile(r"view|reshape|rand|mul|_?adaptive_avg_pool[23]d|max_unpool[23]d")


def _whole_axes(rank: int, arguments: Arguments) -> list[int]:
    """If a sliding pool is a global one because its kernel is a dynamic size, the pooled axes."""
    x, kernel = arguments["self"], arguments.per_axis("kernel_size", rank)
    if (
        len(kernel) != rank
        or x.ndim - rank not in (1, 2)
        or any(arguments.per_axis("padding", rank))
        or any(step != 1 for step in arguments.per_axis("dilation", rank))
        or arguments.get("divisor_override") is not None
    ):
        return []

    def is_a_size(size: Any) -> bool:
        """One size may stand for all, as in `avg_pool2d(x, x.size(3))`."""
        return any(statically_known_true(size == other) for other in x.shape[-rank:])

    whole = []
    for axis, stride in enumerate(arguments.per_axis("stride", rank, kernel), -rank):
        if is_a_size(kernel[axis]) and kernel[axis] == x.shape[axis]:
            whole.append(axis)
        elif kernel[axis] != 1 or stride != 1:
            return []
    return whole if any(isinstance(kernel[axis], torch.SymInt) for axis in whole) else []


def _generalize_sizes(y: torch.Tensor, x: torch.Tensor, window: Sliding) -> None:
    """Gives `y`, a sliding pool of `x`, sizes that hold for any `x`.

    PyTorch's hold only near the example: in ceil mode, and for `max_pool1d`.
    """
    sizes: list[Any] = list(y.shape)
    for axis in range(-len(window.kernel), 0):
        sizes[axis] = window.output_size(axis, x.shape[axis])
    with proxy_tensor.disable_proxy_modes_tracing(), torch._C._AutoDispatchBelowAutograd():
        y.as_strided_(sizes, y.stride())
    if mode := proxy_tensor.get_proxy_mode():
        proxy_tensor.set_meta(proxy_tensor.get_proxy_slot(y, mode.tracer).proxy, y)


class _WithoutGuardsOfOps(TorchFunctionMode):
    """Keeps the ops that can be imported from adding guards, and notes the sizes that are read."""

    def __init__(self, without_guards: Callable[[], Any], read_sizes: list[torch.SymInt]) -> None:
        super().__init__()
        self._without_guards = without_guards
        self._read_sizes = read_sizes

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if inspect.isfunction(func) and func.__module__ == "torch.nn.functional":
            with _WithoutGuardsOfOps(self._without_guards, []):
                return redispatch_function(func, types, args, kwargs)
        name = getattr(func, "__name__", "").partition(".")[0]
        if name not in _RIGHT_AT_ANY_SIZE:
            result = func(*args, **kwargs)
            values = result if isinstance(result, torch.Size) else [result]
            self._read_sizes += [size for size in values if isinstance(size, torch.SymInt)]
            return result
        if pool := _SLIDING_POOL.fullmatch(name):
            return self._sliding_pool(name, int(pool[2]), func, args, kwargs)
        return self._call(name, func, args, kwargs)

    def _call(self, name: str, func: Any, args: Any, kwargs: Any) -> Any:
        if not _TAKES_DYNAMIC_SIZES.fullmatch(name):
            # The op would take these as constants, which does need a guard.
            args, kwargs = _specialize((args, kwargs))
        with self._without_guards():
            return func(*args, **kwargs)

    def _sliding_pool(self, name: str, rank: int, func: Any, args: Any, kwargs: Any) -> Any:
        schema = getattr(torch.ops.aten, name).default._schema
        arguments = bind_arguments(schema, args, kwargs)
        arguments["self"] = x = arguments.pop("input", arguments["self"])
        for key in ("padding", "dilation"):
            arguments[key] = _specialize(arguments.get(key, ()))
        if axes := _whole_axes(rank, Arguments(arguments)):
            with self._without_guards():
                if not name.endswith("indices"):
                    return (x.amax if name.startswith("max") else x.mean)(axes, keepdim=True)
                if len(axes) == rank:
                    return getattr(torch.ops.aten, f"adaptive_max_pool{rank}d")(x, [1] * rank)
        results = self._call(name, func, args, kwargs)
        window = sliding_window(rank, Arguments(_specialize(arguments)))
        with self._without_guards():
            for y in tree_leaves(results):
                _generalize_sizes(y, x, window)
        return results


def _specialize(value: Any) -> Any:
    """Replaces dynamic numbers with their values in the example, which export then guards on."""

    def constant(leaf: Any) -> Any:
        if isinstance(leaf, torch.Size):
            return tuple(map(int, leaf))
        return {torch.SymInt: int, torch.SymFloat: float}.get(type(leaf), lambda x: x)(leaf)

    return tree_map(constant, value)


class _Function(torch.nn.Module):
    def __init__(self, function: Callable[..., Any], context: Callable[[], Any]) -> None:
        super().__init__()
        self.function = function
        self.context = context

    def forward(self, *inputs: Any) -> Any:
        with self.context():
            return self.function(*inputs)


def _automatic_dimensions(value: object) -> dict[int, Any] | None:
    if not isinstance(value, torch.Tensor):
        return None
    return {axis: Dim.AUTO for axis, size in enumerate(value.shape) if size > 1}


def _keep_units_static(value: object, dimensions: Any) -> Any:
    """`Dim.AUTO` leaves a size of 0 or 1 static, as it does in export's usual mode."""
    if not isinstance(value, torch.Tensor) or not dimensions:
        return dimensions
    pairs = dimensions.items() if isinstance(dimensions, dict) else enumerate(dimensions)
    return {axis: dim for axis, dim in pairs if dim != Dim.AUTO or value.shape[axis] > 1}


def _stand_in(x: torch.Tensor) -> torch.Tensor:
    """Export cannot trace a quantized tensor, and takes one that it meets twice for one input."""
    return x.dequantize() if x.is_quantized else x.detach().requires_grad_(x.requires_grad)


def export(
    function: Callable[..., Any], inputs: Sequence[Any], dynamic: Any
) -> tuple[ExportedProgram, list[sympy.Expr]]:
    """Returns the program, and the conditions on its symbols for which it has no guard."""
    if not callable(function):
        raise Error(f"expected a function or a module, but got a {type(function).__name__}")
    inputs = tree_map_only(torch.Tensor, _stand_in, inputs)
    read_sizes: list[torch.SymInt] = []

    def watch_sizes() -> TorchFunctionMode:
        fake_mode: Any = detect_fake_mode()
        return _WithoutGuardsOfOps(fake_mode.shape_env.suppress_guards, read_sizes)

    try:
        if dynamic is True:
            dynamic = tree_map(_automatic_dimensions, inputs)
        elif isinstance(dynamic, dict):
            forward = function.forward if isinstance(function, torch.nn.Module) else function
            dynamic = inspect.signature(forward).bind_partial(**dynamic).arguments
            names = list(inspect.signature(forward).parameters)[: len(inputs)]
            dynamic = [dynamic.get(name) for name in names]
        pairs = zip(inputs, dynamic, strict=True) if dynamic else ()
        shapes = (tuple(starmap(_keep_units_static, pairs)),) if dynamic else None
        module = _Function(function, watch_sizes if dynamic else nullcontext)
        with shape_config.patch(backed_size_oblivious=True):  # type: ignore[attr-defined]
            program = torch.export.export(module, tuple(inputs), dynamic_shapes=shapes)
    except Exception as error:  # Tracing runs the user's code, which may raise anything.
        raise Error(f"PyTorch cannot export the function: {error}") from error

    # Even so a size counts as positive, and a test such as `if x.numel() == 0` leaves no guard.
    least = {
        symbol: max(size.node.shape_env.bound_sympy(symbol).lower, 1)
        for size in read_sizes
        for symbol in sorted(size.node.expr.free_symbols, key=str)
    }
    return program, [sympy.Ge(*bound, evaluate=False) for bound in least.items()]
