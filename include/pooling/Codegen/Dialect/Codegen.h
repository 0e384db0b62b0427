//===- Codegen.h - The schedule attribute -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_DIALECT_CODEGEN_H
#define POOLING_CODEGEN_DIALECT_CODEGEN_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"

#include "pooling/Codegen/Dialect/CodegenDialect.h.inc"
#include "pooling/Codegen/Dialect/CodegenEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "pooling/Codegen/Dialect/CodegenAttrs.h.inc"

namespace mlir::pooling {

/// Bounds the tiles, lanes, blocks and boxes of a schedule.
inline constexpr int64_t kMaxScheduleFactor = 1024;

/// Threads in a CUDA warp, and bytes in the widest access of a thread.
inline constexpr int64_t kWarpSize = 32;
inline constexpr int64_t kCudaVectorBytes = 16;
/// The shared memory that a block gets on every chip without asking for more.
inline constexpr int64_t kMaxSharedBytes = int64_t{48} * 1024;

/// The name of the attribute that holds an op's schedule.
inline StringRef getScheduleAttrName() {
  return PoolingCodegenDialect::ScheduleAttrHelper::getNameStr();
}

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_DIALECT_CODEGEN_H
