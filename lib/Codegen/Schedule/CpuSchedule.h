//===- CpuSchedule.h - The parts of a CPU's choice --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCHEDULE_CPUSCHEDULE_H
#define POOLING_LIB_CODEGEN_SCHEDULE_CPUSCHEDULE_H

#include "Draft.h"

#include "pooling/Codegen/Analysis/Box.h"

namespace mlir::pooling {

/// Windows that are folded tap by tap are unrolled up to this size.
inline constexpr int64_t kMaxSequentialTaps = 32;
/// Separable ones share work only where they are unrolled, so they go further
/// if enough of them lie over an input.
inline constexpr double kMinOverlap = 3;
inline constexpr int64_t kMaxSeparableTaps = 256, kMaxTapsPerDim = 128;

/// Whether the input is small enough to be in a core's own cache.
bool isCached(const Draft &draft);
bool fitsLastCache(const Draft &draft);
/// Returns the time for each vector of outputs, in vector operations.
double estimateCpuTime(const Draft &draft);

/// Each gives a draft with its lanes a tile and unrolls it, or else leaves it
/// and returns false.
bool tryLongWindows(Draft &draft);
bool tryTwoCpuPasses(Draft &draft);
bool tryRepeatingTables(Draft &draft);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCHEDULE_CPUSCHEDULE_H
