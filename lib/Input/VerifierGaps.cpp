//===- VerifierGaps.cpp - Invalid ops that MLIR verifies ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "VerifierGaps.h"

#include "pooling/Input/Input.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling;

/// Whether `text` may spell a number of more than 32 bits.
static bool hasLongNumber(StringRef text) {
  while (!(text = text.drop_until(llvm::isDigit)).empty()) {
    size_t size = text.take_while(llvm::isHexDigit).size();
    if (size > 8)
      return true;
    text = text.drop_front(size);
  }
  return false;
}

/// An amount of -2^63 is taken for the mark of an operand.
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

static std::string describePlace(StringRef name, Location location) {
  // A location that the source states itself is no place in its text.
  auto place = dyn_cast<FileLineColLoc>(location);
  if (!place || place.getFilename() != name)
    return describeOrigin(name, location);
  return (name + ":" + Twine(place.getLine()) + ":" + Twine(place.getColumn()))
      .str();
}

llvm::Error pooling::checkVerifierGaps(llvm::MemoryBufferRef text,
                                       MLIRContext &context) {
  // Most sources are spared a second parse.
  if (!hasLongNumber(text.getBuffer()))
    return llvm::Error::success();
  StringRef name = text.getBufferIdentifier();
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  Block ops;
  if (failed(parseSourceString(text.getBuffer().str(), &ops, &context, name)))
    return llvm::Error::success();

  std::string message;
  ops.walk([&](Operation *op) {
    std::string fault = findFault(op);
    if (fault.empty())
      return WalkResult::advance();
    message = (describePlace(name, op->getLoc()) + ": error: '" +
               op->getName().getStringRef() + "' " + fault)
                  .str();
    return WalkResult::interrupt();
  });
  return message.empty() ? llvm::Error::success()
                         : llvm::createStringError(message);
}
