//===- LaneBody.h - Elementwise ops in a scatter ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCATTER_LANEBODY_H
#define POOLING_LIB_CODEGEN_SCATTER_LANEBODY_H

#include "../Builders/FlatMemRef.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::pooling {

/// Returns `tensor` as a dense buffer that loops read.
FlatMemRef viewForLoops(ImplicitLocOpBuilder &b, TargetAttr target,
                        Value tensor);

/// Computes the body of `op`, which holds only `arith` ops, for `lanes` of its
/// iterations. `read` gives an input and `loops` are the loop indices; either
/// may be a scalar that all lanes share.
Value computeOnLanes(ImplicitLocOpBuilder &b, linalg::GenericOp op,
                     int64_t lanes, ValueRange loops,
                     function_ref<Value(OpOperand &)> read);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCATTER_LANEBODY_H
