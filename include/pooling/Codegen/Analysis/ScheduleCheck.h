//===- ScheduleCheck.h - Whether a schedule fits a pool ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_ANALYSIS_SCHEDULECHECK_H
#define POOLING_CODEGEN_ANALYSIS_SCHEDULECHECK_H

#include "pooling/Codegen/Analysis/Pool.h"
#include "pooling/Codegen/Dialect/Codegen.h"

namespace mlir::pooling {

/// Whether the taps along `dim` are unrolled when `unroll` dimensions are.
bool isUnrolled(const Pool &pool, int64_t unroll, unsigned dim);

/// Returns the dimensions of `tile`, shortest first. A fold is repeated over
/// the halo of the dimensions after it, and a long one has the least halo for
/// its size.
SmallVector<unsigned> orderFolds(ArrayRef<int64_t> tile);

/// Whether a schedule that unrolls `unroll` dimensions may set `defer_nan`.
bool canDeferNaN(const Pool &pool, int64_t unroll);

/// Returns the schedule of `pool`, or reports why it cannot be carried out.
FailureOr<ScheduleAttr> getCheckedSchedule(const Pool &pool);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_ANALYSIS_SCHEDULECHECK_H
