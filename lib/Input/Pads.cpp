//===- Pads.cpp - Find pads that lack an operand --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Pads.h"

#include "pooling/Input/Input.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

static bool lacksOperand(ArrayRef<int64_t> amounts, ValueRange operands) {
  return llvm::count_if(amounts, ShapedType::isDynamic) >
         static_cast<int64_t>(operands.size());
}

llvm::Error pooling::checkPads(llvm::MemoryBufferRef text,
                               MLIRContext &context) {
  // Most sources never spell that number, and are spared a second parse.
  if (!text.getBuffer().contains("9223372036854775808") &&
      !text.getBuffer().contains("8000000000000000"))
    return llvm::Error::success();

  StringRef name = text.getBufferIdentifier();
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  Block ops;
  if (failed(parseSourceString(text.getBuffer().str(), &ops, &context, name)))
    return llvm::Error::success();
  tensor::PadOp found;
  ops.walk([&](tensor::PadOp pad) {
    if (!found && (lacksOperand(pad.getStaticLow(), pad.getLow()) ||
                   lacksOperand(pad.getStaticHigh(), pad.getHigh())))
      found = pad;
  });
  if (!found)
    return llvm::Error::success();

  // A location that the source states itself is no place in its text.
  std::string place = describeOrigin(name, found.getLoc());
  if (auto own = dyn_cast<FileLineColLoc>(found.getLoc());
      own && own.getFilename() == name)
    place = (name + ":" + Twine(own.getLine()) + ":" + Twine(own.getColumn()))
                .str();
  return llvm::createStringError(place +
                                 ": error: 'tensor.pad' cannot pad by " +
                                 Twine(ShapedType::kDynamic));
}
