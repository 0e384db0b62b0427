"""Hands parameters to the C++ builders, which hold every rule."""

import dataclasses
import json
import math
import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from .. import _native
from .._importers.ir import element_named, tensor_type

Sizes = Sequence[int]
Code = str | int
"""An enumerator, by the framework's name or number for it."""


class Shaped(Protocol):
    """An array, a tensor or a `TensorSpec`. Its data is not read."""

    @property
    def shape(self) -> Iterable[int | None]: ...

    @property
    def dtype(self) -> Any: ...


class TensorSpec(NamedTuple):
    """The type of a tensor. A size of None is dynamic."""

    shape: Sequence[int | None]
    dtype: Any = "float32"


class Quantization(NamedTuple):
    """Says that a code `q` stands for `(q - zero_point) * scale`."""

    scale: float
    zero_point: int = 0


def type_of(tensor: Shaped) -> str:
    if not (hasattr(tensor, "shape") and hasattr(tensor, "dtype")):
        raise _native.Error(f"expects an array or a TensorSpec, but got {tensor!r}")
    shape = tuple(tensor.shape) if isinstance(tensor.shape, Iterable) else None
    if shape is None or not all(size is None or _is_size(size) for size in shape):
        raise _native.Error(f"a shape lists sizes or None, but got {tensor.shape!r}")
    try:
        name = np.dtype(tensor.dtype).name
    except TypeError:
        name = str(tensor.dtype).rpartition(".")[2]  # Such as "torch.bfloat16".
    return tensor_type(shape, element_named(name))


def _is_size(size: object) -> bool:
    return isinstance(size, numbers.Integral) and int(size) >= 0


def _to_json(value: object) -> object:
    """Whatever JSON cannot hold becomes text, which the builder then reads or refuses."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, Sequence):
        return [_to_json(entry) for entry in value]
    return repr(value)


def _flatten(parameters: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, object]]:
    """Replaces each structure by its fields, and drops the underscore of `global_`."""
    for name, value in parameters:
        if dataclasses.is_dataclass(value):
            yield from _flatten(vars(value).items())
        else:
            yield name.removesuffix("_"), _to_json(value)


def encode(arguments: Mapping[str, Any]) -> tuple[str, str]:
    """The type of the first argument, which is the input, and the others as JSON."""
    (_, tensor), *parameters = arguments.items()
    return type_of(tensor), json.dumps(dict(_flatten(parameters)))


def build(builder: str, arguments: Mapping[str, Any]) -> str:
    return _native.build_descriptor(builder, *encode(arguments))
