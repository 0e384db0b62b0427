"""Compiles MLIR and calls the result on arrays."""

import operator
import os
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from numbers import Integral
from pathlib import Path
from typing import Any, Self

from . import _native, _random_inputs
from ._native import Error

_MAX_THREADS = 1024
_MAX_SOURCE_BYTES = 1 << 30
_MAX_ORDERS = 32
# MLIR that defines a function has braces.
_FILE_NAME = re.compile(r"[^\n{}]{1,4096}")

_Call = Callable[[int, tuple[Any, ...], Any, bool], Any]


# The source and the keywords of `compile`. A pickle holds no machine code, so it loads on any CPU.
_Recipe = tuple[bytes, dict[str, Any]]


def _rebuild(source: bytes, keywords: dict[str, Any], name: str | None = None) -> Any:
    """Pickles name this function, so it keeps its name and its parameters."""
    executable = compile(source, **keywords)
    return executable if name is None else executable[name]


def _with_random_inputs(module: _native.Executable, companion: int) -> _Call:
    """A call that draws the random inputs, unless the caller passes them."""
    count = module.count_inputs(companion)

    def call(function: int, arrays: tuple[Any, ...], out: Any, check_indices: bool) -> Any:
        if len(arrays) == count:
            shapes = module.call(companion, arrays, None, False)
            shapes = shapes if isinstance(shapes, tuple) else (shapes,)
            arrays += tuple(map(_random_inputs.draw_like, shapes))
        return module.call(function, arrays, out, check_indices)

    return call


class _Immutable:
    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Function(_Immutable):
    """One public function of a compiled module."""

    def __init__(self, call: _Call, position: int, name: str, recipe: _Recipe) -> None:
        self._recipe = recipe
        self._call = call
        self._position = position
        self.name = name

    def __call__(self, *arrays: Any, out: Any = None, check_indices: bool = False) -> Any:
        """Runs on NumPy or DLPack arrays, and returns one result or a tuple of them.

        A dense input is read in place. If it is not row-major, the first such call on a CPU
        compiles code for its order, unless it is small enough to copy. Results are written to
        `out`, one array or a tuple, if it is given. They are otherwise new row-major PyTorch
        tensors if the first input is one, and new row-major NumPy arrays if not.

        On tensors in a GPU's memory the call only enqueues kernels, on PyTorch's current stream.
        An index out of range then raises from the executable's first call after the GPU has met
        it. With `check_indices`, this call waits for the GPU and raises.
        """
        return self._call(self._position, arrays, out, bool(check_indices))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (*self._recipe, self.name)

    def __repr__(self) -> str:
        return f"<pooling.Function @{self.name}>"


class Executable(_Immutable):
    """A compiled module. `executable[name]` is one of its `functions`."""

    def __init__(self, module: _native.Executable, recipe: _Recipe) -> None:
        self._recipe = recipe
        names = [name.decode(errors="surrogateescape") for name in module.names()]
        positions = {name: i for i, name in enumerate(names)}
        companions = {name + _random_inputs.SUFFIX for name in names}
        self.functions = tuple(name for name in names if name not in companions)
        self._functions: dict[str, Function] = {}
        for name in self.functions:
            companion = positions.get(name + _random_inputs.SUFFIX)
            call = module.call if companion is None else _with_random_inputs(module, companion)
            self._functions[name] = Function(call, positions[name], name, recipe)
        self._main = self._functions.get(self.functions[0] if len(self.functions) == 1 else "main")

    def __getitem__(self, name: str) -> Function:
        if name not in self._functions:
            raise Error(f"there is no function {name!r} among {self.functions}")
        return self._functions[name]

    def __call__(self, *arrays: Any, out: Any = None, check_indices: bool = False) -> Any:
        """Calls the only function, or else `main`. See `Function.__call__`."""
        if (main := self._main) is None:
            raise Error(f"choose one of the functions {self.functions}, as executable[name]")
        return main._call(main._position, arrays, out, bool(check_indices))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, self._recipe

    def __repr__(self) -> str:
        return f"<pooling.Executable of {', '.join(f'@{name}' for name in self.functions)}>"


def _default_cache_folder() -> str:
    """The folder that the environment gives, or "" for none."""
    if (folder := os.environ.get("POOLING_CACHE_DIR")) is not None:
        return folder
    # Without a home the tilde stays, and XDG has relative paths ignored.
    bases = os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache")  # noqa: PTH111
    return next((f"{base}/pooling" for base in bases if Path(base).is_absolute()), "")


def _cache_folder(cache: bool | str | os.PathLike[str]) -> str | None:
    if not isinstance(cache, bool | str | os.PathLike):
        raise Error(f"cache must be True, False or a folder, but is {cache!r}")
    folder = _default_cache_folder() if cache is True else os.fsdecode(cache or "")
    # Options travel as UTF-8, so any other name is a folder that cannot be written.
    return folder if folder and folder.encode(errors="replace").decode() == folder else None


def _read(path: Path) -> bytes:
    if path.suffix == ".onnx":
        raise Error(f"'{path}' is an ONNX model, which pooling.from_onnx translates to MLIR")
    try:
        with path.open("rb") as file:
            contents = file.read(_MAX_SOURCE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise Error(f"cannot read '{path}': {getattr(error, 'strerror', error)}") from None
    if len(contents) > _MAX_SOURCE_BYTES:
        raise Error(f"'{path}' is larger than the limit of 1 GiB")
    return contents


def _source_bytes(source: str | bytes | os.PathLike[str]) -> bytes:
    if isinstance(source, os.PathLike):
        return _read(Path(os.fsdecode(source)))
    if isinstance(source, bytes):
        return source
    if not isinstance(source, str):
        raise Error(f"the source must be MLIR text, but is a {type(source).__name__}")
    if _FILE_NAME.fullmatch(source) and (
        source.endswith((".mlir", ".mlirbc", ".onnx")) or os.path.isfile(source)  # noqa: PTH113
    ):
        raise Error(f"a string must be MLIR text; to compile a file, pass Path({source!r})")
    return source.encode(errors="replace")


def _spell_shapes(tune: bool | Sequence[Sequence[int]]) -> str:
    try:
        shapes: Any = () if tune is True else tune
        return ",".join("x".join(str(operator.index(size)) for size in shape) for shape in shapes)
    except TypeError:
        raise Error(
            f"tune must be True, False or a shape for each input, but is {tune!r}"
        ) from None


def _load(text: bytes, options: list[str], tuning: list[str], threads: int) -> _native.Executable:
    """Code for other orders is compiled during a call, and so is not tuned."""

    @lru_cache(_MAX_ORDERS)
    def compile_for_orders(orders: str) -> _native.Executable | None:
        try:
            return _native.Executable(text, [*options, f"orders={orders}"], threads, None)
        except Error:  # The output of a late stage has its layouts fixed.
            return None

    hook = compile_for_orders if "target=cpu" in options else None
    return _native.Executable(text, options + tuning, threads, hook)


def compile(
    source: str | bytes | os.PathLike[str],
    *,
    target: str = "cpu",
    threads: int | None = None,
    cpu: str | None = None,
    features: str | None = None,
    device: int | None = None,
    cache: bool | str | os.PathLike[str] = True,
    tune: bool | Sequence[Sequence[int]] = False,
) -> Executable:
    """Compiles MLIR text or bytecode, or the file at a `Path`. It may be the output of any stage.

    `threads` is the most that a call uses. By default OpenMP decides, and so follows
    `OMP_NUM_THREADS` and `torch.set_num_threads`. `cpu` and `features` are LLVM's names, such
    as "x86-64-v3" and "-avx512f", for code that uses less than this CPU has. `device` is a
    position in `opencl_devices()`, for the target "opencl".

    `cache` is the folder that keeps code for later processes, or False for none. By default it
    is `$POOLING_CACHE_DIR`, which may be empty for none, or else `pooling` in the user's cache.

    With `tune`, other schedules are timed on random input, and one that is clearly faster replaces
    the default. Each trial is reported on `sys.stderr`. For dynamic sizes, `tune` lists a typical
    shape of each input.
    """
    text = _source_bytes(source)
    if threads is not None and not (isinstance(threads, Integral) and 1 <= threads <= _MAX_THREADS):
        raise Error(f"threads must be None or 1 to {_MAX_THREADS}, but is {threads!r}")
    settings = {"target": target, "cpu": cpu, "features": features, "cache": _cache_folder(cache)}
    if device is not None:
        settings["device"] = str(device)
    options = [f"{name}={value}" for name, value in settings.items() if value is not None]
    tuning = []
    if tune is not False:
        tuning = [f"tune={_spell_shapes(tune)}", f"tune-threads={int(threads or 0)}"]
    module = _load(text, options, tuning, int(threads or 0))
    return Executable(module, (text, settings | {"threads": threads, "cache": cache, "tune": tune}))
