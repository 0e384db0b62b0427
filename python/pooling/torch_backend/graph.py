"""Finds the pools in Dynamo's graph, and puts calls of compiled code in their place.

That graph holds Python calls, in all the spellings that PyTorch allows. Each call that may be a
pool is traced alone, which leaves the ATen ops and the argument names that the importer knows.
"""

import math
import operator
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensor
from torch.fx import Graph, GraphModule, Node
from torch.fx.experimental.proxy_tensor import make_fx
from torch.fx.node import map_arg
from torch.utils._pytree import tree_leaves

from .._importers import torch_ops
from .._importers.torch_patterns import aten_name, match_lp_pool, named_arguments, schema_of
from .._native import Error
from .calls import PoolCall
from .kernels import Compiler
from .plans import REDUCTIONS, TracedPool


def _name_of(node: Node) -> str:
    """The name of the method, or of PyTorch's own function, that `node` calls, or else ""."""
    if node.op == "call_method":
        return str(node.target)
    package = str(getattr(node.target, "__module__", "")).partition(".")[0]
    is_own = node.op == "call_function" and package == "torch"
    return getattr(node.target, "__name__", "").partition(".")[0] if is_own else ""


def _is_read(node: Node, position: int) -> bool:
    """Whether anything reads the result of `node` at `position`."""
    return any(
        user.target is not operator.getitem or (user.args[1] == position and user.users)
        for user in node.users
    )


def _as_function(node: Node) -> Callable[..., Any]:
    """The call of `node`, as a function of the values of its input nodes."""
    inputs, template, target = node.all_input_nodes, (node.args, node.kwargs), node.target

    def call(*values: Any) -> Any:
        args, kwargs = map_arg(template, dict(zip(inputs, values, strict=True)).__getitem__)
        if isinstance(target, str):
            return getattr(args[0], target)(*args[1:], **kwargs)
        return target(*args, **kwargs)

    return call


def _trace(node: Node, examples: list[Any]) -> Graph:
    """Traces `node` to ATen ops, with None for the indices if nothing reads them."""
    call = _as_function(node)

    def without_unread_indices(*values: Any) -> Any:
        results = call(*values)
        if isinstance(results, tuple) and not _is_read(node, 1):
            return results[0], None
        return results

    with next(x.fake_mode for x in examples if isinstance(x, FakeTensor)):
        traced: GraphModule = make_fx(without_unread_indices, pre_dispatch=True)(*examples)
    return traced.graph


def _global_pool_axes(arguments: dict[str, Any]) -> list[int]:
    """The axes of a reduction that is a pool: it spans several, and spares the batch."""
    x, dims = arguments["self"].meta["val"], arguments.get("dim") or []
    if not x.is_floating_point() or arguments.get("dtype") is not None or len(dims) < 2:
        return []
    axes = [dim % x.ndim for dim in dims if isinstance(dim, int)]
    return axes if len(axes) == len(dims) and 0 not in axes else []


def _eager_lp_pool(p: float, rank: int, /, **arguments: Any) -> Any:
    kernel = arguments["kernel_size"]
    return getattr(torch.nn.functional, f"lp_pool{rank}d")(
        arguments["self"],
        p,
        kernel[0] if len(kernel) == 1 else kernel,
        arguments["stride"] or None,
        arguments["ceil_mode"],
    )


def _match(node: Node, dtype: torch.dtype) -> TracedPool | None:
    if lp := match_lp_pool(node):
        name = f"{'max' if math.isinf(lp.p) else 'avg'}_pool{lp.rank}d"
        to_ir, in_eager = (partial(f, lp.p, lp.rank) for f in (torch_ops.lp_pool, _eager_lp_pool))
        return TracedPool(name, to_ir, in_eager, lp.arguments, dtype)
    name = aten_name(node)
    if name not in torch_ops.CONVERTERS or schema_of(node).is_mutable:
        return None
    convert, arguments = torch_ops.CONVERTERS[name], named_arguments(node)
    eager: Any = node.target
    if "pool" in name:
        has_indices = len(schema_of(node).returns) == 2
        return TracedPool(name, convert, eager, arguments, dtype, has_indices and _is_read(node, 1))
    if name in REDUCTIONS and (axes := _global_pool_axes(arguments)):
        return TracedPool(name, convert, eager, arguments | {"dim": axes}, dtype)
    return None


def _redirect(node: Node, function: Callable[..., Any], inputs: list[Node]) -> None:
    node.op, node.target, node.args, node.kwargs = "call_function", function, tuple(inputs), {}


def _replace_traced_pool(traced: Graph, dtype: torch.dtype, compiler: Compiler) -> bool:
    """Replaces the last pool, since an Lp pool ends after the pool that it is spelt with."""
    for node in reversed(traced.nodes):
        if pool := _match(node, dtype):
            returns_pair = len(schema_of(node).returns) == 2
            _redirect(node, PoolCall(pool, compiler, returns_pair), pool.inputs)
            traced.eliminate_dead_code()
            return True
    return False


def _is_plain(value: object) -> bool:
    """Whether `value` is no tensor, or one whose memory holds all that there is to it."""
    if type(value) in (torch.Tensor, torch.nn.Parameter):
        assert isinstance(value, torch.Tensor)
        return value.layout == torch.strided and not value.is_nested and value.numel() > 0
    return not isinstance(value, torch.Tensor)


def _is_transformed() -> bool:
    """Whether `torch.func` or forward-mode autograd is at work."""
    forward_level: int = torch.autograd.forward_ad._current_level
    return torch._C._are_functorch_transforms_active() or forward_level >= 0


def _warn_of_fallback(name: str, reason: Exception) -> None:
    warnings.warn(f"pooling leaves {name} to PyTorch: {reason}", stacklevel=2)


def _with_fallback(
    name: str, compiled: Callable[..., Any], original: Callable[..., Any]
) -> Callable[..., Any]:
    def pool(*values: Any) -> Any:
        if _is_transformed() or not all(map(_is_plain, values)):
            return original(*values)
        try:
            return compiled(*values)
        except Error as error:
            reason = error
        # For bad input, this raises what eager mode would.
        results = original(*values)
        _warn_of_fallback(name, reason)
        return results

    return pool


def replace_pools(module: GraphModule, compiler: Compiler) -> None:
    for node in module.graph.nodes:
        name = _name_of(node)
        if "pool" not in name and name not in REDUCTIONS:
            continue
        examples = [x.meta.get("example_value") for x in node.all_input_nodes]
        result = next(iter(tree_leaves(node.meta.get("example_value"))), None)
        if not isinstance(result, FakeTensor):
            continue
        try:
            traced = _trace(node, examples)
        except Exception as error:  # Tracing may fail in many ways, and eager mode still works.
            _warn_of_fallback(name, error)
            continue
        # Autocast acts below the traced ops, and shows only in the type of the result.
        if _replace_traced_pool(traced, result.dtype, compiler):
            compiled = GraphModule(traced.owning_module or {}, traced).forward
            function = _with_fallback(name, compiled, _as_function(node))
            _redirect(node, function, node.all_input_nodes)
    module.recompile()
