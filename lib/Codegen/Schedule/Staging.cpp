//===- Staging.cpp - What a box keeps in scratch memory -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Staging.h"

#include "ScheduleCheck.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::createStringError;

/// Returns `window` over an input that includes its border. A first sweep
/// computes those rows too, so that the second has no border.
static WindowAxis unfold(WindowAxis window) {
  if (window.hasBorder()) {
    window.inputSize = window.low + window.inputSize + window.high;
    window.low = window.high = 0;
    window.border = Border::None;
  }
  return window;
}

SeparatedPool::SeparatedPool(const Pool &pool) : rows(pool), columns(pool) {
  auto leaveUnpooled = [](PoolDim &dim, const Index &size) {
    dim.window = {size, size};
    dim.tapLoop.reset();
  };
  for (auto [index, dim] : llvm::enumerate(pool.dims)) {
    if (isColumnDim(pool, index)) {
      columns.dims[index].window = unfold(dim.window);
      leaveUnpooled(rows.dims[index], columns.dims[index].window.inputSize);
    } else if (dim.isPooled()) {
      leaveUnpooled(columns.dims[index], dim.window.outputSize);
    }
  }
  // The taps of the second sweep are terms already.
  columns.prologue = nullptr;
  if (pool.combiner)
    columns.tap = pool.combiner->term;
}

static bool hasSlidingWindows(const Pool &pool, bool needsStaticSizes) {
  return !pool.hasTables && llvm::all_of(pool.dims, [&](const PoolDim &dim) {
    const WindowAxis &window = dim.window;
    bool isStatic = window.inputSize.getConstant() &&
                    window.outputSize.getConstant() && window.low.getConstant();
    return !dim.isPooled() || (!dim.isWhole && window.kernel.getConstant() &&
                               (isStatic || !needsStaticSizes));
  });
}

/// Returns the number of elements of `shape`, or more than fit if that is huge.
static int64_t countElements(ArrayRef<int64_t> shape) {
  constexpr int64_t kTooMany = int64_t{1} << 31;
  int64_t count = 1;
  for (int64_t size : shape)
    count = std::min(count * std::min(size, kTooMany), kTooMany);
  return count;
}

/// Each buffer starts at a multiple of a GPU's widest access.
static int64_t countBytes(int64_t elements, Type type) {
  constexpr int64_t kAlignment = 16;
  return llvm::alignTo(elements * (getBitWidth(getElementTypeOrSelf(type)) / 8),
                       kAlignment);
}

static llvm::Error addRowResults(StagingTile &box, const Pool &pool,
                                 ScheduleAttr schedule, TargetAttr target) {
  unsigned last = pool.getLastPooledDim(), innermost = pool.getInnermostDim();
  if (!pool.combiner || !pool.canSkipPadding || innermost < last ||
      llvm::count_if(pool.dims, std::mem_fn(&PoolDim::isPooled)) < 2)
    return createStringError("has two sweeps, which need windows that are "
                             "separable along two dimensions");

  box.rowResults = box.outputs;
  for (auto [index, dim, tile] :
       llvm::enumerate(pool.dims, schedule.getTile())) {
    if (!isColumnDim(pool, index)) {
      if (!target.isGpu() && schedule.getBox()[index] != 1)
        return createStringError("has several tiles in a box along dimension "
                                 "%zu, which its second sweep does not reduce",
                                 index);
      continue;
    }
    // A last tile reads on past the last output.
    Index span = dim.window.span(ceilDiv(box.outputs[index], tile) * tile);
    box.rowResults[index] = std::min(
        span.getConstant().value_or(INT64_MAX),
        unfold(dim.window).inputSize.getConstant().value_or(INT64_MAX));
  }
  box.rowStorage = box.rowResults;
  if (!target.isGpu()) {
    // The last tile of a row takes what is less than a vector along.
    RowLayout row = getRowLayout(pool, schedule.getOutputLanes(), target);
    box.rowStorage[row.dim] += (schedule.getLanes() - 1) / row.pixelSize;
  } else if (innermost == last &&
             box.rowResults[last] % (2 * schedule.getLanes()) == 0) {
    // Threads that each write a row meet no bank twice if its length is odd.
    box.rowStorage[last] += schedule.getLanes();
  }
  box.scratchBytes +=
      countBytes(countElements(box.rowStorage), pool.combiner->term.getType());
  return llvm::Error::success();
}

static llvm::Error addPlanes(StagingTile &box, const Pool &pool) {
  // Boxes are equal runs of memory if they cut one unpooled dimension evenly,
  // take all of those after it, and one element of those before it.
  SmallVector<int64_t> inputs;
  bool isWhole = true;
  auto sourceShape = cast<ShapedType>(pool.source.getType()).getShape();
  for (auto [dim, size, sourceSize] :
       llvm::reverse(llvm::zip_equal(pool.dims, box.outputs, sourceShape))) {
    std::optional<int64_t> outputs = dim.window.outputSize.getConstant();
    bool fits = size == 1 || (isWhole && outputs && *outputs % size == 0);
    isWhole &= outputs == size;
    if (dim.isPooled() ? !isWhole
                       : !fits || dim.window.stride != 1 ||
                             sourceSize != dim.window.outputSize.getStatic())
      return createStringError(
          "copies planes, but its boxes are not equal runs of whole planes");
    inputs.push_back(dim.isPooled() ? sourceSize : size);
  }
  box.numInputs = countElements(inputs);
  box.numOutputs = countElements(box.outputs);
  box.scratchBytes += countBytes(box.numInputs, pool.getStoredType());
  for (Type type : pool.getLastOp().getResultTypes())
    box.scratchBytes += countBytes(box.numOutputs, type);
  return llvm::Error::success();
}

llvm::Expected<StagingTile>
StagingTile::get(const Pool &pool, ScheduleAttr schedule, TargetAttr target) {
  if (!hasSlidingWindows(pool, /*needsStaticSizes=*/target.isGpu()) ||
      schedule.dividesWindows())
    return createStringError(Twine("has a box, which needs ") +
                             (target.isGpu() ? "static " : "") +
                             "sliding windows that are not divided");
  StagingTile box;
  for (auto [dim, tile, count] :
       llvm::zip_equal(pool.dims, schedule.getTile(), schedule.getBox()))
    box.outputs.push_back(std::clamp<int64_t>(
        dim.window.outputSize.getConstant().value_or(INT64_MAX), 1,
        tile * count));

  if (schedule.getTwoPasses())
    if (llvm::Error error = addRowResults(box, pool, schedule, target))
      return error;
  if (schedule.getCopyPlanes())
    if (llvm::Error error = addPlanes(box, pool))
      return error;
  int64_t limit = target.getScratchBytes();
  if (box.scratchBytes > limit)
    return createStringError("needs more than " + Twine(limit) + " bytes of " +
                             (target.isGpu() ? "shared memory" : "stack"));
  return box;
}
