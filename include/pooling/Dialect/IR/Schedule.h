//===- Schedule.h - A schedule on a pooling op ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_IR_SCHEDULE_H
#define POOLING_DIALECT_IR_SCHEDULE_H

#include "mlir/IR/Operation.h"

namespace mlir::pooling {

/// Code generation defines this attribute. The ops only carry it to the
/// reduction that they become, so rewrites must keep that reduction and the
/// order of its dimensions.
inline constexpr StringLiteral kScheduleAttrName = "pooling_codegen.schedule";

inline bool hasSchedule(Operation *op) {
  return op->getDiscardableAttr(kScheduleAttrName) != nullptr;
}

/// Gives `to` the schedule of `from`, if that has one.
inline void copySchedule(Operation *from, Operation *to) {
  if (Attribute schedule = from->getDiscardableAttr(kScheduleAttrName))
    to->setDiscardableAttr(kScheduleAttrName, schedule);
}

} // namespace mlir::pooling

#endif // POOLING_DIALECT_IR_SCHEDULE_H
