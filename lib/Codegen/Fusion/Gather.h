//===- Gather.h - Bring ops together in their block -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_FUSION_GATHER_H
#define POOLING_LIB_CODEGEN_FUSION_GATHER_H

#include "mlir/IR/Operation.h"

namespace mlir::pooling {

/// Returns the ops that are computed in one piece with `op`, if there are any.
using UnitFinder = function_ref<ArrayRef<Operation *>(Operation *op)>;

/// Plans to compute `ops`, of one block, at the place of the last of them.
/// Returns the other ops that must then move behind it, in order, since they
/// need one of `results`. Fails if `ops` need those in turn, or if an op in
/// between has an effect other than to assert.
std::optional<SmallVector<Operation *>>
findOpsInTheWay(ArrayRef<Operation *> ops, ValueRange results,
                UnitFinder getUnit = {});

/// Moves `ops` behind `anchor`, keeping their order.
void moveBehind(ArrayRef<Operation *> ops, Operation *anchor);

/// Returns the last of `ops` in their block.
Operation *getLast(ArrayRef<Operation *> ops);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_FUSION_GATHER_H
