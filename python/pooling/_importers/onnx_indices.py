"""Recognises how PyTorch's exporters make a MaxPool's indices count within each plane.

ONNX numbers the whole tensor. The exporters take the indices of a second MaxPool with a kernel of
one, Slice out the first of each plane, and Sub that. Here the first pool just numbers planes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from .._native import Error
from .ir import Op, Tensor, Value
from .onnx_nodes import Node, Operand
from .pool_ops import Pool
from .windows import Sliding


@dataclass(frozen=True, eq=False)
class _PlaneStarts(Op):
    """A slice that is known to hold the index of the first element of each plane of `input`."""

    slice: Op
    input: Tensor

    @property
    def operands(self) -> Sequence[Value]:
        return self.slice.operands

    def render(self, operand_names: Sequence[str]) -> str:
        return self.slice.render(operand_names)


def _pool_numbering_all(indices: Tensor) -> Pool | None:
    pool = indices.op
    return (
        pool if isinstance(pool, Pool) and indices.number == 1 and 0 in pool.index_space else None
    )


def mark_plane_starts(part: Tensor, whole: Tensor, ranges: Mapping[int, tuple[int, int]]) -> Tensor:
    """Returns `part`, the slice of `whole` at `ranges`, marked if `rebase` can subtract it."""
    pool = _pool_numbering_all(whole)
    if (
        pool
        and isinstance(pool.window, Sliding)
        and set(pool.window.kernel) == {1}
        and not any(pool.window.low)
        and ranges == dict.fromkeys(pool.axes, (0, 1))
    ):
        return replace(part, op=_PlaneStarts(part.op, pool.input))
    return part


def rebase(node: Node) -> Sequence[Operand]:
    """Translates Sub."""
    pool, starts = _pool_numbering_all(node.data()), node.data(1).op
    if not (pool and isinstance(starts, _PlaneStarts) and starts.input is pool.input):
        raise Error("on data, it is supported only where PyTorch rebases a MaxPool's indices")
    return [replace(pool, index_space=pool.index_space[2:]).results[1]]


def share_pool(
    values: Mapping[str, Operand], old: Operand | None, new: Operand
) -> dict[str, Operand]:
    """The `values` that the pool of the `new` indices can give in place of that of the `old`."""
    if not (isinstance(old, Tensor) and isinstance(new, Tensor) and isinstance(new.op, Pool)):
        return {}
    return {
        name: new.op.output
        for name, value in values.items()
        if isinstance(value, Tensor) and value.op is old.op and value.number == 0
    }
