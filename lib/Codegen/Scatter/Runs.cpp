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

#include <numeric>

using namespace mlir;
using namespace mlir::pooling;

using arith::CmpIPredicate;

/// A lane's total is one chain of additions, which the bound on a sum's error
/// limits. With its end, a run fills whole words of bits.
static constexpr int64_t kMaxSteps = 31;
static constexpr int64_t kWordBits = 64;
/// The bits of a vector are whole bytes.
static constexpr int64_t kMinLanes = 8, kMaxLanes = 16;
/// A vector's terms are scattered this many steps after they were queued.
static constexpr int64_t kLag = 4;
/// Merging pays if this many steps share a tap and the vectors are full. With
/// many channels it pays later, since no addition then waits for the last.
static constexpr double kMinSharing = 3.7, kMinChannelSharing = 10;
static constexpr double kOuterPenalty = 1.5;
/// With more elements for each window, the stores are long streams.
static constexpr int64_t kMaxPrefetchedSpread = 4;

/// Returns the share of lanes that a row of `length` fills.
static double estimateBusyLanes(const Index &length, int64_t lanes) {
  std::optional<int64_t> known = length.getConstant();
  return known ? static_cast<double>(*known) /
                     static_cast<double>(llvm::alignTo(*known, lanes))
               : 0.8;
}

static Value getSplat(ImplicitLocOpBuilder &b, Type type, int64_t value) {
  return createScalarOrSplatConstant(b, b.getLoc(), type, value);
}

static Value compare(ImplicitLocOpBuilder &b, CmpIPredicate predicate,
                     Value lhs, Value rhs) {
  return arith::CmpIOp::create(b, predicate, lhs, rhs);
}

static Index toIndex(ImplicitLocOpBuilder &b, Value number) {
  return {b, b.createOrFold<arith::IndexCastUIOp>(b.getIndexType(), number)};
}

/// Windows share taps only if they lie a multiple of this apart.
static int64_t getPeriod(const WindowAxis &window) {
  return window.dilation / std::gcd(window.stride, window.dilation);
}

/// Returns how many of `count` windows may hold one position.
static int64_t countSharing(const WindowAxis &window, const Index &count) {
  int64_t period = getPeriod(window);
  return std::min(ceilDiv(window.extent(), window.stride * period).getStatic(),
                  ceilDiv(count, period).getConstant().value_or(INT64_MAX));
}

Runs::Runs(ImplicitLocOpBuilder &b, const GradientScatter &scatter,
           TargetAttr target, const FlatMemRef &result)
    : b(b), scatter(scatter), target(target),
      lanes(target.getVectorBits() / 32 >= kMaxLanes ? kMaxLanes : kMinLanes),
      targetType(VectorType::get(
          lanes, getElementTypeOrSelf(scatter.targets->getResult(0)))),
      sumType(VectorType::get(lanes, getElementTypeOrSelf(scatter.sums))),
      indices(viewForLoops(b, target, scatter.indices)), result(result),
      distance(lanes), maxSteps(kMaxSteps) {
  views.try_emplace(scatter.indices, indices);
  SmallVector<Value> inputs = linalg::GenericOp(scatter.targets).getInputs();
  inputs.push_back(scatter.values);
  for (Value input : inputs)
    if (!views.contains(input))
      views.try_emplace(input, viewForLoops(b, target, input));
  chooseDistance();
}

double Runs::getOverlap() const {
  double overlap = 1;
  for (auto [dim, window] : llvm::enumerate(scatter.windows))
    overlap *= static_cast<double>(countSharing(window, indices.getSize(dim)));
  return overlap;
}

int64_t Runs::getSpread() const {
  int64_t spread = 1;
  for (const WindowAxis &window : scatter.windows)
    spread = std::min(spread * window.stride, kMaxPrefetchedSpread + 1);
  return spread;
}

/// A run goes where the most steps share a tap, if enough do. An inner
/// dimension is nearer in memory, so an outer one must do clearly better.
void Runs::chooseDistance() {
  bool areSumsCostly =
      sumType.getElementType().isF64() && !Sums::arePlain(getOverlap());
  double least = areSumsCostly ? kMinSharing / 2 : kMinSharing;
  int64_t channels = 1;
  for (unsigned dim : llvm::reverse(
           llvm::seq<unsigned>(scatter.firstAxis, scatter.windows.size()))) {
    const WindowAxis &window = scatter.windows[dim];
    const Index &size = indices.getSize(dim);
    if (window.kernel.is(1) && dim + 1 == scatter.windows.size())
      channels = size.getConstant().value_or(lanes);
    Index nearest = max(indices.getStride(dim), 1) * getPeriod(window);
    Index skipped = ceilDiv(lanes, nearest), apart = nearest * skipped;
    int64_t windowsPerStep = skipped.getConstant().value_or(1);
    double sharing = static_cast<double>(countSharing(window, size)) /
                     static_cast<double>(windowsPerStep);
    double merit =
        std::min<double>(sharing, kMaxSteps) * estimateBusyLanes(apart, lanes);
    if (merit <
        (channels < lanes ? least : std::max(least, kMinChannelSharing)))
      continue;
    least = kOuterPenalty * merit;
    merges = true;
    distance = Index(b, apart.getFoldResult(b));
    // A run down the rows keeps them all in use, and the longer it is than a
    // window, the less that gains.
    maxSteps = dim == scatter.firstAxis && sharing < kMaxSteps / 4.0
                   ? kMaxSteps / 2
                   : kMaxSteps;
  }
}

void Runs::startTask(const Sums &sums) {
  auto makeScratch = [&](std::optional<FlatMemRef> &memory, int64_t size,
                         Type type) {
    memory.emplace(b, target, createTaskScratch(b, size, type));
  };
  int64_t size = (kMaxSteps + 1) * lanes;
  makeScratch(queuedSlots, size, targetType.getElementType());
  makeScratch(queuedTerms, size, sums.getTermType());
  if (merges)
    makeScratch(queuedEnds, size / 8, b.getI8Type());
  makeScratch(greatest, lanes, targetType.getElementType());
  greatest->store(getSplat(b, targetType, 0), 0);

  SmallVector<Index> sizes;
  for (unsigned dim : llvm::seq<unsigned>(scatter.windows.size()))
    sizes.push_back(indices.getSize(dim));
  unsigned first = scatter.firstAxis;
  odometer.emplace(b, sizes, first,
                   result.getStride(first) * result.getSize(first), targetType);
  step = odometer->broadcast(distance);
}

void Runs::finishTask() const {
  Value worst = vector::ReductionOp::create(b, vector::CombiningKind::MAXUI,
                                            greatest->load(0, lanes));
  cf::AssertOp::create(b,
                       compare(b, CmpIPredicate::ne, worst,
                               getSplat(b, worst.getType(), kBadTarget)),
                       scatter.badIndexMessage);
}

void Runs::add(const IndexRange &windows, const IndexRange &band,
               const Index &unwritten, const Sums &sums) const {
  auto scatterRun = [&](const Run &run) {
    if (merges)
      scatterTotals(run, band, sums);
    else
      scatterEach(run, band, sums);
  };
  Index end = min(windows.begin + getWindowsAtOnce(), windows.end);
  Index row = max(indices.getStride(scatter.firstAxis), 1);
  Index ahead = unwritten - floorDiv(windows.begin, row) * row * getSpread();
  ahead = Index(b, ahead.getFoldResult(b));
  Index width = min(distance, end - windows.begin);
  Index columns = distance.is(lanes) ? 1 : ceilDiv(width, lanes);
  buildLoop(b, Index(0), columns, [&](const Index &column) {
    Index first = windows.begin + column * lanes;
    Index steps = ceilDiv(end - first, distance);
    Index whole =
        min(steps, ceilDiv(max(windows.end - lanes + 1 - first, 0), distance));
    Value own;
    if (distance.getConstant().value_or(1) % lanes != 0)
      own = buildFirstLanes(b, min(distance - column * lanes, lanes), lanes,
                            /*bits=*/32);
    scatterRun({first, whole, ahead, own, /*live=*/{}});
    buildIf(b, steps - whole - 1, [&] {
      Index last = first + whole * distance;
      scatterRun({last, 1, ahead, own,
                  buildFirstLanes(b, windows.end - last, lanes, /*bits=*/32)});
    });
  });
}

//===----------------------------------------------------------------------===//
// Reading windows
//===----------------------------------------------------------------------===//

Value Runs::loadTargets(const Index &window, ArrayRef<Value> reading,
                        Value live) const {
  SmallVector<Value> loops =
      llvm::map_to_vector(reading.drop_back(), [&](Value digit) -> Value {
        return arith::IndexCastOp::create(
            b, getLanesType(b.getIndexType(), lanes), digit);
      });
  Mask mask = Mask().narrow(b, live);
  linalg::GenericOp op = scatter.targets;
  Value targets = computeOnLanes(b, op, lanes, loops, [&](OpOperand &input) {
    const FlatMemRef &view = views.at(input.get());
    AffineMap map = op.getMatchingIndexingMap(&input);
    return map.isIdentity() ? view.load(window, lanes, mask)
                            : view.gather(reading[map.getDimPosition(0)], mask);
  });
  return mask.select(b, targets, getSplat(b, targetType, kNoTarget));
}

Value Runs::loadValues(const Index &window, Value live) const {
  Value values =
      views.at(scatter.values).load(window, lanes, Mask().narrow(b, live));
  return values.getType() == sumType
             ? values
             : arith::ExtFOp::create(b, sumType, values);
}

/// Runs that take turns defeat the hardware's prefetcher, and so does the pause
/// for the scalar loop. This fetches what the next run needs at the same step,
/// and the part of the result that is written before it.
void Runs::prefetch(const Run &run, const Index &window) const {
  for (Value tensor : {scatter.indices, scatter.values})
    views.at(tensor).prefetch(window + getWindowsAtOnce(), lanes);
  if (getSpread() <= kMaxPrefetchedSpread)
    result.prefetch(run.ahead + window * getSpread(), lanes * getSpread());
}

SmallVector<Value> Runs::walk(const Run &run, const IndexRange &band,
                              ArrayRef<Value> inits, StepBody body) const {
  Value zeros = getSplat(b, targetType, 0);
  Value size =
      Mask().narrow(b, run.own).select(b, odometer->splat(band.size()), zeros);
  auto takeStep = [&](const Index &number, ArrayRef<Value> carried) {
    Value worst = carried[inits.size()];
    ArrayRef<Value> reading = carried.drop_front(inits.size() + 1);
    Index window = run.first + number * distance;
    prefetch(run, window);
    Value targets = loadTargets(window, reading, run.live);
    Value positions = arith::AddIOp::create(b, targets, reading.back());
    Value counts = buildAnd(b, compare(b, CmpIPredicate::sge, targets, zeros),
                            compare(b, CmpIPredicate::ult, positions, size));
    SmallVector<Value> next =
        body({number, positions, counts, loadValues(window, run.live)},
             carried.take_front(inits.size()));
    next.push_back(arith::MaxUIOp::create(b, worst, targets));
    llvm::append_range(next, odometer->add(reading, step));
    return next;
  };
  SmallVector<Value> first(inits);
  first.push_back(greatest->load(0, lanes));
  llvm::append_range(first, odometer->countFrom(run.first, band.begin));
  SmallVector<Value> last =
      buildLoop(b, Index(0), run.steps, /*step=*/1, first, takeStep);
  greatest->store(last[inits.size()], 0);
  last.truncate(inits.size());
  return last;
}

//===----------------------------------------------------------------------===//
// Scattering
//===----------------------------------------------------------------------===//

void Runs::scatterEach(const Run &run, const IndexRange &band,
                       const Sums &sums) const {
  auto drain = [&](const Index &entry) {
    Value slot = queuedSlots->load(entry, /*lanes=*/1);
    OpBuilder::InsertionGuard guard(b);
    if (!sums.takesZeros())
      enterIf(b, compare(b, CmpIPredicate::sge, slot,
                         getSplat(b, slot.getType(), 0)));
    sums.add(toIndex(b, slot), queuedTerms->load(entry, /*lanes=*/1));
  };
  walk(run, band, /*inits=*/{}, [&](const Step &now, ArrayRef<Value>) {
    // Adding 0 to the band's first sum is cheaper than a branch.
    Value none = getSplat(b, targetType, sums.takesZeros() ? 0 : kNoTarget);
    Mask counts{/*uniform=*/{}, now.counts};
    Value zeros = arith::ConstantOp::create(b, b.getZeroAttr(sumType));
    queuedSlots->store(counts.select(b, sums.getSlot(now.positions), none),
                       now.number * lanes);
    queuedTerms->store(sums.prepare(counts.select(b, now.values, zeros)),
                       now.number * lanes);
    // The scalar ops of one step overlap with the vector ops of the next.
    buildIf(b, now.number - kLag, [&] {
      for (int64_t lane : llvm::seq(lanes))
        drain((now.number - kLag) * lanes + lane);
    });
    return SmallVector<Value>();
  });
  buildLoop(b, max(run.steps - kLag, 0) * lanes, run.steps * lanes, drain);
}

void Runs::scatterTotals(const Run &run, const IndexRange &band,
                         const Sums &sums) const {
  int64_t bytes = queuedEnds->getNumElements().getStatic();
  queuedEnds->store(getSplat(b, VectorType::get(bytes, b.getI8Type()), 0), 0);
  Value nowhere = getSplat(b, targetType, kNoTarget);
  auto queue = [&](const Index &number, Value positions, Value totals,
                   Value areComplete) {
    Value ends = buildAnd(b, areComplete,
                          compare(b, CmpIPredicate::ne, positions, nowhere));
    queuedSlots->store(sums.getSlot(positions), number * lanes);
    queuedTerms->store(totals, number * lanes);
    queuedEnds->store(vector::BitCastOp::create(
                          b, VectorType::get(lanes / 8, b.getI8Type()), ends),
                      number * (lanes / 8));
  };
  Value zeros = arith::ConstantOp::create(b, b.getZeroAttr(sumType));
  SmallVector<Value> last = walk(
      run, band, {nowhere, zeros}, [&](const Step &now, ArrayRef<Value> old) {
        Value positions =
            arith::SelectOp::create(b, now.counts, now.positions, nowhere);
        Value differs = compare(b, CmpIPredicate::ne, positions, old[0]);
        queue(now.number, old[0], old[1], differs);
        Value totals = arith::AddFOp::create(b, old[1], now.values);
        return SmallVector<Value>{
            positions, arith::SelectOp::create(b, differs, now.values, totals)};
      });
  queue(run.steps, last[0], last[1], /*areComplete=*/{});
  drainEnds(run.steps + 1, sums);
}

void Runs::drainEnds(const Index &steps, const Sums &sums) const {
  auto toWord = [&](Value vector) -> Value {
    Value words = vector::BitCastOp::create(
        b, VectorType::get(1, b.getIntegerType(kWordBits)), vector);
    return vector::ExtractOp::create(b, words, int64_t{0});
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
        buildLoop(b, Index(0), toIndex(b, math::CtPopOp::create(b, word)),
                  /*step=*/1, word, [&](const Index &, ArrayRef<Value> left) {
                    Value bit = math::CountTrailingZerosOp::create(b, left[0]);
                    Index entry =
                        number * kWordBits +
                        toIndex(b, arith::XOrIOp::create(b, bit, flip));
                    sums.add(toIndex(b, queuedSlots->load(entry, /*lanes=*/1)),
                             queuedTerms->load(entry, /*lanes=*/1));
                    Value less = arith::SubIOp::create(
                        b, left[0], getSplat(b, word.getType(), 1));
                    return SmallVector<Value>{
                        arith::AndIOp::create(b, left[0], less)};
                  });
      });
}
