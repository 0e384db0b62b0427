//===- Orders.h - Buffers that are not row-major ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_COMPILER_ORDERS_H
#define POOLING_COMPILER_ORDERS_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

namespace mlir::pooling {

/// Makes one function of `module` take and return its tensors transposed, and
/// all others private. `orders` is that option of `poolingCompile`.
llvm::Error transposeSignature(ModuleOp module, StringRef orders);

} // namespace mlir::pooling

#endif // POOLING_COMPILER_ORDERS_H
