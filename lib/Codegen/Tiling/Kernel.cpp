//===- Kernel.cpp - A scheduled pool and its buffers ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::pooling;

static SmallVector<Index> getSizes(ImplicitLocOpBuilder &b, Value tensor) {
  return llvm::map_to_vector(tensor::getMixedSizes(b, b.getLoc(), tensor),
                             [&](OpFoldResult size) { return Index(b, size); });
}

static MemRefType getMemRefType(Value tensor) {
  auto type = cast<RankedTensorType>(tensor.getType());
  return MemRefType::get(type.getShape(), type.getElementType());
}

static SmallVector<WindowAxis, 0> buildWindows(ImplicitLocOpBuilder &b,
                                               const Pool &pool) {
  SmallVector<Range, 4> loops =
      cast<linalg::LinalgOp>(*pool.reduction).createLoopRanges(b, b.getLoc());
  auto resolve = [&](Index &index, OpFoldResult value) {
    if (!index.getConstant())
      index = Index(b, value);
  };

  SmallVector<WindowAxis, 0> windows;
  Index merged = 1;
  for (auto [dim, size] :
       llvm::zip_equal(pool.dims, getSizes(b, pool.source))) {
    WindowAxis &window = windows.emplace_back(dim.window);
    merged = merged * size;
    if (dim.isMergedIntoNext)
      continue;
    resolve(window.inputSize, std::exchange(merged, 1).getFoldResult(b));
    if (dim.isWhole) {
      window = WindowAxis::global(window.inputSize);
      continue;
    }
    if (dim.inverse && dim.inverse->count)
      window.inputSize = {b,
                          affine::makeComposedFoldedAffineApply(
                              b, b.getLoc(), dim.inverse->count,
                              getAsOpFoldResult(dim.inverse->countOperands))};
    resolve(window.low, dim.low);
    if (dim.outputLoop)
      resolve(window.outputSize, loops[*dim.outputLoop].size);
    if (dim.tapLoop)
      resolve(window.kernel, loops[*dim.tapLoop].size);
  }
  return windows;
}

Kernel::Kernel(ImplicitLocOpBuilder &b, const Pool &pool, ScheduleAttr schedule)
    : b(b), pool(pool), schedule(schedule), row(getRowLayout(pool, schedule)),
      longDim(findLongDim(pool, schedule)), windows(buildWindows(b, pool)) {
  addInput(pool.source);
  source.emplace(pool.hasTables
                     ? getInput(pool.source)
                     : getInput(pool.source)
                           .reshaped(llvm::map_to_vector(
                               windows, [](const WindowAxis &window) {
                                 return window.inputSize;
                               })));
  // Buffers that the nest turns out not to read are dead, and are removed.
  for (linalg::GenericOp op : pool.getOps()) {
    for (OpOperand &operand : op->getOpOperands()) {
      Value inBody = op.getMatchingBlockArgument(&operand);
      if (op.isDpsInit(&operand) || (!inBody.use_empty() && inBody != pool.tap))
        addInput(operand.get());
    }
    op.walk([&](tensor::ExtractOp read) { addInput(read.getTensor()); });
  }

  for (Value init : pool.getLastOp().getDpsInits()) {
    SmallVector<OpFoldResult> sizes =
        tensor::getMixedSizes(b, b.getLoc(), init);
    Value memref = memref::AllocOp::create(b, getMemRefType(init),
                                           decomposeMixedValues(sizes).second);
    allocations.push_back(memref);
    results.emplace_back(b, memref, getSizes(b, init));
  }
}

Kernel::Kernel(const Kernel &whole, const Pool &variant)
    : b(whole.b), pool(variant), schedule(whole.schedule), row(whole.row),
      longDim(findLongDim(variant, schedule)), windows(whole.windows),
      results(whole.results), stagedSource(whole.stagedSource),
      stagedFolds(whole.stagedFolds), inputs(whole.inputs),
      source(whole.source) {}

Kernel Kernel::withLoops(int64_t lanes, LaneUse use) const {
  Kernel looped = *this;
  looped.schedule =
      ScheduleAttr::getScalar(b.getContext(), windows.size(), lanes, use);
  looped.longDim.reset();
  return looped;
}

void Kernel::addInput(Value tensor) {
  if (!isa<RankedTensorType>(tensor.getType()) || inputs.contains(tensor))
    return;
  Value memref = bufferization::ToBufferOp::create(b, getMemRefType(tensor),
                                                   tensor, /*read_only=*/true);
  inputs.try_emplace(tensor, b, memref, getSizes(b, tensor));
}

const Buffer &Kernel::getInput(Value tensor) const { return inputs.at(tensor); }

SmallVector<Value> Kernel::buildResults() const {
  SmallVector<Value> tensors;
  for (auto [memref, type] :
       llvm::zip_equal(allocations, pool.getLastOp().getResultTypes()))
    tensors.push_back(bufferization::ToTensorOp::create(
        b, type, memref, /*restrict=*/true, /*writable=*/true));
  return tensors;
}

bool Kernel::isUnrolled(unsigned dim) const {
  return dim == longDim || pooling::isUnrolled(pool, schedule.getUnroll(), dim);
}

int64_t Kernel::getPeriod(unsigned dim) const {
  const std::optional<InverseWindows> &inverse = pool.dims[dim].inverse;
  if (!inverse || !isUnrolled(dim) || schedule.getOutputLanes() == 1 ||
      schedule.getTile()[dim] % inverse->windows.stride != 0)
    return 0;
  return inverse->windows.stride;
}

IndexRange Kernel::getInterior(unsigned dim) const {
  const WindowAxis &window = windows[dim];
  if (getPeriod(dim) != 0) {
    WindowAxis forward = pool.dims[dim].inverse->windows;
    forward.inputSize = window.outputSize;
    forward.outputSize = window.inputSize;
    return forward.spannedInside();
  }
  if (pool.hasTables || (window.low.is(0) && window.high.is(0)))
    return {0, window.outputSize};
  return window.interior();
}

IndexRange Kernel::getReach(unsigned dim, const Index &first,
                            int64_t count) const {
  Index last = first + count - 1;
  if (const std::optional<InverseWindows> &inverse = pool.dims[dim].inverse)
    return {inverse->windows.windowsSpanning(first).begin,
            inverse->windows.windowsSpanning(last).end};
  const WindowAxis &window = windows[dim];
  return {window.start(first), window.start(last) + window.extent()};
}

SmallVector<Coordinate> Kernel::spread(ArrayRef<Index> origin, int64_t offset,
                                       int64_t lanes, int64_t count) const {
  SmallVector<Coordinate> position = llvm::map_to_vector(
      origin, [](const Index &first) { return Coordinate{first}; });
  for (int64_t lane : llvm::seq(lanes)) {
    int64_t element = offset + std::min(lane, count - 1);
    position[row.dim].steps.push_back(
        llvm::divideFloorSigned(element, row.pixelSize));
    if (row.pixelSize > 1)
      position[row.dim + 1].steps.push_back(llvm::mod(element, row.pixelSize));
  }
  for (Coordinate &coordinate : position)
    if (llvm::all_equal(coordinate.steps))
      coordinate = {coordinate.getFirstLane()};
  return position;
}

SmallVector<Coordinate> Kernel::getLoops(ArrayRef<Coordinate> output) const {
  SmallVector<Coordinate> loops(
      linalg::GenericOp(pool.reduction).getNumLoops());
  for (auto [dim, coordinate] : llvm::zip_equal(pool.dims, output))
    if (dim.outputLoop)
      loops[*dim.outputLoop] = coordinate;
  return loops;
}

SmallVector<unsigned> Tile::getFoldOrder(unsigned rowDim) const {
  return orderFolds(llvm::map_to_vector(ranges, std::mem_fn(&TileRange::size)),
                    lanes > 1 ? std::optional(rowDim) : std::nullopt);
}

TileRange TileRange::numbered(const Index &number, int64_t size,
                              const WindowAxis &window) {
  std::optional<int64_t> outputs = window.outputSize.getConstant();
  if (outputs && *outputs <= size)
    return fixed(0, *outputs);
  TileRange range{number * size, size};
  range.alignment = size;
  range.mayOverrun = size > 1 && (!outputs || *outputs % size != 0);
  if (outputs)
    range.lastOrigin = (*outputs - 1) / size * size;
  return range;
}
