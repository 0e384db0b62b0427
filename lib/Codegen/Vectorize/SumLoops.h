//===- SumLoops.h - Float sums whose error has a bound ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The relative error of a sum of terms with one sign is at most the unit
// roundoff times the most additions that any term goes through. So a tile has a
// budget of additions, which its unrolled taps, its lanes and its loops share.
// A loop that would exceed its share is strip-mined into blocks that each start
// from 0. If two levels of blocks are not enough, their sums are added with
// Kahan's compensation, whose error does not depend on their number.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_SUMLOOPS_H
#define POOLING_LIB_CODEGEN_VECTORIZE_SUMLOOPS_H

#include "../Builders/Loops.h"
#include "PartialReducer.h"

namespace mlir::pooling {

/// Returns how many unrolled terms may be added in a row.
int64_t getSumChainLength(const ScheduledPool &scheduled);

/// How the loop over one dimension's taps is strip-mined.
struct SumBlocks {
  /// The trip counts of the inner loops, outermost first.
  SmallVector<int64_t, 2> trips;
  /// Whether the outermost loop uses Kahan summation.
  bool compensates = false;
};

/// Shares the budget out among the loops of a tile.
struct SumPlan {
  /// If given, `numTaps` replaces the length of the windows.
  SumPlan(const ScheduledPool &scheduled, std::optional<int64_t> numTaps);

  /// One for each dimension, or none if one running sum is within the budget.
  SmallVector<SumBlocks> blocks;
  /// With dynamic windows, whether `shortBlocks` will do; otherwise null.
  Value isShort;
  SmallVector<SumBlocks> shortBlocks;
};

/// Builds the loops over one dimension's taps.
struct SumLoopBuilder {
  /// Returns `sums` plus what `body` adds up over [begins, ends). Sums may be
  /// null, both here and in `body`.
  SmallVector<Value> build(const SumBlocks &blocks, ArrayRef<Index> begins,
                           ArrayRef<Index> ends, ArrayRef<Value> sums) const;

  ImplicitLocOpBuilder &b;
  const PartialReducer &reducer;
  int64_t lanes;
  size_t numSums;
  int64_t step;
  LoopBody body;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_SUMLOOPS_H
