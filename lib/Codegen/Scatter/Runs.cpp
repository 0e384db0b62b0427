//===- Runs.cpp - Add a gradient's values to their sums -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Runs.h"

#include "../Builders/Loops.h"
#include "LaneBody.h"
#include "pooling/Codegen/Match/Pool.h"
#include "pooling/Support/ScatterMark.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::pooling;

using arith::CmpIPredicate;

/// A lane's total is one chain of additions, which the bound on a sum's error
/// limits. With its end, a run fills whole words of bits.
static constexpr int64_t kMaxSteps = 31;
static constexpr int64_t kWordBits = 64;
/// The bits of a vector are whole bytes.
static constexpr int64_t kMinLanes = 8, kMaxLanes = 16;
/// Fewer windows are not worth a pass over the sums.
static constexpr int64_t kMinWindowsAtOnce = 512;
static constexpr int64_t kFewSteps = 4;
static constexpr double kOuterPenalty = 1.5;
/// What a dynamic size is taken for.
static constexpr int64_t kLargeSize = 1024;

static int64_t estimate(const Index &size) {
  return size.getConstant().value_or(kLargeSize);
}

static Value getSplat(ImplicitLocOpBuilder &b, Type type, int64_t value) {
  return createScalarOrSplatConstant(b, b.getLoc(), type, value);
}

static Value compare(ImplicitLocOpBuilder &b, CmpIPredicate predicate,
                     Value lhs, Value rhs) {
  return arith::CmpIOp::create(b, predicate, lhs, rhs);
}

Runs::Runs(ImplicitLocOpBuilder &b, const GradientScatter &scatter,
           TargetAttr target, const FlatMemRef &result)
    : b(b), scatter(scatter), target(target),
      targetType(getElementTypeOrSelf(scatter.targets->getResult(0))),
      sumType(getElementTypeOrSelf(scatter.sums)),
      indices(viewForLoops(b, target, scatter.indices)), result(result),
      laneDim(scatter.windows.size() - 1) {
  views.try_emplace(scatter.indices, indices);
  SmallVector<Value> inputs = linalg::GenericOp(scatter.targets).getInputs();
  inputs.push_back(scatter.values);
  for (Value input : inputs)
    if (isa<TensorType>(input.getType()) && !views.contains(input))
      views.try_emplace(input, viewForLoops(b, target, input));

  chooseLanes();
  chooseRuns();
}

void Runs::chooseLanes() {
  while (laneDim > scatter.firstAxis && getSize(laneDim).is(1))
    --laneDim;
  // A table along the pixels would need a gather.
  if (laneDim > scatter.firstAxis + 1 &&
      estimate(getSize(laneDim)) < kMinLanes &&
      llvm::all_of(linalg::GenericOp(scatter.targets).getIndexingMapsArray(),
                   std::mem_fn(&AffineMap::isIdentity)))
    pixelSize = getSize(laneDim--).getStatic();
  lanes = target.getVectorBits() / 32 >= kMaxLanes &&
                  estimate(getLength(laneDim)) > kMinLanes
              ? kMaxLanes
              : kMinLanes;
}

/// A run goes where the most steps share a tap. An inner dimension is nearer in
/// memory, so an outer one must do clearly better.
void Runs::chooseRuns() {
  runDim = laneDim;
  double best = 0;
  for (unsigned dim :
       llvm::reverse(llvm::seq(scatter.firstAxis, laneDim + 1))) {
    const WindowAxis &window = scatter.windows[dim];
    int64_t distance = dim == laneDim ? lanes : 1;
    int64_t steps = std::min(estimate(getLength(dim)) / distance, kMaxSteps);
    int64_t sharing = dim == laneDim && pixelSize > 1
                          ? 1
                          : llvm::divideCeilSigned(window.kernel.getStatic(),
                                                   window.stride * distance);
    // Without any sharing, a few steps still spread the cost of a run.
    auto merit = static_cast<double>(std::min(sharing, steps) *
                                     std::min(steps, kFewSteps));
    if (merit > kOuterPenalty * best) {
      best = merit;
      runDim = dim;
    }
  }
  step = runDim == laneDim ? lanes : 1;
  // A run down the rows keeps them all in use, and the longer it is than a
  // window, the less that gains.
  const WindowAxis &window = scatter.windows[runDim];
  maxSteps = runDim == scatter.firstAxis && runDim != laneDim &&
                     window.kernel.getStatic() < kMaxSteps * window.stride / 4
                 ? kMaxSteps / 2
                 : kMaxSteps;
  if (std::optional<int64_t> size = getLength(runDim).getConstant()) {
    int64_t steps = llvm::divideCeilSigned(*size, step);
    maxSteps =
        llvm::divideCeilSigned(steps, llvm::divideCeilSigned(steps, maxSteps));
  }
}

int64_t Runs::getRowsAtOnce() const {
  if (runDim == scatter.firstAxis)
    return maxSteps * step;
  return llvm::divideCeilSigned(kMinWindowsAtOnce,
                                estimate(indices.getStride(scatter.firstAxis)));
}

void Runs::startTask() {
  int64_t size = (kMaxSteps + 1) * lanes;
  queuedSlots.emplace(b, target, createTaskScratch(b, size, targetType));
  queuedTotals.emplace(b, target, createTaskScratch(b, size, sumType));
  queuedEnds.emplace(b, target, createTaskScratch(b, size / 8, b.getI8Type()));
  greatest.emplace(b, target, createTaskScratch(b, lanes, targetType));
  greatest->store(getSplat(b, getLanesType(targetType, lanes), 0), 0);
}

void Runs::finishTask() const {
  Value worst = vector::ReductionOp::create(b, vector::CombiningKind::MAXUI,
                                            greatest->load(0, lanes));
  cf::AssertOp::create(
      b,
      compare(b, CmpIPredicate::ne, worst, getSplat(b, targetType, kBadTarget)),
      scatter.badIndexMessage);
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

void Runs::forEachRun(Run run, ArrayRef<IndexRange> box, unsigned dim,
                      RunBody body) const {
  if (dim > laneDim)
    return body(run);
  const IndexRange &range = box[dim];
  Index size = range.end - range.begin;
  int64_t distance = dim == laneDim ? lanes : 1;
  int64_t stepsAtOnce = dim == runDim ? maxSteps : 1;
  Index steps = floorDiv(size, distance);
  buildLoop(b, Index(0), ceilDiv(steps, stepsAtOnce), [&](const Index &number) {
    Run inner = run;
    inner.origin[dim] = range.begin + number * (stepsAtOnce * distance);
    if (dim == runDim)
      inner.steps = min(steps - number * stepsAtOnce, stepsAtOnce);
    forEachRun(inner, box, dim + 1, body);
  });
  if (dim != laneDim)
    return;
  Index rest = size - steps * lanes;
  buildIf(b, rest - 1, [&] {
    run.origin[dim] = range.end - rest;
    run.live = buildFirstLanes(b, rest, lanes, /*bits=*/32);
    body(run);
  });
}

void Runs::add(ArrayRef<Index> plane, const IndexRange &rows,
               const IndexRange &band, const Sums &sums) const {
  Run run{SmallVector<Index>(plane), /*steps=*/1, /*live=*/{}};
  run.origin.resize(scatter.windows.size());
  SmallVector<IndexRange> box;
  for (unsigned dim : llvm::seq(laneDim + 1))
    box.push_back(dim == scatter.firstAxis ? rows
                                           : IndexRange{0, getLength(dim)});
  forEachRun(run, box, scatter.firstAxis, [&](const Run &own) {
    merge(own, band, sums);
    drain(own.steps + 1, sums);
  });
}

//===----------------------------------------------------------------------===//
// One run
//===----------------------------------------------------------------------===//

Index Runs::getOffset(ArrayRef<Index> position) const {
  SmallVector<Index> row(position);
  Index inRow = std::exchange(row[laneDim], 0);
  return indices.getOffset(row) + inRow;
}

Value Runs::loadTargets(ArrayRef<Index> position, Value live) const {
  SmallVector<Value> loops = llvm::map_to_vector(
      position, [&](const Index &index) { return index.getValue(b); });
  loops[laneDim] = arith::AddIOp::create(
      b, broadcastToLanes(b, loops[laneDim], lanes),
      arith::ConstantOp::create(
          b, b.getIndexVectorAttr(llvm::to_vector(llvm::seq(lanes)))));
  if (pixelSize > 1) {
    // Vectors divide 32-bit integers faster.
    Type wide = loops[laneDim].getType(),
         type = getLanesType(
             getLength(laneDim).getConstant().value_or(INT64_MAX) <= INT32_MAX
                 ? b.getI32Type()
                 : b.getI64Type(),
             lanes);
    Value channel = arith::IndexCastUIOp::create(b, type, loops[laneDim]);
    Value size = getSplat(b, type, pixelSize);
    loops[laneDim] = arith::IndexCastUIOp::create(
        b, wide, arith::DivUIOp::create(b, channel, size));
    loops[laneDim + 1] = arith::IndexCastUIOp::create(
        b, wide, arith::RemUIOp::create(b, channel, size));
  }

  linalg::GenericOp op = scatter.targets;
  Value targets = computeOnLanes(b, op, lanes, loops, [&](OpOperand &input) {
    const FlatMemRef &view = views.at(input.get());
    AffineMap map = op.getMatchingIndexingMap(&input);
    Index offset = map.isIdentity() ? getOffset(position)
                                    : position[map.getDimPosition(0)];
    return map.isFunctionOfDim(laneDim)
               ? view.load(offset, lanes, Mask().narrow(b, live))
               : view.load(offset, /*lanes=*/1);
  });
  return Mask().narrow(b, live).select(
      b, targets, getSplat(b, targets.getType(), kNoTarget));
}

Value Runs::loadValues(ArrayRef<Index> position, Value live) const {
  auto view = views.find(scatter.values);
  Value values = view == views.end()
                     ? broadcastToLanes(b, scatter.values, lanes)
                     : view->second.load(getOffset(position), lanes,
                                         Mask().narrow(b, live));
  Type type = getLanesType(sumType, lanes);
  return values.getType() == type ? values
                                  : arith::ExtFOp::create(b, type, values);
}

void Runs::queue(const Index &step, Value slots, Value totals,
                 Value ends) const {
  queuedSlots->store(slots, step * lanes);
  queuedTotals->store(totals, step * lanes);
  queuedEnds->store(vector::BitCastOp::create(
                        b, VectorType::get(lanes / 8, b.getI8Type()), ends),
                    step * (lanes / 8));
}

/// Runs that take turns defeat the hardware's prefetcher. This fetches what the
/// next run along `runDim` needs at the same step.
void Runs::prefetch(SmallVector<Index> position) const {
  position[runDim] = position[runDim] + maxSteps * step;
  Index offset = getOffset(position);
  for (Value tensor : {scatter.indices, scatter.values})
    if (auto view = views.find(tensor); view != views.end())
      for (int64_t lane = 0; lane < lanes;
           lane +=
           llvm::divideCeilSigned(target.getCacheLine() * 8,
                                  getBitWidth(view->second.getElementType())))
        view->second.prefetch(offset + lane);

  for (auto [coordinate, window] : llvm::zip_equal(position, scatter.windows))
    coordinate = coordinate * window.stride;
  Index inRow = std::exchange(position[laneDim], 0);
  result.prefetch(result.getOffset(position) + inRow);
}

void Runs::merge(const Run &run, const IndexRange &band,
                 const Sums &sums) const {
  Type type = getLanesType(targetType, lanes);
  auto broadcast = [&](const Index &index) {
    return broadcastToLanes(
        b, b.createOrFold<arith::IndexCastOp>(targetType, index.getValue(b)),
        lanes);
  };
  Value begin = broadcast(band.begin), size = broadcast(band.end - band.begin);
  auto isInBand = [&](Value position) {
    return compare(b, CmpIPredicate::ult, position, size);
  };
  int64_t bytes = queuedEnds->getNumElements().getStatic();
  queuedEnds->store(getSplat(b, VectorType::get(bytes, b.getI8Type()), 0), 0);

  auto takeStep = [&](const Index &number, ArrayRef<Value> carried) {
    Value before = carried[0], totals = carried[1], worst = carried[2];
    SmallVector<Index> position = run.origin;
    position[runDim] = position[runDim] + number * step;
    prefetch(position);
    Value targets = loadTargets(position, run.live);
    Value values = loadValues(position, run.live);
    Value now = b.createOrFold<arith::SubIOp>(targets, begin);
    Value differs = compare(b, CmpIPredicate::ne, now, before);
    queue(number, sums.getSlot(before), totals,
          buildAnd(b, isInBand(before), differs));
    return SmallVector<Value>{
        now,
        arith::SelectOp::create(b, differs, values,
                                arith::AddFOp::create(b, totals, values)),
        arith::MaxUIOp::create(b, worst, targets)};
  };
  Value zeros =
      arith::ConstantOp::create(b, b.getZeroAttr(getLanesType(sumType, lanes)));
  SmallVector<Value> last =
      buildLoop(b, Index(0), run.steps, /*step=*/1,
                {getSplat(b, type, kNoTarget), zeros, greatest->load(0, lanes)},
                takeStep);
  queue(run.steps, sums.getSlot(last[0]), last[1], isInBand(last[0]));
  greatest->store(last[2], 0);
}

void Runs::drain(const Index &steps, const Sums &sums) const {
  auto toWord = [&](Value vector) -> Value {
    Value words = vector::BitCastOp::create(
        b, VectorType::get(1, b.getIntegerType(kWordBits)), vector);
    return vector::ExtractOp::create(b, words, int64_t{0});
  };
  auto toIndex = [&](Value number) {
    return Index(
        b, b.createOrFold<arith::IndexCastUIOp>(b.getIndexType(), number));
  };
  // The first lane is a word's highest bit on a big-endian CPU.
  SmallVector<bool> isFirst(kWordBits, false);
  isFirst.front() = true;
  Value flip =
      math::CountTrailingZerosOp::create(b, toWord(buildLaneMask(b, isFirst)));

  buildLoop(
      b, Index(0), ceilDiv(steps * lanes, kWordBits), [&](const Index &number) {
        Value word =
            toWord(queuedEnds->load(number * (kWordBits / 8), kWordBits / 8));
        buildLoop(b, Index(0), toIndex(math::CtPopOp::create(b, word)),
                  /*step=*/1, word, [&](const Index &, ArrayRef<Value> left) {
                    Value bit = math::CountTrailingZerosOp::create(b, left[0]);
                    Index entry = number * kWordBits +
                                  toIndex(arith::XOrIOp::create(b, bit, flip));
                    sums.add(toIndex(queuedSlots->load(entry, /*lanes=*/1)),
                             queuedTotals->load(entry, /*lanes=*/1));
                    Value less = arith::SubIOp::create(
                        b, left[0], getSplat(b, word.getType(), 1));
                    return SmallVector<Value>{
                        arith::AndIOp::create(b, left[0], less)};
                  });
      });
}
