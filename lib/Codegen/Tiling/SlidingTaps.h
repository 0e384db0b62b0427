//===- SlidingTaps.h - Share work between the windows of a tile -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_SLIDINGTAPS_H
#define POOLING_LIB_CODEGEN_TILING_SLIDINGTAPS_H

#include "NaNProbe.h"
#include "Row.h"

namespace mlir::pooling {

/// Gives the unrolled taps of a tile's sliding windows, one by one or folded.
/// Nothing is loaded, shuffled or folded twice.
///
/// Windows are folded one dimension after the other, so that overlapping ones
/// share partial folds. The innermost dimension comes last when lanes lie along
/// it, which leaves one row to shuffle for each row of outputs.
class SlidingTaps {
public:
  /// `folder` is null if the pool has no combiner.
  SlidingTaps(const Kernel &kernel, const Tile &tile,
              ArrayRef<TapCursor> cursors, Mask mask, const Folder *folder);

  /// Returns one of the unrolled taps of `output`, both counted within the
  /// tile.
  Value getTap(ArrayRef<int64_t> output, ArrayRef<int64_t> tap);
  /// Returns the fold of all of them, or null for the identity.
  Value foldWindow(ArrayRef<int64_t> output);
  /// Has watched every term so far if the schedule defers NaNs.
  const NaNProbe &getProbe() const { return probe; }

private:
  /// Outputs along the dimensions that are folded, offsets along the others.
  using Point = SmallVector<int64_t, 8>;

  /// Returns `width` lanes at `point`, folded along the first `depth` of
  /// `order`.
  Value fold(const Point &point, int64_t width, unsigned depth);
  Value foldAlong(Point point, int64_t width, unsigned depth);
  Value load(const Point &offsets, int64_t width);
  Row &getRow(Point point, unsigned depth);
  Value memoize(Point key, ArrayRef<int64_t> suffix,
                function_ref<Value()> build);

  const Kernel &kernel;
  const Tile &tile;
  const Folder *folder;
  TapLoader loader;
  NaNProbe probe;
  unsigned innermost;
  SmallVector<unsigned> order;
  std::map<Point, Value> values;
  std::map<Point, Row> rows;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_SLIDINGTAPS_H
