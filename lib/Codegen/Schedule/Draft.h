//===- Draft.h - A schedule while it is being chosen ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCHEDULE_DRAFT_H
#define POOLING_LIB_CODEGEN_SCHEDULE_DRAFT_H

#include "pooling/Codegen/Analysis/ScheduleCheck.h"

namespace mlir::pooling {

/// Returns a size, or a typical one if it is dynamic.
int64_t estimate(const Index &size);

/// The fields of a `ScheduleAttr`, and what all targets ask in choosing them.
struct Draft {
  explicit Draft(const Pool &pool)
      : pool(&pool), innermost(pool.getInnermostDim()),
        tile(pool.dims.size(), 1) {}

  ScheduleAttr getAttr(Processor processor) const;

  const WindowAxis &getWindow(unsigned dim) const {
    return pool->dims[dim].window;
  }
  RowLayout getRow() const {
    return getRowLayout(*pool, laneUse == LaneUse::Outputs ? lanes : 1);
  }
  int64_t getNumTiles(unsigned dim) const;
  int64_t getTapBytes() const;
  /// Estimates of the number of tiles, and of the taps in one window.
  double countTiles() const;
  double countTaps() const;
  /// The number of windows over one input.
  double getOverlap() const;
  /// Whether lanes or threads may each fold a part of a window.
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
  /// The dimensions in the order in which a tile's windows are folded.
  SmallVector<unsigned> getFoldOrder() const;
  /// Sets the tile along `dims` to what minimises `getCost`.
  void searchTile(ArrayRef<unsigned> dims, function_ref<double()> getCost);

  const Pool *pool;
  unsigned innermost;
  SmallVector<int64_t> tile, task, box;
  int64_t lanes = 1, unroll = 0, prefetch = 0, block = 0, split = 1,
          splitStride = 1;
  LaneUse laneUse = LaneUse::Outputs;
  bool defersNaN = false, copiesPlanes = false, hasTwoPasses = false;
};

struct CpuTraits {
  int64_t vectorBits, numRegisters;
  bool hasNativeMaximum;
};

ScheduleAttr chooseCpuSchedule(const Pool &pool, CpuTraits cpu);
ScheduleAttr chooseCudaSchedule(const Pool &pool);

/// Give a CUDA draft with its lanes a box, or leave it and return false.
bool tryCopyingPlanes(Draft &draft);
bool tryTwoPasses(Draft &draft);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCHEDULE_DRAFT_H
