//===- Prologue.h - From loaded elements to taps ----------------*- C++ -*-===//
//-*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_PROLOGUE_H
#define POOLING_LIB_CODEGEN_VECTORIZE_PROLOGUE_H

#include "TileContext.h"

namespace mlir::pooling {

/// Returns the taps for `lanes` elements of the source, which were `loaded`
/// from `position`. Padding must not come here.
Value buildPrologue(const TileContext &context, ArrayRef<Coordinate> position,
                    int64_t lanes, Mask mask, Value loaded);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_PROLOGUE_H
