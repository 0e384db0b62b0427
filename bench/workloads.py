"""The benchmark's rows, as MLIR text and as PyTorch calls.

This module needs only PyTorch, so that it also serves where `pooling` is not installed.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import torch
from torch.nn import functional

Tensors = tuple[torch.Tensor, ...]

TORCH_DTYPES = {
    "f32": torch.float32,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "u8": torch.uint8,
}


@dataclass(frozen=True)
class Workload:
    """One row of `workloads.json` in one layout.

    `shape` and `output_shape` are N, C, spatial in either layout. Our functions take and
    return dense tensors, whose shapes are `stored(shape)` and `stored(output_shape)`.
    """

    name: str
    op: str
    shape: tuple[int, ...]
    dtype: str
    channels_last: bool = False
    kernel: tuple[int, ...] = ()
    stride: tuple[int, ...] = ()
    pad: tuple[int, ...] = ()
    out: tuple[int, ...] = ()
    ceil: bool = False
    count_pad: bool = False
    p: float = 2

    @property
    def layout(self) -> str:
        return "last" if self.channels_last else "first"

    @property
    def label(self) -> str:
        return f"{self.name}/{self.layout}"

    @property
    def spatial_rank(self) -> int:
        return len(self.shape) - 2

    @property
    def returns_indices(self) -> bool:
        return self.op == "max_index"

    @property
    def output_shape(self) -> tuple[int, ...]:
        if self.op == "global_avg":
            return self.shape[:2] + (1,) * self.spatial_rank
        if self.out:
            return self.shape[:2] + self.out
        rounding = math.ceil if self.ceil else math.floor
        axes = zip(self.shape[2:], self.kernel, self.stride, self.pad, strict=True)
        return self.shape[:2] + tuple(rounding((i + 2 * p - k) / s) + 1 for i, k, s, p in axes)

    @property
    def bytes_read(self) -> int:
        return math.prod(self.shape) * TORCH_DTYPES[self.dtype].itemsize

    @property
    def bytes_written(self) -> int:
        index_bytes = torch.int64.itemsize if self.returns_indices else 0
        return math.prod(self.output_shape) * (TORCH_DTYPES[self.dtype].itemsize + index_bytes)

    @property
    def compulsory_bytes(self) -> int:
        """The traffic of reading each input once and writing each output once."""
        return self.bytes_read + self.bytes_written

    def with_batch(self, batch: int) -> Self:
        return replace(self, shape=(batch, *self.shape[1:]))

    def stored(self, shape: Sequence[int]) -> tuple[int, ...]:
        """Reorders N, C, spatial into this layout's order in memory."""
        return (shape[0], *shape[2:], shape[1]) if self.channels_last else tuple(shape)

    def mlir(self, batch: int | None = None, function: str = "main") -> str:
        """Returns a function from `make_inputs()` to `make_outputs()`."""
        if batch is not None:
            return self.with_batch(batch).mlir(function=function)
        operands, results = self._operands, self._results
        arguments = ", ".join(f"{name}: {type_}" for name, type_ in operands.items())
        result_names, result_types = ", ".join(results), ", ".join(results.values())
        return (
            f"func.func @{function}({arguments}) -> ({result_types}) {{\n"
            f"  {result_names} = {self._mlir_op()}\n"
            f"      : {', '.join(operands.values())} -> {result_types}\n"
            f"  return {result_names} : {result_types}\n"
            "}\n"
        )

    def make_inputs(self, device: str = "cpu", seed: int = 0) -> Tensors:
        """Returns seeded arguments for `mlir()`."""
        generator = torch.Generator(device).manual_seed(seed)
        shape, dtype = self.stored(self.shape), TORCH_DTYPES[self.dtype]
        if dtype.is_floating_point:
            data = torch.randn(shape, generator=generator, dtype=dtype, device=device)
        else:
            data = torch.randint(256, shape, generator=generator, dtype=dtype, device=device)
        if self.op != "fractional_max":
            return (data,)
        return data, torch.rand(self._samples_shape, generator=generator, device=device)

    def make_outputs(self, device: str = "cpu") -> Tensors:
        """Returns zeroed buffers for the results of `mlir()`."""
        dtypes = [TORCH_DTYPES[self.dtype]] + [torch.int64] * self.returns_indices
        shape = self.stored(self.output_shape)
        return tuple(torch.zeros(shape, dtype=dtype, device=device) for dtype in dtypes)

    def torch_arguments(self, inputs: Tensors) -> Tensors:
        """Turns `make_inputs()` into arguments for `torch_pool`, sharing the data's memory."""
        data = inputs[0].movedim(-1, 1) if self.channels_last else inputs[0]
        if self.op != "fractional_max":
            return (data,)
        # PyTorch's two-dimensional samples are ordered width first.
        return data, inputs[1].flip(-1) if self.spatial_rank == 2 else inputs[1]

    def torch_pool(self, x: torch.Tensor, *samples: torch.Tensor) -> Tensors:
        """The same pool as a PyTorch user writes it."""
        rank = self.spatial_rank
        window = (self.kernel, self.stride, self.pad)
        match self.op:
            case "max" | "max_index":
                result = getattr(functional, f"max_pool{rank}d")(
                    x, *window, ceil_mode=self.ceil, return_indices=self.returns_indices
                )
            case "avg":
                result = getattr(functional, f"avg_pool{rank}d")(
                    x, *window, ceil_mode=self.ceil, count_include_pad=self.count_pad
                )
            case "global_avg" | "adaptive_avg":
                result = getattr(functional, f"adaptive_avg_pool{rank}d")(x, self.out or 1)
            case "lp":
                result = getattr(functional, f"lp_pool{rank}d")(
                    x, self.p, self.kernel, self.stride, self.ceil
                )
            case "fractional_max":
                result = getattr(functional, f"fractional_max_pool{rank}d")(
                    x, self.kernel, self.out, _random_samples=samples[0]
                )
            case _:
                raise ValueError(f"{self.name}: unknown op {self.op!r}")
        return result if isinstance(result, tuple) else (result,)

    def expected_outputs(self, inputs: Tensors) -> Tensors:
        """PyTorch's results for `make_inputs()`, as views shaped like `make_outputs()`."""
        data, *rest = self.torch_arguments(inputs)
        # PyTorch pools bytes only on the CPU, and channels-last only in tiny planes.
        values, *indices = self.torch_pool(data.float(), *rest)
        return self.from_torch((values.to(data.dtype), *indices))

    def from_torch(self, results: Tensors) -> Tensors:
        """Turns the results of `torch_pool` into views shaped like `make_outputs()`."""
        return tuple(r.movedim(1, -1) if self.channels_last else r for r in results)

    def check(self, inputs: Tensors, outputs: Tensors) -> None:
        """Raises AssertionError unless `outputs` are PyTorch's results for `inputs`."""
        self.compare(outputs, self.expected_outputs(inputs))

    def compare(self, outputs: Tensors, expected: Tensors) -> None:
        """Raises AssertionError unless maxima are equal, and sums equal but for rounding."""
        tolerance = 0 if "max" in self.op else None
        torch.testing.assert_close(outputs, expected, rtol=tolerance, atol=tolerance)

    @property
    def _samples_shape(self) -> tuple[int, ...]:
        return (*self.shape[:2], self.spatial_rank)

    def tensor_type(self, shape: Sequence[int], element: str = "") -> str:
        """The MLIR type that holds N, C, spatial of `shape`, by default with the row's elements."""
        element = element or ("ui8" if self.dtype == "u8" else self.dtype)
        return _tensor_type(self.stored(shape), element)

    @property
    def _operands(self) -> dict[str, str]:
        operands = {"%x": self.tensor_type(self.shape)}
        if self.op == "fractional_max":
            operands["%samples"] = _tensor_type(self._samples_shape, "f32")
        return operands

    @property
    def _results(self) -> dict[str, str]:
        results = {"%y": self.tensor_type(self.output_shape)}
        if self.returns_indices:
            results["%indices"] = self.tensor_type(self.output_shape, "i64")
        return results

    def _mlir_op(self, name: str = "") -> str:
        """The row's op without its types, or the op called `name` with the same attributes."""
        first_axis = 1 if self.channels_last else 2
        axes = list(range(first_axis, first_axis + self.spatial_rank))
        sliding = (
            f"sliding<kernel = {list(self.kernel)}, stride = {list(self.stride)}, "
            f"low = {list(self.pad)}, high = {list(self.pad)}"
            f"{', rounding = ceil_drop' if self.ceil else ''}>"
        )
        pool, attributes = {
            "max": ("max", sliding),
            "max_index": ("max", f"{sliding} indices<{axes}>"),
            "avg": ("avg", f"{sliding} divisor<{'padded' if self.count_pad else 'valid'}>"),
            "global_avg": ("avg", "global"),
            "adaptive_avg": ("avg", f"adaptive<size = {list(self.out)}>"),
            "lp": ("lp", f"{sliding} p {float(self.p)}"),
            "fractional_max": (
                "max",
                f"fractional<size = {list(self.out)}, kernel = {list(self.kernel)}>",
            ),
        }[self.op]
        return f"pooling.{name or pool} {', '.join(self._operands)} axes {axes} {attributes}"


def _tensor_type(shape: Sequence[int], element: str) -> str:
    return f"tensor<{'x'.join(map(str, shape))}x{element}>"


def load_workloads(path: Path | None = None) -> list[Workload]:
    """Returns each row channels-first and, if it has several channels, channels-last."""
    workloads = []
    for row in json.loads((path or Path(__file__).with_name("workloads.json")).read_text()):
        lists = {key: tuple(value) for key, value in row.items() if isinstance(value, list)}
        workload = Workload(**(row | lists))
        workloads.append(workload)
        if workload.shape[1] > 1:
            workloads.append(replace(workload, channels_last=True))
    return workloads
