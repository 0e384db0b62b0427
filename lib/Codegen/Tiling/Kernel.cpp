//===- Kernel.cpp - A scheduled pool and its buffers ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"

#include "pooling/Codegen/Analysis/ScheduleCheck.h"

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
    resolve(window.low, dim.low);
    if (dim.outputLoop)
      resolve(window.outputSize, loops[*dim.outputLoop].size);
    if (dim.tapLoop)
      resolve(window.kernel, loops[*dim.tapLoop].size);
  }
  return windows;
}

Kernel::Kernel(ImplicitLocOpBuilder &b, const Pool &pool, ScheduleAttr schedule)
    : b(b), pool(pool), schedule(schedule), windows(buildWindows(b, pool)) {
  addInput(pool.source,
           pool.hasTables
               ? SmallVector<Index>()
               : llvm::map_to_vector(windows, [](const WindowAxis &window) {
                   return window.inputSize;
                 }));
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

void Kernel::addInput(Value tensor, ArrayRef<Index> sizes) {
  if (!isa<RankedTensorType>(tensor.getType()) || inputs.contains(tensor))
    return;
  Value memref = bufferization::ToBufferOp::create(b, getMemRefType(tensor),
                                                   tensor, /*read_only=*/true);
  inputs.try_emplace(tensor, b, memref,
                     sizes.empty() ? getSizes(b, tensor) : sizes);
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
  return pooling::isUnrolled(pool, schedule.getUnroll(), dim);
}

SmallVector<Index> Kernel::getLoopIndices(ArrayRef<Index> output) const {
  SmallVector<Index> indices(linalg::GenericOp(pool.reduction).getNumLoops());
  for (auto [dim, coordinate] : llvm::zip_equal(pool.dims, output))
    if (dim.outputLoop)
      indices[*dim.outputLoop] = coordinate;
  return indices;
}

SmallVector<unsigned> Tile::getFoldOrder(unsigned innermost) const {
  SmallVector<unsigned> order =
      orderFolds(llvm::map_to_vector(ranges, std::mem_fn(&TileRange::size)));
  if (lanes > 1)
    llvm::erase(order, innermost);
  return order;
}

TileRange TileRange::numbered(const Index &number, int64_t size,
                              const WindowAxis &window) {
  std::optional<int64_t> outputs = window.outputSize.getConstant();
  if (outputs && *outputs <= size)
    return fixed(0, *outputs);
  TileRange range{number * size, size};
  range.mayOverrun = size > 1 && (!outputs || *outputs % size != 0);
  if (outputs)
    range.lastOrigin = (*outputs - 1) / size * size;
  return range;
}
