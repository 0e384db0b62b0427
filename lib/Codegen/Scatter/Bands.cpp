//===- Bands.cpp - The part of a gradient that one thread owns ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Bands.h"

#include "../Builders/Loops.h"
#include "LaneBody.h"
#include "Runs.h"
#include "pooling/Codegen/Match/Pool.h"

using namespace mlir;
using namespace mlir::pooling;

/// Planes are split until there are about this many bands. Two bands both read
/// the windows over their border, so each is several windows high.
static constexpr int64_t kWantedBands = 32, kMinWindowsHigh = 6;
/// Fewer elements are not worth waking a thread for.
static constexpr int64_t kMinTaskElements = 32768;
/// Each task may need a ring in the workspace, which it must first clear.
static constexpr int64_t kMaxTasks = 64, kMinRingUses = 4;

namespace {
class Bands {
public:
  Bands(ImplicitLocOpBuilder &b, const GradientScatter &scatter,
        TargetAttr target, Value memref);
  void build();

private:
  void buildBand(const Index &plane, const IndexRange &band);
  /// Stores the sums at `position` of a band that starts at `origin` of the
  /// result: a whole vector, or else `count` lanes. Sums in place start from 0.
  void store(const Index &origin, const Index &position, const Index &count);
  /// Gives `index` an op of its own, so that maps which use it stay short.
  Index pin(const Index &index) { return {b, index.getFoldResult(b)}; }

  ImplicitLocOpBuilder &b;
  const GradientScatter &scatter;
  TargetAttr target;
  FlatMemRef result;
  /// What an epilogue reads besides the sums.
  DenseMap<Value, FlatMemRef> views;
  Runs runs;
  int64_t lanes;
  /// The windows along the first pooled dimension.
  WindowAxis rows;
  Index rowSize, planeSize;
  std::optional<Sums> sums;
};
} // namespace

Bands::Bands(ImplicitLocOpBuilder &b, const GradientScatter &scatter,
             TargetAttr target, Value memref)
    : b(b), scatter(scatter), target(target), result(b, target, memref),
      runs(b, scatter, target, result), lanes(runs.getLanes()),
      rows(scatter.windows[scatter.firstAxis]) {
  rows.inputSize = result.getSize(scatter.firstAxis);
  rows.outputSize = runs.getSize(scatter.firstAxis);
  rowSize = max(result.getStride(scatter.firstAxis), 1);
  planeSize = pin(result.getStride(scatter.firstAxis) * rows.inputSize);
  if (linalg::GenericOp last = scatter.getEpilogue())
    for (Value input : last.getInputs())
      if (skipCasts(input) != scatter.sums)
        views.try_emplace(input, viewForLoops(b, target, input));
}

void Bands::store(const Index &origin, const Index &position,
                  const Index &count) {
  Value value =
      sums->areInPlace()
          ? arith::ConstantOp::create(
                b, b.getZeroAttr(getLanesType(result.getElementType(), lanes)))
          : sums->take(position);
  if (linalg::GenericOp last = scatter.getEpilogue()) {
    Mask live;
    if (!count.is(lanes))
      live.perLane = buildFirstLanes(b, count, lanes, /*bits=*/32);
    value = computeOnLanes(b, last, lanes, /*loops=*/{}, [&](OpOperand &input) {
      auto view = views.find(input.get());
      return view == views.end()
                 ? value
                 : view->second.load(origin + position, lanes, live);
    });
  }
  result.store(value, origin + position, count);
}

void Bands::buildBand(const Index &plane, const IndexRange &band) {
  SmallVector<Index> planeSizes, coordinates;
  for (unsigned dim : llvm::seq(scatter.firstAxis))
    planeSizes.push_back(result.getSize(dim));
  if (!planeSizes.empty())
    coordinates = delinearize(b, plane, planeSizes);
  Index origin = plane * planeSize + band.begin, size = band.end - band.begin;
  Index first = rows.outputsSpanning(floorDiv(band.begin, rowSize)).begin;
  Index end = rows.outputsSpanning(floorDiv(band.end - 1, rowSize)).end;

  auto storeTail = [&] {
    Index whole = floorDiv(size, lanes) * lanes;
    buildIf(b, size - whole - 1, [&] { store(origin, whole, size - whole); });
  };
  sums->startBand(origin);
  if (sums->areInPlace())
    storeTail();

  // A round stores the sums that lie before its windows, or clears those in
  // place up to their end. One more round does the rest.
  int64_t atOnce = runs.getRowsAtOnce();
  Index rounds = ceilDiv(max(end - first, 0), atOnce);
  auto buildRound = [&](const Index &round, ArrayRef<Value> stored) {
    Index next = first + round * atOnce;
    Index row = rows.start(next) + (sums->areInPlace() ? rows.span(atOnce) : 0);
    Index limit = min(row, rows.inputSize) * rowSize - band.begin +
                  (sums->areInPlace() ? lanes - 1 : 0);
    Index isLast = max(round - rounds + 1, 0);
    Index vectors = floorDiv(min(max(limit, isLast * size), size), lanes);
    buildLoop(b, Index(b, stored[0]), vectors, [&](const Index &vector) {
      store(origin, vector * lanes, lanes);
    });
    IndexRange windows{next, min(next + atOnce, end)};
    buildIf(b, windows.end - windows.begin - 1,
            [&] { runs.add(coordinates, windows, band, *sums); });
    return SmallVector<Value>{vectors.getValue(b)};
  };
  buildLoop(b, Index(0), rounds + 1, /*step=*/1, Index(0).getValue(b),
            buildRound);
  if (!sums->areInPlace())
    storeTail();
}

void Bands::build() {
  Index planes = 1;
  for (unsigned dim : llvm::seq(scatter.firstAxis))
    planes = pin(planes * result.getSize(dim));
  Index parts = min(floorDiv(kWantedBands, max(planes, 1)),
                    floorDiv(planeSize, kMinTaskElements));
  parts = min(parts, floorDiv(rows.inputSize, rows.kernel * kMinWindowsHigh));
  Index bandSize =
      max(ceilDiv(ceilDiv(planeSize, max(parts, 1)), lanes) * lanes, lanes);
  Index perPlane = pin(ceilDiv(planeSize, bandSize));
  Index count = pin(planes * perPlane);

  double overlap = 1;
  for (const WindowAxis &window : scatter.windows)
    overlap *=
        static_cast<double>(ceilDiv(window.kernel, window.stride).getStatic());
  Index underWindows =
      min(rows.span(runs.getRowsAtOnce()), rows.inputSize) * rowSize + lanes;
  bool isInPlace = Sums::arePlain(overlap) && !scatter.getEpilogue();
  Index ringSize = isInPlace ? 0 : min(underWindows, bandSize);
  Index perTask =
      max(ceilDiv(max(ringSize * kMinRingUses, kMinTaskElements), bandSize),
          ceilDiv(count, kMaxTasks));
  Index tasks = pin(ceilDiv(count, perTask));
  if (isInPlace)
    sums.emplace(b, result);
  else
    sums.emplace(b, target, getElementTypeOrSelf(scatter.sums), overlap,
                 ringSize, tasks, lanes);

  buildParallel(b, tasks, [&](ArrayRef<Index> task) {
    sums->startTask(task.front());
    runs.startTask();
    Index begin = task.front() * perTask;
    buildLoop(b, begin, {begin + perTask, count}, [&](const Index &number) {
      SmallVector<Index> place = delinearize(b, number, {planes, perPlane});
      Index start = place[1] * bandSize;
      buildBand(place[0], {start, min(start + bandSize, planeSize)});
    });
    runs.finishTask();
  });
}

void pooling::buildBands(ImplicitLocOpBuilder &b,
                         const GradientScatter &scatter, TargetAttr target,
                         Value result) {
  Bands(b, scatter, target, result).build();
}
