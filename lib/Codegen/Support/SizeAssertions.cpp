//===- SizeAssertions.cpp - Assert what ops assume about sizes ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Support/SizeAssertions.h"

#include "pooling/Codegen/Support/Faults.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpIPredicate;

/// Larger than any memory, yet small enough that byte counts cannot overflow.
constexpr int64_t kMaxElements = int64_t{1} << 52;

namespace {

/// Inserts the assertions for one op before it.
class Asserter {
public:
  explicit Asserter(Operation *op) : builder(op->getLoc(), op) {}

  void visit(memref::AllocOp op) { requireValidShape(op.getMixedSizes()); }

  void requireValidShape(ArrayRef<OpFoldResult> sizes) {
    for (OpFoldResult size : sizes)
      require(compare(CmpIPredicate::sge, size, builder.getIndexAttr(0)),
              "the size of a tensor is negative");

    // Dividing the limit by the sizes cannot overflow, as their product could.
    Value one = arith::ConstantIndexOp::create(builder, 1);
    Value room = arith::ConstantIndexOp::create(builder, kMaxElements);
    for (Value size :
         getValueOrCreateConstantIndexOp(builder, builder.getLoc(), sizes))
      room = builder.createOrFold<arith::DivUIOp>(
          room, builder.createOrFold<arith::MaxUIOp>(size, one));
    require(compare(CmpIPredicate::uge, room, one),
            "a result or an intermediate tensor has over 2^52 elements");
  }

  void visit(CastOpInterface op) {
    Value source = op->getOperand(0);
    auto type = cast<ShapedType>(op->getResult(0).getType());
    if (!type.hasRank() || !cast<ShapedType>(source.getType()).hasRank())
      return;
    for (auto [dim, size] : llvm::enumerate(type.getShape()))
      if (ShapedType::isStatic(size))
        require(compare(CmpIPredicate::eq, getSize(source, dim),
                        builder.getIndexAttr(size)),
                "a cast needs size " + Twine(size) + " in dimension " +
                    Twine(dim));
  }

  void visit(memref::CopyOp op) {
    auto type = dyn_cast<MemRefType>(op.getSource().getType());
    if (!type || !isa<MemRefType>(op.getTarget().getType()))
      return;
    for (int64_t dim : llvm::seq(type.getRank()))
      require(compare(CmpIPredicate::eq, getSize(op.getSource(), dim),
                      getSize(op.getTarget(), dim)),
              "the two sides of a copy differ in dimension " + Twine(dim));
  }

  void visit(tensor::ConcatOp op) {
    for (Value input : op.getInputs().drop_front())
      for (uint64_t dim : llvm::seq<uint64_t>(op.getRank()))
        if (dim != op.getDim())
          require(compare(CmpIPredicate::eq, getSize(input, dim),
                          getSize(op.getInputs().front(), dim)),
                  "the parts of a concatenation differ in dimension " +
                      Twine(dim));
  }

  void visit(memref::ExpandShapeOp op) {
    SmallVector<OpFoldResult> sizes = op.getMixedOutputShape();
    requireValidShape(sizes);
    for (auto [dim, group] : llvm::enumerate(op.getReassociationIndices())) {
      OpFoldResult product = builder.getIndexAttr(1);
      for (int64_t part : group)
        product = apply(symbol(0) * symbol(1), {product, sizes[part]});
      require(compare(CmpIPredicate::eq, product, getSize(op.getSrc(), dim)),
              "a reshape cannot split dimension " + Twine(dim) + " evenly");
    }
  }

  void visit(memref::SubViewOp op) {
    for (auto [dim, offset, size, stride] : llvm::enumerate(
             op.getMixedOffsets(), op.getMixedSizes(), op.getMixedStrides())) {
      OpFoldResult last = apply(symbol(0) + (symbol(1) - 1) * symbol(2),
                                {offset, size, stride});
      OpFoldResult bound = getSize(op.getSource(), dim);
      Value fits = builder.createOrFold<arith::AndIOp>(
          compare(CmpIPredicate::sgt, size, builder.getIndexAttr(0)),
          builder.createOrFold<arith::AndIOp>(
              compare(CmpIPredicate::ult, offset, bound),
              compare(CmpIPredicate::ult, last, bound)));
      require(builder.createOrFold<arith::OrIOp>(isZero(size), fits),
              "a slice leaves its tensor in dimension " + Twine(dim));
    }
  }

  /// A division of elements cannot be checked before the call, and is guarded.
  void visitDivision(Operation *op) {
    if (!dependsOnElements(op->getResult(0)))
      require(buildHasQuotient(builder, op), kDividedByZero);
  }

  void visit(linalg::LinalgOp op) {
    if (!op.hasDynamicShape() &&
        op.getBlock()->getOps<tensor::ExtractOp>().empty())
      return;
    SmallVector<OpFoldResult> loopSizes;
    SmallVector<OpFoldResult> lastIteration;
    Value isEmpty = arith::ConstantIntOp::create(builder, 0, 1);
    for (const Range &loop : op.createLoopRanges(builder, op.getLoc())) {
      loopSizes.push_back(loop.size);
      lastIteration.push_back(apply(symbol(0) - 1, loop.size));
      isEmpty = builder.createOrFold<arith::OrIOp>(isEmpty, isZero(loop.size));
    }

    for (OpOperand &operand : op->getOpOperands()) {
      AffineMap map = op.getMatchingIndexingMap(&operand);
      for (auto [dim, index] : llvm::enumerate(map.getResults())) {
        OpFoldResult size = getSize(operand.get(), dim);
        Value fits;
        if (auto loop = dyn_cast<AffineDimExpr>(index)) {
          fits =
              compare(CmpIPredicate::eq, size, loopSizes[loop.getPosition()]);
        } else {
          OpFoldResult last = affine::makeComposedFoldedAffineApply(
              builder, op.getLoc(), map.getSubMap(dim), lastIteration);
          fits = builder.createOrFold<arith::OrIOp>(
              isEmpty, compare(CmpIPredicate::ult, last, size));
        }
        require(fits, "operand " + Twine(operand.getOperandNumber()) + " of " +
                          op->getName().getStringRef() +
                          " has the wrong size in dimension " + Twine(dim));
      }
    }

    // Such a read may be fused into a pool's nest, which has no run-time
    // guards.
    for (auto read : op.getBlock()->getOps<tensor::ExtractOp>()) {
      for (auto [dim, index] : llvm::enumerate(read.getIndices())) {
        if (!isPlainIndex(read, index))
          continue;
        OpFoldResult last = getAsOpFoldResult(index);
        if (auto loop = index.getDefiningOp<linalg::IndexOp>())
          last = lastIteration[loop.getDim()];
        require(builder.createOrFold<arith::OrIOp>(
                    isEmpty, compare(CmpIPredicate::ult, last,
                                     getSize(read.getTensor(), dim))),
                "a read leaves its tensor in dimension " + Twine(dim));
      }
    }
  }

private:
  AffineExpr symbol(unsigned position) {
    return builder.getAffineSymbolExpr(position);
  }

  OpFoldResult apply(AffineExpr expr, ArrayRef<OpFoldResult> operands) {
    return affine::makeComposedFoldedAffineApply(builder, builder.getLoc(),
                                                 expr, operands);
  }

  OpFoldResult getSize(Value buffer, size_t dim) {
    return linalg::createFoldedDimOp(builder, builder.getLoc(), buffer,
                                     static_cast<int64_t>(dim));
  }

  Value compare(CmpIPredicate predicate, OpFoldResult lhs, OpFoldResult rhs) {
    return builder.createOrFold<arith::CmpIOp>(
        predicate,
        getValueOrCreateConstantIndexOp(builder, builder.getLoc(), lhs),
        getValueOrCreateConstantIndexOp(builder, builder.getLoc(), rhs));
  }

  Value isZero(OpFoldResult size) {
    return compare(CmpIPredicate::eq, size, builder.getIndexAttr(0));
  }

  void require(Value condition, const Twine &message) {
    if (!matchPattern(condition, m_One()))
      cf::AssertOp::create(builder, condition, builder.getStringAttr(message));
  }

  ImplicitLocOpBuilder builder;
};

} // namespace

void pooling::assertSizes(Operation *op) {
  if (mayTrap(op))
    return Asserter(op).visitDivision(op);
  TypeSwitch<Operation *>(op)
      .Case<memref::AllocOp, memref::CastOp, memref::CopyOp,
            memref::ExpandShapeOp, memref::SubViewOp, tensor::CastOp,
            tensor::ConcatOp, linalg::LinalgOp>(
          [](auto known) { Asserter(known).visit(known); });
}
