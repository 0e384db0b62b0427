//===- HalfDivisions.cpp - Averages of f16 without a division -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// With `1 / d = high + low`, `fma(x, high, x * low)` rounds a number that
// differs from `x / d` by less than 2^-45 of it. For an integer `d` up to 2^16,
// that quotient is more than 2^-42 of itself away from any tie between two f32
// values, so both round alike. The argument fails where `x * low` underflows,
// but there an f16 is 0 anyway.
//
//===----------------------------------------------------------------------===//

#include "HalfDivisions.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/MC/MCSubtargetInfo.h"

#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr float kMaxDivisor = 0x1p16F;

static Value *buildQuotient(IRBuilder<> &builder, Value *dividend,
                            double divisor) {
  // Both parts are positive, so infinities and zeros keep their signs.
  auto high = static_cast<float>(1 / divisor);
  if (high > 1 / divisor)
    high = std::nextafter(high, 0.0F);
  auto low = static_cast<float>(1 / divisor - high);
  Type *type = dividend->getType();
  return builder.CreateFMA(
      dividend, ConstantFP::get(type, high),
      builder.CreateFMul(dividend, ConstantFP::get(type, low)));
}

static void expandDivision(Instruction &rounding) {
  Value *dividend = nullptr;
  const APFloat *divisor = nullptr;
  if (!rounding.getType()->getScalarType()->isHalfTy() ||
      !match(&rounding,
             m_FPTrunc(m_FDiv(m_Value(dividend), m_APFloat(divisor)))) ||
      !dividend->getType()->getScalarType()->isFloatTy() ||
      !divisor->isInteger() || divisor->getExactInverse(nullptr))
    return;
  if (float count = divisor->convertToFloat();
      count > 0 && count <= kMaxDivisor) {
    IRBuilder<> builder(&rounding);
    rounding.setOperand(0, buildQuotient(builder, dividend, count));
  }
}

void mlir::pooling::expandHalfDivisions(Function &function,
                                        const TargetMachine &machine) {
  const Triple &triple = machine.getTargetTriple();
  if (triple.isAArch64() ||
      (triple.isX86() && machine.getMCSubtargetInfo()->checkFeatures("+fma")))
    for_each(instructions(function), expandDivision);
}
