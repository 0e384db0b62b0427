//===- Box.h - What a block keeps in shared memory --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_ANALYSIS_BOX_H
#define POOLING_CODEGEN_ANALYSIS_BOX_H

#include "pooling/Codegen/Analysis/Pool.h"
#include "pooling/Codegen/Dialect/Codegen.h"

namespace mlir::pooling {

/// Whether the second of two passes folds `dim`.
inline bool isColumnDim(const Pool &pool, unsigned dim) {
  return pool.dims[dim].isPooled() && dim != pool.getLastPooledDim();
}

/// The two pools that a separable one falls into.
struct SplitPool {
  explicit SplitPool(const Pool &pool);

  /// The first folds the last pooled dimension, and the second the others.
  Pool rows, columns;
};

/// The part of a pool that one block or CPU task computes at a time, if its
/// schedule has a `box`.
struct Box {
  /// Fails with what `schedule` does that `pool` does not allow.
  static llvm::Expected<Box> get(const Pool &pool, ScheduleAttr schedule);

  SmallVector<int64_t> outputs;
  /// With two passes: the results of the first, and the buffer that holds them.
  SmallVector<int64_t> rowFolds, rowStorage;
  /// With copied planes: the elements of the input, and of each result.
  int64_t numInputs = 0, numOutputs = 0;
  /// The size of all that in shared memory, or on a CPU's stack.
  int64_t sharedBytes = 0;
};

inline constexpr int64_t kCacheLineBytes = 64;
/// The most that two passes may take of a CPU thread's stack.
inline constexpr int64_t kMaxStackBytes = int64_t{128} * 1024;

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_ANALYSIS_BOX_H
