//===- PoolingOps.cpp - Generated op definitions --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/IR/Pooling.h"

#include "ShapeInference.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling;

/// Parses a window attribute that is written without its dialect.
static ParseResult parseWindow(OpAsmParser &parser, Attribute &window) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef keyword;
  if (parser.parseKeyword(&keyword))
    return failure();
  if (keyword == SlidingAttr::getMnemonic())
    window = SlidingAttr::parse(parser, Type());
  else if (keyword == AdaptiveAttr::getMnemonic())
    window = AdaptiveAttr::parse(parser, Type());
  else if (keyword == FractionalAttr::getMnemonic())
    window = FractionalAttr::parse(parser, Type());
  else if (keyword == GlobalAttr::getMnemonic())
    window = GlobalAttr::get(parser.getContext());
  else
    return parser.emitError(loc, "expected 'sliding', 'global', 'adaptive' or "
                                 "'fractional', but got '")
           << keyword << "'";
  return success(static_cast<bool>(window));
}

static void printWindow(OpAsmPrinter &printer, Operation *, Attribute window) {
  TypeSwitch<Attribute>(window)
      .Case<SlidingAttr, AdaptiveAttr, FractionalAttr>([&](auto attr) {
        printer << attr.getMnemonic();
        attr.print(printer);
      })
      .Case([&](GlobalAttr) { printer << GlobalAttr::getMnemonic(); });
}

#include "pooling/Dialect/IR/PoolingInterfaces.cpp.inc"

#define GET_OP_CLASSES
#include "pooling/Dialect/IR/PoolingOps.cpp.inc"
