//===- Staging.h - What a box keeps in scratch memory -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCHEDULE_STAGING_H
#define POOLING_LIB_CODEGEN_SCHEDULE_STAGING_H

#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Codegen/Match/Pool.h"

namespace mlir::pooling {

/// Whether the second of two sweeps reduces `dim`.
inline bool isColumnDim(const Pool &pool, unsigned dim) {
  return pool.dims[dim].isPooled() && dim != pool.getLastPooledDim();
}

/// The two pools that a separable one falls into.
struct SeparatedPool {
  explicit SeparatedPool(const Pool &pool);

  /// The first reduces the last pooled dimension, and the second the others.
  Pool rows, columns;
};

/// The part of a pool that one block or CPU task computes at a time, if its
/// schedule has a `box`.
struct StagingTile {
  /// Fails with what `schedule` does that `pool` does not allow.
  static llvm::Expected<StagingTile>
  get(const Pool &pool, ScheduleAttr schedule, TargetAttr target);

  SmallVector<int64_t> outputs;
  /// With two sweeps: the results of the first, and the buffer that holds them.
  SmallVector<int64_t> rowResults, rowStorage;
  /// With copied planes: the elements of the input, and of each result.
  int64_t numInputs = 0, numOutputs = 0;
  /// The size of all that in shared memory, or on a CPU's stack.
  int64_t scratchBytes = 0;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCHEDULE_STAGING_H
