//===- Mask.cpp - Conditions on all lanes or on each ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Mask.h"

#include "pooling/Support/LinalgForms.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::pooling;

Type pooling::getLanesType(Type element, int64_t lanes) {
  return lanes == 1 ? element : VectorType::get(lanes, element);
}

Value pooling::broadcastToLanes(ImplicitLocOpBuilder &b, Value value,
                                int64_t lanes) {
  if (lanes == 1 || isa<VectorType>(value.getType()))
    return value;
  return b.createOrFold<vector::BroadcastOp>(
      getLanesType(value.getType(), lanes), value);
}

Value pooling::castSign(ImplicitLocOpBuilder &b, Type type, Value value) {
  if (value.getType() == type)
    return value;
  return UnrealizedConversionCastOp::create(b, type, value).getResult(0);
}

Value pooling::castToSignless(ImplicitLocOpBuilder &b, Value scalar) {
  return castSign(b, getSignless(scalar.getType()), scalar);
}

Mask Mask::narrow(ImplicitLocOpBuilder &b, Value condition) const {
  if (condition && isa<VectorType>(condition.getType()))
    return {uniform, buildAnd(b, perLane, condition)};
  return {buildAnd(b, uniform, condition), perLane};
}

Value Mask::select(ImplicitLocOpBuilder &b, Value inside, Value outside) const {
  for (Value condition : {perLane, uniform})
    if (condition)
      inside = arith::SelectOp::create(b, condition, inside, outside);
  return inside;
}

Value pooling::buildAnd(ImplicitLocOpBuilder &b, Value lhs, Value rhs) {
  if (!lhs || !rhs)
    return lhs ? lhs : rhs;
  return arith::AndIOp::create(b, lhs, rhs);
}

Value pooling::buildIsLess(ImplicitLocOpBuilder &b, const Index &lhs,
                           const Index &rhs) {
  if (lhs.getConstant() && rhs.getConstant() &&
      lhs.getStatic() < rhs.getStatic())
    return {};
  Value left = lhs.getValue(b);
  return arith::CmpIOp::create(b, arith::CmpIPredicate::slt, left,
                               rhs.getValue(b));
}

Value pooling::buildNot(ImplicitLocOpBuilder &b, Value condition) {
  return arith::XOrIOp::create(
      b, condition,
      createScalarOrSplatConstant(b, b.getLoc(), condition.getType(),
                                  APInt::getAllOnes(1)));
}

Value pooling::buildLaneMask(ImplicitLocOpBuilder &b, ArrayRef<bool> lanes) {
  return arith::ConstantOp::create(b, b.getBoolVectorAttr(lanes));
}

Value pooling::buildLanesBelow(ImplicitLocOpBuilder &b, ArrayRef<int64_t> steps,
                               int64_t end, const Index &bound, unsigned bits) {
  bits = std::min(bits, 32U);
  while (!llvm::isIntN(bits, end))
    bits *= 2;
  auto lanes = static_cast<int64_t>(steps.size());
  Type type = b.getIntegerType(bits);
  Value limit = b.createOrFold<arith::IndexCastOp>(
      type, min(max(bound, 0), end).getValue(b));
  Value constants = arith::ConstantOp::create(
      b, DenseElementsAttr::get(VectorType::get(lanes, type),
                                llvm::map_to_vector(steps, [&](int64_t step) {
                                  return APInt(bits, step);
                                })));
  return b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::slt, constants,
                                       broadcastToLanes(b, limit, lanes));
}

Value pooling::buildFirstLanes(ImplicitLocOpBuilder &b, const Index &count,
                               int64_t lanes, unsigned bits) {
  return buildLanesBelow(b, llvm::to_vector(llvm::seq(lanes)), lanes, count,
                         bits);
}
