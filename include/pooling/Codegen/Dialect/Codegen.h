//===- Codegen.h - Schedules, targets and tiles -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_DIALECT_CODEGEN_H
#define POOLING_CODEGEN_DIALECT_CODEGEN_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "pooling/Codegen/Dialect/CodegenEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "pooling/Codegen/Dialect/CodegenAttrs.h.inc"

#include "pooling/Codegen/Dialect/CodegenDialect.h.inc"

#define GET_OP_CLASSES
#include "pooling/Codegen/Dialect/CodegenOps.h.inc"

namespace mlir::pooling {

/// Bounds the tiles, lanes, blocks and boxes of a schedule.
inline constexpr int64_t kMaxScheduleFactor = 1024;
/// Bounds the boxes of a group, and their halos.
inline constexpr int64_t kMaxBoxSize = 1 << 20;
/// Wider vectors would make tiles larger than a schedule can state.
inline constexpr int64_t kMaxVectorBits = 512;

/// The names under which ops hold the dialect's attributes.
inline StringRef getScheduleAttrName() {
  return PoolingCodegenDialect::ScheduleAttrHelper::getNameStr();
}
inline StringRef getGroupAttrName() {
  return PoolingCodegenDialect::GroupAttrHelper::getNameStr();
}
inline StringRef getTargetAttrName() {
  return PoolingCodegenDialect::TargetAttrHelper::getNameStr();
}
inline StringRef getMappingAttrName() {
  return PoolingCodegenDialect::MappingAttrHelper::getNameStr();
}

/// A unit attribute on the stack allocations of a nest.
inline constexpr StringLiteral kScratchAttrName = "pooling.scratch";

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_DIALECT_CODEGEN_H
