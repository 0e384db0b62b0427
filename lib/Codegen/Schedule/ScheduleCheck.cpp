//===- ScheduleCheck.cpp - Whether a schedule fits a pool -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ScheduleCheck.h"

#include "../Match/Selection.h"
#include "Staging.h"

#include "pooling/Codegen/Target/Targets.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

/// Bounds the size of the code, whoever wrote the schedule.
constexpr int64_t kMaxUnrolledTaps = 1 << 15;
/// The ends of long windows are as long as the tile times the stride.
constexpr int64_t kMaxLongStride = 16;

bool pooling::isUnrolled(const Pool &pool, int64_t unroll, unsigned dim) {
  ArrayRef<PoolDim> inner = ArrayRef(pool.dims).drop_front(dim + 1);
  return pool.dims[dim].window.kernel.is(1) ||
         llvm::count_if(inner, std::mem_fn(&PoolDim::isPooled)) < unroll;
}

SmallVector<unsigned>
pooling::orderReductions(ArrayRef<int64_t> tile,
                         std::optional<unsigned> laneDim) {
  SmallVector<unsigned> order =
      llvm::to_vector(llvm::seq<unsigned>(tile.size()));
  auto getKey = [&](unsigned dim) {
    return std::tuple(dim == laneDim, tile[dim], dim);
  };
  llvm::sort(order, [&](unsigned lhs, unsigned rhs) {
    return getKey(lhs) < getKey(rhs);
  });
  return order;
}

RowLayout pooling::getRowLayout(const Pool &pool, int64_t outputLanes,
                                TargetAttr target) {
  unsigned dim = pool.getInnermostDim();
  const PoolDim &inner = pool.dims[dim];
  int64_t size = inner.window.outputSize.getConstant().value_or(outputLanes);
  if (target.needsAlignedVectors() || size < 2 || size >= outputLanes ||
      dim == 0 || pool.hasTables || inner.isPooled() ||
      inner.window.stride != 1 || pool.dims[dim - 1].isWhole ||
      cast<ShapedType>(pool.source.getType()).getDimSize(dim) != size)
    return {dim};
  return {dim - 1, size};
}

std::optional<unsigned> pooling::findLongDim(const Pool &pool, int64_t unroll) {
  SmallVector<unsigned> dims = llvm::filter_to_vector(
      llvm::seq<unsigned>(pool.dims.size()),
      [&](unsigned dim) { return !pool.dims[dim].window.kernel.is(1); });
  if (dims.size() != 1 || pool.hasTables || !pool.combiner ||
      !pool.canSkipPadding)
    return std::nullopt;
  unsigned dim = dims.front();
  const WindowAxis &window = pool.dims[dim].window;
  if (isUnrolled(pool, unroll, dim) || pool.dims[dim].isWhole ||
      window.dilation != 1 || window.stride > kMaxLongStride ||
      window.kernel.getConstant().value_or(0) <= window.stride ||
      (dim == pool.getInnermostDim() && dim != pool.getLastPooledDim()))
    return std::nullopt;
  return dim;
}

std::optional<unsigned> pooling::findLongDim(const Pool &pool,
                                             ScheduleAttr schedule,
                                             TargetAttr target) {
  if (target.needsAlignedVectors() || schedule.dividesWindows() ||
      getRowLayout(pool, schedule.getOutputLanes(), target).pixelSize > 1)
    return std::nullopt;
  return findLongDim(pool, schedule.getUnroll());
}

bool pooling::canDeferNaN(const Pool &pool, int64_t unroll,
                          std::optional<unsigned> longDim) {
  std::optional<Selection> selection = Selection::match(pool);
  bool propagatesNaN = selection
                           ? selection->propagatesNaN()
                           : pool.combiner && pool.combiner->propagatesNaN() &&
                                 !pool.combiner->isHalfExtremum();
  if (!propagatesNaN || pool.hasTables)
    return false;
  FloatAttr start;
  Value fill = pool.getFillValue(0);
  return fill && matchPattern(fill, m_Constant(&start)) &&
         !start.getValue().isNaN() &&
         llvm::all_of(llvm::seq<unsigned>(pool.dims.size()), [&](unsigned dim) {
           return dim == longDim || isUnrolled(pool, unroll, dim);
         });
}

static bool isMultiple(const Index &size, int64_t factor) {
  return size.getConstant() && size.getStatic() % factor == 0;
}

static bool isBelow(const Index &size, int64_t bound) {
  return size.getConstant() && size.getStatic() < bound;
}

using ErrorEmitter = function_ref<InFlightDiagnostic()>;

/// `pool` is `whole`, or one of its two sweeps.
static LogicalResult checkUnrolling(const Pool &whole, const Pool &pool,
                                    ScheduleAttr schedule, TargetAttr target,
                                    ErrorEmitter emitError) {
  if (schedule.getDeferNan() &&
      !canDeferNaN(pool, schedule.getUnroll(),
                   findLongDim(pool, schedule, target)))
    return emitError() << "defers NaNs, which needs an unrolled sliding "
                          "maximumf or minimumf of 32 bits or more";
  Index taps = 1;
  for (auto [index, dim] : llvm::enumerate(pool.dims)) {
    if (dim.isPooled() != whole.dims[index].isPooled())
      continue;
    int64_t size = schedule.getTile()[index];
    if (!isUnrolled(pool, schedule.getUnroll(), index)) {
      taps = taps * size;
      continue;
    }
    if (!dim.window.kernel.getConstant())
      return emitError() << "unrolls dimension " << index
                         << ", whose number of taps is dynamic";
    // Separable windows share the taps that they have in common.
    Index step = dim.window.kernel;
    if (pool.combiner && !pool.hasTables && dim.window.dilation == 1)
      step = min(step, dim.window.stride);
    taps = taps * (step * (size - 1) + dim.window.kernel);
  }
  if (!isBelow(taps, kMaxUnrolledTaps * schedule.getOutputLanes()))
    return emitError() << "unrolls " << kMaxUnrolledTaps << " taps or more";
  return success();
}

static LogicalResult checkOutputLanes(const Pool &pool, ScheduleAttr schedule,
                                      TargetAttr target,
                                      ErrorEmitter emitError) {
  unsigned dim = pool.getInnermostDim();
  const WindowAxis &window = pool.dims[dim].window;
  int64_t lanes = schedule.getLanes(), tile = schedule.getTile()[dim];
  if (tile % lanes != 0)
    return emitError() << "has a tile of " << tile << " along dimension " << dim
                       << ", which is no multiple of its " << lanes << " lanes";
  if (!target.needsAlignedVectors())
    return success();

  if (isBelow(window.outputSize, lanes) ||
      (!pool.hasTables && isBelow(window.inputSize, lanes)))
    return emitError() << "has " << lanes << " lanes, more than dimension "
                       << dim << " holds";
  if (!isMultiple(window.outputSize, lanes))
    return emitError() << "has " << lanes << " lanes, which must divide the "
                       << "outputs along dimension " << dim << " to be aligned";
  if (!window.inputSize.getConstant() || !window.low.getConstant() ||
      !isUnrolled(pool, schedule.getUnroll(), dim))
    return emitError() << "has lanes along dimension " << dim
                       << ", which must be static and unrolled to be aligned";
  for (unsigned table = 0; table < pool.dims.size(); ++table)
    if (pool.tableVariesAlong(table, dim))
      return emitError() << "has lanes along dimension " << dim
                         << ", along which the windows differ";
  return success();
}

static LogicalResult checkDividedWindows(const Pool &pool,
                                         ScheduleAttr schedule,
                                         TargetAttr target,
                                         ErrorEmitter emitError) {
  unsigned index = pool.getLastPooledDim();
  const PoolDim &dim = pool.dims[index];
  if (!pool.combiner || !pool.canSkipPadding)
    return emitError() << "divides windows whose taps cannot be reordered";
  if (isUnrolled(pool, schedule.getUnroll(), index) ||
      schedule.getTile()[index] != 1)
    return emitError() << "divides the windows along dimension " << index
                       << ", which needs a loop and a tile of 1";
  for (auto [other, size] : llvm::enumerate(schedule.getTile()))
    if (size > 1 && pool.tableVariesAlong(index, other))
      return emitError() << "divides windows that differ within a tile";
  // A team of several subgroups meets in shared memory.
  Index bytes =
      schedule.getBlock() * getBitWidth(pool.combiner->term.getType()) / 8;
  for (auto [size, along] : llvm::zip_equal(schedule.getTile(), pool.dims))
    bytes =
        bytes *
        std::min(size, along.window.outputSize.getConstant().value_or(size));
  if (schedule.getSplit() * schedule.getSplitStride() >
          target.getShuffleWidth() &&
      !isBelow(bytes, target.getScratchBytes() + 1))
    return emitError() << "needs more than " << target.getScratchBytes()
                       << " bytes of shared memory";
  if (schedule.getTapLanes() == 1)
    return success();

  if (index != pool.getInnermostDim() || dim.window.dilation != 1)
    return emitError() << "has lanes over taps that are not contiguous";
  if (target.needsAlignedVectors() &&
      !(dim.isWhole && isMultiple(dim.window.inputSize, schedule.getLanes())))
    return emitError() << "has " << schedule.getLanes() << " lanes over taps, "
                       << "which must divide a whole dimension to be aligned";
  return success();
}

TargetAttr pooling::getScheduleTarget(Operation *op) {
  auto schedule = op->getAttrOfType<ScheduleAttr>(getScheduleAttrName());
  return getTargetOrDefault(
      op, schedule && schedule.isForGpu() ? TargetKind::Gpu : TargetKind::Cpu);
}

static LogicalResult checkTarget(ScheduleAttr schedule, TargetAttr target,
                                 ErrorEmitter emitError) {
  if (schedule.isForGpu() != target.isGpu())
    return emitError() << "is for "
                       << stringifyProcessor(schedule.getProcessor())
                       << ", but the target is "
                       << (target.isGpu() ? "a GPU" : "cpu");
  int64_t block = schedule.getBlock();
  if (target.isGpu() &&
      (block % target.getShuffleWidth() != 0 || block > target.getMaxBlock()))
    return emitError() << "has a block of " << block
                       << " threads, but the target needs a multiple of "
                       << target.getShuffleWidth() << " up to "
                       << target.getMaxBlock();
  return success();
}

static LogicalResult checkSharedMiddles(const Pool &pool, ScheduleAttr schedule,
                                        TargetAttr target,
                                        ErrorEmitter emitError) {
  std::optional<unsigned> longDim = findLongDim(pool, schedule, target);
  if (!longDim)
    return emitError() << "has a box and one sweep, which needs windows that "
                          "are long along just one dimension";
  for (auto [dim, count] : llvm::enumerate(schedule.getBox()))
    if (dim != *longDim && count != 1)
      return emitError() << "has several tiles in a box along dimension " << dim
                         << ", along which the windows are not long";
  return success();
}

FailureOr<ScheduleAttr>
pooling::getCheckedSchedule(const Pool &pool, TargetAttr target, bool isSweep) {
  linalg::GenericOp op = pool.reduction;
  Attribute attribute = op->getDiscardableAttr(getScheduleAttrName());
  auto schedule = dyn_cast<ScheduleAttr>(attribute);
  if (!schedule)
    return op.emitError("the schedule must be a #pooling_codegen.schedule, but "
                        "is ")
           << attribute;
  if (failed(checkSchedule(pool, schedule, target, isSweep)))
    return failure();
  return schedule;
}

LogicalResult pooling::checkSchedule(const Pool &pool, ScheduleAttr schedule,
                                     TargetAttr target, bool isSweep) {
  linalg::GenericOp op = pool.reduction;
  auto emitError = [&] { return op.emitError("the schedule "); };
  if (schedule.getTile().size() != pool.dims.size())
    return emitError() << "has " << schedule.getTile().size()
                       << " tile sizes for " << pool.dims.size()
                       << " dimensions";
  if (failed(checkTarget(schedule, target, emitError)))
    return failure();
  // A sweep takes the schedule's tile only along the dimensions that it
  // reduces.
  if (isSweep) {
    Pool whole = pool;
    for (PoolDim &dim : whole.dims)
      dim.tapLoop = dim.tapLoop.value_or(0);
    return checkUnrolling(whole, pool, schedule, target, emitError);
  }

  SeparatedPool sweeps(pool);
  SmallVector<const Pool *, 2> parts{&pool};
  if (schedule.getTwoPasses())
    parts = {&sweeps.rows, &sweeps.columns};
  for (const Pool *part : parts)
    if (failed(checkUnrolling(pool, *part, schedule, target, emitError)))
      return failure();
  if ((schedule.getOutputLanes() > 1 &&
       failed(checkOutputLanes(pool, schedule, target, emitError))) ||
      (schedule.dividesWindows() &&
       failed(checkDividedWindows(pool, schedule, target, emitError))))
    return failure();
  if (schedule.getBox().empty())
    return success();
  if (sharesMiddles(schedule))
    return checkSharedMiddles(pool, schedule, target, emitError);
  if (llvm::Expected<StagingTile> box =
          StagingTile::get(pool, schedule, target);
      !box)
    return emitError() << toString(box.takeError());
  return success();
}
