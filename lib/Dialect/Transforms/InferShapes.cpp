//===- InferShapes.cpp - Refine dynamic result types ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Ops are visited in order. A refined result is cast back to its old type, so
// the IR is valid after each step, and a user that can do better looks through
// the cast.
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/IR/Pooling.h"
#include "pooling/Dialect/Transforms/Passes.h"
#include "pooling/Window/Index.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_INFERSHAPESPASS
#include "pooling/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

using Shape = SmallVector<int64_t>;

static ArrayRef<int64_t> getShape(Value tensor) {
  return cast<ShapedType>(tensor.getType()).getShape();
}

static Type getTypeWithShape(Value tensor, ArrayRef<int64_t> shape) {
  return cast<RankedTensorType>(tensor.getType()).clone(shape);
}

/// Looks through casts that only forget sizes.
static Value getMostStatic(Value value) {
  auto castOp = value.getDefiningOp<tensor::CastOp>();
  return tensor::canFoldIntoConsumerOp(castOp)
             ? getMostStatic(castOp.getSource())
             : value;
}

static bool hasHiddenSizes(Value value) {
  return getMostStatic(value) != value;
}

/// Adds the static sizes of `other` to `shape`. Both describe a tensor of `op`.
static LogicalResult merge(Operation *op, Shape &shape,
                           ArrayRef<int64_t> other) {
  for (auto [dim, size, known] : llvm::enumerate(shape, other)) {
    if (ShapedType::isDynamic(size))
      size = known;
    else if (ShapedType::isStatic(known) && size != known)
      return op->emitOpError() << "expects size " << size << " along axis "
                               << dim << ", but gets " << known;
  }
  return success();
}

static bool isPoolingOp(Operation *op) {
  return isa_and_present<PoolingDialect>(op->getDialect());
}

/// Whether `op` is of another dialect, and static sizes can flow through it.
static bool propagatesSizes(Operation *op) {
  return op->hasTrait<OpTrait::Elementwise>() ||
         isa<linalg::TransposeOp, tensor::CastOp, tensor::CollapseShapeOp,
             tensor::ExpandShapeOp, tensor::PadOp>(op);
}

/// Returns the pooling ops, and the ops that carry sizes to or from them.
static DenseSet<Operation *> findConnectedOps(ModuleOp module) {
  SetVector<Operation *> consumers;
  module.walk([&](Operation *op) {
    if (isPoolingOp(op))
      consumers.insert(op);
  });
  SetVector<Operation *> producers = consumers;
  // Both sets grow as they are read.
  for (size_t next = 0; next < consumers.size(); ++next)
    for (Operation *user : consumers[next]->getUsers())
      if (propagatesSizes(user))
        consumers.insert(user);
  for (size_t next = 0; next < producers.size(); ++next)
    for (Value operand : producers[next]->getOperands())
      if (Operation *op = operand.getDefiningOp(); op && propagatesSizes(op))
        producers.insert(op);
  DenseSet<Operation *> connected(llvm::from_range, consumers);
  connected.insert_range(producers);
  return connected;
}

namespace {

class Refiner {
public:
  /// Only the ops that `isInScope` accepts are refined.
  Refiner(MLIRContext *context, function_ref<bool(Operation *)> isInScope)
      : rewriter(context), isInScope(isInScope) {}

  LogicalResult visit(Operation *op) {
    if (!isInScope(op))
      return success();
    rewriter.setInsertionPoint(op);
    if (auto unpool = dyn_cast<UnpoolOp>(op))
      return refineUnpool(unpool);
    if (isPoolingOp(op))
      return refineInferred(cast<InferTypeOpInterface>(op));
    if (llvm::none_of(op->getOperands(), hasHiddenSizes))
      return success();
    if (op->hasTrait<OpTrait::Elementwise>())
      return refineElementwise(op);
    return TypeSwitch<Operation *, LogicalResult>(op)
        .Case<linalg::TransposeOp, tensor::CastOp, tensor::CollapseShapeOp,
              tensor::ExpandShapeOp, tensor::PadOp>(
            [&](auto known) { return refine(known); })
        .Default(success());
  }

  /// Makes `function`, which has no callers, return its refined values.
  void refineSignature(func::FuncOp function) {
    if (!function.getBody().hasOneBlock())
      return;
    auto returnOp = dyn_cast<func::ReturnOp>(function.front().back());
    if (!returnOp)
      return;
    for (OpOperand &operand : returnOp->getOpOperands())
      if (isInScope(getMostStatic(operand.get()).getDefiningOp()))
        revealSizes(operand);
    function.setType(rewriter.getFunctionType(function.getArgumentTypes(),
                                              returnOp.getOperandTypes()));
  }

  void eraseBypassedCasts() {
    // Erasing a cast may leave the one before it without users.
    while (!bypassed.empty()) {
      Operation *castOp = bypassed.pop_back_val();
      if (!castOp->use_empty())
        continue;
      if (auto previous = castOp->getOperand(0).getDefiningOp<tensor::CastOp>())
        bypassed.insert(previous);
      rewriter.eraseOp(castOp);
    }
  }

private:
  void revealSizes(OpOperand &operand) {
    if (!hasHiddenSizes(operand.get()))
      return;
    bypassed.insert(operand.get().getDefiningOp());
    operand.set(getMostStatic(operand.get()));
  }

  void castOperand(OpOperand &operand, ArrayRef<int64_t> shape) {
    revealSizes(operand);
    Value value = operand.get();
    if (getShape(value) != shape)
      operand.set(tensor::CastOp::create(rewriter, operand.getOwner()->getLoc(),
                                         getTypeWithShape(value, shape),
                                         value));
  }

  /// Adds the static sizes of `inferred` to the type of `result`.
  LogicalResult refineResult(Value result, ArrayRef<int64_t> inferred) {
    Operation *op = result.getDefiningOp();
    Shape shape(getShape(result));
    if (failed(merge(op, shape, inferred)))
      return failure();
    if (shape == getShape(result))
      return success();

    OpBuilder::InsertionGuard guard(rewriter);
    rewriter.setInsertionPointAfter(op);
    auto castOp = tensor::CastOp::create(rewriter, op->getLoc(),
                                         result.getType(), result);
    result.replaceAllUsesExcept(castOp, castOp);
    result.setType(getTypeWithShape(result, shape));
    bypassed.insert(castOp);
    return success();
  }

  /// The same for sizes that are worked out, and so may be impossible.
  LogicalResult refineResultIfValid(Value result, ArrayRef<Index> sizes) {
    Operation *op = result.getDefiningOp();
    for (auto [dim, size] : llvm::enumerate(sizes)) {
      if (size.hasOverflowed())
        return op->emitOpError()
               << "has a size along axis " << dim << " that overflows 64 bits";
      if (size.getConstant().value_or(0) < 0)
        return op->emitOpError() << "would have size " << size.getStatic()
                                 << " along axis " << dim;
    }
    return refineResult(
        result, llvm::map_to_vector(sizes, std::mem_fn(&Index::getStatic)));
  }

  LogicalResult revealAndVerify(Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      revealSizes(operand);
    return verify(op);
  }

  LogicalResult refineInferred(InferTypeOpInterface op) {
    SmallVector<Type> types;
    if (failed(revealAndVerify(op)) ||
        failed(op.inferReturnTypes(
            op.getContext(), op.getLoc(), op->getOperands(),
            op->getRawDictionaryAttrs(), op->getPropertiesStorage(),
            op->getRegions(), types)))
      return failure();
    for (auto [result, type] : llvm::zip_equal(op->getResults(), types))
      if (failed(refineResult(result, cast<ShapedType>(type).getShape())))
        return failure();
    return success();
  }

  LogicalResult refineUnpool(UnpoolOp op) {
    if (failed(revealAndVerify(op)))
      return failure();
    Shape shape(getShape(op.getInput()));
    if (failed(merge(op, shape, getShape(op.getIndices()))))
      return failure();

    SmallVector<Value> dynamicSizes;
    auto nextSize = op.getSizes().begin();
    for (int64_t dim : op.getAxes()) {
      shape[dim] = ShapedType::kDynamic;
      if (!op.getType().isDynamicDim(dim))
        continue;
      Value size = *nextSize++;
      // A negative size stays a run-time error.
      if (int64_t known = getConstantIntValue(size).value_or(-1); known >= 0)
        shape[dim] = known;
      else
        dynamicSizes.push_back(size);
    }
    op.getSizesMutable().assign(dynamicSizes);
    return refineResult(op.getOutput(), shape);
  }

  LogicalResult refineElementwise(Operation *op) {
    if (op->getNumResults() != 1 ||
        !llvm::all_of(
            llvm::concat<Value>(op->getOperands(), op->getResults()),
            [](Value value) { return isa<RankedTensorType>(value.getType()); }))
      return success();
    Shape shape(getShape(op->getResult(0)));
    for (Value operand : op->getOperands())
      if (failed(merge(op, shape, getShape(getMostStatic(operand)))))
        return failure();
    for (OpOperand &operand : op->getOpOperands())
      castOperand(operand, shape);
    return refineResult(op->getResult(0), shape);
  }

  LogicalResult refine(linalg::TransposeOp op) {
    if (!op.hasPureTensorSemantics())
      return success();
    ArrayRef<int64_t> permutation = op.getPermutation();
    Shape shape(getShape(op.getInit()));
    if (failed(merge(op, shape,
                     applyPermutation(getShape(getMostStatic(op.getInput())),
                                      permutation))))
      return failure();
    castOperand(op.getInputMutable(),
                applyPermutation(shape, invertPermutationVector(permutation)));
    castOperand(op.getInitMutable(), shape);
    return refineResult(op->getResult(0), shape);
  }

  LogicalResult refine(tensor::CastOp op) {
    if (!isa<RankedTensorType>(op.getType()) ||
        tensor::canFoldIntoConsumerOp(op))
      return success();
    revealSizes(op.getSourceMutable());
    return refineResult(op, getShape(op.getSource()));
  }

  LogicalResult refine(tensor::CollapseShapeOp op) {
    revealSizes(op.getSrcMutable());
    SmallVector<Index> sizes;
    for (const ReassociationIndices &group : op.getReassociationIndices()) {
      Index &size = sizes.emplace_back(1);
      for (int64_t part : group)
        size = size * op.getSrcType().getDimSize(part);
    }
    return refineResultIfValid(op, sizes);
  }

  /// Refines the groups in which one size is missing.
  LogicalResult refine(tensor::ExpandShapeOp op) {
    ArrayRef<int64_t> known = getShape(getMostStatic(op.getSrc()));
    Shape source(getShape(op.getSrc())), shape(getShape(op));
    SmallVector<OpFoldResult> sizes = op.getMixedOutputShape();
    for (auto [dim, group] : llvm::enumerate(op.getReassociationIndices())) {
      Shape missing;
      Index others = 1;
      for (int64_t part : group) {
        if (ShapedType::isDynamic(shape[part]))
          missing.push_back(part);
        else
          others = others * shape[part];
      }
      int64_t product = others.getConstant().value_or(0);
      if (missing.size() != 1 || ShapedType::isDynamic(known[dim]) ||
          product == 0 || known[dim] % product != 0)
        continue;
      source[dim] = known[dim];
      shape[missing.front()] = known[dim] / product;
      sizes[missing.front()] = rewriter.getIndexAttr(known[dim] / product);
    }
    auto [staticSizes, dynamicSizes] = decomposeMixedValues(sizes);
    op.setStaticOutputShape(staticSizes);
    op.getOutputShapeMutable().assign(dynamicSizes);
    castOperand(op.getSrcMutable(), source);
    return refineResult(op, shape);
  }

  LogicalResult refine(tensor::PadOp op) {
    revealSizes(op.getSourceMutable());
    SmallVector<Index> sizes;
    for (auto [size, low, high] : llvm::zip_equal(
             getShape(op.getSource()), op.getStaticLow(), op.getStaticHigh()))
      sizes.push_back(Index(size) + low + high);
    return refineResultIfValid(op, sizes);
  }

  IRRewriter rewriter;
  function_ref<bool(Operation *)> isInScope;
  /// Casts that may have lost their last user.
  SetVector<Operation *> bypassed;
};

struct InferShapesPass : pooling::impl::InferShapesPassBase<InferShapesPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    DenseSet<Operation *> connected = findConnectedOps(module);
    auto isInScope = [&](Operation *op) {
      return allOps || connected.contains(op);
    };
    Refiner refiner(&getContext(), isInScope);
    WalkResult walk = module.walk<WalkOrder::PreOrder>(
        [&](Operation *op) { return WalkResult(refiner.visit(op)); });
    if (walk.wasInterrupted())
      return signalPassFailure();

    if (!keepSignatures)
      for (auto function : module.getOps<func::FuncOp>())
        if (SymbolTable::symbolKnownUseEmpty(function, &module.getBodyRegion()))
          refiner.refineSignature(function);
    refiner.eraseBypassedCasts();
  }
};

} // namespace
