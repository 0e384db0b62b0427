//===- Arithmetic.cpp - Scalar arithmetic in linalg bodies ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Arithmetic.h"

#include "pooling/Dialect/IR/ElementTypes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/BuiltinOps.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;

Value ScalarBuilder::constant(Type type, int64_t value) {
  if (type.isFloat())
    return real(type, static_cast<double>(value));
  return arith::ConstantOp::create(*this, getInteger(type, value));
}

Value ScalarBuilder::real(Type type, double value) {
  return arith::ConstantOp::create(*this, getFloatAttr(type, value));
}

template <typename FloatOp, typename IntegerOp>
static Value createBinary(ScalarBuilder &b, Value lhs, Value rhs) {
  if (lhs.getType().isFloat())
    return b.createOrFold<FloatOp>(lhs, rhs);
  return b.createOrFold<IntegerOp>(lhs, rhs);
}

Value ScalarBuilder::add(Value lhs, Value rhs) {
  return createBinary<arith::AddFOp, arith::AddIOp>(*this, lhs, rhs);
}

Value ScalarBuilder::sub(Value lhs, Value rhs) {
  return createBinary<arith::SubFOp, arith::SubIOp>(*this, lhs, rhs);
}

Value ScalarBuilder::mul(Value lhs, Value rhs) {
  return createBinary<arith::MulFOp, arith::MulIOp>(*this, lhs, rhs);
}

Value ScalarBuilder::max(Value lhs, Value rhs) {
  if (lhs.getType().isFloat())
    return createOrFold<arith::MaximumFOp>(lhs, rhs, arith::FastMathFlags::nsz);
  return createOrFold<arith::MaxSIOp>(lhs, rhs);
}

Value ScalarBuilder::min(Value lhs, Value rhs) {
  if (lhs.getType().isFloat())
    return createOrFold<arith::MinimumFOp>(lhs, rhs, arith::FastMathFlags::nsz);
  return createOrFold<arith::MinSIOp>(lhs, rhs);
}

Value ScalarBuilder::compare(arith::CmpIPredicate predicate, Value lhs,
                             Value rhs) {
  return createOrFold<arith::CmpIOp>(predicate, lhs, rhs);
}

Value ScalarBuilder::compare(arith::CmpFPredicate predicate, Value lhs,
                             Value rhs) {
  return createOrFold<arith::CmpFOp>(predicate, lhs, rhs);
}

Value ScalarBuilder::select(Value condition, Value ifTrue, Value ifFalse) {
  return createOrFold<arith::SelectOp>(condition, ifTrue, ifFalse);
}

Value ScalarBuilder::both(Value lhs, Value rhs) {
  return lhs ? createOrFold<arith::AndIOp>(lhs, rhs) : rhs;
}

Value ScalarBuilder::abs(Value value) {
  return math::AbsFOp::create(*this, value);
}

Value ScalarBuilder::div(Value lhs, Value rhs) {
  return createOrFold<arith::DivFOp>(lhs, rhs);
}

Value ScalarBuilder::power(Value base, double exponent) {
  if (exponent == 0)
    return constant(base.getType(), 1);
  if (exponent == 0.5)
    return math::SqrtOp::create(*this, base);
  if (exponent == 1)
    return base;
  if (exponent == 2 || exponent == 3)
    return mul(power(base, exponent - 1), base);
  return math::PowFOp::create(*this, base, real(base.getType(), exponent));
}

Value ScalarBuilder::floorDiv(Value lhs, Value rhs) {
  Value quotient = arith::DivSIOp::create(*this, lhs, rhs);
  Value isTooHigh = compare(arith::CmpIPredicate::sgt, mul(quotient, rhs), lhs);
  return sub(quotient, convert(isTooHigh, lhs.getType(), /*isUnsigned=*/true));
}

Value ScalarBuilder::ceilLog2(Value value) {
  Type type = value.getType();
  Value zeros =
      createOrFold<math::CountLeadingZerosOp>(sub(value, constant(type, 1)));
  return sub(constant(type, type.getIntOrFloatBitWidth()), zeros);
}

Bounded ScalarBuilder::bounded(int64_t value) {
  double magnitude = std::abs(static_cast<double>(value));
  return {constant(getIntegerHolding(magnitude), value), magnitude};
}

Bounded ScalarBuilder::add(Bounded lhs, Bounded rhs) {
  double magnitude = lhs.magnitude + rhs.magnitude;
  Value left = resize(lhs, magnitude);
  return {add(left, resize(rhs, magnitude)), magnitude};
}

Bounded ScalarBuilder::mul(Bounded lhs, Bounded rhs) {
  double magnitude = lhs.magnitude * rhs.magnitude;
  if (magnitude == 0)
    return bounded(0);
  Value left = resize(lhs, magnitude);
  return {mul(left, resize(rhs, magnitude)), magnitude};
}

Value ScalarBuilder::resize(Bounded number, double magnitude) {
  return convert(number.value,
                 getIntegerHolding(std::max(number.magnitude, magnitude)));
}

Type ScalarBuilder::getIntegerHolding(double magnitude) {
  int width = 16;
  while (width < 128 && magnitude >= std::ldexp(1.0, width - 1))
    width *= 2;
  return getIntegerType(width);
}

Value ScalarBuilder::convert(Value value, Type type, bool isUnsigned) {
  Type from = value.getType();
  if (from == type)
    return value;
  if (type.isIndex())
    return createOrFold<arith::IndexCastOp>(type, value);
  if (from.isIndex() && type.isFloat())
    return convert(convert(value, getI64Type()), type);
  // No op converts between f16 and bf16.
  if (from.isFloat() && type.isFloat() &&
      from.getIntOrFloatBitWidth() == type.getIntOrFloatBitWidth())
    return convert(convert(value, getF32Type()), type);
  Value converted =
      convertScalarToDtype(*this, getLoc(), value, type, isUnsigned);
  SmallVector<Value> folded;
  if (succeeded(tryFold(converted.getDefiningOp(), folded)) && !folded.empty())
    return folded.front();
  return converted;
}

Value ScalarBuilder::reinterpret(Value value, Type type) {
  if (value.getType() == type)
    return value;
  return UnrealizedConversionCastOp::create(*this, type, value).getResult(0);
}

TypedAttr pooling::getInteger(Type type, int64_t value) {
  unsigned width = type.isIndex() ? IndexType::kInternalStorageBitWidth
                                  : type.getIntOrFloatBitWidth();
  return IntegerAttr::get(
      type, APInt(width, value, /*isSigned=*/true, /*implicitTrunc=*/true));
}

double pooling::getMagnitude(Type type) {
  auto [least, greatest] = getIntegerRange(type);
  return static_cast<double>(std::max(-least, greatest));
}

Type pooling::getAtLeastF32(Type type) {
  return type.isF64() ? type : Float32Type::get(type.getContext());
}
