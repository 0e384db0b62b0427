//===- TileVectorizer.h - Compute and store one tile ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_TILEVECTORIZER_H
#define POOLING_LIB_CODEGEN_VECTORIZE_TILEVECTORIZER_H

#include "TileContext.h"

namespace mlir::pooling {

/// Builds all that a tile needs: loops over the taps that are not unrolled,
/// with the accumulators as their arguments, then the epilogue and the stores.
void vectorizeTile(const TileContext &context, const Tile &tile);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_TILEVECTORIZER_H
