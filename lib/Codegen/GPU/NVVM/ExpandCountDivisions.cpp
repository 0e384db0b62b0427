//===- ExpandCountDivisions.cpp - Averages without a division each --------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/NVVM/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/TypeUtilities.h"

#include <optional>

namespace mlir::pooling {
#define GEN_PASS_DEF_EXPANDCOUNTDIVISIONSPASS
#include "pooling/Codegen/GPU/NVVM/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;

/// Far from where a reciprocal would be subnormal.
static constexpr double kLargestCount = 0x1p64;

static std::optional<double> boundCounts(Attribute constant) {
  SmallVector<APFloat> values;
  if (auto scalar = dyn_cast_if_present<FloatAttr>(constant))
    values.push_back(scalar.getValue());
  else if (auto elements = dyn_cast_if_present<DenseFPElementsAttr>(constant))
    llvm::append_range(values, elements.getValues<APFloat>());
  else
    return std::nullopt;
  double bound = 1;
  for (const APFloat &value : values) {
    if (!value.isInteger() || value.convertToDouble() < 1)
      return std::nullopt;
    bound = std::max(bound, value.convertToDouble());
  }
  return bound;
}

/// If all elements of the float, vector or buffer `value` are known to be
/// positive integers, returns a bound on them.
static std::optional<double> boundCounts(Value value) {
  if (Attribute constant; matchPattern(value, m_Constant(&constant)))
    return boundCounts(constant);
  Operation *op = value.getDefiningOp();
  if (isa_and_present<vector::BroadcastOp, vector::LoadOp, memref::LoadOp>(op))
    return boundCounts(op->getOperand(0));
  if (auto table = dyn_cast_if_present<memref::GetGlobalOp>(op))
    return boundCounts(SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
                           table, table.getNameAttr())
                           .getConstantInitValue());
  auto product = dyn_cast_if_present<arith::MulFOp>(op);
  if (!product)
    return std::nullopt;
  std::optional<double> lhs = boundCounts(product.getLhs());
  std::optional<double> rhs = boundCounts(product.getRhs());
  return lhs && rhs ? std::optional(*lhs * *rhs) : std::nullopt;
}

static Value createConstant(ImplicitLocOpBuilder &b, Type type,
                            const APFloat &value) {
  return createScalarOrSplatConstant(b, b.getLoc(), type, value);
}

static Value createReciprocal(ImplicitLocOpBuilder &b, Value count) {
  Type type = count.getType();
  Value one = createConstant(b, type, APFloat(1.0F));
  if (matchPattern(count, m_Constant()))
    return b.createOrFold<arith::DivFOp>(one, count);
  if (isa<VectorType>(type)) {
    SmallVector<Value> lanes;
    b.createOrFold<vector::ToElementsOp>(lanes, b.getLoc(), count);
    for (Value &lane : lanes)
      lane = createReciprocal(b, lane);
    return vector::FromElementsOp::create(b, type, lanes);
  }
  // One step of Newton's method refines the hardware's estimate.
  Value estimate = NVVM::RcpApproxFtzF32Op::create(b, type, count);
  Value error =
      math::FmaOp::create(b, arith::NegFOp::create(b, count), estimate, one);
  return math::FmaOp::create(b, estimate, error, estimate);
}

static void expandIfByCount(arith::DivFOp division) {
  Type type = division.getType();
  Value sum = division.getLhs(), count = division.getRhs();
  if (!getElementTypeOrSelf(type).isF32() ||
      boundCounts(count).value_or(HUGE_VAL) > kLargestCount)
    return;
  // LLVM multiplies by the reciprocal of a power of two.
  if (APFloat known(0.0F); matchPattern(count, m_ConstantFloat(&known)) &&
                           known.getExactInverse(nullptr))
    return;

  ImplicitLocOpBuilder b(division.getLoc(), division);
  Value reciprocal = createReciprocal(b, count);
  Value estimate = arith::MulFOp::create(b, sum, reciprocal);
  Value excess =
      math::FmaOp::create(b, estimate, count, arith::NegFOp::create(b, sum));
  // The excess of an infinite sum is NaN. Any finite one leaves it infinite.
  excess = arith::MinNumFOp::create(
      b, excess,
      createConstant(b, type, APFloat::getLargest(APFloat::IEEEsingle())));
  division.replaceAllUsesWith(
      math::FmaOp::create(b, arith::NegFOp::create(b, excess), reciprocal,
                          estimate)
          .getResult());
  division.erase();
}

namespace {
struct ExpandCountDivisions
    : pooling::impl::ExpandCountDivisionsPassBase<ExpandCountDivisions> {
  void runOnOperation() override { getOperation().walk(expandIfByCount); }
};
} // namespace
