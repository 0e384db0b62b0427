//===- PartialReducer.cpp - Apply a pool's combiner -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "PartialReducer.h"

#include "SumLoops.h"

#include "../Builders/Shuffle.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::pooling;

PartialReducer::PartialReducer(const TileContext &context)
    : b(context.b), combiner(*context.pool.combiner),
      accumulatorType(combiner.term.getType()), partialType(accumulatorType),
      defersNaN(context.defersNaN) {
  // Converting each term once is exact for max and min.
  if (!context.target.getHalfMax() && isIdempotent() &&
      isa<Float16Type, BFloat16Type>(accumulatorType))
    partialType =
        combiner.isHalfExtremum() ? Type(b.getI16Type()) : b.getF32Type();
  if (context.hasWideKeys)
    partialType = b.getI32Type();
  if (isInexact())
    chainLength = getSumChainLength(context);
}

Value PartialReducer::combine(Value lhs, Value rhs) const {
  if (!lhs || !rhs)
    return lhs ? lhs : rhs;
  if (defersNaN) {
    auto predicate =
        isMaximum() ? arith::CmpFPredicate::OGT : arith::CmpFPredicate::OLT;
    return arith::SelectOp::create(
        b, arith::CmpFOp::create(b, predicate, lhs, rhs), lhs, rhs);
  }
  if (combiner.propagatesNaN() && partialType.isInteger())
    return isMaximum() ? b.createOrFold<arith::MaxSIOp>(lhs, rhs)
                       : b.createOrFold<arith::MinSIOp>(lhs, rhs);
  // A fresh op, since reordering voids promises such as `nsw`.
  OperationState state(b.getLoc(), combiner.op->getName(), {lhs, rhs},
                       lhs.getType());
  if (isIdempotent() && isa<FloatType>(partialType))
    state.addAttribute("fastmath", b.getAttr<arith::FastMathFlagsAttr>(
                                       arith::FastMathFlags::nsz));
  return static_cast<OpBuilder &>(b).create(state)->getResult(0);
}

Value PartialReducer::materialize(Value partial, int64_t lanes) const {
  if (!partial)
    partial = toPartial(arith::ConstantOp::create(b, combiner.identity));
  return broadcastToLanes(b, partial, lanes);
}

Value PartialReducer::combineLanes(Value partial) const {
  auto type = dyn_cast<VectorType>(partial.getType());
  if (!type)
    return partial;
  // Halving spells the order out, which `vector.reduction` leaves open.
  for (int64_t half = type.getNumElements() / 2; half > 0; half /= 2) {
    Value low = sliceLanes(b, partial, 0, half);
    partial = combine(low, sliceLanes(b, partial, half, half));
  }
  return vector::ExtractOp::create(b, partial, int64_t{0});
}

static Type withElementType(Value value, Type element) {
  auto type = dyn_cast<VectorType>(value.getType());
  return type ? type.clone(element) : element;
}

static Value getSplat(ImplicitLocOpBuilder &b, Type type, int64_t value) {
  return createScalarOrSplatConstant(b, b.getLoc(), type, value);
}

/// Converts between sign and magnitude and two's complement, either way.
static Value flipNegative(ImplicitLocOpBuilder &b, Value bits) {
  Type type = bits.getType();
  unsigned width = getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  Value sign =
      b.createOrFold<arith::ShRSIOp>(bits, getSplat(b, type, width - 1));
  return b.createOrFold<arith::XOrIOp>(
      bits, b.createOrFold<arith::AndIOp>(
                sign, getSplat(b, type, llvm::maxIntN(width))));
}

/// As ordered integers, negative NaNs are the least values and positive NaNs
/// the greatest. Adding this offset wraps those that would lose the comparison
/// around to the other end, so that every NaN wins.
Value PartialReducer::getKeyRotation(Type type) const {
  unsigned fractionBits =
      cast<FloatType>(accumulatorType).getFPMantissaWidth() - 1;
  int64_t numNaNs = (int64_t{1} << fractionBits) - 1;
  return getSplat(b, type, isMaximum() ? -numNaNs : numNaNs);
}

Value PartialReducer::toPartial(Value term) const {
  if (partialType == accumulatorType)
    return term;
  Type type = withElementType(term, partialType);
  if (!partialType.isInteger())
    return b.createOrFold<arith::ExtFOp>(type, term);
  Value ordered = flipNegative(b, b.createOrFold<arith::BitcastOp>(type, term));
  return b.createOrFold<arith::AddIOp>(ordered, getKeyRotation(type));
}

Value PartialReducer::fromPartial(Value partial) const {
  if (partialType == accumulatorType)
    return partial;
  Type type = withElementType(partial, accumulatorType);
  if (!partialType.isInteger())
    return b.createOrFold<arith::TruncFOp>(type, partial);
  Value ordered =
      b.createOrFold<arith::SubIOp>(partial, getKeyRotation(partial.getType()));
  return b.createOrFold<arith::BitcastOp>(type, flipNegative(b, ordered));
}

void RunningReduction::add(Value term) {
  if (!term)
    return;
  chain = reducer.combine(chain, term);
  if (++numTerms % reducer.getChainLength() != 0)
    return;
  // Pairwise summation: level k holds the total of 2^k chains, and a finished
  // chain carries through the levels as in a binary counter.
  for (Value &level : levels) {
    if (!level)
      return std::swap(level, chain);
    chain = reducer.combine(std::exchange(level, {}), chain);
  }
  levels.push_back(std::exchange(chain, {}));
}

Value RunningReduction::get() const {
  Value total = chain;
  for (Value level : levels)
    total = reducer.combine(level, total);
  return total;
}
