//===- SharedTaps.h - Shares work within a tile -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_SHAREDTAPS_H
#define POOLING_LIB_CODEGEN_VECTORIZE_SHAREDTAPS_H

#include "NaNProbe.h"
#include "RowShuffler.h"

namespace mlir::pooling {

/// Gives one of a pool's shared values at the unrolled taps of a tile, tap by
/// tap or reduced. Nothing is loaded, shuffled or reduced twice.
///
/// Windows are reduced one dimension after the other, so that overlapping ones
/// share partial results. The row's dimension comes last when lanes lie along
/// it, which leaves one row to shuffle for each row of outputs.
class SharedTaps {
public:
  /// Only a separable pool has a `reducer`. A `probe` watches all terms.
  SharedTaps(const TileContext &context, const Tile &tile, TapLoader &loader,
             Value inBody, const PartialReducer *reducer = nullptr,
             NaNProbe *probe = nullptr);
  SharedTaps(const SharedTaps &) = delete;

  /// Returns the value at one of the unrolled taps of `output`, both counted
  /// within the tile.
  Value getTap(ArrayRef<int64_t> output, ArrayRef<int64_t> tap);
  /// Returns the reduction of all of them, or null for the identity.
  Value reduceWindow(ArrayRef<int64_t> output);

private:
  /// Outputs along the dimensions that are reduced, offsets along the others.
  using Point = SmallVector<int64_t, 8>;

  /// Returns `width` lanes at `point`, reduced along the first `depth` of
  /// `order`.
  Value reduce(const Point &point, int64_t width, unsigned depth);
  Value reduceAlong(Point point, int64_t width, unsigned depth);
  /// Reduces `count` taps from `from` on, `step` apart, along the dimension at
  /// `depth`. Runs with the same start share their prefixes.
  Value scan(Point point, int64_t width, unsigned depth, int64_t from,
             int64_t step, int64_t count);
  Value load(const Point &offsets, int64_t width);
  Value fetch(Point point, Chunk chunk, unsigned depth);
  RowShuffler &getRow(Point point, unsigned depth);
  Value memoize(Point key, ArrayRef<int64_t> suffix,
                function_ref<Value()> build);

  const TileContext &context;
  const Tile &tile;
  TapLoader &loader;
  Value inBody;
  const PartialReducer *reducer;
  NaNProbe *probe;
  unsigned rowDim;
  SmallVector<unsigned> order;
  std::map<Point, Value> values;
  std::map<Point, RowShuffler> rows;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_SHAREDTAPS_H
