"""The rows of each group."""

import itertools
import math
from dataclasses import asdict, replace
from pathlib import Path

import torch
from scipy import ndimage

from workloads import TORCH_DTYPES, Tensors, Workload, load_workloads


class Gradient(Workload):
    """The gradient of a two-dimensional pool, from that of its output and any saved indices."""

    @property
    def bytes_read(self) -> int:
        return self._forward.bytes_written

    @property
    def bytes_written(self) -> int:
        return self._forward.bytes_read

    def make_inputs(self, device: str = "cpu", seed: int = 0) -> Tensors:
        inputs = self._forward.make_inputs(device, seed)
        y, *indices = (r.contiguous() for r in self._forward.expected_outputs(inputs))
        generator = torch.Generator(device).manual_seed(seed + 1)
        return y.normal_(generator=generator), *inputs, *indices

    def make_outputs(self, device: str = "cpu") -> Tensors:
        dtype = TORCH_DTYPES[self.dtype]
        return (torch.zeros(self.stored(self.shape), dtype=dtype, device=device),)

    def torch_arguments(self, inputs: Tensors) -> Tensors:
        return tuple(x.movedim(-1, 1) if self.channels_last else x for x in inputs)

    def torch_pool(self, x: torch.Tensor, *saved: torch.Tensor) -> Tensors:
        """The op that autograd calls."""
        aten, window = torch.ops.aten, (self.kernel, self.stride, self.pad)
        if self.op == "max_index":
            backward = aten.max_pool2d_with_indices_backward.default
            return (backward(x, saved[0], *window, (1, 1), self.ceil, saved[1]),)
        if self.op == "avg":
            backward = aten.avg_pool2d_backward.default
            return (backward(x, saved[0], *window, self.ceil, self.count_pad, None),)
        return (aten._adaptive_avg_pool2d_backward.default(x, saved[0]),)

    def compare(self, outputs: Tensors, expected: Tensors) -> None:
        """Even a maximum's gradient is a sum."""
        torch.testing.assert_close(outputs, expected)

    @property
    def _forward(self) -> Workload:
        return Workload(**asdict(self))

    @property
    def _operands(self) -> dict[str, str]:
        saved = self._forward._results
        return {"%dy": saved.pop("%y"), **self._forward._operands, **saved}

    @property
    def _results(self) -> dict[str, str]:
        return {"%dx": self.tensor_type(self.shape)}

    def _mlir_op(self, name: str = "") -> str:
        return super()._mlir_op("select_grad" if self.returns_indices else "avg_grad")


class Quantized(Workload):
    """An average of bytes, whose input and output have one scale and zero point."""

    SCALE = 0.0625
    ZERO_POINT = 128

    def torch_arguments(self, inputs: Tensors) -> Tensors:
        (codes,) = super().torch_arguments(inputs)
        return (torch._make_per_tensor_quantized_tensor(codes, self.SCALE, self.ZERO_POINT),)

    def from_torch(self, results: Tensors) -> Tensors:
        return super().from_torch(tuple(result.int_repr() for result in results))

    def expected_outputs(self, inputs: Tensors) -> Tensors:
        """The means before rounding."""
        (codes,) = super().torch_arguments(inputs)
        (means,) = self.torch_pool(codes.double() - self.ZERO_POINT)
        return super().from_torch((means + self.ZERO_POINT,))

    def compare(self, outputs: Tensors, expected: Tensors) -> None:
        """Each code must be a nearest one, as the contestants differ on ties."""
        torch.testing.assert_close(outputs[0].double(), expected[0], rtol=0, atol=0.5)

    def _mlir_op(self, name: str = "") -> str:
        zero_points = f"input_zero_point = {self.ZERO_POINT}, output_zero_point = {self.ZERO_POINT}"
        return f"{super()._mlir_op(name)} rescale<{zero_points}, rounding = half_even>"


class Filter(Workload):
    """A pool of one image or series at stride 1, whose windows are too large for PyTorch."""

    def expected_outputs(self, inputs: Tensors) -> Tensors:
        """SciPy's results in f64, whose rounding is too small to matter."""
        x = inputs[0][0, 0].double().numpy()
        if self.op == "max":
            y = ndimage.maximum_filter(x, self.kernel, mode="nearest")
        else:
            y = ndimage.uniform_filter(x, self.kernel, mode="constant")
        cuts = (k // 2 - pad for k, pad in zip(self.kernel, self.pad, strict=True))
        return (torch.from_numpy(y[tuple(slice(cut, -cut or None) for cut in cuts)])[None, None],)

    def compare(self, outputs: Tensors, expected: Tensors) -> None:
        """An average of bytes must be a nearest one."""
        tolerance = 0 if self.op == "max" else 0.5 if self.dtype == "u8" else 2e-6
        torch.testing.assert_close(outputs[0].double(), expected[0], rtol=0, atol=tolerance)

    def _mlir_op(self, name: str = "") -> str:
        is_rounded = (self.op, self.dtype) == ("avg", "u8")
        return super()._mlir_op(name) + " rescale<rounding = half_even>" * is_rounded


def _filters() -> list[Workload]:
    images: list[Workload] = [
        Filter(
            f"1080p-{op}-{k}-{dtype}",
            op,
            (1, 1, 1080, 1920),
            dtype,
            False,
            (k, k),
            (1, 1),
            (k // 2,) * 2,
            count_pad=True,
        )
        for op, dtype, k in itertools.product(("max", "avg"), ("f32", "u8"), (3, 15, 51, 201))
    ]
    return images + [
        Filter(f"series-{op}-{k}", op, (1, 1, 4_000_000), "f32", False, (k,), (1,), (0,))
        for op, k in itertools.product(("max", "avg"), (25, 1001, 20001))
    ]


def is_classic(row: Workload) -> bool:
    """Whether the row is an f32 max, average or global pool, which every peer has."""
    return type(row) is Workload and row.dtype == "f32" and row.op in ("max", "avg", "global_avg")


def is_light(row: Workload) -> bool:
    """Whether the row is an f32 pool without indices that is global, or no larger than 3x3."""
    is_small = (
        row.op in ("max", "avg", "lp") and max(row.kernel) <= 3 and math.prod(row.kernel) <= 9
    )
    return type(row) is Workload and row.dtype == "f32" and (is_small or row.op == "global_avg")


def load_groups() -> dict[str, list[Workload]]:
    """Returns the rows of each group that has any."""
    main = load_workloads()

    def named(*names: str) -> list[Workload]:
        return [row for row in main if row.name in names]

    def derive(kind: type[Workload], row: Workload, suffix: str, **fields: str) -> Workload:
        values = asdict(row)
        values.update(fields, name=f"{row.name}-{suffix}")
        return kind(**values)

    stem, inception, head = "resnet50-stem-b1", "inception3-branch", "resnet50-head"
    groups = {
        "main": main,
        "networks": load_workloads(Path(__file__).with_name("networks.json")),
        "gradients": [derive(Gradient, row, "grad", op="max_index") for row in named(stem)]
        + [derive(Gradient, row, "grad") for row in named(inception, "pspnet-adaptive")],
        "quantized": [derive(Quantized, row, "u8", dtype="u8") for row in named(inception)],
    }
    # Nothing in these may make the code, or the time to compile it, grow without bound.
    extremes = [
        replace(row, name=f"{row.name}-{suffix}", shape=(64, 1000, 4099, 4099), **window)
        for row in named(stem, inception)
        for suffix, window in (
            ("huge", dict[str, tuple[int, ...]]()),
            ("huge-window", {"kernel": (255, 255), "pad": (127, 127)}),
        )
    ]
    return groups | {
        "filters": _filters(),
        "dynamic": named(stem, "googlenet-branch", "yolo-spp-13", inception, head),
        "dialects": named(stem),
        "guest": named(stem, "resnet50-stem-b32", "yolo-spp-13", head),
        "tuned": main,
        "avx2": main,
        "batch": named(stem, inception, head),
        "compile": [row for rows in groups.values() for row in rows] + extremes,
    }
