//===- Sweeps.h - A separable pool as two pools -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_SWEEPS_H
#define POOLING_LIB_CODEGEN_TILING_SWEEPS_H

#include "../Schedule/Staging.h"
#include "BoundPool.h"

namespace mlir::pooling {

/// A separable pool as two pools in linalg form, whose long tiles fit in
/// registers. The first reduces the last pooled dimension, and the second
/// reduces the others of the first's result.
class Sweeps {
public:
  struct Pools {
    Pool rows, columns;
  };
  /// The new ops take the place of the reduction of `whole`, which is left
  /// unused. They have its schedule.
  static Pools separate(const BoundPool &whole);

  explicit Sweeps(const BoundPool &whole);
  Sweeps(const Sweeps &) = delete;

  Type getScratchElement() const { return pools.rows.combiner->term.getType(); }
  /// Returns the two sweeps, joined by `scratch`. It holds the results of the
  /// first from `origin` on.
  std::pair<BoundPool, BoundPool> through(Value scratch,
                                          ArrayRef<Index> origin) const;

private:
  Pools pools;

public:
  StagingTile box;
  BoundPool rows, columns;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_SWEEPS_H
