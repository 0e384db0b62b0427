//===- TileContext.h - A pool and the memory of a tile ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_TILECONTEXT_H
#define POOLING_LIB_CODEGEN_VECTORIZE_TILECONTEXT_H

#include "../Builders/FlatMemRef.h"
#include "../Schedule/Tile.h"

#include <map>

namespace mlir::pooling {

/// Taps of long windows that have been reduced for several outputs at once.
struct Middle {
  /// Counted in the window of the first output of the tile at hand.
  Index begin;
  int64_t size;
  /// By the place in the tile along the other dimensions.
  std::map<SmallVector<int64_t>, Value> partials;
};

/// All that the code of a tile depends on besides its place: the pool, and the
/// memory that the tile op names.
struct TileContext : ScheduledPool {
  TileContext(const ScheduledPool &scheduled, const FlatMemRef &source)
      : ScheduledPool(scheduled), source(source),
        defersNaN(schedule.getDeferNan()),
        hasWideKeys(longDim && !defersNaN && usesKeysIfLong(pool, target)) {}

  /// Returns this context with loops over all taps, and no deferred NaNs.
  TileContext withLoops(int64_t lanes, LaneUse use) const;
  const FlatMemRef &getInput(Value tensor) const {
    return inputs.at(skipCasts(tensor));
  }

  /// Returns the positions of `lanes` elements that follow each other along the
  /// row, from `offset` after `origin` on. Lanes past `count` repeat the last.
  SmallVector<Coordinate> spread(ArrayRef<Index> origin, int64_t offset,
                                 int64_t lanes,
                                 int64_t count = INT64_MAX) const;
  /// Returns the reduction's loop indices at an output, with all taps at 0.
  SmallVector<Coordinate> getLoops(ArrayRef<Coordinate> output) const;

  /// Has the sizes of the windows, in which whole dimensions are merged.
  FlatMemRef source;
  DenseMap<Value, FlatMemRef> inputs;
  std::vector<FlatMemRef> results;
  /// Whether maxima ignore NaN at first. The code that redoes a tile does not.
  bool defersNaN;
  /// Whether maxima of f32 compare integers of the same order instead.
  bool hasWideKeys;
  /// Whether source and results lie in scratch memory. Such a source holds no
  /// more than the tile needs, and such results have room for a partial tile's
  /// idle lanes.
  bool hasStagedSource = false, hasStagedResults = false;
  /// Whether the source has room for whole vectors past the ends of the row.
  bool mayReadPastRow = false;
  /// What the tile shares with others in its box.
  const Middle *middle = nullptr;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_TILECONTEXT_H
