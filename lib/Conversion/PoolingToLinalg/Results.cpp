//===- Results.cpp - From a folded window to a result ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Results.h"

#include "pooling/Dialect/IR/ElementTypes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpIPredicate;

Value pooling::finishFloat(ScalarBuilder &b, PoolOpInterface op, Value value) {
  Type type = getElementTypeOrSelf(op.getOutput());
  value = b.convert(value, type);
  ClampAttr clamp = op.getClampAttr();
  if (clamp && clamp.getMin())
    value = b.max(value, b.real(type, clamp.getMin().getValueAsDouble()));
  if (clamp && clamp.getMax())
    value = b.min(value, b.real(type, clamp.getMax().getValueAsDouble()));
  return value;
}

//===----------------------------------------------------------------------===//
// Rounding
//===----------------------------------------------------------------------===//

/// Rounds a float so that dropping its fraction gives the rounded value.
static Value roundReal(ScalarBuilder &b, IntegerRounding rounding, Value real) {
  switch (rounding) {
  case IntegerRounding::HalfEven:
    return math::RoundEvenOp::create(b, real);
  case IntegerRounding::HalfAway:
    return math::RoundOp::create(b, real);
  case IntegerRounding::HalfUp: {
    // Adding a half would round the float just below it up to 1.
    Type type = real.getType();
    Value floor = math::FloorOp::create(b, real);
    Value fraction = b.sub(real, floor);
    Value goesUp =
        b.compare(arith::CmpFPredicate::OGE, fraction, b.real(type, 0.5));
    return b.select(goesUp, b.add(floor, b.constant(type, 1)), floor);
  }
  case IntegerRounding::Floor:
    return math::FloorOp::create(b, real);
  case IntegerRounding::Trunc:
  case IntegerRounding::BiasTrunc:
    return real;
  }
  llvm_unreachable("unknown rounding");
}

/// Rounds `numerator / denominator`, given its floor. `denominator` is
/// positive.
static Value roundRatio(ScalarBuilder &b, IntegerRounding rounding,
                        Value numerator, Value denominator, Value floor) {
  Type type = floor.getType();
  Value zero = b.constant(type, 0), one = b.constant(type, 1);
  Value isNegative = b.compare(CmpIPredicate::slt, numerator, zero);
  Value remainder = b.sub(numerator, b.mul(floor, denominator));
  auto roundUpIf = [&](Value condition) {
    return b.add(floor, b.convert(condition, type, /*isUnsigned=*/true));
  };
  // `tieBreak` is 1 if a half goes up, and otherwise 0.
  auto roundToNearest = [&](Value tieBreak) {
    Value raised = b.add(remainder, tieBreak);
    return roundUpIf(
        b.compare(CmpIPredicate::sgt, raised, b.sub(denominator, remainder)));
  };

  switch (rounding) {
  case IntegerRounding::HalfEven:
    return roundToNearest(arith::AndIOp::create(b, floor, one));
  case IntegerRounding::HalfAway:
    return roundToNearest(b.select(isNegative, zero, one));
  case IntegerRounding::HalfUp:
    return roundToNearest(one);
  case IntegerRounding::Floor:
    return floor;
  case IntegerRounding::Trunc:
  case IntegerRounding::BiasTrunc:
    return roundUpIf(
        b.both(isNegative, b.compare(CmpIPredicate::ne, remainder, zero)));
  }
  llvm_unreachable("unknown rounding");
}

//===----------------------------------------------------------------------===//
// Division
//===----------------------------------------------------------------------===//

namespace {
/// Carries out a `rescale` and a `clamp`. Each way to divide returns a signless
/// element of the output.
class Rescaler {
public:
  Rescaler(ScalarBuilder &b, PoolOpInterface op);

  Value divide(Bounded sum, Bounded divisor);

private:
  Value divideExactly(Bounded sum, Bounded divisor);
  Value divideInFixedPoint(Bounded sum, Bounded divisor, bool isNormalized);
  Value finishReal(Value quotient);
  Value finishRounded(Bounded quotient);

  ScalarBuilder &b;
  Type type;
  IntegerRounding rounding = IntegerRounding::Trunc;
  Division division = Division::Exact;
  double scale = 1;
  /// The output's zero point, as added before and after rounding.
  int64_t zeroBefore = 0, zeroAfter = 0;
  int64_t least, greatest;
};
} // namespace

Rescaler::Rescaler(ScalarBuilder &b, PoolOpInterface op)
    : b(b), type(getElementTypeOrSelf(op.getOutput())) {
  if (RescaleAttr rescale = op.getRescaleAttr()) {
    rounding = rescale.getRounding();
    division = rescale.getDivision();
    if (rescale.getScale())
      scale = rescale.getScale().getValueAsDouble();
    (rescale.getRoundLast() ? zeroBefore : zeroAfter) =
        rescale.getOutputZeroPoint();
  }
  std::tie(least, greatest) = getIntegerRange(type);
  ClampAttr clamp = op.getClampAttr();
  if (clamp && clamp.getMin())
    least = static_cast<int64_t>(clamp.getMin().getValueAsDouble());
  if (clamp && clamp.getMax())
    greatest = static_cast<int64_t>(clamp.getMax().getValueAsDouble());
}

Value Rescaler::finishRounded(Bounded quotient) {
  Bounded result = b.add(quotient, b.bounded(zeroAfter));
  double bound = static_cast<double>(std::max(-least, greatest));
  Value value = b.resize(result, bound);
  if (static_cast<double>(least) > -result.magnitude)
    value = b.max(value, b.constant(value.getType(), least));
  if (static_cast<double>(greatest) < result.magnitude)
    value = b.min(value, b.constant(value.getType(), greatest));
  return b.convert(value, getSignless(type));
}

Value Rescaler::finishReal(Value quotient) {
  // An f32 does not hold the bounds of 32-bit integers.
  bool isWide = type.isInteger(32);
  if (isWide)
    quotient = b.convert(quotient, b.getF64Type());
  Type real = quotient.getType();
  quotient = b.max(quotient, b.constant(real, least - zeroAfter));
  quotient = b.min(quotient, b.constant(real, greatest - zeroAfter));
  Type integer = b.getIntegerType(isWide ? 64 : 32);
  Value rounded = b.convert(roundReal(b, rounding, quotient), integer);
  return b.convert(b.add(rounded, b.constant(integer, zeroAfter)),
                   getSignless(type));
}

/// Returns `divisor` in a form that code generation knows to need no guard.
static Value showPositive(ScalarBuilder &b, Value divisor) {
  if (matchPattern(divisor, m_Constant()))
    return divisor;
  return b.max(divisor, b.constant(divisor.getType(), 1));
}

/// Rounds `numerator / divisor` with one unsigned division in `bits` bits,
/// which back ends do by a product. Returns null if those bits are too few.
static Value divideByConstant(ScalarBuilder &b, IntegerRounding rounding,
                              Bounded numerator, Value divisor, unsigned bits) {
  APInt known;
  if (!matchPattern(divisor, m_ConstantInt(&known)) || known.isNegative())
    return {};
  // Adding an even number of divisors leaves nothing negative, and keeps ties.
  auto real = static_cast<double>(known.getSExtValue());
  double steps = 2 * std::ceil(numerator.magnitude / (2 * real));
  if (numerator.magnitude + (steps + 1) * real > std::exp2(bits))
    return {};

  Type type = b.getIntegerType(bits);
  auto constant = [&](int64_t value) {
    return b.constant(type, llvm::SignExtend64(value, bits));
  };
  int64_t count = known.getSExtValue(), half = count / 2;
  auto offset = static_cast<int64_t>(steps);
  Value value = b.convert(numerator.value, type);
  auto raise = [&](int64_t bias, int64_t biasIfNegative) {
    Value addend = constant(offset * count + bias);
    if (biasIfNegative != bias)
      addend = b.select(b.compare(CmpIPredicate::slt, value, constant(0)),
                        constant(offset * count + biasIfNegative), addend);
    return b.add(value, addend);
  };
  switch (rounding) {
  case IntegerRounding::HalfEven:
  case IntegerRounding::HalfUp:
    value = raise(half, half);
    break;
  case IntegerRounding::HalfAway:
    value = raise(half, (count - 1) / 2);
    break;
  case IntegerRounding::Floor:
    value = raise(0, 0);
    break;
  case IntegerRounding::Trunc:
  case IntegerRounding::BiasTrunc:
    value = raise(0, count - 1);
    break;
  }
  Value quotient = arith::DivUIOp::create(b, value, constant(count));
  // Only an even divisor has ties, which have gone up.
  if (rounding == IntegerRounding::HalfEven && count % 2 == 0)
    quotient = b.select(
        b.compare(CmpIPredicate::eq, b.mul(quotient, constant(count)), value),
        arith::AndIOp::create(b, quotient, constant(-2)), quotient);
  return b.sub(quotient, constant(offset));
}

Value Rescaler::divideExactly(Bounded sum, Bounded divisor) {
  Bounded numerator = b.add(sum, b.mul(divisor, b.bounded(zeroBefore)));
  if (matchPattern(divisor.value, m_One()))
    return finishRounded(numerator);

  double magnitude = std::max(numerator.magnitude, divisor.magnitude);
  // Vectors divide floats, not integers. Unless N / D is a multiple of a half,
  // it is 1 / 2D or more from any. A float with p bits is nearer than that to
  // it if |N| < 2^(p - 1), and so rounds to the same integer.
  for (FloatType real : {b.getF32Type(), b.getF64Type()}) {
    // A product of half the width costs less.
    if (Value quotient = divideByConstant(b, rounding, numerator, divisor.value,
                                          real.getWidth() / 2))
      return finishRounded({quotient, numerator.magnitude});
    if (magnitude >= std::exp2(real.getFPMantissaWidth() - 1))
      continue;
    Value dividend = b.convert(numerator.value, real);
    Value quotient = b.div(dividend, b.convert(divisor.value, real));
    // Integers saturate as they are narrowed, at no further cost.
    Type integer = b.getIntegerType(real.getWidth());
    return finishRounded(
        {b.convert(roundReal(b, rounding, quotient), integer), magnitude + 1});
  }

  Value dividend = b.resize(numerator, magnitude);
  Value denominator = b.resize(divisor, magnitude);
  // Only a constant divisor can be negative.
  if (APInt known;
      matchPattern(denominator, m_ConstantInt(&known)) && known.isNegative()) {
    Value zero = b.constant(dividend.getType(), 0);
    dividend = b.sub(zero, dividend);
    denominator = b.sub(zero, denominator);
  }
  Value floor = b.floorDiv(dividend, showPositive(b, denominator));
  return finishRounded(
      {roundRatio(b, rounding, dividend, denominator, floor), magnitude});
}

Value Rescaler::divideInFixedPoint(Bounded sum, Bounded divisor,
                                   bool isNormalized) {
  // The multiplier is floor(unit * 2^k / D), and stands for that over
  // 2^(bits + k).
  int64_t bits = isNormalized ? 30 : 24;
  int64_t unit = (int64_t{1} << bits) + (isNormalized ? 1 : 0);
  double maxPower = isNormalized ? 2 * divisor.magnitude : 1;
  double maxDividend = static_cast<double>(unit) * maxPower;
  Value denominator = b.resize(divisor, maxDividend);
  Type narrow = denominator.getType();
  Value k = isNormalized ? b.ceilLog2(denominator) : b.constant(narrow, 0);
  Value dividend = b.createOrFold<arith::ShLIOp>(b.constant(narrow, unit), k);
  Bounded multiplier{
      b.createOrFold<arith::DivUIOp>(dividend, showPositive(b, denominator)),
      2 * static_cast<double>(unit)};

  Value shift = b.add(k, b.constant(narrow, bits));
  Bounded one{b.createOrFold<arith::ShLIOp>(b.constant(narrow, 1), shift),
              maxDividend};
  Bounded numerator = b.mul(sum, multiplier);
  numerator = b.add(numerator, b.mul(one, b.bounded(zeroBefore)));
  Value wide = b.resize(numerator, one.magnitude);
  Value floor =
      arith::ShRSIOp::create(b, wide, b.convert(shift, wide.getType()));
  Value rounded = roundRatio(b, rounding, wide,
                             b.convert(one.value, wide.getType()), floor);
  return finishRounded(
      {rounded, 2 * sum.magnitude + b.bounded(zeroBefore).magnitude + 1});
}

Value Rescaler::divide(Bounded sum, Bounded divisor) {
  if (rounding == IntegerRounding::BiasTrunc) {
    Value one = b.constant(divisor.value.getType(), 1);
    sum = b.add(sum, {b.createOrFold<arith::ShRSIOp>(divisor.value, one),
                      divisor.magnitude});
  }
  if (division == Division::Fixed24 || division == Division::Fixed30)
    return divideInFixedPoint(sum, divisor, division == Division::Fixed30);
  if (division == Division::Exact && scale == 1)
    return divideExactly(sum, divisor);

  Type real = division == Division::Exact ? b.getF64Type() : b.getF32Type();
  Value total = b.convert(sum.value, real);
  Value count = b.convert(divisor.value, real);
  Value factor = b.real(real, scale);
  Value quotient = division == Division::Exact
                       ? b.div(b.mul(total, factor), count)
                       : b.mul(total, b.div(factor, count));
  if (zeroBefore != 0)
    quotient = b.add(quotient, b.constant(real, zeroBefore));
  return finishReal(quotient);
}

Value pooling::finishInteger(ScalarBuilder &b, PoolOpInterface op, Bounded sum,
                             Bounded divisor) {
  return b.reinterpret(Rescaler(b, op).divide(sum, divisor),
                       getElementTypeOrSelf(op.getOutput()));
}
