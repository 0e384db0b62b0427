//===- Index.cpp - Static or dynamic index arithmetic ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Window/Index.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::pooling;

Index::Index(int64_t size)
    : kind(ShapedType::isDynamic(size) ? Kind::Unknown : Kind::Constant),
      constant(size) {}

Index::Index(ImplicitLocOpBuilder &builder, OpFoldResult value) {
  if (std::optional<int64_t> known = getConstantIntValue(value)) {
    constant = *known;
    return;
  }
  kind = Kind::Symbolic;
  expr = builder.getAffineSymbolExpr(0);
  operands.push_back(cast<Value>(value));
  this->builder = &builder;
}

Index Index::dim(ImplicitLocOpBuilder &builder, Value shaped, int64_t dim) {
  return {builder,
          linalg::createFoldedDimOp(builder, builder.getLoc(), shaped, dim)};
}

std::optional<int64_t> Index::getConstant() const {
  if (kind == Kind::Constant)
    return constant;
  return std::nullopt;
}

AffineExpr Index::getExpr(MLIRContext *context,
                          SmallVectorImpl<Value> &values) const {
  if (kind == Kind::Constant)
    return getAffineConstantExpr(constant, context);
  assert(kind == Kind::Symbolic && "an unknown index has no IR");
  SmallVector<AffineExpr> symbols;
  for (Value operand : operands) {
    size_t position = llvm::find(values, operand) - values.begin();
    if (position == values.size())
      values.push_back(operand);
    symbols.push_back(getAffineSymbolExpr(position, context));
  }
  return expr.replaceSymbols(symbols);
}

AffineMap Index::getMap(MLIRContext *context, ArrayRef<Index> indices,
                        SmallVectorImpl<Value> &operands) {
  SmallVector<Value> values, symbols;
  SmallVector<AffineExpr> results, replacements;
  for (const Index &index : indices)
    results.push_back(index.getExpr(context, values));

  operands.clear();
  for (Value value : values) {
    bool isSymbol = affine::isValidSymbol(value);
    replacements.push_back(isSymbol
                               ? getAffineSymbolExpr(symbols.size(), context)
                               : getAffineDimExpr(operands.size(), context));
    (isSymbol ? symbols : operands).push_back(value);
  }
  for (AffineExpr &result : results)
    result = result.replaceSymbols(replacements);
  auto map = AffineMap::get(operands.size(), symbols.size(), results, context);
  operands.append(symbols);
  return map;
}

static Index evaluate(ImplicitLocOpBuilder &builder, AffineExpr expr,
                      ValueRange dims, ValueRange symbols) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return {builder, dims[dim.getPosition()]};
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return {builder, symbols[symbol.getPosition()]};
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Index lhs = evaluate(builder, binary.getLHS(), dims, symbols);
  Index rhs = evaluate(builder, binary.getRHS(), dims, symbols);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return lhs + rhs;
  case AffineExprKind::Mul:
    return lhs * rhs;
  case AffineExprKind::FloorDiv:
    return floorDiv(lhs, rhs);
  case AffineExprKind::CeilDiv:
    return ceilDiv(lhs, rhs);
  default:
    return lhs - floorDiv(lhs, rhs) * rhs;
  }
}

SmallVector<Index, 4> Index::fromMap(ImplicitLocOpBuilder &builder,
                                     AffineMap map, ValueRange operands) {
  return llvm::map_to_vector<4>(map.getResults(), [&](AffineExpr expr) {
    return evaluate(builder, expr, operands.take_front(map.getNumDims()),
                    operands.drop_front(map.getNumDims()));
  });
}

OpFoldResult Index::getFoldResult(ImplicitLocOpBuilder &builder) const {
  if (kind == Kind::Constant)
    return builder.getIndexAttr(constant);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return operands[symbol.getPosition()];
  SmallVector<Value> mapOperands;
  AffineMap map = getMap(builder.getContext(), *this, mapOperands);
  return affine::AffineApplyOp::create(builder, map, mapOperands).getResult();
}

Value Index::getValue(ImplicitLocOpBuilder &builder) const {
  return getValueOrCreateConstantIndexOp(builder, builder.getLoc(),
                                         getFoldResult(builder));
}

Index Index::combine(
    const Index &lhs, const Index &rhs,
    function_ref<std::optional<int64_t>(int64_t, int64_t)> fold,
    function_ref<Index(ImplicitLocOpBuilder &)> build) {
  Index result;
  result.kind = std::max(lhs.kind, rhs.kind);
  if (result.kind == Kind::Symbolic)
    return build(lhs.builder ? *lhs.builder : *rhs.builder);
  if (result.kind == Kind::Constant) {
    std::optional<int64_t> folded = fold(lhs.constant, rhs.constant);
    if (folded && ShapedType::isStatic(*folded))
      return *folded;
    result.kind = Kind::Overflowed;
  }
  return result;
}

Index Index::apply(
    AffineExprKind op, const Index &lhs, const Index &rhs,
    function_ref<std::optional<int64_t>(int64_t, int64_t)> fold) {
  return combine(lhs, rhs, fold, [&](ImplicitLocOpBuilder &builder) {
    Index result;
    AffineExpr left = lhs.getExpr(builder.getContext(), result.operands);
    AffineExpr right = rhs.getExpr(builder.getContext(), result.operands);
    result.expr = getAffineBinaryOpExpr(op, left, right);
    if (op == AffineExprKind::Add && result.expr.isPureAffine())
      result.expr = simplifyAffineExpr(result.expr, 0, result.operands.size());
    if (auto folded = dyn_cast<AffineConstantExpr>(result.expr))
      return Index(folded.getValue());
    result.kind = Kind::Symbolic;
    result.builder = &builder;
    return result;
  });
}

/// Whether an affine map may multiply or divide by an index of `operands`.
static bool isAffineFactor(ArrayRef<Value> operands) {
  return llvm::all_of(operands,
                      [](Value value) { return affine::isValidSymbol(value); });
}

template <typename OpTy>
static Index createExtremum(ImplicitLocOpBuilder &builder, const Index &lhs,
                            const Index &rhs) {
  SmallVector<Value> operands;
  AffineMap map = Index::getMap(builder.getContext(), {lhs, rhs}, operands);
  return {builder, OpTy::create(builder, map, operands).getResult()};
}

template <typename OpTy>
static Index createArith(ImplicitLocOpBuilder &builder, const Index &lhs,
                         const Index &rhs) {
  Value left = lhs.getValue(builder);
  return {builder, builder.createOrFold<OpTy>(left, rhs.getValue(builder))};
}

namespace mlir::pooling {

Index operator+(const Index &lhs, const Index &rhs) {
  return Index::apply(AffineExprKind::Add, lhs, rhs, llvm::checkedAdd<int64_t>);
}

Index operator-(const Index &lhs, const Index &rhs) { return lhs + rhs * -1; }

Index operator*(const Index &lhs, const Index &rhs) {
  if (!isAffineFactor(lhs.operands) && !isAffineFactor(rhs.operands))
    return createArith<arith::MulIOp>(*lhs.builder, lhs, rhs);
  return Index::apply(AffineExprKind::Mul, lhs, rhs, llvm::checkedMul<int64_t>);
}

Index floorDiv(const Index &lhs, const Index &rhs) {
  if (!isAffineFactor(rhs.operands))
    return createArith<arith::FloorDivSIOp>(*rhs.builder, lhs, rhs);
  return Index::apply(AffineExprKind::FloorDiv, lhs, rhs,
                      [](int64_t a, int64_t b) -> std::optional<int64_t> {
                        return llvm::divideFloorSigned(a, b);
                      });
}

Index ceilDiv(const Index &lhs, const Index &rhs) {
  return floorDiv(lhs - 1, rhs) + 1;
}

Index min(const Index &lhs, const Index &rhs) {
  return Index::combine(
      lhs, rhs,
      [](int64_t a, int64_t b) -> std::optional<int64_t> {
        return std::min(a, b);
      },
      [&](ImplicitLocOpBuilder &builder) {
        return createExtremum<affine::AffineMinOp>(builder, lhs, rhs);
      });
}

Index max(const Index &lhs, const Index &rhs) {
  return Index::combine(
      lhs, rhs,
      [](int64_t a, int64_t b) -> std::optional<int64_t> {
        return std::max(a, b);
      },
      [&](ImplicitLocOpBuilder &builder) {
        return createExtremum<affine::AffineMaxOp>(builder, lhs, rhs);
      });
}

} // namespace mlir::pooling
