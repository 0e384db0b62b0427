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

/// The part of a pool that one block computes, if its schedule has a `box`.
struct Box {
  /// Fails with what `schedule` does that `pool` does not allow.
  static llvm::Expected<Box> get(const Pool &pool, ScheduleAttr schedule);

  SmallVector<int64_t> outputs;
  /// With two passes: the results of the first, and the buffer that holds them.
  SmallVector<int64_t> rowFolds, rowStorage;
  /// With copied planes: the elements of the input, and of each result.
  int64_t numInputs = 0, numOutputs = 0;
  int64_t sharedBytes = 0;
};

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_ANALYSIS_BOX_H
