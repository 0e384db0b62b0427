//===- Subtiles.h - Ways to divide the code of a tile -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_SUBTILES_H
#define POOLING_LIB_CODEGEN_TILING_SUBTILES_H

#include "Kernel.h"

namespace mlir::pooling {

using TileBody = function_ref<void(const Tile &)>;

/// Branches between a version of `tile` that lies in the interior along `dims`,
/// and so needs no guards, and one that may not.
void branchOnInterior(const Kernel &kernel, const Tile &tile,
                      ArrayRef<unsigned> dims, TileBody body);

/// Loops over the parts of `tile` that hold one output along each of `dims`, or
/// one vector along the row.
void loopOverVectors(const Kernel &kernel, const Tile &tile,
                     ArrayRef<unsigned> dims, TileBody body);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_SUBTILES_H
