//===- Slots.h - Buffers that a loop reuses ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A kernel may not allocate inside a loop or a branch. Each buffer there gets a
// slot instead: an allocation before the outermost such op, which every
// iteration reuses. A buffer of dynamic size is a `memref.view` of its slot.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_STANDALONE_SLOTS_H
#define POOLING_LIB_CODEGEN_STANDALONE_SLOTS_H

#include "mlir/IR/Operation.h"

namespace mlir::pooling {

/// Whether `type` is a memref with a dynamic size or a layout, so that an
/// address alone does not describe it.
bool hasMetadata(Type type);

/// A top-level loop or branch whose buffers have moved into slots.
struct HoistedOp {
  Operation *op;
  /// The slots of dynamic size. They have 0 bytes until a dry run sizes them.
  SmallVector<Value> unsizedSlots;
};

/// Moves the buffers of the top-level loop or branch `op` into slots, and makes
/// it forward their sizes as `index` values, which are added to `carriedSizes`.
/// This may replace `op`.
HoistedOp assignSlots(Operation *op, DenseSet<Value> &carriedSizes);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_STANDALONE_SLOTS_H
