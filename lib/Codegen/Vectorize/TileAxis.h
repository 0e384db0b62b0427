//===- TileAxis.h - The windows of a tile along one dimension ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_TILEAXIS_H
#define POOLING_LIB_CODEGEN_VECTORIZE_TILEAXIS_H

#include "TileContext.h"

namespace mlir::pooling {

/// The current iteration of the loop over one dimension's taps.
struct TapCursor {
  Index tap = 0;
  /// Whether the loop visits only taps that count for the whole tile.
  bool isClipped = false;
};

/// A half-open range of offsets.
struct Span {
  int64_t begin = 0, end = 0;

  int64_t size() const { return end - begin; }
  bool contains(int64_t offset) const {
    return offset >= begin && offset < end;
  }
  bool contains(Span other) const {
    return other.begin >= begin && other.end <= end;
  }
};

/// Returns taps of the first of `outputs` windows that lie in the gap of any
/// tile among them, or none.
Span findSharedTaps(const WindowAxis &window, int64_t outputs, int64_t lanes);

/// The unrolled taps of one output.
struct Taps {
  int64_t first = 0, count = 0;
};

/// Where the unrolled taps of a tile lie along one dimension, as constant
/// offsets from one base. Along a row of pixels, offsets and outputs count
/// elements.
struct TileAxis {
  /// Fails if the offsets depend on where the tile is.
  static std::optional<TileAxis> get(const TileContext &context,
                                     const Tile &tile, unsigned dim,
                                     const TapCursor &cursor);

  /// Whether some tap is valid for only some of the tile's origins.
  bool isGuarded() const {
    return !alwaysValid.contains({std::max(used.begin, sometimesValid.begin),
                                  std::min(used.end, sometimesValid.end)});
  }
  /// Whether there is a border, and it lies at the same offsets for all of the
  /// tile's origins.
  bool hasFixedBorder() const {
    return border != Border::None && alwaysValid.contains(sometimesValid);
  }
  /// `windows` count as if the gap had been cut out of the source.
  int64_t skipGap(int64_t offset) const {
    return offset < gap.begin ? offset : offset + gap.size();
  }

  /// The position of offset 0, and the number of positions.
  Index base, size;
  /// One for each output. Lanes past the last output have some too.
  SmallVector<Taps> windows;
  /// The usual distance between windows, and that between taps.
  int64_t stride = 1, dilation = 1;
  Span used, alwaysValid, sometimesValid;
  /// Taps that all windows hold, and that a loop reduces once for all of them.
  Span gap;
  /// Whether an output that is stored may have a tap before or after the data.
  bool hasLowPad = false, hasHighPad = false;
  /// With a border, a tap counts as valid only where it reads its own position.
  Border border = Border::None;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_TILEAXIS_H
