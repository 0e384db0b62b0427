//===- ShapeFunction.h - Slice a shape function out of a kernel -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_ABI_SHAPEFUNCTION_H
#define POOLING_LIB_CODEGEN_ABI_SHAPEFUNCTION_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::pooling {

/// Returns the type of the shape function for the ranked tensors of
/// `signature`.
FunctionType getShapeFunctionType(FunctionType signature);

/// Adds the shape function of `function` to `symbols`. `function` is on
/// buffers, and still returns its results. The shape function repeats its
/// top-level assertions, and the computations of the results' sizes and of
/// `workspaceBytes`. Fails if one of these depends on a buffer's contents.
FailureOr<func::FuncOp> createShapeFunction(SymbolTable &symbols,
                                            func::FuncOp function,
                                            Value workspaceBytes);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_ABI_SHAPEFUNCTION_H
