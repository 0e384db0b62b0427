//===- ScheduledPool.h - What the tiles of a pool share ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCHEDULE_SCHEDULEDPOOL_H
#define POOLING_LIB_CODEGEN_SCHEDULE_SCHEDULEDPOOL_H

#include "ScheduleCheck.h"

namespace mlir::pooling {

/// What all tiles of a pool share, whether they are being cut or vectorised.
struct ScheduledPool {
  /// Computes the dynamic sizes just before the pool's reduction.
  ScheduledPool(ImplicitLocOpBuilder &b, const Pool &pool,
                ScheduleAttr schedule, TargetAttr target, RowLayout row);

  bool isUnrolled(unsigned dim) const;
  /// The number of outputs after which the tables along `dim` repeat, if tiles
  /// can rely on that, or else 0.
  int64_t getPeriod(unsigned dim) const;
  /// The outputs along `dim` all of whose taps are valid.
  IndexRange getInterior(unsigned dim) const;
  /// The positions, valid or not, that `count` outputs from `first` on read.
  IndexRange getReach(unsigned dim, const Index &first, int64_t count) const;

  ImplicitLocOpBuilder &b;
  const Pool &pool;
  ScheduleAttr schedule;
  TargetAttr target;
  RowLayout row;
  /// Counts as unrolled, though a loop reduces the middle of its windows.
  std::optional<unsigned> longDim;
  /// The pool's windows, with values for their dynamic sizes.
  SmallVector<WindowAxis, 0> windows;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCHEDULE_SCHEDULEDPOOL_H
