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

/// Returns the dimensions of `tile`, shortest first, but `laneDim` last. A fold
/// is repeated over the halo of the dimensions after it, and a long one has the
/// least halo for its size.
SmallVector<unsigned> orderFolds(ArrayRef<int64_t> tile,
                                 std::optional<unsigned> laneDim = {});

/// How the lanes of a vector of outputs lie in the tensor.
struct RowLayout {
  unsigned dim;
  /// If above 1, the next dimension has this size, which is less than a vector.
  /// Lanes then run through it and on along `dim`.
  int64_t pixelSize = 1;
};
RowLayout getRowLayout(const Pool &pool, int64_t cpuLanes);
RowLayout getRowLayout(const Pool &pool, ScheduleAttr schedule);

/// Whether a CPU whose vectors hold `lanes` of `element` can be expected to
/// mask their loads and stores: AVX does for 32 bits and more, and AVX-512 for
/// all.
inline bool hasCheapMasks(Type element, int64_t lanes) {
  int64_t bits = getBitWidth(element);
  return bits * lanes >= (bits >= 32 ? 256 : 512);
}

/// Returns the only dimension along which windows have several taps, if they
/// are not unrolled and overlap. A CPU then loops over just the taps that all
/// windows of a tile hold, and unrolls their ends.
std::optional<unsigned> findLongDim(const Pool &pool, int64_t unroll);
std::optional<unsigned> findLongDim(const Pool &pool, ScheduleAttr schedule);

/// Whether a schedule that unrolls `unroll` dimensions may set `defer_nan`.
bool canDeferNaN(const Pool &pool, int64_t unroll,
                 std::optional<unsigned> longDim = {});

/// Returns the schedule of `pool`, or reports why it cannot be carried out.
FailureOr<ScheduleAttr> getCheckedSchedule(const Pool &pool);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_ANALYSIS_SCHEDULECHECK_H
