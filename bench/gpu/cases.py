"""Small functions that between them hold every op, type, layout and kind of window."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import torch

from workloads import Tensors

DTYPES = {
    "f64": torch.float64,
    "f32": torch.float32,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "i8": torch.int8,
    "i16": torch.int16,
    "i32": torch.int32,
    "i64": torch.int64,
    "ui8": torch.uint8,
    "ui16": torch.uint16,
    "ui32": torch.uint32,
}


@dataclass(frozen=True)
class Window:
    name: str
    text: str
    sizes: tuple[int, ...]
    pooled: tuple[int, ...]


def _sliding(name: str, text: str, sizes: tuple[int, ...], pooled: tuple[int, ...]) -> Window:
    return Window(name, f"sliding<{text}>", sizes, pooled)


PADS = "low = [1, 1], high = [1, 1]"
STEM = _sliding("stem", f"kernel = [3, 3], stride = [2, 2], {PADS}", (18, 32), (9, 16))
SAME = _sliding("same", f"kernel = [3, 3], {PADS}", (9, 11), (9, 11))
HALVE = _sliding("halve", "kernel = [2, 2], stride = [2, 2]", (12, 16), (6, 8))
DILATED = _sliding(
    "dilated",
    "kernel = [3, 2], stride = [2, 3], dilation = [2, 3], rounding = ceil",
    (14, 21),
    (6, 7),
)
LARGE = _sliding("large", "kernel = [9, 9], low = [4, 4], high = [4, 4]", (13, 20), (13, 20))
LINE = _sliding("line", "kernel = [25]", (90,), (66,))
CUBE = _sliding(
    "cube", "kernel = [3, 3, 3], stride = [2, 2, 2], padding = same_end", (5, 6, 8), (3, 3, 4)
)
MIRROR = _sliding("mirror", f"kernel = [3, 3], {PADS}, border = reflect", (9, 12), (9, 12))
IMAGE = _sliding("image", f"kernel = [3, 3], {PADS}", (90, 200), (90, 200))
# Several blocks share each of these windows.
FIELD = Window("field", "global", (1500, 1408), (1, 1))
GLOBAL = Window("global", "global", (7, 7), (1, 1))
PLANE = Window("plane", "global", (36, 40), (1, 1))
ADAPTIVE = Window("adaptive", "adaptive<size = [3, 7]>", (10, 23), (3, 7))
FRACTIONAL = Window("fractional", "fractional<size = [7, 9], kernel = [2, 2]>", (11, 14), (7, 9))


@dataclass(frozen=True)
class Case:
    """`op` is a pool, its name and `_grad`, `unpool`, `unpool_grad`, or the group `top_hat`."""

    op: str
    window: Window
    element: str
    attributes: str = ""
    index: str = ""
    channels: int = 16
    batch: int = 2
    has_bad_index: bool = False
    channels_last: bool = False
    is_dynamic: bool = False

    @property
    def name(self) -> str:
        parts = (
            *(self.op, self.window.name, self.element, self.index),
            f"{self.batch}x{self.channels}",
            "bad_index" * self.has_bad_index,
            "last" if self.channels_last else "first",
            "dynamic" * self.is_dynamic,
        )
        return "_".join(filter(None, parts))

    @property
    def is_exact(self) -> bool:
        return self.op in ("max", "min", "top_hat", "unpool", "unpool_grad")

    def mlir(self) -> str:
        x, y, i = (self._type(name) for name in "xyi")
        first = 1 if self.channels_last else 2
        axes = list(range(first, first + len(self.window.sizes)))
        space = f"indices<{axes}>"
        window = f"axes {axes} {self.window.text}"
        lines = self._pool(window, space) if self.op.removesuffix("_grad") != "unpool" else []
        results = "%y, %i" if self.index else "%y"
        match self.op:
            case "unpool":
                results = "%x"
                lines = [f"%x = pooling.unpool %y, %i axes {axes} {space} : {y}, {i} -> {x}"]
            case "unpool_grad":
                results = "%y"
                lines = [f"%y = pooling.unpool_grad %x, %i axes {axes} {space} : {x}, {i} -> {y}"]
            case "top_hat":
                lines = [
                    f"%eroded = pooling.min %x {window} : {x} -> {x}",
                    f"%opened = pooling.max %eroded {window} : {x} -> {x}",
                    f"%y = arith.subf %x, %opened : {x}",
                ]
            case "max_grad":
                results = "%dx"
                gradient = f"select_grad %dy, %x, %i {window} {space}"
                lines += [f"%dx = pooling.{gradient} : {y}, {x}, {i} -> {x}"]
            case "avg_grad":
                results = "%dx"
                gradient = f"avg_grad %dy, %x {window} {self.attributes}"
                lines = [f"%dx = pooling.{gradient} : {y}, {x} -> {x}"]
            case "lp_grad":
                results = "%dx"
                gradient = f"lp_grad %dy, %x, %y {window} {self.attributes}"
                lines += [f"%dx = pooling.{gradient} : {y}, {x}, {y} -> {x}"]
        operands = ", ".join(f"%{name}: {self._type(name)}" for name in self._inputs)
        types = ", ".join(self._type(name[-1]) for name in results.split(", "))
        body = "".join(f"  {line}\n" for line in (*lines, f"return {results} : {types}"))
        return f"func.func @{self.name}({operands}) -> ({types}) {{\n{body}}}\n"

    def make_inputs(self) -> Tensors:
        generator = torch.Generator().manual_seed(0)
        return tuple(self._make_input(name, generator) for name in self._inputs)

    @property
    def _inputs(self) -> tuple[str, ...]:
        if self.op.startswith("unpool"):
            return ("y" if self.op == "unpool" else "x", "i")
        if self.op.endswith("_grad"):
            return ("dy", "x")
        return ("x", "samples") if self.window is FRACTIONAL else ("x",)

    def _pool(self, window: str, space: str) -> list[str]:
        operands = [name for name in self._inputs if name != "dy"]
        results = ["y", "i"] if self.index else ["y"]
        names, types = (
            [", ".join(map(describe, values)) for values in (operands, results)]
            for describe in ("%{}".format, self._type)
        )
        attributes = f"{self.attributes} {space if self.index else ''}"
        op = f"pooling.{self.op.removesuffix('_grad')} {names[0]} {window} {attributes}"
        return [f"{names[1]} = {op} : {types[0]} -> {types[1]}"]

    def _shape(self, name: str) -> tuple[int, ...]:
        if name == "samples":
            return (self.batch, self.channels, len(self.window.sizes))
        sizes = self.window.sizes if name == "x" else self.window.pooled
        if self.channels_last:
            return (self.batch, *sizes, self.channels)
        return (self.batch, self.channels, *sizes)

    def _element(self, name: str) -> str:
        return {"i": self.index, "samples": "f32"}.get(name, self.element)

    def _type(self, name: str) -> str:
        sizes = ("?" if self.is_dynamic else str(size) for size in self._shape(name))
        return f"tensor<{'x'.join(sizes)}x{self._element(name)}>"

    def _make_input(self, name: str, generator: torch.Generator) -> torch.Tensor:
        shape, dtype = self._shape(name), DTYPES[self._element(name)]
        if name == "samples":
            return torch.rand(shape, generator=generator)
        if name == "i":
            indices = torch.randint(math.prod(self.window.sizes), shape, generator=generator)
            if self.has_bad_index:
                # In range if the high bits are dropped.
                indices.view(-1)[-3] = 2**32 + 1
            return indices.to(dtype)
        if not dtype.is_floating_point:
            limits = torch.iinfo(dtype)
            return torch.randint(limits.min, limits.max + 1, shape, generator=generator).to(dtype)
        values = torch.randn(shape, generator=generator, dtype=torch.float64)
        if self.op in ("max", "min"):
            # Ties, NaN, infinities and denormals.
            values = (values * 4).round()
            values[:, ::2] *= torch.finfo(dtype).smallest_normal / 32
            draw = torch.rand(shape, generator=generator)
            values[draw < 0.002] = math.nan
            values[draw > 0.99] = -math.inf
        return values.to(dtype)


REQUANTIZE = (
    "rescale<scale = 0.75, input_zero_point = 9, output_zero_point = 3, rounding = half_even>"
)

STATIC_CASES = (
    *(Case("max", STEM, element) for element in ("f64", "f32", "f16", "bf16", "i8", "ui8")),
    Case("max", STEM, "f32", channels=3),
    Case("max", STEM, "f32", index="i64"),
    Case("max", DILATED, "f16", "nan<ignore>", index="i32", channels=6),
    Case("max", LARGE, "f32"),
    Case("max", CUBE, "bf16", index="i64"),
    Case("max", PLANE, "f32", index="i64"),
    Case("max", ADAPTIVE, "f32", index="i64"),
    Case("max", FRACTIONAL, "f32"),
    Case("max", HALVE, "ui32", "clamp<min = 1000000000.0>"),
    Case("min", SAME, "i16"),
    Case("min", GLOBAL, "f16", "abs"),
    Case("avg", SAME, "f16"),
    Case("avg", STEM, "f32", "divisor<padded> clamp<min = 0.0, max = 0.5>"),
    Case("avg", STEM, "ui8", REQUANTIZE),
    Case("avg", HALVE, "ui16"),
    Case("avg", LINE, "f32", channels=5),
    Case("avg", GLOBAL, "f32", channels=72),
    Case("avg", PLANE, "bf16"),
    Case("avg", ADAPTIVE, "f64"),
    Case("sum", HALVE, "i32"),
    Case("sum", PLANE, "i8"),
    Case("lp", STEM, "f32", "p 2.0"),
    Case("lp", HALVE, "f16", "p 2.5 abs"),
    Case("unpool", HALVE, "f32", index="i64"),
    Case("unpool", HALVE, "f32", index="i64", has_bad_index=True),
    Case("unpool_grad", HALVE, "bf16", index="i32"),
    Case("max_grad", STEM, "f32", index="i64"),
    Case("avg_grad", STEM, "f16"),
    Case("avg_grad", ADAPTIVE, "f32"),
    Case("lp_grad", SAME, "f32", "p 3.0 abs"),
    Case("avg", MIRROR, "f32"),
    Case("avg_grad", MIRROR, "f32"),
    Case("avg", FIELD, "f32", channels=1, batch=1),
    Case("top_hat", IMAGE, "f32", channels=4, batch=1),
)
DYNAMIC_CASES = (
    Case("max", STEM, "f16", index="i64", channels=11),
    Case("max", HALVE, "f32", batch=0),
    Case("avg", SAME, "f32"),
    Case("avg", PLANE, "f32"),
    Case("avg", ADAPTIVE, "bf16"),
    Case("max_grad", STEM, "f32", index="i32"),
    Case("top_hat", SAME, "f32"),
)


def list_cases() -> Iterator[Case]:
    for cases, is_dynamic in ((STATIC_CASES, False), (DYNAMIC_CASES, True)):
        for case in cases:
            for channels_last in (False, True):
                yield replace(case, channels_last=channels_last, is_dynamic=is_dynamic)
