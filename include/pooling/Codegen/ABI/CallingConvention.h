//===- CallingConvention.h - Kernels and their context ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// What a target needs to know about a kernel. Passes.td shows the IR.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_ABI_CALLINGCONVENTION_H
#define POOLING_CODEGEN_ABI_CALLINGCONVENTION_H

#include "pooling-c/Runtime.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"

#include <cstddef>
#include <optional>

namespace mlir::pooling {

/// The type that a public function had in the source, as a `TypeAttr`.
constexpr StringLiteral kSignatureAttrName = "pooling.signature";
/// The symbol of a kernel's shape function.
constexpr StringLiteral kShapesAttrName = "pooling.shapes";
/// The messages of a shape function's checks.
constexpr StringLiteral kChecksAttrName = "pooling.checks";
/// Marks a kernel that keeps a flag at the start of its workspace.
constexpr StringLiteral kReportsBadIndexAttrName = "pooling.reports_bad_index";

/// Returns the ABI's name for the element type `type`, if it has one.
std::optional<PoolingElementType> getABIElementType(Type type);

/// Returns the type that `function` had in the source.
FunctionType getSignature(func::FuncOp function);

/// Makes `function` return each unranked result as the ranked tensor that it is
/// a cast of, if there is one. The ABI describes only ranked tensors.
void inferResultRanks(func::FuncOp function);

/// Checks that the ABI can describe the signature of `function`.
LogicalResult verifySignature(func::FuncOp function);

/// Returns whether `buffers` are dense, and can hold the ranked `tensors`.
/// Their sizes may have been refined since a signature was recorded.
bool areDenseBuffersOf(TypeRange buffers, TypeRange tensors);

/// Returns whether `function` follows the calling convention.
bool isKernel(func::FuncOp function);

/// Returns the `memref<?xi8>` that is the workspace of `kernel`.
Value getWorkspace(func::FuncOp kernel);

/// Returns the `!llvm.ptr` to the `PoolingContext` of `kernel`.
Value getRuntimeContext(func::FuncOp kernel);

/// Views the memory at the `!llvm.ptr` `pointer` as a buffer of `type`, which
/// has the identity layout.
Value createBufferAt(OpBuilder &builder, Location loc, MemRefType type,
                     Value pointer, ValueRange dynamicSizes);

/// Calls the hook at `offsetof(PoolingContext, hook)` with the context of the
/// kernel that `builder` is in, followed by `arguments`, which have LLVM types.
/// Returns the hook's result, or null if `resultType` is.
Value createHookCall(OpBuilder &builder, Location loc, size_t hookOffset,
                     ValueRange arguments, Type resultType = {});

/// Makes the kernel return the i32 `status` at the insertion point, unless it
/// is `POOLING_SUCCESS`. This splits the block, which must be directly in the
/// kernel, and leaves the insertion point at the start of its second half.
void createReturnIfFailed(OpBuilder &builder, Location loc, Value status);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_ABI_CALLINGCONVENTION_H
