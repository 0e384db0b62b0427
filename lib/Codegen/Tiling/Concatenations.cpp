//===- Concatenations.cpp - Write results into a concatenation ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Concatenations.h"

#include "../Match/Group.h"
#include "../Match/Neighbours.h"
#include "Slices.h"

#include "pooling/Codegen/Support/SizeAssertions.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::pooling;

/// Returns where each operand begins along the concatenated dimension, and then
/// where the last one ends; or nothing if that is dynamic.
static SmallVector<int64_t> getOffsets(tensor::ConcatOp op) {
  SmallVector<int64_t> offsets{0};
  for (Value input : op.getInputs()) {
    int64_t size =
        cast<ShapedType>(skipCasts(input).getType()).getDimSize(op.getDim());
    if (ShapedType::isDynamic(size))
      return {};
    offsets.push_back(offsets.back() + size);
  }
  return offsets;
}

bool Concatenations::bind(BoundPool &whole, OpResult result) {
  ImplicitLocOpBuilder &b = whole.b;
  SmallVector<OpOperand *> reads = getReads(result);
  auto op = reads.size() == 1 ? dyn_cast<tensor::ConcatOp>(reads[0]->getOwner())
                              : nullptr;
  if (!op || op->getBlock() != b.getInsertionBlock())
    return false;
  SmallVector<int64_t> offsets = getOffsets(op);
  unsigned operand = reads[0]->getOperandNumber(), dim = op.getDim();
  if (offsets.empty() || !keepsDims(whole.pool) ||
      !canLieInside(whole, dim, offsets[operand], offsets.back()))
    return false;

  Buffer &buffer = buffers[op];
  if (!buffer.memref) {
    Value init = whole.pool.getLastOp().getTiedOpOperand(result)->get();
    SmallVector<OpFoldResult> sizes =
        tensor::getMixedSizes(b, b.getLoc(), init);
    sizes[dim] = b.getIndexAttr(offsets.back());
    buffer.memref =
        memref::AllocOp::create(b, sizes, getElementTypeOrSelf(result));
  }
  // Nests are not built in their order.
  Operation *alloc = buffer.memref.getDefiningOp();
  if (!alloc->isBeforeInBlock(&*b.getInsertionPoint())) {
    if (alloc->getNumOperands() != 0)
      return false;
    alloc->moveBefore(b.getInsertionBlock(), b.getInsertionPoint());
  }

  buffer.written.insert(operand);
  whole.destinations[result.getResultNumber()] = buffer.memref;
  SmallVector<Index> &origin =
      whole.destinationShifts[result.getResultNumber()];
  origin.resize(op.getRank());
  origin[dim] = -offsets[operand];
  return true;
}

void Concatenations::replace(SmallVectorImpl<Operation *> &unused) const {
  for (const auto &[concat, buffer] : buffers) {
    auto op = cast<tensor::ConcatOp>(concat);
    assertSizes(op);
    for (Value input : op.getInputs())
      if (auto cast = input.getDefiningOp<tensor::CastOp>())
        assertSizes(cast);
    ImplicitLocOpBuilder b(op.getLoc(), op);
    SmallVector<int64_t> offsets = getOffsets(op);
    for (auto [operand, input] : llvm::enumerate(op.getInputs())) {
      if (buffer.written.contains(operand) ||
          offsets[operand] == offsets[operand + 1])
        continue;
      SmallVector<OpFoldResult> begins(op.getRank(), b.getIndexAttr(0)),
          strides(op.getRank(), b.getIndexAttr(1));
      begins[op.getDim()] = b.getIndexAttr(offsets[operand]);
      Value source = skipCasts(input);
      Value part = memref::SubViewOp::create(
          b, buffer.memref, begins,
          tensor::getMixedSizes(b, b.getLoc(), source), strides);
      bufferization::MaterializeInDestinationOp::create(b, source, part)
          .setWritable(true);
    }
    Value whole = wrapAsTensor(b, buffer.memref);
    op.replaceAllUsesWith(b.createOrFold<tensor::CastOp>(op.getType(), whole));
    unused.push_back(op);
  }
}
