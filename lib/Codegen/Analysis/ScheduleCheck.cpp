//===- ScheduleCheck.cpp - Whether a schedule fits a pool -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Analysis/ScheduleCheck.h"

#include "pooling/Codegen/Analysis/Box.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

/// Bounds the size of the code, whoever wrote the schedule.
constexpr int64_t kMaxUnrolledTaps = 1 << 15;

bool pooling::isUnrolled(const Pool &pool, int64_t unroll, unsigned dim) {
  ArrayRef<PoolDim> inner = ArrayRef(pool.dims).drop_front(dim + 1);
  return pool.dims[dim].window.kernel.is(1) ||
         llvm::count_if(inner, std::mem_fn(&PoolDim::isPooled)) < unroll;
}

SmallVector<unsigned> pooling::orderFolds(ArrayRef<int64_t> tile) {
  SmallVector<unsigned> order =
      llvm::to_vector(llvm::seq<unsigned>(tile.size()));
  llvm::sort(order, [&](unsigned lhs, unsigned rhs) {
    return std::pair(tile[lhs], lhs) < std::pair(tile[rhs], rhs);
  });
  return order;
}

bool pooling::canDeferNaN(const Pool &pool, int64_t unroll) {
  if (!pool.combiner || !pool.combiner->propagatesNaN() ||
      pool.combiner->hasIntegerKeys() || pool.hasTables)
    return false;
  FloatAttr start;
  Value fill = pool.getFillValue(0);
  return fill && matchPattern(fill, m_Constant(&start)) &&
         !start.getValue().isNaN() &&
         llvm::all_of(llvm::seq<unsigned>(pool.dims.size()), [&](unsigned dim) {
           return isUnrolled(pool, unroll, dim);
         });
}

static bool isMultiple(const Index &size, int64_t factor) {
  return size.getConstant() && size.getStatic() % factor == 0;
}

static bool isBelow(const Index &size, int64_t bound) {
  return size.getConstant() && size.getStatic() < bound;
}

using ErrorEmitter = function_ref<InFlightDiagnostic()>;

static LogicalResult checkUnrolling(const Pool &pool, ScheduleAttr schedule,
                                    ErrorEmitter emitError) {
  Index taps = 1;
  for (auto [index, dim] : llvm::enumerate(pool.dims)) {
    // Each of two passes unrolls only its own dimensions.
    if (schedule.getTwoPasses() && index == pool.getLastPooledDim() &&
        isBelow(taps, kMaxUnrolledTaps))
      taps = 1;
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
                                      ErrorEmitter emitError) {
  unsigned dim = pool.getInnermostDim();
  const WindowAxis &window = pool.dims[dim].window;
  int64_t lanes = schedule.getLanes(), tile = schedule.getTile()[dim];
  if (tile % lanes != 0)
    return emitError() << "has a tile of " << tile << " along dimension " << dim
                       << ", which is no multiple of its " << lanes << " lanes";
  if (isBelow(window.outputSize, lanes) ||
      (!pool.hasTables && isBelow(window.inputSize, lanes)))
    return emitError() << "has " << lanes << " lanes, more than dimension "
                       << dim << " holds";
  if (!schedule.isCuda())
    return success();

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
  if (schedule.getTapLanes() == 1)
    return success();

  if (index != pool.getInnermostDim() || dim.window.dilation != 1)
    return emitError() << "has lanes over taps that are not contiguous";
  if (schedule.isCuda() &&
      !(dim.isWhole && isMultiple(dim.window.inputSize, schedule.getLanes())))
    return emitError() << "has " << schedule.getLanes() << " lanes over taps, "
                       << "which must divide a whole dimension to be aligned";
  return success();
}

FailureOr<ScheduleAttr> pooling::getCheckedSchedule(const Pool &pool) {
  linalg::GenericOp op = pool.reduction;
  auto emitError = [&] { return op.emitError("the schedule "); };
  Attribute attribute = op->getDiscardableAttr(getScheduleAttrName());
  auto schedule = dyn_cast<ScheduleAttr>(attribute);
  if (!schedule)
    return emitError() << "must be a #pooling_codegen.schedule, but is "
                       << attribute;
  if (schedule.getTile().size() != pool.dims.size())
    return emitError() << "has " << schedule.getTile().size()
                       << " tile sizes for " << pool.dims.size()
                       << " dimensions";
  if (schedule.getDeferNan() && !canDeferNaN(pool, schedule.getUnroll()))
    return emitError() << "defers NaNs, which needs an unrolled sliding "
                          "maximumf or minimumf of 32 bits or more";
  if (failed(checkUnrolling(pool, schedule, emitError)) ||
      (schedule.getOutputLanes() > 1 &&
       failed(checkOutputLanes(pool, schedule, emitError))) ||

      (schedule.dividesWindows() &&
       failed(checkDividedWindows(pool, schedule, emitError))))
    return failure();
  if (schedule.getBox().empty())
    return schedule;
  if (llvm::Expected<Box> box = Box::get(pool, schedule); !box)
    return emitError() << toString(box.takeError());
  return schedule;
}
