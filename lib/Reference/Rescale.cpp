//===- Rescale.cpp - Integer division and requantisation ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Ops.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;

/// Holds any sum times any fixed-point multiplier.
using Wide = __int128;

/// Rounds the magnitude `whole + twiceFraction / (2 * one)` of a number.
template <typename T>
static T roundMagnitude(IntegerRounding rounding, bool isNegative, T whole,
                        bool isOdd, T twiceFraction, T one) {
  bool isAboveHalf = twiceFraction > one, isHalf = twiceFraction == one;
  switch (rounding) {
  case IntegerRounding::HalfEven:
    return whole + (isAboveHalf || (isHalf && isOdd));
  case IntegerRounding::HalfAway:
    return whole + (isAboveHalf || isHalf);
  case IntegerRounding::HalfUp:
    return whole + (isAboveHalf || (isHalf && !isNegative));
  case IntegerRounding::Trunc:
  case IntegerRounding::BiasTrunc:
    return whole;
  case IntegerRounding::Floor:
    return whole + (isNegative && twiceFraction > 0);
  }
  llvm_unreachable("unknown rounding");
}

/// Rounds `numerator / denominator + addend`, all of it exact.
static double roundRatio(IntegerRounding rounding, Wide numerator,
                         Wide denominator, int64_t addend) {
  if (denominator < 0)
    return roundRatio(rounding, -numerator, -denominator, addend);
  numerator += addend * denominator;
  bool isNegative = numerator < 0;
  Wide magnitude = isNegative ? -numerator : numerator;
  Wide whole = magnitude / denominator;
  Wide rounded = roundMagnitude(rounding, isNegative, whole, whole % 2 != 0,
                                2 * (magnitude % denominator), denominator);
  return static_cast<double>(isNegative ? -rounded : rounded);
}

/// Rounds `value + addend`, having added in the type `Real`.
template <typename Real>
static double roundReal(IntegerRounding rounding, Real value, int64_t addend) {
  double sum = value + static_cast<Real>(addend);
  double whole = 0;
  double fraction = std::modf(std::abs(sum), &whole);
  return std::copysign(roundMagnitude(rounding, sum < 0, whole,
                                      std::fmod(whole, 2) == 1, 2 * fraction,
                                      1.0),
                       sum);
}

double reference::divideIntegers(int64_t sum, int64_t divisor,
                                 RescaleAttr rescale) {
  if (!rescale)
    return roundRatio(IntegerRounding::Trunc, sum, divisor, 0);

  IntegerRounding rounding = rescale.getRounding();
  if (rounding == IntegerRounding::BiasTrunc)
    sum += divisor / 2;
  double scale = rescale.getScale() ? rescale.getScale().getValueAsDouble() : 1;
  int64_t before = rescale.getRoundLast() ? rescale.getOutputZeroPoint() : 0;
  auto after = static_cast<double>(rescale.getOutputZeroPoint() - before);

  switch (rescale.getDivision()) {
  case Division::Exact: {
    if (scale == 1)
      return roundRatio(rounding, sum, divisor, before) + after;
    double quotient =
        static_cast<double>(sum) * scale / static_cast<double>(divisor);
    return roundReal(rounding, quotient, before) + after;
  }
  case Division::Reciprocal: {
    float factor = static_cast<float>(scale) / static_cast<float>(divisor);
    return roundReal(rounding, static_cast<float>(sum) * factor, before) +
           after;
  }
  case Division::Fixed24: {
    Wide one = Wide(1) << 24;
    return roundRatio(rounding, sum * (one / divisor), one, before) + after;
  }
  case Division::Fixed30: {
    unsigned k = llvm::Log2_64_Ceil(divisor);
    Wide multiplier = (((Wide(1) << 30) + 1) << k) / divisor;
    return roundRatio(rounding, sum * multiplier, Wide(1) << (30 + k), before) +
           after;
  }
  }
  llvm_unreachable("unknown division");
}
