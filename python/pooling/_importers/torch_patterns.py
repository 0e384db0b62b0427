"""Reads exported graphs, and recognises the Lp pools that PyTorch spells as several ops."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.fx import Node
from torch.fx.experimental.symbolic_shapes import statically_known_true


def aten_name(node: object) -> str:
    """The name of the ATen op that `node` calls, without its overload, or else ""."""
    if isinstance(node, Node) and getattr(node.target, "namespace", None) == "aten":
        return str(node.target).split(".")[1]
    return ""


def schema_of(node: Node) -> torch.FunctionSchema:
    target: Any = node.target
    schema: torch.FunctionSchema = target._schema
    return schema


def bind_arguments(
    schema: torch.FunctionSchema, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> dict[str, Any]:
    """An ATen call's arguments by their schema names, with the defaults filled in."""
    defaults = {parameter.name: parameter.default_value for parameter in schema.arguments}
    return defaults | dict(zip(defaults, args, strict=False)) | dict(kwargs)


def named_arguments(node: Node) -> dict[str, Any]:
    return bind_arguments(schema_of(node), node.args, node.kwargs)


def _operands(node: object, name: str, count: int = 1) -> tuple[Any, ...]:
    """The arguments of `node` if it calls `name`, or else as many Nones."""
    if isinstance(node, Node) and aten_name(node) == name and len(node.args) == count:
        return node.args
    return (None,) * count


def _pool_rank(node: object, prefix: str) -> int:
    return next((rank for rank in (1, 2, 3) if aten_name(node) == f"{prefix}{rank}d"), 0)


@dataclass(frozen=True)
class LpPool:
    """The `p`-norm, which may be infinite, over the windows of an average or max pool.

    With a `rank` of 0 it is over the dimensions of a `mean` or an `amax`.
    """

    p: float
    rank: int
    arguments: dict[str, Any]


def _count_taps(average: Node, rank: int) -> Any:
    arguments = named_arguments(average)
    if not rank:
        shape = arguments["self"].meta["val"].shape
        return math.prod(shape[axis] for axis in arguments["dim"])
    kernel = arguments["kernel_size"]
    return math.prod(kernel * rank if len(kernel) == 1 else kernel)


def _match_finite(root: Node) -> LpPool | None:
    """Matches `(sign(a) * relu(abs(a)) * taps) ** (1 / p)` with `a = avg_pool(x ** p)`."""
    scaled, inverse_p = _operands(root, "pow", 2)
    signed, taps = _operands(scaled, "mul", 2)
    sign, relu = _operands(signed, "mul", 2)
    (average,) = _operands(sign, "sign")
    rank = _pool_rank(average, "avg_pool")
    is_pool = rank or _operands(average, "mean", 3)[1]
    if not is_pool or _operands(_operands(relu, "relu")[0], "abs")[0] is not average:
        return None
    arguments = named_arguments(average)
    x, p = _operands(arguments["self"], "pow", 2)
    taps = taps.meta["val"] if isinstance(taps, Node) else taps
    if not (
        isinstance(p, int | float)
        and p != 0
        and inverse_p == 1 / p
        and isinstance(taps, int | float | torch.SymInt)
        and statically_known_true(taps == _count_taps(average, rank))
    ):
        return None
    return LpPool(p, rank, arguments | {"self": x})


def _match_infinite(root: Node) -> LpPool | None:
    """Matches `max_pool(abs(x))` and `-max_pool(-abs(x))`."""
    (negated,) = _operands(root, "neg")
    pool = negated or root
    if not (rank := _pool_rank(pool, "max_pool")) and not _operands(pool, "amax", 3)[1]:
        return None
    arguments = named_arguments(pool)
    magnitude = _operands(arguments["self"], "neg")[0] if negated else arguments["self"]
    (x,) = _operands(magnitude, "abs")
    p = -math.inf if negated else math.inf
    return LpPool(p, rank, arguments | {"self": x}) if x else None


def match_lp_pool(root: Node) -> LpPool | None:
    return _match_finite(root) or _match_infinite(root)
