"""Programs that lean on pools, written as PyTorch's users write them."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional


def pyramid(x: Tensor) -> Tensor:
    """The pooling pyramid of recent YOLO detectors."""
    levels = [x]
    for _ in range(3):
        levels.append(functional.max_pool2d(levels[-1], 5, 1, 2))
    return torch.cat(levels, 1)


def ssim(x: Tensor, y: Tensor) -> Tensor:
    """The photometric loss of self-supervised depth estimation."""
    x, y = functional.pad(x, (1, 1, 1, 1), "reflect"), functional.pad(y, (1, 1, 1, 1), "reflect")
    mx, my, xx, yy, xy = (functional.avg_pool2d(t, 3, 1) for t in (x, y, x * x, y * y, x * y))
    top = (2 * mx * my + 1e-4) * (2 * (xy - mx * my) + 9e-4)
    bottom = (mx * mx + my * my + 1e-4) * (xx - mx * mx + yy - my * my + 9e-4)
    return ((1 - top / bottom) / 2).clamp(0, 1)


def skeleton(x: Tensor) -> Tensor:
    """Soft morphology, as in losses for thin structures."""

    def erode(t: Tensor) -> Tensor:
        columns = -functional.max_pool2d(-t, (3, 1), 1, (1, 0))
        return torch.min(columns, -functional.max_pool2d(-t, (1, 3), 1, (0, 1)))

    def ridge(t: Tensor) -> Tensor:
        return functional.relu(t - functional.max_pool2d(erode(t), 3, 1, 1))

    bones = ridge(x)
    for _ in range(3):
        x = erode(x)
        bones = bones + functional.relu(ridge(x) * (1 - bones))
    return bones


def peaks(x: Tensor) -> Tensor:
    """Non-maximum suppression on a heat map."""
    return x * (functional.max_pool2d(x, 3, 1, 1) == x)


def detrend(x: Tensor) -> Tensor:
    """A forecaster's series decomposition, on batch, time, variables."""
    padded = torch.cat([x[:, :1].repeat(1, 12, 1), x, x[:, -1:].repeat(1, 12, 1)], 1)
    return x - functional.avg_pool1d(padded.transpose(1, 2), 25, 1).transpose(1, 2)


def token_mixer(x: Tensor) -> Tensor:
    """A PoolFormer's mixing step."""
    normal = functional.group_norm(x, 1)
    return x + 0.1 * (functional.avg_pool2d(normal, 3, 1, 1, count_include_pad=False) - normal)


def generalised_mean(x: Tensor) -> Tensor:
    """The head of an image retrieval network."""
    return functional.avg_pool2d(x.clamp(min=1e-6).pow(3), x.shape[2:]).pow(1 / 3)


def stem(x: Tensor) -> Tensor:
    """What follows a ResNet's first convolution."""
    return functional.max_pool2d(functional.relu(x * 1.5 - 0.7), 3, 2, 1)


# Each program, and the shapes of its inputs.
PROGRAMS: dict[str, tuple[Callable[..., Tensor], list[tuple[int, ...]]]] = {
    "pyramid": (pyramid, [(4, 256, 20, 20)]),
    "ssim": (ssim, [(4, 3, 192, 640)] * 2),
    "skeleton": (skeleton, [(4, 1, 512, 512)]),
    "peaks": (peaks, [(1, 80, 128, 128)]),
    "detrend": (detrend, [(16, 336, 321)]),
    "token-mixer": (token_mixer, [(4, 64, 56, 56)]),
    "generalised-mean": (generalised_mean, [(8, 2048, 14, 14)]),
    "stem": (stem, [(4, 64, 112, 112)]),
}
