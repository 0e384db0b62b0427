//===- SharedWinners.h - Shares an argmax's work in a tile ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_SHAREDWINNERS_H
#define POOLING_LIB_CODEGEN_VECTORIZE_SHAREDWINNERS_H

#include "../Match/Selection.h"
#include "SharedTaps.h"

namespace mlir::pooling {

/// Finds the winners among the unrolled taps of a tile. A window's winner is
/// that of its rows' winners, and the windows above and below it share those.
/// The innermost dimension comes first, which keeps ties in row-major order.
class SharedWinners {
public:
  /// With a `probe`, which then watches all terms, NaN is taken for a loser.
  SharedWinners(const TileContext &context, const Tile &tile, TapLoader &loader,
                const Selection &selection, ArrayRef<TapCursor> cursors,
                NaNProbe *probe);

  /// Advances the value and the offset of `output` past its unrolled taps.
  void reduceWindow(ArrayRef<int64_t> output,
                    MutableArrayRef<Value> accumulators);

private:
  struct Winner {
    Value value, offset;
  };

  /// Returns the winner over the dimensions from `dim` on, at `tap` along those
  /// before. Its offset counts from the first of those taps.
  Winner findWinner(ArrayRef<int64_t> output, SmallVector<int64_t> tap,
                    unsigned dim);
  Value displaces(Value later, Value earlier) const;
  Winner choose(Winner earlier, Winner later) const;
  /// Returns the body's offset for a tap, given its number along each
  /// dimension.
  Value getOffset(ArrayRef<Index> tap) const;
  /// Returns how much tap `number` along `dim` adds to an offset.
  Value getStep(unsigned dim, int64_t number);
  Value add(Value offset, Value step) const;

  const TileContext &context;
  ImplicitLocOpBuilder &b;
  int64_t lanes;
  const TapLoader &loader;
  const Selection &selection;
  bool defersNaN;
  SharedTaps terms;
  /// The offset of the first unrolled tap.
  Value firstOffset;
  bool hasLoops = false;
  std::map<SmallVector<int64_t>, Winner> winners;
  std::map<std::pair<unsigned, int64_t>, Value> steps;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_SHAREDWINNERS_H
