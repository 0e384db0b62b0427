//===- PoolingDialect.cpp - The pooling dialect ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/IR/Pooling.h"

#include "Bytecode.h"

#include "pooling/Window/SizeList.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling;

namespace mlir::pooling {
static FailureOr<FloatAttr> parseReal(AsmParser &parser) {
  double value;
  if (parser.parseFloat(value))
    return failure();
  return parser.getBuilder().getF64FloatAttr(value);
}
} // namespace mlir::pooling

#include "pooling/Dialect/IR/PoolingDialect.cpp.inc"
#include "pooling/Dialect/IR/PoolingEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "pooling/Dialect/IR/PoolingAttrs.cpp.inc"

Attribute IndexSpaceAttr::parse(AsmParser &parser, Type) {
  FailureOr<SmallVector<int64_t>> dims = SmallVector<int64_t>();
  if (parser.parseLess())
    return {};
  if (parser.parseOptionalKeyword("window")) {
    SMLoc loc = parser.getCurrentLocation();
    dims = parseSizes(parser);
    if (failed(dims))
      return {};
    if (dims->empty()) {
      parser.emitError(loc, "expected at least one dimension, or 'window'");
      return {};
    }
  }
  if (parser.parseGreater())
    return {};
  return get(parser.getContext(), *dims);
}

void IndexSpaceAttr::print(AsmPrinter &printer) const {
  printer << '<';
  if (isWithinWindow())
    printer << "window";
  else
    printSizes(printer, getDims());
  printer << '>';
}

namespace {
struct PoolingInlinerInterface : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void PoolingDialect::initialize() {
  addInterfaces<pooling::detail::PoolingBytecodeInterface,
                PoolingInlinerInterface>();
  addAttributes<
#define GET_ATTRDEF_LIST
#include "pooling/Dialect/IR/PoolingAttrs.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "pooling/Dialect/IR/PoolingOps.cpp.inc"
      >();
}
