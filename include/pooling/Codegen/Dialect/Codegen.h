//===- Codegen.h - The schedule attribute -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_DIALECT_CODEGEN_H
#define POOLING_CODEGEN_DIALECT_CODEGEN_H

#include "pooling/Runtime/LaunchLimits.h"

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

/// The name of the attribute that holds an op's schedule.
inline StringRef getScheduleAttrName() {
  return PoolingCodegenDialect::ScheduleAttrHelper::getNameStr();
}

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_DIALECT_CODEGEN_H
