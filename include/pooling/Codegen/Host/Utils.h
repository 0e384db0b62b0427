//===- Utils.h - Rewrites that several passes use ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_HOST_UTILS_H
#define POOLING_CODEGEN_HOST_UTILS_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::pooling {

/// Replaces every integer or float type under `root`, in types and in
/// constants, by what `convert` returns: the type itself, or an integer type of
/// its width. All bits are kept, as are the recorded signatures.
void reinterpretScalarTypes(Operation *root, function_ref<Type(Type)> convert);

/// Replaces `op`, which is on buffers, by a single `scf.parallel`.
LogicalResult lowerToParallelLoop(RewriterBase &rewriter, linalg::LinalgOp op);

/// Inserts before `op` a `cf.assert` of each thing that it assumes about its
/// dynamic sizes.
void assertSizes(Operation *op);

/// Returns a size of `buffer` in terms of what its allocation or view was
/// given. Where that is not known, a `memref.dim` follows the buffer's
/// definition.
OpFoldResult buildSize(OpBuilder &builder, Value buffer, int64_t dim);

/// Views the memory of `buffer` as a buffer of `type`.
Value reinterpretBuffer(OpBuilder &builder, Location loc, MemRefType type,
                        Value buffer, OpFoldResult offset,
                        ArrayRef<OpFoldResult> sizes,
                        ArrayRef<OpFoldResult> strides);

/// Replaces a choice between two whole tensors or buffers by an `scf.if`.
void replaceByBranch(arith::SelectOp select);

/// Lowers all affine ops under `root`.
LogicalResult lowerAffine(Operation *root);

/// Returns whether `root` or an op in it is wanted.
bool holds(Operation *root, function_ref<bool(Operation *)> isWanted);

/// Erases the ops under `root` that have no effect and no live user. Unlike the
/// canonicaliser, this leaves all other ops as they are.
void eraseDeadOps(Operation *root);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_HOST_UTILS_H
