//===- Neighbourhood.h - The ops that can join a pool -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_FUSION_NEIGHBOURHOOD_H
#define POOLING_LIB_CODEGEN_FUSION_NEIGHBOURHOOD_H

#include "pooling/Codegen/Match/Pool.h"

namespace mlir::pooling {

AffineMap getResultMap(linalg::LinalgOp op);

/// Whether `op` is elementwise, up to broadcasts. A transpose is not: fusing it
/// would turn loads into gathers.
bool isPointwise(Operation *op);

/// Returns the pointwise ops under `root` that can become a part of one of
/// `pools`, each after its producers. A broadcast that others read too is
/// copied first, so that theirs stays as it is.
SmallVector<linalg::LinalgOp> findNeighbourhood(Operation *root,
                                                ArrayRef<Pool> pools);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_FUSION_NEIGHBOURHOOD_H
