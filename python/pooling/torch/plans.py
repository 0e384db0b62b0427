"""Turns one call of a PyTorch pool into a kernel, and the results that it fills."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch

from .._importers import tensor_ops
from .._importers.ir import Shape, Tensor, argument
from .._importers.pool_ops import Pool
from .._importers.torch_ops import CONVERTERS, Arguments, element_of
from .aten import AtenOp
from .kernels import Compiler, Kernel, Operand, ShapeOperand
from .layouts import Layout, has_channels_last


def _spans_input(op: AtenOp, arguments: Arguments) -> bool:
    """Whether there is one sliding window, and it is the input, as in `pool(x, x.shape[2:])`."""
    return (
        "ceil_mode" in arguments
        and tuple(arguments.per_axis("kernel_size", op.rank)) == arguments["self"].shape[-op.rank :]
        and not any(arguments["padding"])
        and set(arguments.get("dilation", [1])) == {1}
        and arguments.get("divisor_override") is None
        and (not op.is_backward or set(arguments["grad_output"].shape[-op.rank :]) == {1})
    )


class Signature:
    """The sizes and layouts of a call, from which its kernel is written."""

    def __init__(self, op: AtenOp, values: dict[str, Any]) -> None:
        x = values["self"]
        self.op = op
        self.values = values
        self.result_layout = op.result_layout(x)
        # The kernel works in the layout that spares a copy of the largest tensor.
        if op.is_backward or "unpool" in op.name:
            self.layout = self.result_layout
        elif has_channels_last(x, op.rank):
            self.layout = Layout.channels_last(x.ndim, op.rank)
        else:
            self.layout = Layout.row_major(x.ndim)
        # A gradient needs only the sizes of the pooled tensor.
        self.input_names = [
            name
            for name, value in values.items()
            if isinstance(value, torch.Tensor) and not (op.is_backward and name == "self")
        ]
        self._converter_name = op.name
        if _spans_input(op, Arguments(values)):
            kind = "adaptive_max" if op.name.startswith("max") else "_adaptive_avg"
            self._converter_name = f"{kind}_pool{op.rank}d{'_backward' * op.is_backward}"
            self.values = values | {"output_size": [1] * op.rank}
        _, results, _ = self.write(x.shape)
        self.result_shape = tuple(
            size or 0 for size in self.layout.from_memory(results[0].value.shape)
        )
        self.pooled_shape = values["grad_output"].shape if op.is_backward else self.result_shape

    def write(self, declared: Shape) -> tuple[list[Operand], list[Operand], ShapeOperand | None]:
        """The operands of a kernel for which the pooled tensor has the `declared` sizes."""
        op, x, layout = self.op, self.values["self"], self.layout
        inputs = {name: self._declare(name, declared) for name in self.input_names}
        arguments = Arguments(self.values | {name: item.value for name, item in inputs.items()})
        arguments.has_channels_last = not layout.is_row_major
        shape = None
        if op.is_backward:
            shape = ShapeOperand(layout.to_memory(x.shape), layout.to_memory(declared), x.device)
            arguments["self"] = tensor_ops.empty(shape.sizes, element_of(x.dtype))
        elif "unpool" in op.name:
            sizes = self.values["output_size"]
            shape = ShapeOperand(sizes, _open_like(sizes, declared[-op.rank :]), x.device)
            arguments["output_size"] = shape.sizes
        result = CONVERTERS[self._converter_name](arguments)
        if isinstance(result, Pool):
            results = (replace(result, index_space=()) if op.is_composite else result).results
        else:
            assert isinstance(result, Tensor)
            results = [result]
        return list(inputs.values()), [Operand(value, layout) for value in results], shape

    def _declare(self, name: str, declared: Shape) -> Operand:
        tensor, rank = self.values[name], self.op.rank
        layout = self.layout
        if name == "random_samples":
            layout = Layout.row_major(3)
            declared = (1, *declared[:-rank], rank)[-3:]
        elif self.op.is_backward and not self._converter_name.startswith(("max", "avg")):
            # These sizes are part of the window.
            declared = (*declared[:-rank], *tensor.shape[-rank:])
        shape = _open_like(tensor.shape, declared)
        return Operand(argument(layout.to_memory(shape), element_of(tensor.dtype)), layout)


def _open_like(sizes: Sequence[int], declared: Shape) -> Shape:
    return tuple(None if like is None else size for size, like in zip(sizes, declared, strict=True))


class Plan:
    """Runs calls like that of `signature`. It holds none of that call's tensors."""

    def __init__(self, signature: Signature, declared: Shape, compiler: Compiler) -> None:
        x, shape = signature.values["self"], signature.result_shape
        inputs, results, shape_operand = signature.write(declared)
        self._kernel = Kernel(compiler, x.device, inputs, results, shape_operand)
        self._positions = list(map(signature.op.parameters.index, signature.input_names))
        self._shape = shape
        self._dtypes = [x.dtype, torch.int64][: len(results)]
        self._device = x.device
        working, final = signature.layout, signature.result_layout
        is_same = working.long_dims(shape) == final.long_dims(shape)
        self._layout = final if is_same else working
        self._final_layout = None if is_same else final

    def __call__(self, values: Sequence[Any]) -> Any:
        shape, device = self._shape, self._device
        results = [self._layout.empty(shape, dtype, device) for dtype in self._dtypes]
        self._kernel([values[position] for position in self._positions], results)
        if final := self._final_layout:
            results = [final.empty(shape, y.dtype, device).copy_(y) for y in results]
        return tuple(results) if results[1:] else results[0]
