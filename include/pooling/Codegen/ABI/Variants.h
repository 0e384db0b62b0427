//===- Variants.h - Functions and their variants ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_ABI_VARIANTS_H
#define POOLING_CODEGEN_ABI_VARIANTS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::pooling {

/// On a public function, lists the symbols of other public functions that give
/// the same results for the sizes that they accept. A call goes to the first of
/// them that accepts its sizes, and else to the function itself.
inline constexpr StringLiteral kVariantsAttrName = "pooling.variants";

/// Returns the public functions of `module` that are no variants of another.
SmallVector<func::FuncOp> getListedFunctions(ModuleOp module);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_ABI_VARIANTS_H
