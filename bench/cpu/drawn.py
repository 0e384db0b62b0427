"""Seeded pools of every op, type and layout that PyTorch has, at realistic sizes."""

import functools
import itertools
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn import functional

from workloads import TORCH_DTYPES

from .cases import Case, Function, Program

# Each op with its weight in the draw.
_OPS = {
    "max": 6,
    "avg": 6,
    "argmax": 3,
    "lp": 2,
    "global_avg": 1,
    "global_max": 1,
    "adaptive_avg": 2,
    "adaptive_max": 2,
    "fractional_max": 1,
    "unpool": 1,
    "max_grad": 2,
    "avg_grad": 2,
    "adaptive_avg_grad": 1,
}
_DTYPES = {"f32": 10, "f16": 2, "bf16": 2, "f64": 1, "u8": 3}
_CHANNELS = (1, 1, 2, 3, 3, 4, 8, 16, 24, 32, 58, 64, 64, 96, 128, 192, 256, 512, 1024, 2048)
# By the number of spatial axes: the range of their sizes, and the lengths of windows.
_SIZES = {1: (32, 200_000), 2: (4, 1100), 3: (4, 100)}
_KERNELS = {
    1: (2, 2, 3, 3, 4, 5, 8, 9, 16, 25, 50, 101, 400),
    2: (2, 2, 2, 3, 3, 3, 3, 4, 5, 5, 7, 8, 9, 11, 13, 16, 31),
    3: (2, 2, 2, 3, 3, 3, 4, 5, 7),
}
_LEAST_ELEMENTS, _MOST_ELEMENTS = 100_000, 2_000_000
# Bounds the time that PyTorch takes.
_MOST_TAPS = 40_000_000

Sizes = tuple[int, ...]


def _spell(sizes: Sequence[int]) -> str:
    return "x".join(map(str, sizes))


@dataclass(frozen=True)
class _Pool:
    op: str
    dtype: str
    # N, C, spatial in either layout.
    shape: Sizes
    channels_last: bool
    kernel: Sizes = ()
    stride: Sizes = ()
    pad: Sizes = ()
    dilation: Sizes = ()
    out: Sizes = ()
    ceil: bool = False
    count_pad: bool = False
    p: float = 0

    @property
    def rank(self) -> int:
        return len(self.shape) - 2

    def __str__(self) -> str:
        lists = {"k": self.kernel, "s": self.stride, "p": self.pad, "to": self.out}
        words = [self.op + (f"{self.p:g}" if self.p else ""), self.dtype, _spell(self.shape)]
        words += [key + _spell(sizes) for key, sizes in lists.items() if any(sizes)]
        words += ["d" + _spell(self.dilation)] * (math.prod(self.dilation) > 1)
        return " ".join(words + ["ceil"] * self.ceil + ["count_pad"] * self.count_pad)

    def is_realistic(self) -> bool:
        elements = math.prod(self.shape)
        dilation = self.dilation or (1,) * self.rank
        spans = ((k - 1) * d + 1 for k, d in zip(self.kernel, dilation, strict=False))
        return (
            _LEAST_ELEMENTS <= elements <= _MOST_ELEMENTS
            and elements * math.prod(self.kernel) <= _MOST_TAPS * math.prod(self.stride)
            and all(span < size for span, size in zip(spans, self.shape[2:], strict=False))
        )

    def is_in_pytorch(self) -> bool:
        if self.dtype == "u8":
            return self.op in ("max", "avg", "global_max") and self.rank == 2
        if self.dtype in ("f16", "bf16") and self.rank == 3:
            return self.op not in ("avg", "avg_grad", "lp")
        return self.rank > 1 or not self.op.endswith(("grad", "fractional_max"))

    def make(self) -> Program:
        program = self._program(self._input())
        return program.channels_last() if self.channels_last else program

    def _input(self) -> torch.Tensor:
        if self.dtype == "u8":
            codes = torch.randint(256, self.shape, dtype=torch.uint8)
            # PyTorch averages bytes only as quantized tensors.
            if self.op == "avg" or (self.op == "max" and self.channels_last):
                return torch._make_per_tensor_quantized_tensor(codes, 0.0625, 0)
            return codes
        dtype = torch.float64 if self.dtype == "f64" else TORCH_DTYPES[self.dtype]
        return (torch.rand if self.op == "lp" else torch.randn)(self.shape).to(dtype)

    def _function(self, name: str) -> Function:
        function: Function = getattr(functional, f"{name}{self.rank}d")
        return function

    def _max(self, x: torch.Tensor, return_indices: bool = False) -> torch.Tensor:
        window = self.kernel, self.stride, self.pad, self.dilation or 1, self.ceil
        y: torch.Tensor = self._function("max_pool")(x, *window, return_indices)
        return y

    def _fractional(self, x: torch.Tensor) -> Program:
        pool = functools.partial(
            self._function("fractional_max_pool"), kernel_size=self.kernel, output_size=self.out
        )
        samples = torch.rand(*self.shape[:2], self.rank, dtype=x.dtype)
        # We place the windows of 16-bit floats in f32, as PyTorch does only on CUDA.
        wide = torch.promote_types(x.dtype, torch.float32)
        return Program(
            lambda x: pool(x, _random_samples=samples),
            (x,),
            is_exact=True,
            reference=lambda x: pool(x.to(wide), _random_samples=samples.to(wide)).to(x.dtype),
        )

    def _program(self, x: torch.Tensor) -> Program:
        aten, suffix = torch.ops.aten, f"pool{self.rank}d"
        window, axes = (self.kernel, self.stride, self.pad), tuple(range(2, x.ndim))
        forward: dict[str, Function] = {
            "max": self._max,
            "argmax": lambda x: self._max(x, return_indices=True),
            "avg": lambda x: self._function("avg_pool")(x, *window, self.ceil, self.count_pad),
            "lp": lambda x: self._function("lp_pool")(
                x, self.p, *(w[0] if self.rank == 1 else w for w in window[:2]), self.ceil
            ),
            "global_avg": lambda x: self._function("adaptive_avg_pool")(x, 1),
            "global_max": lambda x: x.amax(axes, keepdim=True),
            "adaptive_avg": lambda x: self._function("adaptive_avg_pool")(x, self.out),
            "adaptive_max": lambda x: self._function("adaptive_max_pool")(x, self.out),
        }
        if self.op in forward:
            return Program(forward[self.op], (x,), is_exact="max" in self.op)
        if self.op == "fractional_max":
            return self._fractional(x)
        if self.op == "unpool":
            unpool, size = self._function("max_unpool"), self.shape[2:]
            pooled = tuple(forward["argmax"](x))
            return Program(lambda y, i: unpool(y, i, *window, size), pooled, is_exact=True)
        if self.op == "max_grad":
            y, indices = forward["argmax"](x)
            backward = getattr(aten, f"max_{suffix}_with_indices_backward")
            options = *window, self.dilation, self.ceil
            inputs = torch.rand_like(y), x, indices
            return Program(lambda dy, x, i: backward(dy, x, *options, i), inputs)
        dy = torch.rand_like(forward[self.op.removesuffix("_grad")](x))
        if self.op == "avg_grad":
            backward = getattr(aten, f"avg_{suffix}_backward")
            flags = self.ceil, self.count_pad, None
            return Program(lambda dy, x: backward(dy, x, *window, *flags), (dy, x))

        def adaptive_backward(dy: torch.Tensor, x: torch.Tensor) -> Any:
            # The pool's output size is a constant, even where the input's is dynamic.
            for size, constant in zip(dy.shape[2:], self.out, strict=True):
                torch._check(size == constant)
            return getattr(aten, f"_adaptive_avg_{suffix}_backward")(dy, x)

        return Program(adaptive_backward, (dy, x))


class _Draw(random.Random):
    def weighted(self, weights: dict[str, int]) -> str:
        return self.choices(list(weights), list(weights.values()))[0]

    def chance(self, share: float) -> bool:
        return self.random() < share

    def logarithmic(self, least: int, most: int) -> int:
        return round(math.exp(self.uniform(math.log(least), math.log(most))))

    def along_axes(self, choices: Sequence[int], rank: int) -> Sizes:
        """Mostly the same along all axes."""
        return tuple(
            self.choices(choices, k=rank) if self.chance(0.25) else [self.choice(choices)] * rank
        )

    def pool(self, op: str, dtype: str, rank: int) -> _Pool:
        sizes = self.along_axes([self.logarithmic(*_SIZES[rank]) for _ in range(rank)], rank)
        shape = (self.choice((1, 1, 2, 4, 8, 32)), self.choice(_CHANNELS), *sizes)
        common = op, dtype, shape, shape[1] > 1 and self.chance(0.5)
        if op.startswith("global"):
            return _Pool(*common)
        if op.startswith("adaptive"):
            shrink = self.logarithmic(15, 300) / 10
            return _Pool(*common, out=tuple(max(round(size / shrink), 2) for size in sizes))
        if op == "fractional_max":
            share = self.uniform(0.4, 0.8)
            out = tuple(min(round(size * share), size - 3) for size in sizes)
            return _Pool(*common, self.along_axes((2, 2, 3), rank), out=out)

        kernel = self.along_axes(_KERNELS[rank], rank)
        strides = [(1,) * rank, (2,) * rank, kernel, tuple(max(k // 2, 1) for k in kernel)]
        stride = kernel if op == "unpool" else self.choices(strides, (3, 3, 3, 1))[0]
        is_padded = op not in ("lp", "unpool") and self.chance(0.5)
        pad = tuple((k - 1) // 2 * is_padded for k in kernel)
        is_dilated = op.endswith(("max", "max_grad")) and self.chance(0.12)
        dilation = self.along_axes((2, 2, 3) if is_dilated else (1,), rank)
        return _Pool(
            *common,
            kernel,
            stride,
            pad,
            dilation,
            ceil=op != "unpool" and self.chance(0.15),
            count_pad=op.startswith("avg") and is_padded and self.chance(0.5),
            p=self.choice((1, 2, 2, 3, 4, 1.5)) if op == "lp" else 0,
        )


def draw(seed: int) -> Case:
    rng = _Draw(seed)
    op = rng.weighted(_OPS)
    kinds = ((rng.weighted(_DTYPES), rng.choice((1, 2, 2, 2, 3))) for _ in itertools.count())
    kind = next(kind for kind in kinds if rng.pool(op, *kind).is_in_pytorch())
    pools = (rng.pool(op, *kind) for _ in itertools.count())
    pool = next(filter(_Pool.is_realistic, pools))
    is_dynamic = rng.chance(0.15)
    layout = "last" if pool.channels_last else "first"
    label = f"#{seed} {pool}{' dynamic' * is_dynamic}/{layout}"
    return Case(label, pool.make, is_dynamic=is_dynamic)
