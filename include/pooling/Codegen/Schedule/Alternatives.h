//===- Alternatives.h - Other schedules worth timing ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_SCHEDULE_ALTERNATIVES_H
#define POOLING_CODEGEN_SCHEDULE_ALTERNATIVES_H

#include "pooling/Codegen/Dialect/Codegen.h"

namespace mlir::pooling {

/// Returns valid schedules that may beat the one which the reduction `op` has,
/// the likeliest first: those that the cost model turned down, and then those
/// that differ from `op`'s in one number.
SmallVector<ScheduleAttr> listAlternativeSchedules(Operation *op);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_SCHEDULE_ALTERNATIVES_H
