//===- Patterns.cpp - Canonicalisation patterns ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Patterns.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::detail;

void PoolingDialect::getCanonicalizationPatterns(
    RewritePatternSet &patterns) const {
  populateSimplificationPatterns(patterns);
  populatePadPatterns(patterns);
  populateClampPatterns(patterns);
  populateChainPatterns(patterns);
  populateTransposePatterns(patterns);
}

Operation *pooling::detail::getOnlyReader(Value tensor) {
  auto readers = llvm::make_filter_range(
      tensor.getUsers(), [](Operation *op) { return !isa<tensor::DimOp>(op); });
  return llvm::hasSingleElement(readers) ? *readers.begin() : nullptr;
}

bool pooling::detail::isSignednessCast(Operation *op) {
  if (!isa_and_present<UnrealizedConversionCastOp>(op) ||
      op->getNumOperands() != 1 || op->getNumResults() != 1)
    return false;
  Type from = op->getOperand(0).getType(), to = op->getResult(0).getType();
  auto element = dyn_cast<IntegerType>(getElementTypeOrSelf(from));
  if (!element || !getElementTypeOrSelf(to).isInteger(element.getWidth()))
    return false;
  auto tensor = dyn_cast<TensorType>(to);
  return from == (tensor ? Type(tensor.clone(element)) : element);
}

std::optional<double> pooling::detail::getUniformValue(Value value,
                                                       Type elementType) {
  Operation *op = value.getDefiningOp();
  if (isa_and_present<tensor::CastOp, tensor::SplatOp>(op) ||
      isSignednessCast(op))
    return getUniformValue(op->getOperand(0), elementType);
  if (APFloat real(0.0); matchPattern(value, m_ConstantFloat(&real)))
    return real.convertToDouble();
  if (APInt bits; matchPattern(value, m_ConstantInt(&bits)))
    return bits.roundToDouble(/*isSigned=*/!elementType.isUnsignedInteger());
  return std::nullopt;
}
