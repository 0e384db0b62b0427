//===- Bands.h - The part of a gradient that one thread owns ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A plane is the result over the dimensions from the first pooled one on, and a
// row is one step along that dimension. A band is a run of the result's
// memory: several small planes, one plane, or a part of one if there are few.
//
// One thread goes through the windows over a band, some hundreds at a time. It
// clears each row just before they reach it. Sums of another type than the
// result lie in a ring instead, which a row leaves once they have passed it.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCATTER_BANDS_H
#define POOLING_LIB_CODEGEN_SCATTER_BANDS_H

#include "Scatter.h"

#include "pooling/Codegen/Dialect/Codegen.h"

namespace mlir::pooling {

/// Builds a parallel loop that computes `scatter` into `result`, a dense
/// memref.
void buildBands(ImplicitLocOpBuilder &b, const GradientScatter &scatter,
                TargetAttr target, Value result);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCATTER_BANDS_H
