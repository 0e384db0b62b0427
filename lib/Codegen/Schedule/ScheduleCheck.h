//===- ScheduleCheck.h - Whether a schedule fits a pool ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCHEDULE_SCHEDULECHECK_H
#define POOLING_LIB_CODEGEN_SCHEDULE_SCHEDULECHECK_H

#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Codegen/Match/Pool.h"

namespace mlir::pooling {

/// Whether the taps along `dim` are unrolled when `unroll` dimensions are.
bool isUnrolled(const Pool &pool, int64_t unroll, unsigned dim);

/// Returns the dimensions of `tile`, shortest first, but `laneDim` last. Each
/// one's reduction is repeated over the halo of the dimensions after it, and a
/// long one has the least halo for its size.
SmallVector<unsigned> orderReductions(ArrayRef<int64_t> tile,
                                      std::optional<unsigned> laneDim = {});

/// How the lanes of a vector of outputs lie in the tensor.
struct RowLayout {
  unsigned dim;
  /// If above 1, the next dimension has this size, which is less than a vector.
  /// Lanes then run through it and on along `dim`.
  int64_t pixelSize = 1;
};
RowLayout getRowLayout(const Pool &pool, int64_t outputLanes,
                       TargetAttr target);

/// Whether `target`, which has no maximum of f16 and bf16, compares 16-bit
/// integers that are ordered as those floats are.
inline bool usesIntegerKeys(const Pool &pool, TargetAttr target) {
  return pool.combiner && pool.combiner->isHalfExtremum() &&
         !target.getHalfMax();
}

/// Whether long windows of f32 do the same, where NaN is not deferred. Their
/// terms are combined so often that this beats a maximum of three instructions.
inline bool usesKeysIfLong(const Pool &pool, TargetAttr target) {
  return pool.combiner && pool.combiner->propagatesNaN() &&
         pool.combiner->term.getType().isF32() && !target.getNanMax();
}

/// Returns the only dimension along which windows have several taps, if they
/// are not unrolled and overlap. A CPU then loops over just the taps that all
/// windows of a tile hold, and unrolls their ends.
std::optional<unsigned> findLongDim(const Pool &pool, int64_t unroll);
std::optional<unsigned> findLongDim(const Pool &pool, ScheduleAttr schedule,
                                    TargetAttr target);

/// Whether tiles come in boxes that share the middle of their long windows.
inline bool sharesMiddles(ScheduleAttr schedule) {
  return !schedule.getBox().empty() && !schedule.getTwoPasses() &&
         !schedule.getCopyPlanes();
}

/// Whether a schedule that unrolls `unroll` dimensions may set `defer_nan`.
bool canDeferNaN(const Pool &pool, int64_t unroll,
                 std::optional<unsigned> longDim = {});

/// Returns the target around `op`, or the default one for its schedule.
TargetAttr getScheduleTarget(Operation *op);

/// Reports why `target` cannot carry `schedule` out on `pool`. With `isSweep`,
/// `pool` is one half of the pool that the schedule is for.
LogicalResult checkSchedule(const Pool &pool, ScheduleAttr schedule,
                            TargetAttr target, bool isSweep = false);
/// Returns the schedule that `pool` has, if it passes that check.
FailureOr<ScheduleAttr> getCheckedSchedule(const Pool &pool, TargetAttr target,
                                           bool isSweep = false);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCHEDULE_SCHEDULECHECK_H
