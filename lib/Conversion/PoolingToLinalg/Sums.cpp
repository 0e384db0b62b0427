//===- Sums.cpp - Lower avg, sum and lp -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Lowerings.h"
#include "Reductions.h"
#include "Results.h"

#include <limits>

using namespace mlir;
using namespace mlir::pooling;
using Kind = arith::AtomicRMWKind;

static Type getAccumulatorType(PoolOpInterface op) {
  if (TypeAttr type = op.getAccTypeAttr())
    return type.getValue();
  return getAtLeastF32(getElementTypeOrSelf(op.getInput()));
}

static Value averageFloats(const WindowLayout &windows, PoolOpInterface op,
                           GenericBuilder &b) {
  Type type = getAccumulatorType(op);
  Fold fold{Kind::addf, b.getZeroAttr(type),
            b.getZeroAttr(windows.getElementType()), /*transform=*/{}};
  Value result = foldWindows(windows, fold, b);
  if (isa<AvgOp>(op)) {
    Type wide = getAtLeastF32(type);
    result = b.convert(result, wide);
    result = b.div(result, windows.getDivisor(b, op.getDivisorAttr(), wide));
  }
  return finishFloat(b, op, b.convert(result, type));
}

/// Returns a bound on the number of taps in a window.
static double getMaxTaps(const WindowLayout &windows) {
  Index taps = getProduct(windows.getKernel());
  if (std::optional<int64_t> known = taps.getConstant())
    return static_cast<double>(*known);
  // A sum of 32-bit integers then fits in 64 bits, and any other in an f64.
  unsigned log = windows.getElementType().isInteger(8) ? 39 : 31;
  int64_t most = llvm::maxIntN(log + 1);
  windows.checks.requireAtLeast(
      most, taps, "a window of integers has 2^" + Twine(log) + " taps or more");
  return static_cast<double>(most);
}

static Value averageIntegers(const WindowLayout &windows, PoolOpInterface op,
                             GenericBuilder &b) {
  Type tapType = windows.getElementType();
  double maxTaps = getMaxTaps(windows);
  double maxSum = maxTaps * getMagnitude(tapType);
  // A sum of unsigned bytes may use its sign bit too.
  bool isUnsigned = tapType.isUnsignedInteger(8);
  Type sumType = b.getIntegerHolding(isUnsigned ? maxSum / 2 : maxSum);
  Fold fold{Kind::addi, b.getZeroAttr(sumType),
            b.getZeroAttr(getSignless(tapType)), /*transform=*/{}};
  Bounded sum{b.convert(foldWindows(windows, fold, b),
                        b.getIntegerHolding(maxSum), isUnsigned),
              maxSum};

  // Taking the zero points off the sum leaves the taps a plain addition.
  Type countType = b.getIntegerHolding(maxTaps);
  RescaleAttr rescale = op.getRescaleAttr();
  if (rescale && rescale.getInputZeroPoint() != 0) {
    Bounded valid{windows.countTaps(b, /*divisor=*/{}, countType), maxTaps};
    sum = b.add(sum, b.mul(valid, b.bounded(-rescale.getInputZeroPoint())));
  }

  DivisorAttr divisor = op.getDivisorAttr();
  if (isa<SumOp>(op))
    return finishInteger(b, op, sum, b.bounded(1));
  if (divisor && divisor.getKind() == DivisorKind::Constant)
    return finishInteger(b, op, sum, b.bounded(divisor.getValue()));
  return finishInteger(b, op, sum,
                       {windows.getDivisor(b, divisor, countType), maxTaps});
}

static SmallVector<Value> lowerAverage(ImplicitLocOpBuilder &builder,
                                       PoolOpInterface op) {
  WindowLayout windows(builder, op);
  GenericBuilder epilogue(builder, windows.outputShape);
  return epilogue.yield(windows.getElementType().isFloat()
                            ? averageFloats(windows, op, epilogue)
                            : averageIntegers(windows, op, epilogue));
}

SmallVector<Value> pooling::lower(ImplicitLocOpBuilder &builder, AvgOp op) {
  return lowerAverage(builder, op);
}

SmallVector<Value> pooling::lower(ImplicitLocOpBuilder &builder, SumOp op) {
  return lowerAverage(builder, op);
}

SmallVector<Value> pooling::lower(ImplicitLocOpBuilder &builder, LpOp op) {
  WindowLayout windows(builder, op);
  double p = op.getPAttr().getValueAsDouble();
  Type tapType = windows.getElementType(), sumType = getAccumulatorType(op);
  Type type = tapType.isF64() ? tapType : getAtLeastF32(sumType);

  // The power of the pad is 0.
  double pad = p > 0 ? 0 : std::numeric_limits<double>::infinity();
  Fold fold{Kind::addf, builder.getZeroAttr(sumType),
            builder.getFloatAttr(tapType, pad),
            [&](ScalarBuilder &b, Value tap) {
              Value base = b.convert(tap, type);
              // A square has no sign to lose.
              if (op.getAbs() && p != 2)
                base = b.abs(base);
              return b.convert(b.power(base, p), sumType);
            }};

  GenericBuilder b(builder, windows.outputShape);
  Value mean = b.convert(foldWindows(windows, fold, b), type);
  if (op.getScaled())
    mean = b.mul(mean, b.capture(getProduct(windows.getKernel()), type));
  if (DivisorAttr divisor = op.getDivisorAttr())
    mean = b.div(mean, windows.getDivisor(b, divisor, type));
  return b.yield(finishFloat(b, op, b.convert(b.power(mean, 1 / p), sumType)));
}
