//===- TapLoader.h - Load the input under a tile, unpadded ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_TAPLOADER_H
#define POOLING_LIB_CODEGEN_TILING_TAPLOADER_H

#include "Kernel.h"

#include <map>

namespace mlir::pooling {

/// The current iteration of the loop over one dimension's taps.
struct TapCursor {
  Index tap = 0;
  /// Whether the loop visits only taps that count for the whole tile.
  bool isClipped = false;
};

/// Neighbouring elements along the innermost dimension, loaded as one.
struct Chunk {
  int64_t offset;
  int64_t width;
};

/// Loads the sliding windows of one tile. A position is given as a constant
/// offset along each dimension, from where the tile's first window would start
/// without a static low pad.
///
/// From the origins that the tile can have, each offset is always valid, and is
/// loaded as it is; or never valid, and is not loaded; or else needs a guard.
/// A guard moves the position into the input and then selects the pad value.
/// Interior tiles and tiles with a fixed origin have no guards at all.
class TapLoader {
public:
  TapLoader(const Kernel &kernel, const Tile &tile, ArrayRef<TapCursor> cursors,
            Mask mask);

  /// The number of unrolled taps along `dim`, and the offset of one of them for
  /// an output of the tile.
  int64_t getNumTaps(unsigned dim) const { return axes[dim].numTaps; }
  int64_t getOffset(unsigned dim, int64_t output, int64_t tap) const;

  /// Returns `width` neighbouring elements, or null if they are all padding.
  /// More than one element must be a chunk that this loader has approved.
  Value load(ArrayRef<int64_t> offsets, int64_t width);
  /// Returns the pad value in `width` lanes.
  Value getPadding(int64_t width) const;

  /// Returns the chunk to take the element at `offset` along the innermost
  /// dimension from, or nothing if no window of the tile has it. The chunk of
  /// an element that is never valid is all padding, and need not hold it.
  std::optional<Chunk> findChunk(int64_t offset) const;
  /// Whether the tile's lanes may be loaded from `offset` in one access.
  bool canLoadLanesAt(int64_t offset) const;

private:
  /// A half-open range of offsets.
  struct Span {
    int64_t begin, end;
  };
  struct Axis {
    /// The position of offset 0.
    Index base;
    int64_t numTaps;
    Span used, alwaysValid, sometimesValid;
  };
  struct GuardedPosition {
    Index position;
    Value isValid;
  };

  Axis buildAxis(unsigned dim, const TileRange &range,
                 const TapCursor &cursor) const;
  const GuardedPosition &getPosition(unsigned dim, Chunk chunk);
  /// Whether this load is the one for a cache line that no earlier tile read.
  bool startsOwnLine(ArrayRef<int64_t> offsets, int64_t width) const;

  const Kernel &kernel;
  ImplicitLocOpBuilder &b;
  const Tile &tile;
  Mask mask;
  unsigned innermost;
  SmallVector<Axis> axes;
  std::map<std::array<int64_t, 3>, GuardedPosition> positions;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_TAPLOADER_H
