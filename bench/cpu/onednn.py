"""oneDNN 3's pooling primitive, through its C API."""

import ctypes
import functools
from collections.abc import Callable, Sequence
from ctypes import byref, c_int, c_int64, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import TYPE_CHECKING

from . import UnsupportedError

if TYPE_CHECKING:
    import torch

    from workloads import Workload

# From dnnl_types.h and dnnl_common_types.h.
_UNIMPLEMENTED = 3
_CPU_ENGINE = 1
_IN_ORDER_STREAM = 1
_FORWARD_INFERENCE = 96
_MAX, _AVG_WITH_PADS, _AVG_WITHOUT_PADS = 0x1FF, 0x2FF, 0x3FF
_SOURCE, _DESTINATION = 1, 17
_DATA_TYPES = {"f16": 1, "bf16": 2, "f32": 3, "u8": 6}
_MOST_DIMENSIONS = 12


class _Argument(ctypes.Structure):
    _fields_ = (("role", c_int), ("memory", c_void_p))


def _dims(values: Sequence[int]) -> ctypes.Array[c_int64]:
    return (c_int64 * _MOST_DIMENSIONS)(*values)


class OneDnn:
    def __init__(self, prefix: Path) -> None:
        self._library = ctypes.CDLL(str(prefix.resolve() / "lib" / "libdnnl.so.3"))
        self._library.dnnl_version.restype = ctypes.POINTER(c_int)
        self.version = ".".join(map(str, self._library.dnnl_version()[:3]))
        self._engine = self._create("engine_create", _CPU_ENGINE, c_size_t(0))
        self._stream = self._create("stream_create", self._engine, c_uint(_IN_ORDER_STREAM))

    def _create(self, function: str, *arguments: object) -> c_void_p:
        created = c_void_p()
        status = getattr(self._library, f"dnnl_{function}")(byref(created), *arguments)
        if status == _UNIMPLEMENTED:
            raise UnsupportedError
        if status != 0:
            raise RuntimeError(f"dnnl_{function} returned the status {status}")
        return created

    def _describe(self, row: "Workload", stored: "torch.Tensor") -> c_void_p:
        x = stored.movedim(-1, 1) if row.channels_last else stored
        layout = _dims(x.shape), _DATA_TYPES[row.dtype], _dims(x.stride())
        return self._create("memory_desc_create_with_strides", x.ndim, *layout)

    def _wrap(self, description: c_void_p, tensor: "torch.Tensor") -> c_void_p:
        return self._create("memory_create", description, self._engine, c_void_p(tensor.data_ptr()))

    def prepare(self, row: "Workload", x: "torch.Tensor", y: "torch.Tensor") -> Callable[[], int]:
        """Returns a call that pools `x` into `y`, on as many threads as OpenMP has now."""
        # Its indices are in a private workspace, which only its own gradient can read.
        if row.op not in ("max", "avg", "global_avg"):
            raise UnsupportedError
        average = _AVG_WITH_PADS if row.count_pad else _AVG_WITHOUT_PADS
        zeros = (0,) * row.spatial_rank
        kernel = row.kernel or row.shape[2:]
        stride, low = row.stride or kernel, row.pad or zeros
        # It knows ceil mode only as a longer end pad.
        axes = zip(row.shape[2:], row.output_shape[2:], kernel, stride, low, strict=True)
        high = [max(p, (o - 1) * s + k - i - p) for i, o, k, s, p in axes]

        source, destination = self._describe(row, x), self._describe(row, y)
        description = self._create(
            "pooling_forward_primitive_desc_create",
            *(self._engine, _FORWARD_INFERENCE, _MAX if row.op == "max" else average),
            *(source, destination, *map(_dims, (stride, kernel, zeros, low, high)), None),
        )
        primitive = self._create("primitive_create", description)
        arguments = (_Argument * 2)(
            _Argument(_SOURCE, self._wrap(source, x)),
            _Argument(_DESTINATION, self._wrap(destination, y)),
        )
        execute = self._library.dnnl_primitive_execute
        return functools.partial(execute, primitive, self._stream, len(arguments), arguments)
