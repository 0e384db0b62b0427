//===- Tile.h - A block of outputs, and its parts ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCHEDULE_TILE_H
#define POOLING_LIB_CODEGEN_SCHEDULE_TILE_H

#include "ScheduledPool.h"

namespace mlir::pooling {

/// The outputs of a tile along one dimension.
struct TileRange {
  Index origin;
  int64_t size = 1;
  /// The least and greatest origin that the code runs for, where known.
  int64_t firstOrigin = 0;
  std::optional<int64_t> lastOrigin = std::nullopt;
  /// Those origins differ by multiples of this.
  int64_t alignment = 1;
  /// Whether all taps of all outputs are known to be valid.
  bool isInterior = false;
  /// Whether some outputs may lie past the end.
  bool mayOverrun = false;

  static TileRange fixed(int64_t origin, int64_t size) {
    return {origin, size, origin, origin};
  }
  /// Tile `number` of those of `size` that cover all outputs of `window`.
  static TileRange numbered(const Index &number, int64_t size,
                            const WindowAxis &window);
};

/// A block of outputs computed together in registers.
struct Tile {
  SmallVector<TileRange> ranges;
  /// Outputs in a vector, along the row.
  int64_t lanes = 1;

  /// The dimensions in the order in which windows are reduced.
  SmallVector<unsigned> getReductionOrder(unsigned rowDim) const;
};

using TileBody = function_ref<void(const Tile &)>;

/// Whether a version of a tile without guards along `dim` is worth its code.
bool gainsFromInterior(const ScheduledPool &scheduled, const TileRange &range,
                       unsigned dim, bool branchesAnyway = false);

/// Branches between a version of `tile` that lies in the interior along `dims`,
/// and so needs no guards, and one that may not.
void branchOnInterior(const ScheduledPool &scheduled, const Tile &tile,
                      ArrayRef<unsigned> dims, TileBody body);

/// Loops over the parts of `tile` that hold one output along each of `dims`, or
/// one vector along the row.
void loopOverVectors(const ScheduledPool &scheduled, const Tile &tile,
                     ArrayRef<unsigned> dims, TileBody body);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCHEDULE_TILE_H
