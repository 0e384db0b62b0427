"""Lists the devices of the target `opencl`."""

from typing import NamedTuple

from . import _native


class OpenCLDevice(NamedTuple):
    """A device, and the limits that its code is compiled for."""

    name: str
    platform: str
    is_gpu: bool
    local_bytes: int
    max_group_size: int
    has_f64: bool


def opencl_devices() -> list[OpenCLDevice]:
    """The devices of all platforms, GPUs first. `compile` takes a position here as `device`.

    Raises `pooling.Error` if there is no OpenCL library or no device.
    """
    return [
        OpenCLDevice._make([*(text.decode(errors="replace") for text in (name, platform)), *limits])
        for name, platform, *limits in _native.list_opencl_devices()
    ]
