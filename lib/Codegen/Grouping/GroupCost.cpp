//===- GroupCost.cpp - Choose the boxes of a group ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "GroupCost.h"

#include "pooling/Codegen/Support/ExpandMath.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::pooling;

/// Boxes matter only for large tensors, so a dynamic size is taken for one.
constexpr int64_t kTypicalSize = 256;
constexpr unsigned kMaxWholeDims = 3;
/// A box must be faster by this factor to be worth its larger scratch memory.
constexpr double kMinGain = 0.995;
/// Only some members of a group access memory, so less of that time is hidden.
constexpr double kExposedAlone = 0.5, kExposedInGroup = 0.6;
/// Windows share most of their work in tiles of this length.
constexpr double kLongTile = 6;
constexpr double kCutRowCost = 1.15;
/// A run of fewer cache lines is fetched as slowly as one of this many.
constexpr double kMinRunLines = 2;

namespace {
/// What things cost on one kind of processor, in operations on a vector of
/// 32-bit elements.
struct Prices {
  explicit Prices(TargetAttr target);
  /// Returns the time to read or write `bytes`, in runs of `run` of them.
  double getMemoryTime(double bytes, double run = HUGE_VAL) const;

  TargetAttr target;
  /// The outputs that one operation computes, and that run at once.
  int64_t lanes, round;
  /// Starting a nest, a member in a box, and one of its rows.
  double nest, member, row;
  /// What a box may read and write, so that its members find it in a cache.
  double maxBytes;
  /// The boxes that can run at once, and the work that is worth one of them.
  double workers, leastTask;
};
} // namespace

Prices::Prices(TargetAttr target) : target(target) {
  if (target.isGpu()) {
    lanes = 32;
    round = std::min<int64_t>(target.getMaxBlock(), 256);
    nest = 1 << 20;
    member = 50;
    row = 0;
    maxBytes = 1 << 16;
    workers = static_cast<double>(target.getSaturatingThreads()) / 1024;
    leastTask = 1 << 13;
    return;
  }
  lanes = round = std::max<int64_t>(target.getVectorBits() / 32, 1);
  nest = 1000;
  member = 100;
  row = 2;
  maxBytes = static_cast<double>(target.getL2Bytes()) / 4;
  workers = 8;
  leastTask = 1 << 15;
}

double Prices::getMemoryTime(double bytes, double run) const {
  // Starting a run costs as much as some more bytes of it.
  auto price = [&](double perByte, double perRun) {
    return bytes * perByte * (1 + perRun / run);
  };
  if (target.isGpu())
    return price(0.28, 32);
  if (bytes <= static_cast<double>(target.getL2Bytes()))
    return price(0.05, 16);
  double waits = std::max(
      kMinRunLines * static_cast<double>(target.getCacheLine()) / run, 1.0);
  return waits * (bytes <= static_cast<double>(target.getLlcBytes()) / 2
                      ? price(0.12, 24)
                      : price(0.16, 96));
}

/// A tile's arithmetic hides much of the time of its accesses, or the reverse.
/// `exposed` is the share of the shorter one that remains.
static double overlap(double compute, double memory, double exposed) {
  return std::max(compute, memory) + exposed * std::min(compute, memory);
}

static int64_t estimate(int64_t size) {
  return ShapedType::isDynamic(size) ? kTypicalSize : size;
}

static double countOps(linalg::GenericOp op) {
  double count = op.getNumDpsInputs();
  op.getBody()->walk([&](Operation *scalar) {
    count +=
        static_cast<double>(std::max<int64_t>(estimateExpandedSize(scalar), 1));
  });
  return count;
}

/// Returns the operations for one vector of outputs. With `sharesTaps`, tiles
/// have several outputs.
static double estimateWork(const Member &member, bool sharesTaps) {
  if (!member.pool)
    return countOps(member.last);
  const Pool &pool = *member.pool;
  double taps = 1, loads = 1, steps = 0;
  for (const PoolDim &dim : pool.dims) {
    auto own = static_cast<double>(estimate(dim.window.kernel.getStatic()));
    double apart = dim.isWhole || (dim.start && !dim.inverse)
                       ? own
                       : std::min(static_cast<double>(dim.window.stride), own);
    taps *= own;
    loads *= apart;
    // Shared partial results bound the steps for each tap that is loaded.
    steps += std::min(own / apart - 1, 6.0);
  }
  bool isShared = sharesTaps && pool.isSeparable();
  double work = isShared
                    ? loads * (2 + 1.5 * steps)
                    : taps * (pool.combiner ? 2 : countOps(pool.reduction) / 2);
  if (pool.prologue)
    work += countOps(pool.prologue) * (sharesTaps ? 1.5 * loads : taps);
  for (linalg::GenericOp op : pool.epilogue)
    work += countOps(op);
  return work;
}

static double countBytes(Value tensor) {
  double bytes = getBitWidth(getElementTypeOrSelf(tensor)) / 8.0;
  for (int64_t size : cast<ShapedType>(tensor.getType()).getShape())
    bytes *= static_cast<double>(estimate(size));
  return bytes;
}

static double countOutputs(const Member &member) {
  double count = 1;
  for (int64_t size : member.shape)
    count *= static_cast<double>(estimate(size));
  return count;
}

double pooling::estimateTimeAlone(const Member &member, TargetAttr target) {
  Prices prices(target);
  SetVector<Value> tensors(llvm::from_range, member.getResults());
  for (const Member::Read &read : member.reads)
    tensors.insert(read.tensor);
  double bytes = 0;
  for (Value tensor : tensors)
    bytes += countBytes(tensor);
  // Only a group copies its input into a concatenation as it reads it.
  if (member.pool && !member.pool->source.getDefiningOp<linalg::GenericOp>() &&
      llvm::any_of(member.pool->source.getUsers(),
                   llvm::IsaPred<tensor::ConcatOp>))
    bytes += countBytes(member.pool->source);

  auto row = static_cast<double>(estimate(member.shape[member.innermost]));
  auto lanes = static_cast<double>(prices.lanes);
  double numRows = countOutputs(member) / row;
  double vectors = target.isGpu() ? row / lanes : std::ceil(row / lanes);
  double compute =
      numRows * (vectors * estimateWork(member, true) + prices.row);
  return overlap(compute, prices.getMemoryTime(bytes), kExposedAlone) +
         prices.nest;
}

namespace {
class BoxSearch {
public:
  BoxSearch(const Group &group, TargetAttr target);
  std::optional<BoxChoice> run() const;

private:
  /// Returns the size that cuts `dim` into equal boxes, about `wanted` long.
  int64_t cutEvenly(unsigned dim, int64_t wanted) const;
  BoxChoice grow(ArrayRef<int64_t> smallest) const;
  double estimateCompute(const GroupLayout &layout) const;
  /// Returns infinity for a box that does not fit.
  double estimateTime(ArrayRef<int64_t> box) const;

  const Group &group;
  TargetAttr target;
  Prices prices;
  /// What boxes must cover, and what their sizes are multiples of.
  SmallVector<int64_t> sizes, units;
  SmallVector<double> work;
  /// The bytes of the tensors in memory.
  double bytes = 0;
};
} // namespace

BoxSearch::BoxSearch(const Group &group, TargetAttr target)
    : group(group), target(target), prices(target), sizes(group.getRank(), 1) {
  SetVector<Value> inMemory;
  for (auto [member, parts] : llvm::zip_equal(group.members, group.parts)) {
    work.push_back(estimateWork(member, /*sharesTaps=*/!target.isGpu()));
    for (const Member::Read &read : member.reads)
      if (!group.producers.contains(read.tensor))
        inMemory.insert(read.tensor);
    for (Value result : member.getResults())
      if (group.isReadOutside(result))
        inMemory.insert(result);
    for (auto [size, own, part] : llvm::zip_equal(sizes, member.shape, parts))
      size = ShapedType::isDynamic(size) || ShapedType::isDynamic(own)
                 ? ShapedType::kDynamic
                 : std::max(size, llvm::divideCeilSigned(own, part.stride));
  }
  for (Value tensor : inMemory)
    bytes += countBytes(tensor);
  for (unsigned dim : llvm::seq(group.getRank()))
    units.push_back(getBoxUnit(group, dim, target));
}

int64_t BoxSearch::cutEvenly(unsigned dim, int64_t wanted) const {
  int64_t size = sizes[dim], unit = units[dim];
  wanted = llvm::divideCeilSigned(wanted, unit) * unit;
  if (ShapedType::isDynamic(size))
    return wanted;
  int64_t count = llvm::divideCeilSigned(size, wanted);
  return count == 1 ? 0 : llvm::divideCeilSigned(size, count * unit) * unit;
}

/// Returns how much more a member loads and reduces, because its part of a box
/// cuts a row, or is too short for tiles whose windows overlap.
static double estimateLostSharing(const GroupLayout &layout, unsigned number) {
  const Member &member = layout.group.members[number];
  double factor = 1;
  if (!member.pool)
    return factor;
  for (auto [index, dim] : llvm::enumerate(member.pool->dims)) {
    if (layout.box[index] == 0)
      continue;
    auto halo = static_cast<double>(dim.window.kernel.getStatic()) /
                    static_cast<double>(dim.window.stride) -
                1;
    auto length = static_cast<double>(layout.getLength(number, index));
    double usual = std::max(kLongTile, halo);
    // Its tiles do not know where a row ends, so those at the ends need masks.
    if (halo > 0 && index == member.innermost)
      factor *= kCutRowCost;
    if (halo > 0)
      factor *= (1 + halo / std::min(length, usual)) / (1 + halo / usual);
  }
  return factor;
}

double BoxSearch::estimateCompute(const GroupLayout &layout) const {
  auto lanes = static_cast<double>(prices.lanes),
       round = static_cast<double>(prices.round);
  double time = 0;
  for (auto [number, member] : llvm::enumerate(group.members)) {
    double numRows = 1, row = 1;
    for (unsigned dim : llvm::seq(group.getRank()))
      (dim == member.innermost ? row : numRows) *=
          static_cast<double>(estimate(layout.getLength(number, dim)));
    if (target.isGpu())
      row *= std::exchange(numRows, 1);
    double vectors = std::ceil(row / round) * round / lanes;
    double own = work[number] *
                 (target.isGpu() ? 1 : estimateLostSharing(layout, number));
    time += numRows * (vectors * own + prices.row) + prices.member;
  }
  bool leavesL1 = !target.isGpu() && layout.scratchBytes > target.getL1Bytes();
  return leavesL1 ? 1.05 * time : time;
}

double BoxSearch::estimateTime(ArrayRef<int64_t> box) const {
  GroupLayout layout(group, box, target);
  double numBoxes = 1, run = 4;
  bool isInRun = true;
  for (auto [own, size] : llvm::reverse(llvm::zip_equal(box, sizes))) {
    if (own != 0)
      numBoxes *=
          static_cast<double>(llvm::divideCeilSigned(estimate(size), own));
    if (isInRun)
      run *= static_cast<double>(own == 0 ? estimate(size) : own);
    isInRun &= own == 0;
  }
  if (layout.scratchBytes > target.getScratchBytes() ||
      llvm::any_of(box, [](int64_t size) { return size > kMaxBoxSize; }))
    return HUGE_VAL;
  // What has left the cache when the next member reads it is read again.
  double rereads = std::max(bytes / numBoxes / prices.maxBytes, 1.0);
  double memory = prices.getMemoryTime(bytes, run) *
                  std::min(rereads, static_cast<double>(group.members.size()));
  double time =
      overlap(numBoxes * estimateCompute(layout), memory, kExposedInGroup);
  // Too few boxes leave threads idle, which separate nests would have used.
  double wanted = std::min(prices.workers, time / prices.leastTask);
  return time * std::max(wanted / numBoxes, 1.0) + prices.nest;
}

/// Grows `box` along whichever dimension gains most, in long steps and then in
/// short ones.
BoxChoice BoxSearch::grow(ArrayRef<int64_t> smallest) const {
  BoxChoice best{llvm::to_vector(smallest), estimateTime(smallest)};
  for (double factor : {2.0, 1.4, 1.15}) {
    for (bool hasGrown = true; std::exchange(hasGrown, false);) {
      BoxChoice start = best;
      for (auto [dim, size] : llvm::enumerate(start.box)) {
        if (size == 0)
          continue;
        SmallVector<int64_t> box = start.box;
        box[dim] = cutEvenly(dim, static_cast<int64_t>(std::ceil(
                                      static_cast<double>(size) * factor)));
        double time = estimateTime(box);
        if (time < std::min(best.time, kMinGain * start.time)) {
          best = {box, time};
          hasGrown = true;
        }
      }
    }
  }
  return best;
}

/// A whole dimension has no halo and long runs, which no small step reveals.
/// So each choice of whole ones among the inner dimensions is a start.
std::optional<BoxChoice> BoxSearch::run() const {
  unsigned rank = group.getRank();
  std::optional<BoxChoice> best;
  for (unsigned whole : llvm::seq(1U << std::min(rank, kMaxWholeDims))) {
    SmallVector<int64_t> box(rank);
    bool isNew = true;
    for (unsigned dim : llvm::seq(rank)) {
      box[dim] = group.canCut[dim] ? cutEvenly(dim, 1) : 0;
      if (rank - dim <= kMaxWholeDims && (whole >> (rank - 1 - dim) & 1) != 0)
        isNew &=
            std::exchange(box[dim], 0) != 0 && ShapedType::isStatic(sizes[dim]);
    }
    if (!isNew || !std::isfinite(estimateTime(box)))
      continue;
    BoxChoice grown = grow(box);
    if (!best || grown.time < best->time)
      best = grown;
  }
  return best;
}

std::optional<BoxChoice> pooling::chooseBox(const Group &group,
                                            TargetAttr target) {
  return BoxSearch(group, target).run();
}
