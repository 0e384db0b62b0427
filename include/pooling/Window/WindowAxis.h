//===- WindowAxis.h - Windows along one axis --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The one description of where windows lie. Verifiers, canonicalisation, the
// lowering to linalg and code generation all ask it; the interpreter, which
// checks them, never does.
//
// With 6 inputs, kernel 3, stride 2, pads of 1 and ceil rounding:
//
//   position   -1 | 0  1  2  3  4  5 | 6  7
//   window 0    x   x  x
//   window 1           x  x  x                  interior() is [1, 3)
//   window 2                 x  x  x
//   window 3                       x   x  x     highReach() is 2
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_WINDOW_WINDOWAXIS_H
#define POOLING_WINDOW_WINDOWAXIS_H

#include "pooling/Window/Border.h"
#include "pooling/Window/Index.h"

namespace mlir::pooling {

/// The windows along one axis, whose sizes may be static, dynamic or unknown.
/// Window `o` has `length(o)` taps, at `start(o) + j * dilation`. A tap is
/// valid if it lies in [0, inputSize), or if there is a border.
struct WindowAxis {
  enum class Kind {
    /// Equal windows, `stride` apart. A global window is one of these.
    Sliding,
    /// Windows that divide the input about evenly.
    Adaptive,
    /// Windows that data or a table places inside the input, such as fractional
    /// ones. This class knows only their number and a bound on their taps.
    Tabulated,
  };

  Index inputSize;
  Index outputSize = 0;
  /// Taps per window; unless they slide, a bound on them.
  Index kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  /// The declared pads. Ceil rounding may reach beyond `high`.
  Index low = 0;
  Index high = 0;
  Kind kind = Kind::Sliding;
  /// What the taps of sliding windows read outside the data.
  Border border = Border::None;

  bool isAdaptive() const { return kind == Kind::Adaptive; }
  bool hasBorder() const { return border != Border::None; }

  static WindowAxis global(const Index &inputSize);
  static WindowAxis adaptive(const Index &inputSize, const Index &outputSize);
  static WindowAxis tabulated(const Index &inputSize, const Index &outputSize,
                              const Index &maxTaps);
  /// Unpadded windows with floor rounding, to be refined by what follows.
  static WindowAxis sliding(const Index &inputSize, const Index &kernel,
                            int64_t stride, int64_t dilation);

  /// Sets the pads and rounds the output size down.
  WindowAxis padded(const Index &low, const Index &high) const;
  /// Pads for ceil(inputSize / stride) outputs.
  WindowAxis paddedSame(bool oddCellAtEnd) const;
  /// Rounds the output size up.
  WindowAxis roundedUp() const;
  /// Drops the last window if it starts beyond the data.
  WindowAxis droppingLastOutside() const;

  /// The distance from a sliding window's first tap to just past its last.
  Index extent() const { return (kernel - 1) * dilation + 1; }
  /// The same for `count` neighbouring windows, halo included.
  Index span(const Index &count) const {
    return (count - 1) * stride + extent();
  }
  /// How far the last window reaches past the data; negative if it stops short.
  Index highReach() const;

  Index start(const Index &output) const;
  Index length(const Index &output) const;

  /// The numbers `j`, not limited to the window's length, of the taps of window
  /// `output` that lie in `positions`.
  IndexRange tapsWithin(const Index &output, const IndexRange &positions) const;
  /// The valid taps of window `output`.
  IndexRange validTaps(const Index &output) const;
  /// The number of those and of its taps in [-countedLow, inputSize +
  /// countedHigh).
  Index countTaps(const Index &output, const Index &countedLow = 0,
                  const Index &countedHigh = 0) const;

  /// Whether windows may reach only so far past either end, and how far. The
  /// limit is unknown if there is none.
  bool hasLimitedBorder() const { return border > Border::Edge; }
  Index borderLimit() const;
  /// Moves a `position` that may lie before the data, or after it, to where its
  /// tap reads. One in the padding, or beyond the limit, stays in the data too.
  Index foldLow(const Index &position) const;
  Index foldHigh(const Index &position) const;
  /// A range of the data that holds all that the sliding windows `outputs`
  /// read, even past the last output. Neither range is empty.
  IndexRange inputsRead(const IndexRange &outputs) const;

  /// The outputs whose taps lie in the data; 0 <= begin <= end <= outputSize.
  IndexRange interior() const;
  /// The outputs whose windows span `position`. With dilation, it is a tap of
  /// only some of them.
  IndexRange outputsSpanning(const Index &position) const;
  /// The same for sliding windows, as if they went on beyond both ends.
  IndexRange windowsSpanning(const Index &position) const;
  /// The positions for which those two are the same.
  IndexRange spannedInside() const;
  /// A bound on the size of `outputsSpanning`.
  Index maxOutputsSpanning() const;

  /// Whether every window is known to have a valid tap.
  bool hasNoEmptyWindow() const;
};

} // namespace mlir::pooling

#endif // POOLING_WINDOW_WINDOWAXIS_H
