"""Draws the shapes and windows of the property tests."""

import math
from dataclasses import dataclass

# Keeps the interpreter and the emulator quick.
MOST_TAPS = 3_000_000


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def between(rng, low, high):
    return int(rng.integers(low, high, endpoint=True))


def chance(rng, probability):
    return bool(rng.random() < probability)


@dataclass
class Geometry:
    """An input of shape (batch, channels, *spatial), and a sliding window that fits it."""

    batch: int
    channels: int
    spatial: list
    kernel: list
    stride: list
    dilation: list
    low: list
    high: list
    ceil: bool
    channels_last: bool
    dynamic: bool

    @property
    def rank(self):
        return len(self.spatial)

    @property
    def shape(self):
        return (self.batch, self.channels, *self.spatial)

    def windows(self, axis):
        """The positions of each window's taps along `axis`."""
        size, stride, dilation = self.spatial[axis], self.stride[axis], self.dilation[axis]
        extent = (self.kernel[axis] - 1) * dilation + 1
        slack = size + self.low[axis] + self.high[axis] - extent
        count = (math.ceil if self.ceil else math.floor)(slack / stride) + 1 if slack >= 0 else 0
        starts = (output * stride - self.low[axis] for output in range(count))
        return [range(start, start + extent, dilation) for start in starts if start < size]

    @property
    def output(self):
        return [len(self.windows(axis)) for axis in range(self.rank)]

    def is_usable(self):
        """The frameworks disagree on windows without a valid tap, so there must be none."""
        taps = self.batch * self.channels * math.prod(self.output) * math.prod(self.kernel)
        return (
            0 not in self.output
            and max(taps, math.prod(self.shape)) <= MOST_TAPS
            and all(
                any(0 <= tap < size for tap in window)
                for axis, size in enumerate(self.spatial)
                for window in self.windows(axis)
            )
        )


def _draw_sizes(rng, style, rank):
    """The batch, the channels, the spatial sizes and the largest kernel."""
    batch, channels, most_taps = between(rng, 1, 3), between(rng, 1, 5), 4
    spatial = [between(rng, 1, 12) for _ in range(rank)]
    if style == "long rows":
        spatial[-1] = pick(rng, 16, 32, 33, 64, 112, between(rng, 13, 300))
    elif style == "many channels":
        channels = pick(rng, 8, 16, 64, 128, between(rng, 6, 200))
    elif style == "large windows":
        channels, most_taps = pick(rng, 1, 3, 16, 37), (40, 15, 7)[rank - 1]
        spatial = [between(rng, most_taps, 3 * most_taps) for _ in range(rank)]
    elif style == "threaded":
        channels = between(rng, 16, 80)
        side = round((250_000 / batch / channels) ** (1 / rank))
        spatial = [between(rng, side, side + side // 2) for _ in range(rank)]
    elif style == "empty":
        batch = 0
    return batch, channels, spatial, most_taps


def draw_geometry(rng, *, ranks=(1, 2, 2, 3), pads="half", dilated=False):
    """`pads` is "none", "half" (equal, and at most half the kernel) or "any" (below it)."""
    rank = pick(rng, *ranks)
    style = rng.choice(
        ["small", "long rows", "many channels", "large windows", "threaded", "empty"],
        p=[0.24, 0.26, 0.26, 0.14, 0.06, 0.04],
    )
    while True:
        batch, channels, spatial, most_taps = _draw_sizes(rng, style, rank)
        kernel = [between(rng, 1, most_taps) for _ in spatial]
        stride = [pick(rng, 1, 1, 2, 2, 3, k, between(rng, 1, 6)) for k in kernel]
        if chance(rng, 0.3):
            kernel, stride = kernel[:1] * rank, stride[:1] * rank
        dilation = [pick(rng, 1, 1, 1, 2, 3) if dilated else 1 for _ in kernel]
        most_pads = [{"none": 0, "half": k // 2, "any": k - 1}[pads] for k in kernel]
        low = [between(rng, 0, most) for most in most_pads]
        high = [between(rng, 0, most) for most in most_pads] if pads == "any" else low
        geometry = Geometry(
            *(batch, channels, spatial, kernel, stride, dilation, low, high),
            ceil=chance(rng, 0.35),
            channels_last=chance(rng, 0.5),
            dynamic=chance(rng, 0.3),
        )
        if geometry.is_usable():
            return geometry
