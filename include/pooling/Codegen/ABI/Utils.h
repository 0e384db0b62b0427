//===- Utils.h - Rewrites that several passes use ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_ABI_UTILS_H
#define POOLING_CODEGEN_ABI_UTILS_H

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::pooling {

/// Replaces every integer or float type under `root`, in types and in
/// constants, by what `convert` returns: the type itself, or an integer type of
/// its width. All bits are kept, as are the recorded signatures.
void reinterpretScalarTypes(Operation *root, function_ref<Type(Type)> convert);

/// Replaces `op`, which is on buffers, by a single `scf.parallel`.
LogicalResult lowerToParallelLoop(RewriterBase &rewriter, linalg::LinalgOp op);

/// Returns size `dim` of `buffer`, taken from the operands of its allocation or
/// view. Failing that, this inserts a `memref.dim` after its definition.
OpFoldResult buildSize(OpBuilder &builder, Value buffer, int64_t dim);

/// Views the memory of `buffer` as a buffer of `type`.
Value reinterpretBuffer(OpBuilder &builder, Location loc, MemRefType type,
                        Value buffer, OpFoldResult offset,
                        ArrayRef<OpFoldResult> sizes,
                        ArrayRef<OpFoldResult> strides);

/// Whether `op` is one of the sequential `scf` loops and branches that may
/// surround the loop nests of a kernel. All have `RegionBranchOpInterface`.
bool isControlFlow(Operation *op);

/// Walks the ops in `op` in post-order, entering only the regions of control
/// flow. `visit` may erase its op.
void walkThroughControlFlow(Operation *op,
                            function_ref<void(Operation *)> visit);

/// Whether anything is allocated in the control flow `op`.
bool allocates(Operation *op);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_ABI_UTILS_H
