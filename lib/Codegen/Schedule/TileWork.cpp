//===- TileWork.cpp - What a tile takes -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileWork.h"

#include "pooling/Codegen/Analysis/ScheduleCheck.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;

namespace {
/// The work along one line of a tile.
struct LineWork {
  double inputs, folds, outputs;
};
} // namespace

static double toReal(const Index &size) {
  return static_cast<double>(estimate(size));
}

/// Follows `SlidingTaps`: windows in a group share a pivot.
static LineWork estimateLine(const WindowAxis &window, double outputs,
                             bool sharesTaps) {
  double taps = toReal(window.kernel), stride = toReal(window.stride);
  if (!sharesTaps || window.dilation != 1 || stride >= taps)
    return {outputs * taps, outputs * (taps - 1), outputs};
  double groups = std::ceil(outputs / std::floor((taps - 1) / stride));
  double inputs = std::min((outputs - 1) * stride + taps,
                           std::max(toReal(window.inputSize), taps));
  return {inputs, groups * (taps - 1) + (outputs - groups) * (stride + 1),
          outputs};
}

/// Follows `Row`: whole chunks are fetched, and each fold comes with a shuffle.
static LineWork estimateRow(const WindowAxis &window, double outputs,
                            double lanes) {
  double taps = toReal(window.kernel), stride = toReal(window.stride);
  double vectors = outputs / lanes, halo = 0;
  if (outputs < toReal(window.outputSize))
    halo = std::ceil(std::max(toReal(window.extent()) - stride, 0.0) / lanes);
  double folds = vectors * (taps - 1);
  if (window.stride == 1 && window.dilation == 1)
    folds = std::min(folds, (vectors + halo) * std::ceil(std::log2(taps)));
  return {vectors * std::min(stride, lanes * taps) + halo, 2 * folds, vectors};
}

TileWork::TileWork(const Draft &draft) {
  const Pool &pool = *draft.pool;
  bool hasRow = draft.lanes > 1 && draft.laneUse == LaneUse::Outputs;
  double iterations = 1, inputsPerOutput = 1;
  for (unsigned dim : draft.getFoldOrder()) {
    WindowAxis window = draft.getWindow(dim);
    if (!isUnrolled(pool, draft.unroll, dim))
      iterations *= toReal(std::exchange(window.kernel, 1));
    double size = toReal(draft.tile[dim]),
           numTiles = toReal(draft.getNumTiles(dim));
    LineWork line = hasRow && dim == draft.innermost
                        ? estimateRow(window, size, toReal(draft.lanes))
                        : estimateLine(window, size, !pool.hasTables);

    // Folds along one dimension are repeated for the outputs of those before it
    // and the inputs of those after it.
    folds = folds * line.inputs + outputs * line.folds;
    if (!window.kernel.is(1))
      live = outputs * std::min(toReal(window.kernel) + 1, line.inputs);
    loads *= line.inputs;
    outputs *= line.outputs;
    overrun *= numTiles * size / toReal(window.outputSize);
    inputsPerOutput *= toReal(window.inputSize) / toReal(window.outputSize);
    if (dim < pool.getLastPooledDim())
      rows *= line.inputs;
    if (numTiles == 1)
      continue;
    double pads = toReal(window.low + window.high + 1) - 1;
    guardedShare += (1 - guardedShare) * std::min(pads / line.inputs, 1.0);
    if (dim < pool.getLastPooledDim())
      rowOverlap *= std::max(line.inputs / (size * toReal(window.stride)), 1.0);
  }

  // A step of an argmax is a comparison and two selections.
  if (!pool.combiner)
    folds = 3 * outputs * draft.countTaps() / iterations;
  else if (iterations > 1)
    folds += outputs;
  unrolledLoads = loads;
  loads *= iterations;
  folds *= iterations;
  streamed = std::min(outputs * inputsPerOutput, loads) + outputs;
}
