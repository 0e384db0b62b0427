//===- Mask.h - Conditions on all lanes or on each --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_BUILDERS_MASK_H
#define POOLING_LIB_CODEGEN_BUILDERS_MASK_H

#include "pooling/Window/Index.h"

namespace mlir::pooling {

/// Returns a vector of `lanes` elements, or for one lane the element itself.
Type getLanesType(Type element, int64_t lanes);
/// Repeats a scalar in each of `lanes`; a vector stays as it is.
Value broadcastToLanes(ImplicitLocOpBuilder &b, Value value, int64_t lanes);

/// Changes the signedness of `value`. Memrefs keep theirs, which no arithmetic
/// accepts.
Value castSign(ImplicitLocOpBuilder &b, Type type, Value value);
Value castToSignless(ImplicitLocOpBuilder &b, Value scalar);

/// Where a computation counts. Elsewhere its positions may be out of bounds.
struct Mask {
  /// Conditions on all lanes together and on each lane; null stands for true.
  Value uniform, perLane;

  Mask narrow(ImplicitLocOpBuilder &b, Value condition) const;
  Mask narrow(ImplicitLocOpBuilder &b, Mask other) const {
    return narrow(b, other.uniform).narrow(b, other.perLane);
  }
  Value select(ImplicitLocOpBuilder &b, Value inside, Value outside) const;
};

/// Conditions, where null stands for true.
Value buildAnd(ImplicitLocOpBuilder &b, Value lhs, Value rhs);
Value buildIsLess(ImplicitLocOpBuilder &b, const Index &lhs, const Index &rhs);

Value buildNot(ImplicitLocOpBuilder &b, Value condition);
Value buildLaneMask(ImplicitLocOpBuilder &b, ArrayRef<bool> lanes);
/// Returns which of `steps`, all in [0, end), are below `bound`. The mask is
/// cheapest to use on elements of `bits`.
Value buildLanesBelow(ImplicitLocOpBuilder &b, ArrayRef<int64_t> steps,
                      int64_t end, const Index &bound, unsigned bits);
/// Returns a mask of the first `count` of `lanes`.
Value buildFirstLanes(ImplicitLocOpBuilder &b, const Index &count,
                      int64_t lanes, unsigned bits);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_BUILDERS_MASK_H
