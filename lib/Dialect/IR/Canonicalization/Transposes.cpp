//===- Transposes.cpp - Fold transposes into the axes of a pool -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A transpose before a pool moves behind it. There it is smaller, and upstream
// cancels it against a transpose that follows. The result of a gradient or an
// unpool is the larger tensor, so its transposes move only if they then cancel.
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
        window.getPadding(), window.getRounding(), window.getBorder());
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

/// Makes `op`, a copy of an op whose operands have lost a transpose by
/// `permutation`, pool the same dimensions as before.
static void renumberDims(WindowedOpInterface op,
                         ArrayRef<int64_t> permutation) {
  // Dimension `d` of the original is dimension `permutation[d]` of the copy.
  SmallVector<int64_t> axes = pick(permutation, op.getAxes());
  auto order = llvm::to_vector(llvm::seq<int64_t>(axes.size()));
  llvm::sort(order, [&](int64_t a, int64_t b) { return axes[a] < axes[b]; });
  Geometry geometry = Geometry::of(op);
  reorderAxes(geometry, order);
  if (geometry.indexSpace)
    geometry.indexSpace = IndexSpaceAttr::get(
        op.getContext(), pick(permutation, geometry.indexSpace.getDims()));
  op.setAxes(pick(axes, order));
  geometry.applyTo(op);
}

/// Replaces `op` by transposes of the results of `copy`, which is in no block
/// yet and still has the result types of `op`.
static void replaceWithTransposed(PatternRewriter &rewriter, Operation *op,
                                  Operation *copy,
                                  linalg::TransposeOp transpose) {
  ArrayRef<int64_t> permutation = transpose.getPermutation();
  for (Value result : copy->getResults()) {
    auto type = cast<RankedTensorType>(result.getType());
    result.setType(type.clone(applyPermutation(
        type.getShape(), invertPermutationVector(permutation))));
  }
  rewriter.insert(copy);
  rewriter.replaceOp(op,
                     llvm::map_to_vector(copy->getResults(), [&](Value result) {
                       return createTranspose(rewriter, transpose.getLoc(),
                                              result, permutation);
                     }));
}

/// Returns the tensor that `value` is a transpose of by `permutation`, if any.
static Value getUntransposed(Value value, ArrayRef<int64_t> permutation) {
  auto transpose = value.getDefiningOp<linalg::TransposeOp>();
  return transpose && transpose.getPermutation() == permutation
             ? transpose.getInput()
             : Value();
}

/// Whether `operand` is the input of a gradient that needs only its shape.
static bool givesOnlyShape(OpOperand &operand) {
  auto op = dyn_cast<WindowedOpInterface>(operand.getOwner());
  return op && &operand == &op.getInputMutable() && !isa<LpGradOp>(op) &&
         !op.getAbs();
}

/// Whether `op` gives the same result with its dimensions renumbered.
static bool canRenumber(Operation *op, ArrayRef<int64_t> permutation) {
  // Of two values for one position, the same one must come last.
  if (auto unpool = dyn_cast<UnpoolOp>(op)) {
    SmallVector<int64_t> dims(unpool.getIndexSpace().getDims());
    llvm::sort(dims);
    return llvm::is_sorted(pick(permutation, dims));
  }
  // Taps are numbered, and fractional windows listed, in the order of the axes.
  auto select = dyn_cast<SelectGradOp>(op);
  return !select || llvm::is_sorted(pick(permutation, select.getAxes()));
}

static bool canRenumberPool(PoolOpInterface op, ArrayRef<int64_t> permutation) {
  // Dimension `d` of the pool is dimension `permutation[d]` of the source.
  SmallVector<int64_t> axes = pick(permutation, op.getAxes());
  SmallVector<int64_t> unpooled(permutation);
  llvm::erase_if(unpooled,
                 [&](int64_t dim) { return llvm::is_contained(axes, dim); });
  // Ties would go to other taps, and samples would need a transpose.
  return (!op.getIndexSpaceAttr() || llvm::is_sorted(axes)) &&
         (!op.getSamples() ||
          (llvm::is_sorted(axes) && llvm::is_sorted(unpooled)));
}

/// Returns the operands of `op` that have the layout of its results, if it can
/// compute those in another one.
static std::optional<SmallVector<OpOperand *>>
getOperandsInLayout(Operation *op, ArrayRef<int64_t> permutation) {
  if (auto pool = dyn_cast<PoolOpInterface>(op)) {
    if (hasSchedule(op) || !canRenumberPool(pool, permutation))
      return std::nullopt;
    return SmallVector<OpOperand *>{&pool.getInputMutable()};
  }
  if (isa<tensor::ConcatOp>(op))
    return llvm::to_vector(llvm::make_pointer_range(op->getOpOperands()));

  auto generic = dyn_cast<linalg::GenericOp>(op);
  if (!generic || !isPure(op) || generic.hasIndexSemantics() ||
      generic.getNumLoops() != permutation.size() ||
      !llvm::all_of(generic.getDpsInitsMutable(), [&](OpOperand &init) {
        return generic.getMatchingIndexingMap(&init).isIdentity() &&
               init.get().getDefiningOp<tensor::EmptyOp>();
      }))
    return std::nullopt;
  return llvm::filter_to_vector(
      generic.getDpsInputOperands(), [&](OpOperand *input) {
        return generic.getShape(input).size() == permutation.size();
      });
}

/// Returns, in order, the ops around `pool` that lie wholly between transposes
/// by `permutation` and transposes back; or nothing if there are no such ops.
static SmallVector<Operation *> findOpsBetween(Operation *pool,
                                               ArrayRef<int64_t> permutation) {
  SmallVector<int64_t> inverse = invertPermutationVector(permutation);
  SetVector<Operation *> ops;
  ops.insert(pool);
  // The set grows as it is read.
  for (size_t next = 0; next < ops.size(); ++next) {
    Operation *op = ops[next];
    if (!op || op->getBlock() != pool->getBlock())
      return {};
    auto operands = getOperandsInLayout(op, permutation);
    if (!operands)
      return {};
    for (OpOperand *operand : *operands)
      if (!getUntransposed(operand->get(), permutation))
        ops.insert(operand->get().getDefiningOp());
    for (Operation *user : op->getUsers()) {
      auto transpose = dyn_cast<linalg::TransposeOp>(user);
      if (!isa<tensor::DimOp>(user) &&
          !(transpose && transpose.getPermutation() == ArrayRef(inverse)))
        ops.insert(user);
    }
  }
  SmallVector<Operation *> ordered = ops.takeVector();
  llvm::sort(ordered, std::mem_fn(&Operation::isBeforeInBlock));
  return ordered;
}

/// Makes `copy`, whose `operands` have lost a transpose by `permutation`, run
/// over the dimensions in their new order.
static void renumberLoops(OpBuilder &builder, linalg::GenericOp copy,
                          ArrayRef<OpOperand *> operands,
                          ArrayRef<int64_t> permutation) {
  SmallVector<int64_t> inverse = invertPermutationVector(permutation);
  AffineMap loops =
      AffineMap::getPermutationMap(permutation, copy.getContext());
  SmallVector<AffineMap> maps = copy.getIndexingMapsArray();
  for (AffineMap &map :
       MutableArrayRef(maps).take_front(copy.getNumDpsInputs()))
    map = map.compose(loops);
  for (OpOperand *operand : operands) {
    AffineMap &map = maps[operand->getOperandNumber()];
    map = AffineMap::getPermutationMap(inverse, copy.getContext()).compose(map);
  }
  copy.setIndexingMapsAttr(builder.getAffineMapArrayAttr(maps));
  copy->removeDiscardableAttr(
      linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  for (OpOperand &init : copy.getDpsInitsMutable())
    init.set(tensor::EmptyOp::create(
        builder, copy.getLoc(),
        applyPermutation(
            init.get().getDefiningOp<tensor::EmptyOp>().getMixedSizes(),
            inverse),
        getElementTypeOrSelf(init.get())));
}

namespace {
/// Cancels the transposes around several pools and the ops that join them.
struct CancelOuterTransposes : OpInterfaceRewritePattern<PoolOpInterface> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(PoolOpInterface pool,
                                PatternRewriter &rewriter) const override {
    // Elementwise ops may lie between the transpose and the first pool.
    Value input = pool.getInput();
    while (auto generic = input.getDefiningOp<linalg::GenericOp>()) {
      if (generic.getNumDpsInputs() == 0)
        break;
      input = generic.getInputs().front();
    }
    auto transpose = input.getDefiningOp<linalg::TransposeOp>();
    if (!transpose || static_cast<int64_t>(transpose.getPermutation().size()) !=
                          cast<ShapedType>(pool.getInput().getType()).getRank())
      return rewriter.notifyMatchFailure(pool, "follows no transpose");
    ArrayRef<int64_t> permutation = transpose.getPermutation();
    SmallVector<Operation *> ops = findOpsBetween(pool, permutation);
    if (ops.size() < 2)
      return rewriter.notifyMatchFailure(pool, "is not between transposes");

    // Each op leaves a transpose for the next one to take.
    for (Operation *op : ops) {
      rewriter.setInsertionPoint(op);
      Operation *copy = op->clone();
      SmallVector<OpOperand *> operands = *getOperandsInLayout(op, permutation);
      for (OpOperand *operand : operands)
        copy->setOperand(operand->getOperandNumber(),
                         getUntransposed(operand->get(), permutation));
      if (auto concat = dyn_cast<tensor::ConcatOp>(copy))
        concat.setDim(permutation[concat.getDim()]);
      else if (auto generic = dyn_cast<linalg::GenericOp>(copy))
        renumberLoops(rewriter, generic, operands, permutation);
      else
        renumberDims(cast<PoolOpInterface>(copy), permutation);
      replaceWithTransposed(rewriter, op, copy, transpose);
    }
    return success();
  }
};

/// Cancels the transposes around a gradient or an unpool.
template <typename OpTy>
struct CancelTransposes : OpRewritePattern<OpTy> {
  using OpRewritePattern<OpTy>::OpRewritePattern;

  LogicalResult matchAndRewrite(OpTy op,
                                PatternRewriter &rewriter) const override {
    Value first = op->getOperand(0);
    auto transpose = first.getDefiningOp<linalg::TransposeOp>();
    if (!transpose || !isTransposedBack(op, transpose.getPermutation()))
      return rewriter.notifyMatchFailure(op, "is not between transposes");
    ArrayRef<int64_t> permutation = transpose.getPermutation();
    if (!canRenumber(op, permutation))
      return rewriter.notifyMatchFailure(op, "depends on the order of axes");

    SmallVector<Value> operands;
    for (OpOperand &operand : op->getOpOperands()) {
      Value value = operand.get();
      operands.push_back(isa<TensorType>(value.getType())
                             ? getUntransposed(value, permutation)
                             : value);
      if (!operands.back() && !givesOnlyShape(operand))
        return rewriter.notifyMatchFailure(op, "reads another layout too");
    }
    // The lowering leaves these transposes unused.
    for (auto [operand, old] : llvm::zip_equal(operands, op->getOperands()))
      if (!operand)
        operand = createTranspose(rewriter, transpose.getLoc(), old,
                                  invertPermutationVector(permutation));

    OpTy copy = op.clone();
    copy->setOperands(operands);
    if constexpr (llvm::is_one_of<OpTy, UnpoolOp, UnpoolGradOp>::value) {
      SmallVector<int64_t> axes = pick(permutation, op.getAxes());
      llvm::sort(axes);
      copy.setAxes(axes);
      copy.setIndexSpaceAttr(IndexSpaceAttr::get(
          op.getContext(), pick(permutation, op.getIndexSpace().getDims())));
    } else {
      renumberDims(copy, permutation);
    }
    replaceWithTransposed(rewriter, op, copy, transpose);
    return success();
  }
};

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

    if (!canRenumberPool(op, permutation))
      return rewriter.notifyMatchFailure(op, "depends on the order of axes");

    auto pool = cast<PoolOpInterface>(op->clone());
    pool.getInputMutable().set(transpose.getInput());
    renumberDims(pool, permutation);
    replaceWithTransposed(rewriter, op, pool, transpose);
    return success();
  }
};
} // namespace

void pooling::detail::populateTransposePatterns(RewritePatternSet &patterns) {
  patterns
      .add<SinkTranspose, CancelOuterTransposes, CancelTransposes<AvgGradOp>,
           CancelTransposes<LpGradOp>, CancelTransposes<SelectGradOp>,
           CancelTransposes<UnpoolOp>, CancelTransposes<UnpoolGradOp>>(
          patterns.getContext());
}
