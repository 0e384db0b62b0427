//===- SharedTaps.h - Shares loads and folds within a tile ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_SHAREDTAPS_H
#define POOLING_LIB_CODEGEN_TILING_SHAREDTAPS_H

#include "NaNProbe.h"
#include "Row.h"

namespace mlir::pooling {

/// Gives one of a pool's shared values at the unrolled taps of a tile, tap by
/// tap or folded. Nothing is loaded, shuffled or folded twice.
///
/// Windows are folded one dimension after the other, so that overlapping ones
/// share partial folds. The row's dimension comes last when lanes lie along it,
/// which leaves one row to shuffle for each row of outputs.
class SharedTaps {
public:
  /// Only a separable pool has a `folder`. A `probe` watches all terms.
  SharedTaps(const Kernel &kernel, const Tile &tile, TapLoader &loader,
             Value inBody, const Folder *folder = nullptr,
             NaNProbe *probe = nullptr);
  SharedTaps(const SharedTaps &) = delete;

  /// Returns the value at one of the unrolled taps of `output`, both counted
  /// within the tile.
  Value getTap(ArrayRef<int64_t> output, ArrayRef<int64_t> tap);
  /// Returns the fold of all of them, or null for the identity.
  Value foldWindow(ArrayRef<int64_t> output);

private:
  /// Outputs along the dimensions that are folded, offsets along the others.
  using Point = SmallVector<int64_t, 8>;

  /// Returns `width` lanes at `point`, folded along the first `depth` of
  /// `order`.
  Value fold(const Point &point, int64_t width, unsigned depth);
  Value foldAlong(Point point, int64_t width, unsigned depth);
  Value load(const Point &offsets, int64_t width);
  Value fetch(Point point, Chunk chunk, unsigned depth);
  Row &getRow(Point point, unsigned depth);
  Value memoize(Point key, ArrayRef<int64_t> suffix,
                function_ref<Value()> build);

  const Kernel &kernel;
  const Tile &tile;
  TapLoader &loader;
  Value inBody;
  const Folder *folder;
  NaNProbe *probe;
  unsigned rowDim;
  SmallVector<unsigned> order;
  std::map<Point, Value> values;
  std::map<Point, Row> rows;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_SHAREDTAPS_H
