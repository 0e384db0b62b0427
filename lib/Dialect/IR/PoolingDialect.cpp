//===- PoolingDialect.cpp - The pooling dialect ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/IR/Pooling.h"

#include "Bytecode.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling;

#include "pooling/Dialect/IR/PoolingDialect.cpp.inc"
#include "pooling/Dialect/IR/PoolingEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "pooling/Dialect/IR/PoolingAttrs.cpp.inc"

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

Operation *PoolingDialect::materializeConstant(OpBuilder &builder,
                                               Attribute value, Type type,
                                               Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}
