//===- VerifierGaps.cpp - Invalid ops that MLIR verifies ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Input/Input.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling;

/// An amount of -2^63 is `ShapedType::kDynamic`, so accessors look for an
/// operand that does not exist.
static std::string checkAmounts(tensor::PadOp op) {
  auto lacksOperand = [](ArrayRef<int64_t> amounts, ValueRange operands) {
    return llvm::count_if(amounts, ShapedType::isDynamic) >
           static_cast<int64_t>(operands.size());
  };
  if (lacksOperand(op.getStaticLow(), op.getLow()) ||
      lacksOperand(op.getStaticHigh(), op.getHigh()))
    return "cannot pad by " + std::to_string(ShapedType::kDynamic);
  return "";
}

/// Only the lower 32 bits of a dimension's number are verified.
static std::string checkGroups(ArrayRef<ReassociationIndices> groups) {
  for (const ReassociationIndices &group : groups)
    for (int64_t dim : group)
      if (!llvm::isUInt<32>(dim))
        return "has no dimension " + std::to_string(dim);
  return "";
}

/// Returns what is wrong with `op`, or nothing.
static std::string findFault(Operation *op) {
  return TypeSwitch<Operation *, std::string>(op)
      .Case<tensor::PadOp>(checkAmounts)
      .Case<memref::CollapseShapeOp, memref::ExpandShapeOp,
            tensor::CollapseShapeOp, tensor::ExpandShapeOp>([](auto reshape) {
        return checkGroups(reshape.getReassociationIndices());
      })
      .Default(std::string());
}

LogicalResult pooling::checkVerifierGaps(Operation *root) {
  WalkResult result = root->walk([](Operation *op) -> WalkResult {
    std::string fault = findFault(op);
    if (fault.empty())
      return WalkResult::advance();
    // `Operation::emitError` could print the op.
    return emitError(op->getLoc()) << "'" << op->getName() << "' " << fault;
  });
  return failure(result.wasInterrupted());
}
