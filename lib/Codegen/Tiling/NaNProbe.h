//===- NaNProbe.h - Whether a tile may have read a NaN ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_NANPROBE_H
#define POOLING_LIB_CODEGEN_TILING_NANPROBE_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::pooling {

/// Adds up terms, at one instruction each. The sum is NaN if a term is, and
/// otherwise only if infinities of both signs meet.
class NaNProbe {
public:
  explicit NaNProbe(ImplicitLocOpBuilder &b) : b(b) {}

  void watch(Value term) {
    group = add(group, term);
    if (++numTerms % kGroupSize == 0)
      total = add(total, std::exchange(group, {}));
  }

  /// Returns whether a term may have been NaN, or null if there were none.
  Value mayHaveSeenNaN() const {
    Value sum = add(total, group);
    if (!sum)
      return {};
    Value isNaN = arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, sum, sum);
    if (!isa<VectorType>(sum.getType()))
      return isNaN;
    return vector::ReductionOp::create(b, vector::CombiningKind::OR, isNaN);
  }

private:
  /// Groups are summed apart, so that no one chain holds up the tile.
  static constexpr int64_t kGroupSize = 4;

  Value add(Value lhs, Value rhs) const {
    if (!lhs || !rhs)
      return lhs ? lhs : rhs;
    return arith::AddFOp::create(b, lhs, rhs);
  }

  ImplicitLocOpBuilder &b;
  Value total, group;
  int64_t numTerms = 0;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_NANPROBE_H
