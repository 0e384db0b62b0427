//===- ScatterByRegion.cpp - Clear a region, and scatter into it ----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Scatter/Passes.h"

#include "../Match/Neighbours.h"
#include "Bands.h"
#include "Regions.h"
#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Codegen/Support/LocalCleanUp.h"
#include "pooling/Codegen/Support/SizeAssertions.h"
#include "pooling/Support/LinalgForms.h"
#include "pooling/Support/ScatterMark.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Dominance.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_SCATTERBYREGIONPASS
#include "pooling/Codegen/Scatter/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Stores each value at its position in `result`, in row-major order.
static void buildStores(IndexBuilder &b, const UnpoolScatter &scatter,
                        Regions &regions, Value result) {
  Type type = getElementTypeOrSelf(result);
  Value values = b.viewFlat(scatter.values), channels = regions.channels;
  Value zero = b.constant(0);
  regions.forEach([&](const OwnedRegion &region) {
    Value nothing = b.reinterpret(
        arith::ConstantOp::create(b, b.getZeroAttr(getSignless(type))), type);
    b.loop(zero, b.mul(region.size, channels), [&](Value offset) {
      memref::StoreOp::create(b, nothing, result, b.add(region.offset, offset));
    });
    // The vector scatter instructions are slower than one store after another.
    b.scalarLoop(region.firstSource, region.endSource, [&](Value source) {
      b.scalarLoop(zero, channels, [&](Value channel) {
        Value from = b.add(b.mul(source, channels), channel);
        Value position = regions.readPosition(from);
        Value own = b.sub(position, region.begin);
        auto branch = scf::IfOp::create(b, b.isLess(own, region.size),
                                        /*withElseRegion=*/true);
        OpBuilder::InsertionGuard guard(b);
        b.setInsertionPointToStart(branch.thenBlock());
        Value to = b.add(region.offset, b.add(b.mul(own, channels), channel));
        memref::StoreOp::create(b, memref::LoadOp::create(b, values, from),
                                result, to);
        b.setInsertionPointToStart(branch.elseBlock());
        cf::AssertOp::create(b, b.isLess(position, regions.positions),
                             scatter.badIndexMessage);
      });
    });
  });
}

/// Returns the sizes of the result of `op`, without keeping its fill alive.
static SmallVector<Value> getResultShape(IndexBuilder &b,
                                         linalg::GenericOp op) {
  Value init = op.getOutputs().front();
  if (auto fill = init.getDefiningOp<linalg::FillOp>())
    init = fill.output();
  auto empty = init.getDefiningOp<tensor::EmptyOp>();
  return getValueOrCreateConstantIndexOp(
      b, b.getLoc(),
      empty ? empty.getMixedSizes()
            : tensor::getMixedSizes(b, b.getLoc(), init));
}

/// Returns the op that stores the result of `op` in dense memory which nothing
/// else reads, if the loops that replace `op` may do so instead.
static bufferization::MaterializeInDestinationOp findStore(Operation *op) {
  SmallVector<OpOperand *> reads = getReads(op->getResult(0));
  auto store = reads.size() == 1
                   ? dyn_cast<bufferization::MaterializeInDestinationOp>(
                         reads.front()->getOwner())
                   : nullptr;
  if (!store || !store.getRestrict() || store->getBlock() != op->getBlock())
    return {};
  auto type = dyn_cast<MemRefType>(store.getDest().getType());
  bool isPlain =
      type && type.getLayout().isIdentity() &&
      DominanceInfo().properlyDominates(store.getDest(), op) &&
      std::all_of(op->getIterator(), store->getIterator(),
                  [](Operation &next) { return isMemoryEffectFree(&next); });
  return isPlain ? store : nullptr;
}

/// Replaces `scatter` by what `build` writes to a buffer of the given shape.
static void
replace(Operation *gather, const Scatter &scatter,
        function_ref<void(IndexBuilder &, Value, ArrayRef<Value>)> build) {
  linalg::GenericOp last = scatter.last;
  // The loops trust the sizes of what an epilogue reads.
  if (last != gather) {
    assertSizes(last);
    resolveResultSizes(gather);
  }
  NewOps newOps(last->getParentOp());
  IndexBuilder b(last.getLoc(), last);
  auto type = cast<RankedTensorType>(last.getResult(0).getType());
  SmallVector<Value> shape = getResultShape(b, last), dynamicSizes;
  for (auto [size, known] : llvm::zip_equal(shape, type.getShape()))
    if (ShapedType::isDynamic(known))
      dynamicSizes.push_back(size);

  SmallVector<Operation *> replaced = scatter.helpers;
  if (auto store = findStore(last)) {
    build(b, store.getDest(), shape);
    replaced.push_back(store);
  } else {
    Value buffer = memref::AllocOp::create(
        b, MemRefType::get(type.getShape(), type.getElementType()),
        dynamicSizes);
    build(b, buffer, shape);
    last->replaceAllUsesWith(ValueRange(wrapAsTensor(b, buffer)));
  }
  newOps.simplify();

  // These ops have side effects, so they are never dead.
  SetVector<Operation *> unused;
  unused.insert(last);
  for (Operation *op : replaced) {
    for (Value operand : op->getOperands())
      if (Operation *producer = operand.getDefiningOp())
        unused.insert(producer);
    op->erase();
  }
  eraseIfDead(unused.getArrayRef());
}

static void replaceGather(linalg::GenericOp gather, TargetAttr target) {
  if (FailureOr<UnpoolScatter> found = UnpoolScatter::match(gather);
      succeeded(found))
    return replace(
        gather, *found,
        [&](IndexBuilder &b, Value result, ArrayRef<Value> shape) {
          if (auto rank = static_cast<int64_t>(shape.size()); rank > 1)
            result = memref::CollapseShapeOp::create(
                b, result,
                ReassociationIndices(llvm::to_vector(llvm::seq(rank))));
          Regions regions(b, *found, shape);
          buildStores(b, *found, regions, result);
        });
  if (FailureOr<GradientScatter> found = GradientScatter::match(gather);
      succeeded(found))
    replace(gather, *found,
            [&](IndexBuilder &b, Value result, ArrayRef<Value>) {
              buildBands(b, *found, target, result);
            });
}

namespace {
struct ScatterByRegionPass
    : pooling::impl::ScatterByRegionPassBase<ScatterByRegionPass> {
  void runOnOperation() override {
    SmallVector<linalg::GenericOp> gathers;
    getOperation()->walk([&](linalg::GenericOp op) {
      if (op->hasAttr(kScatterAttrName))
        gathers.push_back(op);
    });
    // A replacement erases no later gather.
    for (linalg::GenericOp op : gathers)
      if (TargetAttr target = TargetAttr::lookup(op); target && !target.isGpu())
        replaceGather(op, target);
    getOperation()->walk([](Operation *op) {
      op->removeDiscardableAttr(kValuesAttrName);
      op->removeDiscardableAttr(kScatterAttrName);
      op->removeDiscardableAttr(kTargetsAttrName);
    });
  }
};
} // namespace
