//===- Transposes.cpp - Fold transposes into the axes of a pool -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A transpose before a pool moves behind it. There it is smaller, and upstream
// cancels it against a transpose that follows.
//
//===----------------------------------------------------------------------===//

#include "Geometry.h"
#include "Patterns.h"

#include "pooling/Dialect/IR/Schedule.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::detail;

/// Returns the entries of `list` at `positions`, or nothing if it is omitted.
static SmallVector<int64_t> pick(ArrayRef<int64_t> list,
                                 ArrayRef<int64_t> positions) {
  if (list.empty())
    return {};
  return llvm::map_to_vector(positions, [&](int64_t i) { return list[i]; });
}

/// Lists the pooled axes of `geometry` in the given `order`.
static void reorderAxes(Geometry &geometry, ArrayRef<int64_t> order) {
  MLIRContext *context = geometry.window.getContext();
  if (auto window = dyn_cast<SlidingAttr>(geometry.window))
    geometry.window = SlidingAttr::get(
        context, pick(window.getKernel(), order),
        pick(window.getStride(), order), pick(window.getDilation(), order),
        pick(window.getLow(), order), pick(window.getHigh(), order),
        window.getPadding(), window.getRounding());
  if (auto window = dyn_cast<AdaptiveAttr>(geometry.window))
    geometry.window = AdaptiveAttr::get(context, pick(window.getSize(), order));
  if (DivisorAttr divisor = geometry.divisor)
    geometry.divisor = DivisorAttr::get(
        context, divisor.getKind(), pick(divisor.getLow(), order),
        pick(divisor.getHigh(), order), divisor.getValue());
}

/// Whether all that reads the results of `op` undoes `permutation`.
static bool isTransposedBack(Operation *op, ArrayRef<int64_t> permutation) {
  SmallVector<int64_t> inverse = invertPermutationVector(permutation);
  return llvm::all_of(op->getUsers(), [&](Operation *user) {
    auto transpose = dyn_cast<linalg::TransposeOp>(user);
    return isa<tensor::DimOp>(user) ||
           (transpose && transpose.getPermutation() == ArrayRef(inverse));
  });
}

/// Whether `op` is known to have more windows than inputs along an axis.
static bool enlarges(PoolOpInterface op) {
  return llvm::any_of(getStaticWindowAxes(op), [](const WindowAxis &axis) {
    return (axis.outputSize - axis.inputSize).getStatic() > 0;
  });
}

static Value createTranspose(OpBuilder &builder, Location loc, Value input,
                             ArrayRef<int64_t> permutation) {
  auto type = cast<RankedTensorType>(input.getType());
  Value init = tensor::EmptyOp::create(
      builder, loc,
      applyPermutation(tensor::getMixedSizes(builder, loc, input), permutation),
      type.getElementType(), type.getEncoding());
  return linalg::TransposeOp::create(builder, loc, input, init, permutation)
      ->getResult(0);
}

namespace {
struct SinkTranspose : OpInterfaceRewritePattern<PoolOpInterface> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(PoolOpInterface op,
                                PatternRewriter &rewriter) const override {
    auto transpose = op.getInput().getDefiningOp<linalg::TransposeOp>();
    if (!transpose || !transpose.hasPureTensorSemantics())
      return rewriter.notifyMatchFailure(op, "follows no transpose");
    if (hasSchedule(op))
      return rewriter.notifyMatchFailure(op, "its schedule is for this layout");
    ArrayRef<int64_t> permutation = transpose.getPermutation();
    if (!isTransposedBack(op, permutation) &&
        (getOnlyReader(op.getInput()) != op || enlarges(op)))
      return rewriter.notifyMatchFailure(op, "would transpose more");

    // Dimension `d` of the pool is dimension `permutation[d]` of the source.
    SmallVector<int64_t> axes = pick(permutation, op.getAxes());
    SmallVector<int64_t> unpooled(permutation);
    llvm::erase_if(unpooled,
                   [&](int64_t dim) { return llvm::is_contained(axes, dim); });
    if (op.getIndexSpaceAttr() && !llvm::is_sorted(axes))
      return rewriter.notifyMatchFailure(op, "ties would go to other taps");
    if (op.getSamples() &&
        !(llvm::is_sorted(axes) && llvm::is_sorted(unpooled)))
      return rewriter.notifyMatchFailure(op, "samples would need a transpose");

    auto order = llvm::to_vector(llvm::seq<int64_t>(axes.size()));
    llvm::sort(order, [&](int64_t a, int64_t b) { return axes[a] < axes[b]; });
    Geometry geometry = Geometry::of(op);
    reorderAxes(geometry, order);
    if (geometry.indexSpace)
      geometry.indexSpace = IndexSpaceAttr::get(
          getContext(), pick(permutation, geometry.indexSpace.getDims()));

    auto pool = cast<PoolOpInterface>(op->clone());
    pool.getInputMutable().set(transpose.getInput());
    pool.setAxes(pick(axes, order));
    geometry.applyTo(pool);
    for (Value result : pool->getResults()) {
      auto type = cast<RankedTensorType>(result.getType());
      result.setType(type.clone(applyPermutation(
          type.getShape(), invertPermutationVector(permutation))));
    }
    rewriter.insert(pool);
    rewriter.replaceOp(
        op, llvm::map_to_vector(pool->getResults(), [&](Value result) {
          return createTranspose(rewriter, transpose.getLoc(), result,
                                 permutation);
        }));
    return success();
  }
};
} // namespace

void pooling::detail::populateTransposePatterns(RewritePatternSet &patterns) {
  patterns.add<SinkTranspose>(patterns.getContext());
}
