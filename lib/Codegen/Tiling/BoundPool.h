//===- BoundPool.h - A pool with its memory ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_BOUNDPOOL_H
#define POOLING_LIB_CODEGEN_TILING_BOUNDPOOL_H

#include "../Schedule/Tile.h"

#include <map>

namespace mlir::pooling {

/// A pool, bound to the memory that its tiles read and write.
struct BoundPool : ScheduledPool {
  explicit BoundPool(const ScheduledPool &scheduled)
      : ScheduledPool(scheduled), inputs(pool.getInputs()) {}

  /// Builds the `pooling_codegen.tile` op.
  void buildTile(const Tile &tile) const;

  SmallVector<Value> inputs, views, destinations;
  /// Where the source's view and the destinations begin, if they are scratch
  /// memory that holds a part of the tensor. Otherwise these are empty.
  SmallVector<Index> viewOrigin, destinationOrigin;
  /// Where other views and destinations begin, by their numbers, unless that is
  /// where their tensor does.
  std::map<int64_t, SmallVector<Index>> viewShifts, destinationShifts;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_BOUNDPOOL_H
