//===- TwoPasses.h - Fold rows first, and then columns ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_TWOPASSES_H
#define POOLING_LIB_CODEGEN_TILING_TWOPASSES_H

#include "Kernel.h"

#include "pooling/Codegen/Analysis/Box.h"

namespace mlir::pooling {

/// The kernels of the two passes over one box. Each is itself a pool, whose
/// long tiles fit in registers.
struct TwoPasses {
  /// `folds` takes the results of the first pass.
  TwoPasses(const Kernel &kernel, const Buffer &folds);
  TwoPasses(const TwoPasses &) = delete;

  SplitPool pools;
  Kernel first, second;
};

/// Computes `box`, which is one tile along all but the columns' dimensions, on
/// a CPU. `storage` is a memref that holds the first pass of any box.
void buildCpuBox(const Kernel &kernel, const Tile &box, Value storage);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_TWOPASSES_H
