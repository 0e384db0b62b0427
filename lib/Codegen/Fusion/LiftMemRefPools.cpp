//===- LiftMemRefPools.cpp - Restate pools on memrefs on tensors ----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "../Match/Neighbours.h"

#include "pooling/Codegen/Support/LocalCleanUp.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_LIFTMEMREFPOOLSPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Returns the fill of `memref` after which nothing accesses memory until `op`.
static linalg::FillOp findFill(linalg::LinalgOp op, Value memref) {
  for (Operation *before = op->getPrevNode(); before;
       before = before->getPrevNode()) {
    auto fill = dyn_cast<linalg::FillOp>(before);
    if (fill && fill.output() == memref)
      return fill.value().getType() == getElementTypeOrSelf(memref) ? fill
                                                                    : nullptr;
    bool fillsOtherOutput =
        fill && llvm::is_contained(op.getDpsInits(), fill.output());
    if (!fillsOtherOutput && !isMemoryEffectFree(before) &&
        !hasSingleEffect<MemoryEffects::Allocate>(before))
      break;
  }
  return {};
}

static Value createEmpty(ImplicitLocOpBuilder &b, Value memref) {
  return tensor::EmptyOp::create(b,
                                 memref::getMixedSizes(b, b.getLoc(), memref),
                                 getElementTypeOrSelf(memref));
}

/// Leaves `op` as it is unless it is a pool.
static void lift(linalg::LinalgOp op) {
  if (!llvm::all_of(op->getOperandTypes(), [](Type type) {
        auto memref = dyn_cast<MemRefType>(type);
        return !memref || memref.isStrided();
      }))
    return;

  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<Value> inputs, inits;
  SmallVector<linalg::FillOp> fills = llvm::map_to_vector(
      op.getDpsInits(), [&](Value init) { return findFill(op, init); });
  for (OpOperand *input : op.getDpsInputOperands()) {
    Value value = input->get();
    if (isa<MemRefType>(value.getType()))
      value = op.payloadUsesValueFromOperand(input) ? wrapAsTensor(b, value)
                                                    : createEmpty(b, value);
    inputs.push_back(value);
  }
  for (auto [init, fill] : llvm::zip_equal(op.getDpsInits(), fills))
    inits.push_back(
        fill ? linalg::FillOp::create(b, fill.value(), createEmpty(b, init))
                   .getResult(0)
             : wrapAsTensor(b, init));
  auto lifted = linalg::GenericOp::create(
      b, ValueRange(inits).getTypes(), inputs, inits, op.getIndexingMapsArray(),
      op.getIteratorTypesArray());
  b.cloneRegionBefore(op->getRegion(0), lifted.getRegion(),
                      lifted.getRegion().end());
  NamedAttrList attributes(op->getDiscardableAttrDictionary());
  attributes.erase(linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  lifted->setDiscardableAttrs(attributes.getAttrs());
  if (!llvm::expectedToOptional(matchReduction(lifted)))
    return eraseIfDead(lifted.getOperation());

  for (auto [result, memref] :
       llvm::zip_equal(lifted.getResults(), op.getDpsInits()))
    bufferization::MaterializeInDestinationOp::create(
        b, /*result=*/Type(), result, memref, /*restrict=*/true,
        /*writable=*/true);
  op->erase();
  for (linalg::FillOp fill : fills)
    if (fill)
      fill.erase();
}

namespace {
struct LiftMemRefPoolsPass
    : pooling::impl::LiftMemRefPoolsPassBase<LiftMemRefPoolsPass> {
  void runOnOperation() override {
    for (linalg::LinalgOp op :
         findReductions(getOperation(), /*takesAll=*/false))
      if (op.hasPureBufferSemantics())
        lift(op);
  }
};
} // namespace
