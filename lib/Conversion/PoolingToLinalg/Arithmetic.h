//===- Arithmetic.h - Scalar arithmetic in linalg bodies --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_ARITHMETIC_H
#define LIB_CONVERSION_POOLINGTOLINALG_ARITHMETIC_H

#include "pooling/Support/LinalgForms.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Builders.h"

namespace mlir::pooling {

/// A signed integer and a bound on its magnitude, so that arithmetic on it can
/// use the narrowest type in which it is exact.
struct Bounded {
  Value value;
  double magnitude;
};

/// Creates `arith` and `math` ops on integers and floats alike, and folds them.
class ScalarBuilder : public ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  /// Returns a constant of an integer, index or float type.
  Value constant(Type type, int64_t value);
  /// Returns the float of `type` that is nearest to `value`.
  Value real(Type type, double value);

  Value add(Value lhs, Value rhs);
  Value sub(Value lhs, Value rhs);
  Value mul(Value lhs, Value rhs);
  /// Integers are signed. For floats NaN wins, and a zero may have any sign.
  Value max(Value lhs, Value rhs);
  Value min(Value lhs, Value rhs);

  Value compare(arith::CmpIPredicate predicate, Value lhs, Value rhs);
  Value compare(arith::CmpFPredicate predicate, Value lhs, Value rhs);
  Value select(Value condition, Value ifTrue, Value ifFalse);
  /// Joins conditions, of which `lhs` may be null.
  Value both(Value lhs, Value rhs);

  /// These take floats.
  Value abs(Value value);
  Value div(Value lhs, Value rhs);
  /// Does without `math.powf` where that is simple.
  Value power(Value base, double exponent);

  /// These take integers, and a positive `rhs` or `value`.
  Value floorDiv(Value lhs, Value rhs);
  Value ceilLog2(Value value);

  Bounded bounded(int64_t value);
  Bounded add(Bounded lhs, Bounded rhs);
  Bounded mul(Bounded lhs, Bounded rhs);
  /// Returns `number` in the narrowest type that holds it and `magnitude`.
  Value resize(Bounded number, double magnitude);
  /// Returns the narrowest of i16, i32, i64 and i128 that holds every signed
  /// integer of up to this magnitude.
  Type getIntegerHolding(double magnitude);

  /// Converts between signless integer, index and float types.
  Value convert(Value value, Type type, bool isUnsigned = false);
  /// Returns the same bits as `type`, which differs at most in signedness.
  /// `arith` knows only signless integers.
  Value reinterpret(Value value, Type type);
};

/// Returns `value`, wrapped around if need be, as a signless integer or index.
TypedAttr getInteger(Type type, int64_t value);
/// Returns the greatest magnitude of an integer type of up to 32 bits.
double getMagnitude(Type type);

/// Returns f32 for 16-bit floats, and otherwise `type`.
Type getAtLeastF32(Type type);

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_ARITHMETIC_H
