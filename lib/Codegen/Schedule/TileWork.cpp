//===- TileWork.cpp - What a tile takes -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileWork.h"

#include "ScheduleCheck.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;

namespace {
/// The work along one line of a tile.
struct LineWork {
  double inputs, combines, outputs;
};
} // namespace

static double toReal(const Index &size) {
  return static_cast<double>(estimateSize(size));
}

/// Follows `SharedTaps`: windows in a group share a pivot.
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

/// Follows `RowShuffler`: whole chunks are fetched, and each combine comes with
/// a shuffle.
static LineWork estimateRow(const WindowAxis &window, double outputs,
                            double lanes) {
  double taps = toReal(window.kernel), stride = toReal(window.stride);
  double vectors = outputs / lanes, halo = 0;
  if (outputs < toReal(window.outputSize))
    halo = std::ceil(std::max(toReal(window.extent()) - stride, 0.0) / lanes);
  double combines = vectors * (taps - 1);
  if (window.stride == 1 && window.dilation == 1)
    combines =
        std::min(combines, (vectors + halo) * std::ceil(std::log2(taps)));
  return {vectors * std::min(stride, lanes * taps) + halo, 2 * combines,
          vectors};
}

TileWork::TileWork(const Candidate &candidate) {
  const Pool &pool = *candidate.pool;
  bool hasRow = candidate.lanes > 1 && candidate.laneUse == LaneUse::Outputs;
  double iterations = 1, inputsPerOutput = 1;
  for (unsigned dim : candidate.getReductionOrder()) {
    WindowAxis window = candidate.getWindow(dim);
    if (!isUnrolled(pool, candidate.unroll, dim))
      iterations *= toReal(std::exchange(window.kernel, 1));
    double size = toReal(candidate.tile[dim]),
           numTiles = toReal(candidate.getNumTiles(dim));
    LineWork line = hasRow && dim == candidate.innermost
                        ? estimateRow(window, size, toReal(candidate.lanes))
                        : estimateLine(window, size, !pool.hasTables);

    // Combines along one dimension are repeated for the outputs of those before
    // it and the inputs of those after it.
    combines = combines * line.inputs + outputs * line.combines;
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
    combines = 3 * outputs * candidate.countTaps() / iterations;
  else if (iterations > 1)
    combines += outputs;
  unrolledLoads = loads;
  loads *= iterations;
  combines *= iterations;
  streamed = std::min(outputs * inputsPerOutput, loads) + outputs;
}
