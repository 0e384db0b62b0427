//===- Selection.cpp - Recognise an argmax --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Selection.h"

#include "Body.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpFPredicate;
using arith::CmpIPredicate;
using Kind = arith::AtomicRMWKind;

static bool compares(Value value, CmpFPredicate predicate, Value lhs,
                     Value rhs) {
  auto op = value.getDefiningOp<arith::CmpFOp>();
  return op && op.getPredicate() == predicate && op.getLhs() == lhs &&
         op.getRhs() == rhs;
}

/// Returns the maximum or minimum that `take` decides, if it ranks all values.
/// A lone float comparison does not, since NaN ties with everything.
static std::optional<Kind> matchOrder(Value take, Value term, Value best) {
  if (auto op = take.getDefiningOp<arith::CmpIOp>();
      op && op.getLhs() == term && op.getRhs() == best) {
    for (auto [predicate, kind] : {std::pair{CmpIPredicate::sgt, Kind::maxs},
                                   {CmpIPredicate::slt, Kind::mins},
                                   {CmpIPredicate::ugt, Kind::maxu},
                                   {CmpIPredicate::ult, Kind::minu}})
      if (op.getPredicate() == predicate)
        return kind;
  }
  Operation *op = take.getDefiningOp();
  if (!isa_and_present<arith::OrIOp, arith::AndIOp>(op))
    return std::nullopt;
  auto hasOperand = [&](CmpFPredicate predicate, Value rhs) {
    return llvm::any_of(op->getOperands(), [&](Value operand) {
      return compares(operand, predicate, term, rhs);
    });
  };
  if (isa<arith::OrIOp>(op) && hasOperand(CmpFPredicate::UNO, term)) {
    if (hasOperand(CmpFPredicate::OGT, best))
      return Kind::maximumf;
    if (hasOperand(CmpFPredicate::OLT, best))
      return Kind::minimumf;
  }
  if (isa<arith::AndIOp>(op) && hasOperand(CmpFPredicate::ORD, term)) {
    if (hasOperand(CmpFPredicate::UGT, best))
      return Kind::maxnumf;
    if (hasOperand(CmpFPredicate::ULT, best))
      return Kind::minnumf;
  }
  return std::nullopt;
}

static bool isSumOverLoops(linalg::GenericOp op, Value value) {
  if (getDependences(op, value).loops.count() <= 1)
    return true;
  auto sum = value.getDefiningOp<arith::AddIOp>();
  return sum && isSumOverLoops(op, sum.getLhs()) &&
         isSumOverLoops(op, sum.getRhs());
}

static bool isOffset(linalg::GenericOp op, Value value) {
  Dependences dependences = getDependences(op, value);
  SmallVector<unsigned> outputLoops;
  op.getParallelDims(outputLoops);
  return value.getType().isSignlessInteger() && !dependences.onData &&
         !dependences.onAccumulator &&
         llvm::none_of(
             outputLoops,
             [&](unsigned loop) { return dependences.loops[loop]; }) &&
         isSumOverLoops(op, value);
}

static bool startsWeakest(const Pool &pool, Kind kind, Value offset) {
  Attribute value, firstOffset;
  Value starts[] = {pool.getFillValue(0), pool.getFillValue(1)};
  if (!starts[0] || !matchPattern(starts[0], m_Constant(&value)) ||
      !starts[1] || !matchPattern(starts[1], m_Constant(&firstOffset)))
    return false;
  Builder b(offset.getContext());
  DenseMap<Value, Attribute> atFirstTap;
  pool.reduction->walk(
      [&](linalg::IndexOp loop) { atFirstTap[loop] = b.getIndexAttr(0); });
  if (evaluate(offset, atFirstTap) != firstOffset)
    return false;
  if (kind == Kind::maxnumf || kind == Kind::minnumf)
    return cast<FloatAttr>(value).getValue().isNaN();
  OpBuilder builder(offset.getContext());
  return value == arith::getIdentityValueAttr(kind, starts[0].getType(),
                                              builder, offset.getLoc());
}

std::optional<Selection> Selection::match(const Pool &pool) {
  linalg::GenericOp op = pool.reduction;
  if (pool.hasTables || pool.nextAccumulators.size() != 2)
    return std::nullopt;
  auto value = pool.nextAccumulators[0].getDefiningOp<arith::SelectOp>();
  auto offset = pool.nextAccumulators[1].getDefiningOp<arith::SelectOp>();
  if (!value || !offset || value.getCondition() != offset.getCondition() ||
      value.getFalseValue() != op.getRegionOutputArgs()[0] ||
      offset.getFalseValue() != op.getRegionOutputArgs()[1])
    return std::nullopt;

  Value take = value.getCondition(), term = value.getTrueValue(),
        best = value.getFalseValue(), number = offset.getTrueValue();
  std::optional<Kind> kind = matchOrder(take, term, best);
  if (!kind || !term.getType().isIntOrFloat() ||
      getDependences(op, term, pool.tap).onMoreThanTap || !isOffset(op, number))
    return std::nullopt;
  return Selection{*kind, take,   term,
                   best,  number, ::startsWeakest(pool, *kind, number)};
}
