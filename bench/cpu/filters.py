"""The peers from outside deep learning: OpenCV for images, and bottleneck for series."""

import functools
import math
from collections.abc import Callable

import bottleneck
import cv2
import numpy as np
import torch

from workloads import Tensors, Workload

from . import UnsupportedError
from .contestants import Entry
from .rows import Gradient

OPENCV_VERSION: str = cv2.__version__
BOTTLENECK_VERSION: str = bottleneck.__version__
_MOST_CHANNELS = 128
# OpenCV's maximum visits every tap of a row, and so takes seconds on longer windows.
_MOST_DILATED_TAPS = 500
# bottleneck adds and subtracts in f32, so its error grows along the series.
_DRIFT = 1e-3
# OpenCV divides sums of bytes in fixed point, which misses some nearest values.
_ONE_CODE = 1


def _require_sliding(row: Workload, *dtypes: str) -> None:
    if isinstance(row, Gradient) or row.op not in ("max", "avg") or row.dtype not in dtypes:
        raise UnsupportedError


def opencv(row: Workload, inputs: Tensors, threads: int) -> Entry:
    """Filters one image at stride 1, or shrinks it. Series are the rows of an image."""
    _require_sliding(row, "f32", "u8")
    x = inputs[0].numpy()
    if row.spatial_rank == 1:
        channels = row.shape[1] if row.channels_last else 1
        image, kernel = x.reshape(-1, row.shape[2], channels), (1, *row.kernel)
    elif row.spatial_rank == 2 and row.shape[0] == 1 and (row.channels_last or row.shape[1] == 1):
        image, kernel = x.reshape(*row.shape[2:], -1), row.kernel
    else:
        raise UnsupportedError
    if row.op == "max" and max(kernel) > _MOST_DILATED_TAPS:
        raise UnsupportedError
    if image.shape[2] > _MOST_CHANNELS or (row.op == "avg" and any(row.pad) and not row.count_pad):
        raise UnsupportedError

    cv2.setNumThreads(threads)
    height, width = (len(image), *row.output_shape[2:])[-2:]
    anchor = (0, *row.pad)[:-3:-1]
    y = np.zeros_like(image)
    call: Callable[[], object]
    if math.prod(row.stride) == 1 and row.op == "max":
        call = functools.partial(cv2.dilate, image, np.ones(kernel, np.uint8), y, anchor)
    elif math.prod(row.stride) == 1:
        call = functools.partial(cv2.blur, image, kernel[::-1], y, anchor, cv2.BORDER_CONSTANT)
    elif row.op == "avg" and row.stride == row.kernel and not any(row.pad):
        y = y[:height, :width].copy()
        area = {"interpolation": cv2.INTER_AREA}
        call = functools.partial(cv2.resize, image, (width, height), y, **area)
    else:
        raise UnsupportedError

    def results() -> Tensors:
        call()
        return (torch.from_numpy(y[:height, :width]).reshape(row.stored(row.output_shape)),)

    return Entry(call, results, _ONE_CODE if (row.op, row.dtype) == ("avg", "u8") else None)


def moving_window(row: Workload, inputs: Tensors, threads: int) -> Entry:
    """bottleneck has one thread, and allocates its result."""
    _require_sliding(row, "f32")
    if (row.stride, row.pad) != ((1,), (0,)):
        raise UnsupportedError
    move = bottleneck.move_max if row.op == "max" else bottleneck.move_mean
    axis = 1 if row.channels_last else 2
    call = functools.partial(move, inputs[0].numpy(), row.kernel[0], axis=axis)

    def results() -> Tensors:
        return (torch.from_numpy(call()).narrow(axis, row.kernel[0] - 1, row.output_shape[2]),)

    return Entry(call, results, _DRIFT if row.op == "avg" else None)
