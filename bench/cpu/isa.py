"""Holds every contestant to AVX2. The libraries read these settings once, when they load."""

import os
import re
from pathlib import Path

_AVX2_SETTINGS = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "TORCHINDUCTOR_CPP_MARCH": "x86-64-v3",
}


def host_has(flag: str) -> bool:
    return re.search(rf"^flags.* {flag}\b", Path("/proc/cpuinfo").read_text(), re.M) is not None


def hold_to_avx2() -> None:
    os.environ.update(_AVX2_SETTINGS)


def _is_held() -> bool:
    return _AVX2_SETTINGS.items() <= os.environ.items()


def uses_avx512() -> bool:
    return host_has("avx512f") and not _is_held()


def features() -> str | None:
    """The `features` to give `pooling.compile`."""
    return "-avx512f" if _is_held() else None


def c_flags() -> list[str]:
    return ["-march=native", *["-mno-avx512f"] * _is_held()]
