//===- TileBuilder.h - Compute and store one tile ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_TILEBUILDER_H
#define POOLING_LIB_CODEGEN_TILING_TILEBUILDER_H

#include "Kernel.h"

namespace mlir::pooling {

class Folder;

/// The threads that share the taps of one tile.
struct Team {
  /// This thread's number, from 0 to the schedule's `split`.
  Index member = 0;
  /// Combines the members' partial folds, at least for the one that stores.
  function_ref<void(MutableArrayRef<Value>, const Folder &)> merge;
  /// Whether this thread stores the tile; null stands for true.
  Value stores;
};

/// Builds all that a tile needs: loops over the taps that are not unrolled,
/// with the accumulators as their arguments, then the epilogue and the stores.
void buildTile(const Kernel &kernel, const Tile &tile, const Team &team = {});

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_TILEBUILDER_H
