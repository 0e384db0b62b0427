//===- AbsorbSlices.cpp - Fit a pool to a host's tile ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "../Match/Neighbours.h"

#include "pooling/Codegen/Support/LocalCleanUp.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/IR/TensorTilingInterfaceImpl.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_ABSORBSLICESPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;
using tensor::ExtractSliceOp;

static bool isPlainSlice(ExtractSliceOp slice) {
  return slice && slice.hasUnitStride() && slice.getDroppedDims().none();
}

/// Returns the ops that have been inserted between `previous` and `next`.
static SmallVector<Operation *> getOpsBetween(Operation *previous,
                                              Operation *next) {
  SmallVector<Operation *> ops;
  for (Operation *op = next->getPrevNode(); op != previous;
       op = op->getPrevNode())
    ops.push_back(op);
  return ops;
}

/// Returns the slices that alone read the results of `op`, if they are alike.
static SmallVector<ExtractSliceOp> findCrops(Operation *op) {
  SmallVector<ExtractSliceOp> crops;
  for (Value result : op->getResults()) {
    for (OpOperand *read : getReads(result)) {
      auto crop = dyn_cast<ExtractSliceOp>(read->getOwner());
      if (!isPlainSlice(crop) || crop.getSource() != result ||
          crop->getBlock() != op->getBlock() ||
          (!crops.empty() &&
           !crop.isSameAs(crops.front(), isEqualConstantIntOrValue)))
        return {};
      crops.push_back(crop);
    }
  }
  return crops;
}

/// Makes `op` compute only the part of its results that `crops` take, and
/// returns the new op.
static linalg::GenericOp computeOnly(RewriterBase &rewriter,
                                     linalg::GenericOp op,
                                     ArrayRef<ExtractSliceOp> crops) {
  ExtractSliceOp first =
      *llvm::min_element(crops, [](Operation *lhs, Operation *rhs) {
        return lhs->isBeforeInBlock(rhs);
      });
  resolveResultSizes(op.getOperation());
  rewriter.setInsertionPoint(first);
  Operation *previous = first->getPrevNode();
  FailureOr<TilingResult> tiled =
      cast<TilingInterface>(*op).generateResultTileValue(
          rewriter, /*resultNumber=*/0, first.getMixedOffsets(),
          first.getMixedSizes());
  if (failed(tiled))
    return {};
  auto part = cast<linalg::GenericOp>(tiled->tiledOps.front());
  SmallVector<Operation *> created = getOpsBetween(previous, first);
  // Tiling shifts loop indices by affine ops, which have no vector form.
  part.walk([&](affine::AffineApplyOp apply) {
    rewriter.setInsertionPoint(apply);
    rewriter.replaceOp(apply, *affine::expandAffineMap(rewriter, apply.getLoc(),
                                                       apply.getMap(),
                                                       apply.getOperands()));
  });
  for (ExtractSliceOp crop : crops) {
    rewriter.setInsertionPoint(crop);
    Value own =
        part.getResult(cast<OpResult>(crop.getSource()).getResultNumber());
    rewriter.replaceOp(crop, rewriter.createOrFold<tensor::CastOp>(
                                 crop.getLoc(), crop.getType(), own));
  }
  created.push_back(op);
  eraseIfDead(created);
  return part;
}

/// Whether no slice of outputs can have only padding under its windows.
static bool hasValidTapsEverywhere(const Pool &pool) {
  return llvm::all_of(pool.dims, [](const PoolDim &dim) {
    Index shortfall = dim.window.kernel - max(dim.window.low, dim.window.high);
    return dim.window.dilation == 1
               ? shortfall.getConstant().value_or(0) > 0
               : dim.window.low.is(0) && dim.window.high.is(0);
  });
}

/// Whether `crop` is known to keep the one output of each global window. A loop
/// of dynamic length that indexes no input would make the reduction no pool.
static bool keepsGlobalDims(const Pool &pool, ExtractSliceOp crop) {
  SmallVector<bool> hasLoop = llvm::map_to_vector(
      pool.dims, [](const PoolDim &dim) { return dim.outputLoop.has_value(); });
  return llvm::all_of_zip(
      pool.toResultDims<bool>(hasLoop, false), crop.getStaticSizes(),
      [](bool isLoop, int64_t size) { return isLoop || size == 1; });
}

/// Moves a crop of the results of `pool` to the operands of its reduction,
/// which it returns.
static linalg::GenericOp absorbCrop(RewriterBase &rewriter, const Pool &pool) {
  // A schedule that was written by hand is for the sizes as they are.
  if (pool.hasTables || pool.reduction->hasAttr(getScheduleAttrName()) ||
      pool.getBorder() != Border::None || !hasValidTapsEverywhere(pool))
    return pool.reduction;
  SmallVector<linalg::GenericOp> ops = pool.getOps();
  for (linalg::GenericOp op : llvm::reverse(ops)) {
    SmallVector<ExtractSliceOp> crops = findCrops(op);
    linalg::GenericOp part =
        crops.empty() || !keepsGlobalDims(pool, crops.front())
            ? nullptr
            : computeOnly(rewriter, op, crops);
    if (!part)
      break;
    if (op == pool.reduction)
      return part;
  }
  return pool.reduction;
}

/// Turns a slice of a pad, which `reduction` reads, into a pad of a slice.
static void absorbPaddedSlice(RewriterBase &rewriter,
                              linalg::GenericOp reduction) {
  std::optional<Pool> matched =
      llvm::expectedToOptional(matchReduction(reduction));
  if (!matched)
    return;
  const Pool &pool = *matched;
  auto slice = pool.source.getDefiningOp<ExtractSliceOp>();
  if (pool.hasTables || pool.isPadded() || !isPlainSlice(slice))
    return;
  auto pad = skipCasts(slice.getSource()).getDefiningOp<tensor::PadOp>();
  if (!pad || !pad.getConstantPaddingValue())
    return;
  // The slice must hold some data: a window's worth is longer than either pad.
  for (auto [dim, low, high] : llvm::zip_equal(pool.dims, pad.getMixedLowPad(),
                                               pad.getMixedHighPad())) {
    std::optional<int64_t> before = getConstantIntValue(low),
                           after = getConstantIntValue(high);
    if (!before || !after ||
        std::max(*before, *after) >=
            dim.window.extent().getConstant().value_or(1))
      return;
  }

  resolveResultSizes({slice, pad});
  rewriter.setInsertionPoint(slice);
  Operation *previous = slice->getPrevNode();
  FailureOr<TilingResult> swapped = tensor::bubbleUpPadSlice(
      rewriter, pad, slice.getMixedOffsets(), slice.getMixedSizes(),
      /*generateZeroSliceGuard=*/false);
  if (failed(swapped))
    return;
  OpOperand *input =
      reduction.getMatchingOpOperand(cast<BlockArgument>(pool.tap));
  SmallVector<Operation *> unused = getOpsBetween(previous, slice);
  unused.push_back(input->get().getDefiningOp());
  input->set(rewriter.createOrFold<tensor::CastOp>(
      slice.getLoc(), input->get().getType(), swapped->tiledValues.front()));
  eraseIfDead(unused);
}

namespace {
struct AbsorbSlicesPass
    : pooling::impl::AbsorbSlicesPassBase<AbsorbSlicesPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    for (linalg::LinalgOp op :
         findReductions(getOperation(), /*takesAll=*/false)) {
      std::optional<linalg::GenericOp> reduction =
          llvm::expectedToOptional(generalizePool(op));
      if (reduction)
        absorbPaddedSlice(
            rewriter,
            absorbCrop(rewriter, llvm::cantFail(Pool::match(*reduction))));
    }
  }
};
} // namespace
