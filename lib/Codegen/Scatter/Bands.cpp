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
  /// Builds the band that has the same `part` of each of `ownPlanes`.
  void buildBand(const IndexRange &ownPlanes, const IndexRange &part);
  /// Returns the row of the result, counted through all planes, that lies
  /// `reach` after the start of `window`.
  Index getRowReached(const Index &window, const Index &reach);
  /// Returns the most rows of the result that the windows of a round span.
  Index countRowsInUse(const Index &planesPerBand) const;
  /// Stores the sums at `position` of a band that starts at `origin` of the
  /// result: a whole vector, or else `count` lanes. Sums in place start from 0.
  void store(const Index &origin, const Index &position, const Index &count);
  /// Gives `index` an op of its own, so that maps which use it stay short.
  Index pin(const Index &index) { return {b, index.getFoldResult(b)}; }

  ImplicitLocOpBuilder &b;
  const GradientScatter &scatter;
  TargetAttr target;
  FlatMemRef result;
  linalg::GenericOp epilogue;
  /// What the epilogue reads besides the sums.
  DenseMap<Value, FlatMemRef> views;
  Runs runs;
  int64_t lanes;
  /// The windows along the first pooled dimension.
  WindowAxis rows;
  Index rowSize, windowsPerRow, planeSize, planes = 1;
  std::optional<Sums> sums;
};
} // namespace

Bands::Bands(ImplicitLocOpBuilder &b, const GradientScatter &scatter,
             TargetAttr target, Value memref)
    : b(b), scatter(scatter), target(target), result(b, target, memref),
      epilogue(scatter.getEpilogue()), runs(b, scatter, target, result),
      lanes(runs.getLanes()), rows(scatter.windows[scatter.firstAxis]) {
  rows.inputSize = result.getSize(scatter.firstAxis);
  rows.outputSize = runs.getIndices().getSize(scatter.firstAxis);
  windowsPerRow = max(runs.getIndices().getStride(scatter.firstAxis), 1);
  rowSize = max(result.getStride(scatter.firstAxis), 1);
  planeSize = pin(result.getStride(scatter.firstAxis) * rows.inputSize);
  for (unsigned dim : llvm::seq(scatter.firstAxis))
    planes = pin(planes * result.getSize(dim));
  if (epilogue)
    for (Value input : epilogue.getInputs())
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
  if (epilogue && !sums->areInPlace()) {
    Mask live;
    if (!count.is(lanes))
      live.perLane = buildFirstLanes(b, count, lanes, /*bits=*/32);
    value =
        computeOnLanes(b, epilogue, lanes, /*loops=*/{}, [&](OpOperand &input) {
          auto view = views.find(input.get());
          return view == views.end()
                     ? value
                     : view->second.load(origin + position, lanes, live);
        });
  }
  result.store(value, origin + position, count);
}

Index Bands::getRowReached(const Index &window, const Index &reach) {
  SmallVector<Index> place =
      delinearize(b, max(window, 0), {planes, rows.outputSize, windowsPerRow});
  return place[0] * rows.inputSize +
         min(max(rows.start(place[1]) + reach, 0), rows.inputSize);
}

void Bands::buildBand(const IndexRange &ownPlanes, const IndexRange &part) {
  Index lastPlane = ownPlanes.end - 1;
  Index origin = pin(ownPlanes.begin * planeSize + part.begin);
  Index size = pin(lastPlane * planeSize + part.end - origin);
  Index first =
      pin((ownPlanes.begin * rows.outputSize +
           rows.outputsSpanning(floorDiv(part.begin, rowSize)).begin) *
          windowsPerRow);
  Index end = pin((lastPlane * rows.outputSize +
                   rows.outputsSpanning(floorDiv(part.end - 1, rowSize)).end) *
                  windowsPerRow);

  auto storeTail = [&] {
    Index whole = floorDiv(size, lanes) * lanes;
    buildIf(b, size - whole - 1, [&] { store(origin, whole, size - whole); });
  };
  sums->startBand(origin);
  if (sums->areInPlace())
    storeTail();

  // A round stores the sums that lie before its windows, or clears those in
  // place up to their end. One more round does the rest.
  Index atOnce = runs.getWindowsAtOnce();
  Index rounds = ceilDiv(max(end - first, 0), atOnce);
  auto buildRound = [&](const Index &round, ArrayRef<Value> stored) {
    Index next = first + round * atOnce;
    IndexRange windows{next, min(next + atOnce, end)};
    Index limit =
        sums->areInPlace()
            ? getRowReached(windows.end - 1, rows.extent()) * rowSize + lanes -
                  1
            : getRowReached(windows.begin, 0) * rowSize;
    Index isLast = max(round - rounds + 1, 0);
    Index vectors =
        floorDiv(min(max(limit - origin, isLast * size), size), lanes);
    buildLoop(b, Index(b, stored[0]), vectors, [&](const Index &vector) {
      store(origin, vector * lanes, lanes);
    });
    buildIf(b, windows.end - windows.begin - 1, [&] {
      runs.add({next, end}, {origin, origin + size}, origin + vectors * lanes,
               *sums);
    });
    return SmallVector<Value>{vectors.getValue(b)};
  };
  buildLoop(b, Index(0), rounds + 1, /*step=*/1, Index(0).getValue(b),
            buildRound);
  if (!sums->areInPlace())
    storeTail();
}

/// A round's last window lies up to `steps` rows of windows after its first.
/// Each step goes a stride on. One into the next plane also passes the rows
/// that are left of its own.
Index Bands::countRowsInUse(const Index &planesPerBand) const {
  Index steps = ceilDiv(runs.getWindowsAtOnce(), windowsPerRow);
  Index planesLeft =
      min(ceilDiv(steps, max(rows.outputSize, 1)), planesPerBand - 1);
  return rows.span(steps + 1) +
         planesLeft * max(rows.inputSize - rows.start(rows.outputSize), 0);
}

/// Whether `op` only narrows a float, and so leaves 0 as it is.
static bool isTruncation(linalg::GenericOp op) {
  Block *body = op.getBody();
  auto narrowing = dyn_cast<arith::TruncFOp>(body->front());
  return narrowing && !narrowing.getRoundingmode() &&
         op.getNumDpsInputs() == 1 &&
         narrowing.getIn() == body->getArgument(0) &&
         body->back().getOperand(0) == narrowing.getResult();
}

void Bands::build() {
  Index parts = min(floorDiv(kWantedBands, max(planes, 1)),
                    floorDiv(planeSize, kMinTaskElements));
  parts = min(parts, floorDiv(rows.inputSize, rows.extent() * kMinWindowsHigh));
  Index partSize =
      max(ceilDiv(ceilDiv(planeSize, max(parts, 1)), lanes) * lanes, lanes);
  Index perPlane = pin(ceilDiv(planeSize, partSize));
  Index planesPerBand = pin(ceilDiv(kMinTaskElements, max(planeSize, 1)));
  Index groups = pin(ceilDiv(planes, planesPerBand));
  Index count = pin(groups * perPlane), bandSize = partSize * planesPerBand;

  double overlap = runs.getOverlap();
  bool isInPlace = Sums::arePlain(overlap) &&
                   (!epilogue || (overlap == 1 && isTruncation(epilogue)));
  Index ringSize =
      isInPlace
          ? 0
          : min(countRowsInUse(planesPerBand) * rowSize + lanes, bandSize);
  Index perTask =
      max(ceilDiv(max(ringSize * kMinRingUses, kMinTaskElements), bandSize),
          ceilDiv(count, kMaxTasks));
  Index tasks = pin(ceilDiv(count, perTask));
  if (isInPlace)
    sums.emplace(b, result, overlap);
  else
    sums.emplace(b, target, getElementTypeOrSelf(scatter.sums), overlap,
                 ringSize, tasks, lanes);

  buildParallel(b, tasks, [&](ArrayRef<Index> task) {
    sums->startTask(task.front());
    runs.startTask(*sums);
    Index begin = task.front() * perTask;
    buildLoop(b, begin, {begin + perTask, count}, [&](const Index &number) {
      SmallVector<Index> place = delinearize(b, number, {groups, perPlane});
      Index plane = place[0] * planesPerBand, start = place[1] * partSize;
      buildBand({plane, min(plane + planesPerBand, planes)},
                {start, min(start + partSize, planeSize)});
    });
    runs.finishTask();
  });
}

void pooling::buildBands(ImplicitLocOpBuilder &b,
                         const GradientScatter &scatter, TargetAttr target,
                         Value result) {
  Bands(b, scatter, target, result).build();
}
