//===- Runs.h - Add a gradient's values to their sums -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Where windows overlap, neighbours mostly have the same winner. So a vector of
// windows runs along one dimension, and each lane adds up its values for as
// long as their target stays the same. Only the totals are scattered, one by
// one:
//
//   targets   7  7  7  9  9  12       for k windows over each input, about
//   values    a  b  c  d  e  f        2 / (k + 1) of the steps end a total
//   totals       a+b+c   d+e f
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCATTER_RUNS_H
#define POOLING_LIB_CODEGEN_SCATTER_RUNS_H

#include "Scatter.h"
#include "Sums.h"

namespace mlir::pooling {

/// Adds the values of a gradient to their sums, run by run.
class Runs {
public:
  Runs(ImplicitLocOpBuilder &b, const GradientScatter &scatter,
       TargetAttr target, const FlatMemRef &result);

  /// Builds what a task needs before and after its runs. The latter reports a
  /// bad index.
  void startTask();
  void finishTask() const;
  /// Adds the values of the windows `rows`, along the first pooled dimension,
  /// of the plane at `plane`. Only the targets in `band` count, and their
  /// positions in `sums` start with it.
  void add(ArrayRef<Index> plane, const IndexRange &rows,
           const IndexRange &band, const Sums &sums) const;

  int64_t getLanes() const { return lanes; }
  /// How many such rows are best added at once.
  int64_t getRowsAtOnce() const;
  /// The number of windows along `dim`.
  const Index &getSize(unsigned dim) const { return indices.getSize(dim); }

private:
  /// Up to `kMaxSteps` vectors from `origin` on, each `step` further along
  /// `runDim`. `live` has the lanes inside the row, or is null for all.
  struct Run {
    SmallVector<Index> origin;
    Index steps;
    Value live;
  };
  using RunBody = function_ref<void(const Run &)>;

  void chooseLanes();
  void chooseRuns();
  /// These count channels along `laneDim`.
  Index getLength(unsigned dim) const {
    return getSize(dim) * (dim == laneDim ? pixelSize : 1);
  }
  Index getOffset(ArrayRef<Index> position) const;
  void forEachRun(Run run, ArrayRef<IndexRange> box, unsigned dim,
                  RunBody body) const;
  Value loadTargets(ArrayRef<Index> position, Value live) const;
  Value loadValues(ArrayRef<Index> position, Value live) const;
  void prefetch(SmallVector<Index> position) const;
  void merge(const Run &run, const IndexRange &band, const Sums &sums) const;
  void queue(const Index &step, Value slots, Value totals, Value ends) const;
  void drain(const Index &steps, const Sums &sums) const;

  ImplicitLocOpBuilder &b;
  const GradientScatter &scatter;
  TargetAttr target;
  Type targetType, sumType;
  FlatMemRef indices, result;
  DenseMap<Value, FlatMemRef> views;
  /// The dimensions along which the lanes lie, and along which a run goes.
  unsigned laneDim, runDim;
  int64_t lanes, step, maxSteps;
  /// If more than 1, the lanes span pixels of this many channels, and positions
  /// along `laneDim` count channels.
  int64_t pixelSize = 1;
  /// For each step of a run: the slots and totals before it, and a bit for each
  /// lane whose total is complete. Then the greatest targets of the task.
  std::optional<FlatMemRef> queuedSlots, queuedTotals, queuedEnds, greatest;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCATTER_RUNS_H
