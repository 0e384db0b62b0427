//===- CpuSchedule.h - The parts of a CPU's choice --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCHEDULE_CPUSCHEDULE_H
#define POOLING_LIB_CODEGEN_SCHEDULE_CPUSCHEDULE_H

#include "Candidate.h"

#include "Staging.h"

namespace mlir::pooling {

/// Windows that are reduced tap by tap are unrolled up to this size.
inline constexpr int64_t kMaxSequentialTaps = 32;
/// Separable ones share work only where they are unrolled, so they go further
/// if enough of them lie over an input.
inline constexpr double kMinOverlap = 3;
inline constexpr int64_t kMaxSeparableTaps = 256, kMaxTapsPerDim = 128;

/// Returns the tensor that `tensor` is a slice of, or else `tensor`.
Value skipSlices(Value tensor);

/// Whether the input is small enough to be in a core's own cache. A slice is
/// taken for a host's tile, and so counts with the rest of its tensor.
bool isCached(const Candidate &candidate);
bool fitsLastCache(const Candidate &candidate);
/// Whether it stays there while the other cores are busy too.
bool fitsOwnShareOfLastCache(const Candidate &candidate);
/// Returns the operations that functions such as `exp` add to each load.
double countMathOps(const Pool &pool);
/// Returns the time for each vector of outputs, in vector operations.
double estimateCpuTime(const Candidate &candidate);

/// Sets the prefetch distance and the tasks that suit the candidate's tile.
void distributeCpuTiles(Candidate &candidate);

/// Each gives a candidate with its lanes a tile and unrolls it, or else leaves
/// it and returns false.
bool tryLongWindows(Candidate &candidate);
bool tryCpuSweeps(Candidate &candidate);
bool tryRepeatingTables(Candidate &candidate);
bool trySelections(Candidate &candidate);
bool tryNearWindows(Candidate &candidate);
bool tryCostlyTerms(Candidate &candidate);

/// Completes a candidate whose pool says that it has small planes, given the
/// `lanes` of a register, or else leaves it and returns false.
bool tryShortRows(Candidate &candidate, int64_t lanes);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCHEDULE_CPUSCHEDULE_H
