//===- Nests.h - The loops over a pool's tiles ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_NESTS_H
#define POOLING_LIB_CODEGEN_TILING_NESTS_H

#include "Sweeps.h"

namespace mlir::pooling {

/// Each builds the loops over the tiles of `whole`, or over those of its
/// `sweeps` if it has any.
void buildCpuNest(const BoundPool &whole, const Sweeps *sweeps);
void buildGpuNest(const BoundPool &whole, const Sweeps *sweeps);

/// Builds both sweeps over `box`, which is one tile along all dimensions but
/// those of the second. `storage` has room for the first sweep of any box.
void buildCpuSweeps(const Sweeps &sweeps, const Tile &box, Value storage);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_NESTS_H
