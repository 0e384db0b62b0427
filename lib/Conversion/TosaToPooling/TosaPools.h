//===- TosaPools.h - Which of TOSA's pools convert --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CONVERSION_TOSATOPOOLING_TOSAPOOLS_H
#define POOLING_LIB_CONVERSION_TOSATOPOOLING_TOSAPOOLS_H

#include "mlir/IR/Operation.h"

#include <optional>
#include <string>

namespace mlir::pooling {

/// Why no pooling op can replace a TOSA pool.
struct Obstacle {
  /// A phrase whose subject is the op, such as "has ...".
  std::string reason;
  /// Whether upstream's conversion to linalg takes the pool.
  bool lowersUpstream = false;
};

/// Returns the `tosa.max_pool2d` and `tosa.avg_pool2d` ops in `root`.
SmallVector<Operation *> getTosaPools(Operation *root);

/// Returns nothing if `pool` can be converted.
std::optional<Obstacle> findObstacle(Operation *pool);

/// Converts the pools in `root` that have no obstacle, and changes nothing
/// else.
LogicalResult convertTosaPools(Operation *root);

/// Reports an error if `pool`, which is not converted, has a schedule.
LogicalResult checkHasNoSchedule(Operation *pool, const Obstacle &obstacle);

} // namespace mlir::pooling

#endif // POOLING_LIB_CONVERSION_TOSATOPOOLING_TOSAPOOLS_H
