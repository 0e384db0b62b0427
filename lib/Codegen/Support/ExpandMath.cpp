//===- ExpandMath.cpp - Elementary functions without a library ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Upstream's polynomial approximations have no power, lose subnormal numbers,
// and use `math.fma`, which is a library call on a CPU without the instruction.
//
// No product here may fuse with a sum. LLVM would fuse different ones in each
// copy of a function, and equal inputs would then no longer tie in a maximum.
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Support/ExpandMath.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace mlir;
using Predicate = arith::CmpFPredicate;
using llvm::numbers::ln2;
using llvm::numbers::log2e;

// The format of f32.
constexpr int32_t kFractionBits = 23, kExponentBias = 127;
constexpr double kLeastNormal = 0x1p-126;
/// Adding this to a small f32 rounds it to an integer, which then stands in the
/// low bits of the sum.
constexpr double kRounder = 0x1.8p23;
/// ln 2 to 15 bits, so that its product with an exponent is exact.
constexpr double kLn2High = 0x1.62e4p-1;

/// Whether products and square roots give a power to 8 ulp.
static bool isSimpleExponent(double exponent) {
  return llvm::is_contained({0.125, 0.25, 0.75}, std::abs(exponent)) ||
         (exponent >= -4 && exponent <= 8 && exponent != 0 &&
          std::fmod(exponent, 0.5) == 0);
}

namespace {
/// Builds functions of one scalar or vector type. All but `simplePower` need
/// elements of f32.
class MathBuilder {
public:
  MathBuilder(ImplicitLocOpBuilder &b, Type type) : b(b), type(type) {}

  Value exp(Value x);
  Value log(Value x);
  Value tanh(Value x);
  Value erf(Value x);
  Value power(Value x, Value y);
  Value simplePower(Value x, double exponent);

private:
  /// A whole number, as a float and as an integer.
  struct Whole {
    Value real, integer;
  };
  /// The number `2^exponent * mantissa`.
  struct Factors {
    Value exponent, mantissa;
  };
  /// The number `high + low`, which is more precise than one f32.
  struct Sum {
    Value high, low;
  };
  /// The number `2^exponent * (1 + excess)`.
  struct Exponential {
    Value exponent, excess;
  };

  Exponential reduceExp(Value x);
  Value expm1NearZero(Value x);
  Value evaluate(Exponential number);
  Factors factor(Value x);
  Sum preciseLog2(Value x);
  Value positivePower(Value x, Value y);
  Value wholePower(Value x, unsigned exponent);

  Value polynomial(Value x, ArrayRef<double> coefficients);
  Whole round(Value x);
  Value powerOfTwo(Value exponent);
  Value keepHighBits(Value x);

  Value constant(TypedAttr value) {
    if (auto vector = dyn_cast<VectorType>(type))
      value = DenseElementsAttr::get(vector.clone(value.getType()), value);
    return arith::ConstantOp::create(b, value);
  }
  Value real(double value) {
    return constant(b.getFloatAttr(getElementTypeOrSelf(type), value));
  }
  Value integer(int32_t value) { return constant(b.getI32IntegerAttr(value)); }
  Type getIntegerType() {
    auto vector = dyn_cast<VectorType>(type);
    return vector ? Type(vector.clone(b.getI32Type())) : b.getI32Type();
  }
  Value toBits(Value x) { return make<arith::BitcastOp>(getIntegerType(), x); }
  Value fromBits(Value bits) { return make<arith::BitcastOp>(type, bits); }

  template <typename OpType, typename... Args>
  Value make(Args... args) {
    return b.createOrFold<OpType>(args...);
  }
  Value add(Value x, Value y) { return make<arith::AddFOp>(x, y); }
  Value sub(Value x, Value y) { return make<arith::SubFOp>(x, y); }
  Value mul(Value x, Value y) { return make<arith::MulFOp>(x, y); }
  Value div(Value x, Value y) { return make<arith::DivFOp>(x, y); }
  Value abs(Value x) { return make<math::AbsFOp>(x); }
  Value mulAdd(Value x, Value y, Value z) { return add(mul(x, y), z); }
  Value is(Value x, Predicate predicate, double y) {
    return make<arith::CmpFOp>(predicate, x, real(y));
  }
  Value select(Value condition, Value ifTrue, Value ifFalse) {
    return make<arith::SelectOp>(condition, ifTrue, ifFalse);
  }
  /// Returns `replacement` where `condition` holds, and `x` elsewhere.
  Value replace(Value x, Value condition, double replacement) {
    return select(condition, real(replacement), x);
  }
  /// These keep NaN, and unlike `arith.minimumf` take one instruction on x86.
  Value atMost(Value x, double most) {
    return replace(x, is(x, Predicate::OGT, most), most);
  }
  Value clamp(Value x, double least, double most) {
    return atMost(replace(x, is(x, Predicate::OLT, least), least), most);
  }

  ImplicitLocOpBuilder &b;
  Type type;
};
} // namespace

//===----------------------------------------------------------------------===//
// Building blocks
//===----------------------------------------------------------------------===//

/// The constant term comes first.
Value MathBuilder::polynomial(Value x, ArrayRef<double> coefficients) {
  Value sum = real(coefficients.back());
  for (double coefficient : llvm::reverse(coefficients.drop_back()))
    sum = mulAdd(sum, x, real(coefficient));
  return sum;
}

/// Unlike `arith.fptosi`, this gives no poison for NaN.
MathBuilder::Whole MathBuilder::round(Value x) {
  Value rounder = real(kRounder), shifted = add(x, rounder);
  Value whole = sub(shifted, rounder), bits = toBits(shifted);
  return {whole, make<arith::SubIOp>(bits, toBits(rounder))};
}

/// The result must be a normal number.
Value MathBuilder::powerOfTwo(Value exponent) {
  Value biased = make<arith::AddIOp>(exponent, integer(kExponentBias));
  return fromBits(make<arith::ShLIOp>(biased, integer(kFractionBits)));
}

/// Truncates `x` to 12 bits. The product of two such numbers is exact.
Value MathBuilder::keepHighBits(Value x) {
  Value bits = toBits(x);
  return fromBits(make<arith::AndIOp>(bits, integer(-(1 << 12))));
}

//===----------------------------------------------------------------------===//
// Exponentials
//===----------------------------------------------------------------------===//

/// Taylor's series of `e^x - 1`, for `|x|` up to ln 2 / 2.
Value MathBuilder::expm1NearZero(Value x) {
  Value tail = polynomial(
      x, {1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040});
  return mulAdd(mul(x, x), tail, x);
}

/// Returns `e^x`, for `|x|` up to 170.
MathBuilder::Exponential MathBuilder::reduceExp(Value x) {
  Whole exponent = round(mul(x, real(log2e)));
  Value rest = mulAdd(exponent.real, real(-kLn2High), x);
  rest = mulAdd(exponent.real, real(kLn2High - ln2), rest);
  return {exponent.integer, expm1NearZero(rest)};
}

/// Scales in two steps, so that the result can overflow or be subnormal.
Value MathBuilder::evaluate(Exponential number) {
  Value half = make<arith::ShRSIOp>(number.exponent, integer(1));
  Value result = add(number.excess, real(1));
  result = mul(result, powerOfTwo(half));
  return mul(result, powerOfTwo(make<arith::SubIOp>(number.exponent, half)));
}

Value MathBuilder::exp(Value x) {
  // Beyond these bounds, the result rounds to 0 or overflows.
  return evaluate(reduceExp(clamp(x, -105, 89)));
}

/// `tanh x = t / (t + 2)` with `t = e^2x - 1`, which does not cancel near 0.
Value MathBuilder::tanh(Value x) {
  // From 10 on, the result rounds to 1.
  Value magnitude = atMost(abs(x), 10);
  auto [exponent, excess] = reduceExp(add(magnitude, magnitude));
  Value scale = powerOfTwo(exponent);
  Value t = mulAdd(scale, excess, sub(scale, real(1)));
  return make<math::CopySignOp>(div(t, add(t, real(2))), x);
}

/// The polynomials are minimax fits, weighted by their effect on the result.
Value MathBuilder::erf(Value x) {
  // From 4 on, the result rounds to 1.
  Value magnitude = atMost(abs(x), 4);
  // `erf(x) / x - 1` as a function of `x^2`, for `x` in [0, 1].
  Value excess =
      polynomial(mul(magnitude, magnitude),
                 {0.128379166, -0.37612626, 0.112835854, -0.0268538091,
                  0.00518832263, -0.000801014481, 7.85367956e-05});
  Value small = mulAdd(magnitude, excess, magnitude);
  // `ln(1 - erf(x))` as a function of `x - 1`, for `x` in [1, 4].
  Value logarithm = polynomial(sub(magnitude, real(1)),
                               {-1.84960556, -2.63895845, -0.84322685,
                                -0.0410261266, 0.0090262033, -0.00115048233});
  Exponential tail = reduceExp(logarithm);
  Value scale = powerOfTwo(tail.exponent);
  Value complement = mulAdd(scale, tail.excess, scale);
  Value large = sub(real(1), complement);
  return make<math::CopySignOp>(
      select(is(magnitude, Predicate::OLT, 1), small, large), x);
}

//===----------------------------------------------------------------------===//
// Logarithms
//
// With `s = (m - 1) / (m + 1)`, `ln m = 2 * (s + s^3 / 3 + s^5 / 5 + ...)`.
//===----------------------------------------------------------------------===//

/// Gives a positive, finite `x` a mantissa between `sqrt(1/2)` and `sqrt(2)`.
MathBuilder::Factors MathBuilder::factor(Value x) {
  Value isSubnormal = is(x, Predicate::OLT, kLeastNormal);
  Value bits = toBits(select(isSubnormal, mul(x, real(0x1p24)), x));
  Value offset =
      make<arith::SubIOp>(bits, toBits(real(llvm::numbers::inv_sqrt2)));
  Value shift = integer(kFractionBits);
  Value power = make<arith::ShRSIOp>(offset, shift);
  Value mantissa =
      fromBits(make<arith::SubIOp>(bits, make<arith::ShLIOp>(power, shift)));
  Value exponent = make<arith::SIToFPOp>(type, power);
  return {select(isSubnormal, sub(exponent, real(24)), exponent), mantissa};
}

Value MathBuilder::log(Value x) {
  auto [exponent, mantissa] = factor(x);
  Value f = sub(mantissa, real(1));
  Value s = div(f, add(mantissa, real(1))), square = mul(s, s);
  // `2 * s = f - s * f`, in which the leading term is exact.
  Value tail = polynomial(square, {2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9});
  Value result = mulAdd(s, mulAdd(square, tail, make<arith::NegFOp>(f)), f);
  result = mulAdd(exponent, real(ln2 - kLn2High), result);
  result = mulAdd(exponent, real(kLn2High), result);

  result = replace(result, is(x, Predicate::OEQ, HUGE_VAL), HUGE_VAL);
  result = replace(result, is(x, Predicate::OEQ, 0), -HUGE_VAL);
  return replace(result, is(x, Predicate::ULT, 0), NAN);
}

/// Returns the logarithm of a positive, finite `x` to about 29 bits, of which
/// the high part holds 12.
MathBuilder::Sum MathBuilder::preciseLog2(Value x) {
  auto [exponent, mantissa] = factor(x);
  Value one = real(1), f = sub(mantissa, one), divisor = add(mantissa, one);
  Value reciprocal = div(one, divisor);

  // The remainder of the division gives the low part of `s`.
  Value divisorHigh = keepHighBits(divisor);
  Value divisorLow = sub(mantissa, sub(divisorHigh, one));
  Value sHigh = keepHighBits(mul(f, reciprocal));
  Value negated = make<arith::NegFOp>(sHigh);
  Value remainder =
      mulAdd(negated, divisorLow, mulAdd(negated, divisorHigh, f));
  Value sLow = mul(remainder, reciprocal);
  Value s = add(sHigh, sLow), square = mul(s, s);

  constexpr double gain = 2 * log2e, gainHigh = 0x1.714p1;
  Value leading = mul(sHigh, real(gainHigh));
  Value tail =
      polynomial(square, {gain / 3, gain / 5, gain / 7, gain / 9, gain / 11});
  Value rest = mul(sLow, real(gain));
  rest = mulAdd(sHigh, real(gain - gainHigh), rest);
  rest = mulAdd(mul(s, square), tail, rest);

  Value high = keepHighBits(add(add(exponent, leading), rest));
  return {high, add(add(sub(exponent, high), leading), rest)};
}

//===----------------------------------------------------------------------===//
// Powers
//===----------------------------------------------------------------------===//

/// Returns `2^(y * log2 x)` for a positive, finite `x`. The integer part of the
/// product takes up to 8 bits, which is why one f32 cannot hold it.
Value MathBuilder::positivePower(Value x, Value y) {
  // This keeps the product finite. Any base but 1 is out of range long before.
  y = clamp(y, -0x1p32, 0x1p32);
  Sum logarithm = preciseLog2(x);
  Value yHigh = keepHighBits(y);
  Value high = mul(yHigh, logarithm.high);
  Value low = mul(y, logarithm.low);
  low = mulAdd(sub(y, yHigh), logarithm.high, low);

  Whole exponent = round(clamp(add(high, low), -160, 160));
  Value rest = clamp(add(sub(high, exponent.real), low), -1, 1);
  return evaluate({exponent.integer, expm1NearZero(mul(rest, real(ln2)))});
}

/// Has the special cases of C's `pow`. Most fold away if `y` is a constant.
Value MathBuilder::power(Value x, Value y) {
  Value magnitude = abs(x);
  Value result = positivePower(magnitude, y);
  Value isReciprocal = is(y, Predicate::OLT, 0);
  Value zero = real(0), infinity = real(HUGE_VAL);
  Value ofZero = select(isReciprocal, infinity, zero);
  result = select(is(x, Predicate::OEQ, 0), ofZero, result);
  Value isInfinite = is(magnitude, Predicate::OEQ, HUGE_VAL);
  result = select(isInfinite, select(isReciprocal, zero, infinity), result);

  // From 2^24 on, every f32 is even.
  Value count = abs(y);
  count = replace(count, is(count, Predicate::UGT, 0x1p24), 0x1p24);
  Value whole = make<arith::FPToSIOp>(getIntegerType(), count);
  Value isWhole = make<arith::CmpFOp>(Predicate::OEQ, count,
                                      make<arith::SIToFPOp>(type, whole));
  Value signIfOdd = make<arith::ShLIOp>(whole, integer(31));
  Value sign = make<arith::AndIOp>(toBits(x), signIfOdd);
  Value withSign = make<math::CopySignOp>(result, fromBits(sign));
  Value isNegative = is(x, Predicate::OLT, 0);
  Value isComplex =
      make<arith::AndIOp>(isNegative, is(x, Predicate::OGT, -HUGE_VAL));
  result = select(isWhole, withSign, replace(result, isComplex, NAN));

  result = replace(result, make<arith::CmpFOp>(Predicate::UNO, x, y), NAN);
  result = replace(result, is(x, Predicate::OEQ, 1), 1);
  return replace(result, is(y, Predicate::OEQ, 0), 1);
}

Value MathBuilder::wholePower(Value x, unsigned exponent) {
  if (exponent == 1)
    return x;
  Value root = wholePower(x, exponent / 2), square = mul(root, root);
  return exponent % 2 ? mul(square, x) : square;
}

/// No step leaves the range of the type unless the result does.
Value MathBuilder::simplePower(Value x, double exponent) {
  double whole = 0, fraction = std::modf(std::abs(exponent), &whole);
  // A fractional power ignores the signs of -0 and -inf, unlike a square root.
  if (fraction != 0 && !x.getDefiningOp<math::AbsFOp>()) {
    Value isLeast = is(x, Predicate::OEQ, -HUGE_VAL);
    x = replace(add(x, real(0)), isLeast, HUGE_VAL);
  }
  if (exponent <= -1)
    x = div(real(1), x);

  Value result = whole == 0 ? real(1) : wholePower(x, std::lround(whole));
  // Each binary digit of the fraction stands for one more square root.
  for (Value root = x; fraction != 0;) {
    root = make<math::SqrtOp>(root);
    double digit = 0;
    fraction = std::modf(2 * fraction, &digit);
    if (digit != 0)
      result = mul(root, result);
  }
  return exponent < 0 && exponent > -1 ? div(real(1), result) : result;
}

static std::optional<double> getSimpleExponent(Operation *op) {
  auto power = dyn_cast<math::PowFOp>(op);
  APFloat exponent(0.0);
  if (power && matchPattern(power.getRhs(), m_ConstantFloat(&exponent)) &&
      isSimpleExponent(exponent.convertToDouble()))
    return exponent.convertToDouble();
  return std::nullopt;
}

int64_t pooling::estimateExpandedSize(Operation *op) {
  return TypeSwitch<Operation *, int64_t>(op)
      .Case<math::ExpOp, math::LogOp, math::TanhOp>([](auto) { return 35; })
      .Case([](math::ErfOp) { return 55; })
      .Case([&](math::PowFOp) { return getSimpleExponent(op) ? 3 : 100; })
      .Default([](Operation *) { return 0; });
}

Value pooling::expandMath(OpBuilder &builder, Operation *op) {
  if (!isa<math::ErfOp, math::ExpOp, math::LogOp, math::PowFOp, math::TanhOp>(
          op))
    return {};
  Type type = op->getResult(0).getType();
  auto vector = dyn_cast<VectorType>(type);
  Type element = vector ? vector.getElementType() : type;
  if (!isa<BFloat16Type, Float16Type, Float32Type, Float64Type>(element))
    return {};
  std::optional<double> exponent = getSimpleExponent(op);
  if (element.isF64() && !exponent)
    return {};

  ImplicitLocOpBuilder b(op->getLoc(), builder);
  Type wide = type;
  if (element.getIntOrFloatBitWidth() < 32)
    wide = vector ? Type(vector.clone(b.getF32Type())) : b.getF32Type();
  auto widen = [&](Value value) {
    return wide == type ? value : b.createOrFold<arith::ExtFOp>(wide, value);
  };
  MathBuilder functions(b, wide);
  Value x = widen(op->getOperand(0));
  Value result = TypeSwitch<Operation *, Value>(op)
                     .Case([&](math::ErfOp) { return functions.erf(x); })
                     .Case([&](math::ExpOp) { return functions.exp(x); })
                     .Case([&](math::LogOp) { return functions.log(x); })
                     .Case([&](math::TanhOp) { return functions.tanh(x); })
                     .Case([&](math::PowFOp power) {
                       return exponent
                                  ? functions.simplePower(x, *exponent)
                                  : functions.power(x, widen(power.getRhs()));
                     });
  return wide == type ? result : arith::TruncFOp::create(b, type, result);
}
