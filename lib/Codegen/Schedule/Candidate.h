//===- Candidate.h - A schedule while it is being chosen --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCHEDULE_CANDIDATE_H
#define POOLING_LIB_CODEGEN_SCHEDULE_CANDIDATE_H

#include "ScheduleCheck.h"

namespace mlir::pooling {

/// Returns a size, or a typical one if it is dynamic.
int64_t estimateSize(const Index &size);

/// The choices that an estimate makes, and that a measurement may overrule.
enum class Decision {
  None,
  TwoSweeps,
  LongWindows,
  LanesOverTaps,
  UnrollAny,
  UnrollAll,
  WidestVectors,
  Prefetch,
  Threads,
  Teams,
  CopyPlanes,
  Last = CopyPlanes
};

/// A schedule that is being chosen: the fields of a `ScheduleAttr`, and what
/// all targets ask in choosing them.
struct Candidate {
  Candidate(const Pool &pool, TargetAttr target)
      : pool(&pool), target(target), innermost(pool.getInnermostDim()),
        tile(pool.dims.size(), 1) {}
  Candidate(const Pool &pool, TargetAttr target, ScheduleAttr schedule);

  ScheduleAttr getAttr() const;
  /// Reports a field that is out of range, and then returns null.
  ScheduleAttr getCheckedAttr() const;

  /// Returns `estimate`, or the opposite for the decision that is overruled.
  bool decide(Decision decision, bool estimate) const {
    return estimate != (decision == overruled);
  }

  const WindowAxis &getWindow(unsigned dim) const {
    return pool->dims[dim].window;
  }
  RowLayout getRow() const {
    return getRowLayout(*pool, laneUse == LaneUse::Outputs ? lanes : 1, target);
  }
  int64_t getNumTiles(unsigned dim) const;
  int64_t getTapBytes() const;
  /// Estimates of the number of tiles, and of the taps in one window.
  double countTiles() const;
  double countTaps() const;
  /// The number of windows over one input.
  double getOverlap() const;
  /// Whether lanes or threads may each reduce a part of a window.
  bool canDivideWindows() const {
    return pool->combiner && pool->canSkipPadding;
  }
  bool hasTapLoops() const;
  /// Whether the windows change from one output to the next along `dim`.
  bool tablesVaryAlong(unsigned dim) const;

  /// Unrolls dimensions from the inside out, up to `maxTaps` in all and
  /// `maxTapsPerDim` along each.
  void unrollUpTo(int64_t maxTaps, int64_t maxTapsPerDim);
  /// Sets the tile along `dim` to at most about `size`, in whole vectors, and
  /// no larger than it takes to need as few tiles.
  void setEvenTile(unsigned dim, int64_t size);
  /// The dimensions in the order in which a tile's windows are reduced.
  SmallVector<unsigned> getReductionOrder() const;
  /// Sets the tile along `dims` to what minimises `getCost`.
  void searchTile(ArrayRef<unsigned> dims, function_ref<double()> getCost);

  const Pool *pool;
  TargetAttr target;
  /// Why this way of computing was taken, and what it beat.
  std::string reason;
  Decision overruled = Decision::None;
  /// The tiles that came next in the last search, cheapest first.
  SmallVector<SmallVector<int64_t>, 0> rivalTiles;
  unsigned innermost;
  SmallVector<int64_t> tile, task, box;
  int64_t lanes = 1, unroll = 0, prefetch = 0, block = 0, split = 1,
          splitStride = 1;
  LaneUse laneUse = LaneUse::Outputs;
  bool defersNaN = false, copiesPlanes = false, hasTwoSweeps = false;
};

/// The schedule may be invalid if a decision is `overruled`.
Candidate chooseCpuSchedule(const Pool &pool, TargetAttr target,
                            Decision overruled = Decision::None);
Candidate chooseGpuSchedule(const Pool &pool, TargetAttr target,
                            Decision overruled = Decision::None);
inline Candidate chooseSchedule(const Pool &pool, TargetAttr target,
                                Decision overruled = Decision::None) {
  return target.isGpu() ? chooseGpuSchedule(pool, target, overruled)
                        : chooseCpuSchedule(pool, target, overruled);
}

/// Give a GPU's candidate with its lanes a box, or leave it and return false.
bool tryCopyingPlanes(Candidate &candidate);
bool tryGpuSweeps(Candidate &candidate);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCHEDULE_CANDIDATE_H
