//===- Slices.h - Reach a slice inside its dense buffer ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_SLICES_H
#define POOLING_LIB_CODEGEN_TILING_SLICES_H

#include "BoundPool.h"

#include "mlir/Interfaces/ViewLikeInterface.h"

namespace mlir::pooling {

/// Whether the tiles of `whole` can reach a tensor that begins at `offset`
/// along `dim` of a dense buffer, which has `size` elements there. The tensor
/// has the dimensions of the pool's source.
bool canLieInside(const BoundPool &whole, unsigned dim, int64_t offset,
                  int64_t size);

/// Returns where the buffer of `base` begins, as seen from its `slice`, if the
/// tiles of `whole` can read or write the slice there.
std::optional<SmallVector<Index>>
findShift(const BoundPool &whole, OffsetSizeAndStrideOpInterface slice,
          Value base);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_SLICES_H
