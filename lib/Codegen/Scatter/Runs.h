//===- Runs.h - Add a gradient's values to their sums -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A run decodes and checks some vectors of indices into a queue, from which a
// scalar loop scatters the values.
//
// Where many windows overlap, neighbours mostly have the same winner. So the
// run steps from each window to its neighbour along one dimension, and each
// lane adds up its values for as long as their target stays the same. Only the
// totals are scattered:
//
//   targets   7  7  7  9  9  12       for k windows over each input, about
//   values    a  b  c  d  e  f        2 / (k + 1) of the steps end a total
//   totals       a+b+c   d+e f
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCATTER_RUNS_H
#define POOLING_LIB_CODEGEN_SCATTER_RUNS_H

#include "Odometer.h"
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
  void startTask(const Sums &sums);
  void finishTask() const;
  /// Adds the values of the first `getWindowsAtOnce()` of `windows`, which are
  /// numbered in row-major order. Only the targets in the `band` of the result
  /// count, and their positions in `sums` start with it. The result is written
  /// next from `unwritten` on.
  void add(const IndexRange &windows, const IndexRange &band,
           const Index &unwritten, const Sums &sums) const;

  int64_t getLanes() const { return lanes; }
  Index getWindowsAtOnce() const { return distance * maxSteps; }
  const FlatMemRef &getIndices() const { return indices; }
  /// The most windows over one position.
  double getOverlap() const;

private:
  /// `steps` vectors from the window `first` on, each `distance` further. Only
  /// their `own` lanes count, and only their `live` lanes are windows.
  /// Null stands for all.
  struct Run {
    Index first, steps;
    /// Where the prefetches of the result would lie for window 0.
    Index ahead;
    Value own, live;
  };

  /// The targets of a vector as positions in the band, and which lie in it.
  struct Step {
    Index number;
    Value positions, counts, values;
  };
  using StepBody =
      function_ref<SmallVector<Value>(const Step &, ArrayRef<Value> carried)>;

  /// The elements of the result for each window, if they are few.
  int64_t getSpread() const;
  void chooseDistance();
  Value loadTargets(const Index &window, ArrayRef<Value> reading,
                    Value live) const;
  Value loadValues(const Index &window, Value live) const;
  void prefetch(const Run &run, const Index &window) const;
  /// Checks the indices of `run`, and calls `body` for each of its steps.
  SmallVector<Value> walk(const Run &run, const IndexRange &band,
                          ArrayRef<Value> inits, StepBody body) const;
  void scatterEach(const Run &run, const IndexRange &band,
                   const Sums &sums) const;
  void scatterTotals(const Run &run, const IndexRange &band,
                     const Sums &sums) const;
  void drainEnds(const Index &steps, const Sums &sums) const;

  ImplicitLocOpBuilder &b;
  const GradientScatter &scatter;
  TargetAttr target;
  int64_t lanes;
  VectorType targetType, sumType;
  FlatMemRef indices, result;
  DenseMap<Value, FlatMemRef> views;
  /// Whether lanes add up their values until their target changes.
  bool merges = false;
  Index distance;
  int64_t maxSteps;
  std::optional<Odometer> odometer;
  Odometer::Reading step;
  /// For each step of a run: its slots and terms, and if runs merge, a bit for
  /// each lane whose total is complete. Then the greatest targets of the task.
  std::optional<FlatMemRef> queuedSlots, queuedTerms, queuedEnds, greatest;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCATTER_RUNS_H
