//===- Element.cpp - Arithmetic on one element of a pool's result ---------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Element.h"

#include "pooling/Dialect/IR/ElementTypes.h"
#include "pooling/Dialect/IR/Windows.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

#include <limits>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

Value Element::constant(Type floatType, double number) {
  return arith::ConstantOp::create(builder,
                                   builder.getFloatAttr(floatType, number));
}

Value Element::isZero(const Index &number) {
  Value operand = number.getValue(builder);
  return arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, operand,
                               Index(0).getValue(builder));
}

Index Element::getWindowNumber(unsigned axisNumber) {
  return {builder,
          linalg::IndexOp::create(builder, plan.axes[axisNumber]).getResult()};
}

Value Element::getDivisor() {
  Index taps = 1;
  for (auto [number, axis] : llvm::enumerate(axes)) {
    auto [low, high] = getCountedPads(plan.divisor, axis, number);
    taps = taps * axis.countTaps(getWindowNumber(number), low, high);
  }
  Value count = arith::IndexCastOp::create(builder, builder.getI64Type(),
                                           max(taps, 1).getValue(builder));
  return arith::SIToFPOp::create(builder, builder.getF32Type(), count);
}

void Element::setCode(Value code) {
  Type real = code.getType(), result = plan.outputType.getElementType();
  auto [least, greatest] = getIntegerRange(result);
  code = arith::MaximumFOp::create(builder, code, constant(real, least));
  code = arith::MinimumFOp::create(builder, code, constant(real, greatest));
  value = arith::TruncIOp::create(
      builder, builder.getIntegerType(result.getIntOrFloatBitWidth()),
      arith::FPToSIOp::create(builder, builder.getI32Type(), code));
}

void Element::startFrom(double start, std::optional<int64_t> startIndex) {
  Value first = constant(value.getType(), start);
  Value hasWinner =
      arith::CmpFOp::create(builder, arith::CmpFPredicate::OGT, value, first);
  value = arith::SelectOp::create(builder, hasWinner, value, first);
  if (startIndex)
    index = arith::SelectOp::create(
        builder, hasWinner, index,
        arith::ConstantIntOp::create(builder, index.getType(), *startIndex));
}

void Element::divideByZeroIfEmpty() {
  Value nan =
      constant(value.getType(), std::numeric_limits<double>::quiet_NaN());
  for (auto [number, axis] : llvm::enumerate(axes)) {
    auto [low, high] = getCountedPads(plan.divisor, axis, number);
    Index start = axis.start(getWindowNumber(number));
    IndexRange counted = IndexRange{start, start + axis.kernel}.intersect(
        {0 - low, axis.inputSize + high});
    value = arith::SelectOp::create(
        builder, isZero(counted.end - counted.begin), nan, value);
  }
}
