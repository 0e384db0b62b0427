//===- NaNProbe.h - A cheap test for NaN among many terms -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_NANPROBE_H
#define POOLING_LIB_CODEGEN_VECTORIZE_NANPROBE_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::pooling {

/// Adds up terms, at one instruction each. The sum is NaN if a term is, and
/// otherwise only if infinities of both signs meet.
class NaNProbe {
public:
  explicit NaNProbe(ImplicitLocOpBuilder &b) : b(b) {}

  void watch(Value term) {
    Sum &sum = sums[term.getType()];
    sum.group = add(sum.group, term);
    if (++sum.numTerms % kGroupSize == 0)
      sum.total = add(sum.total, std::exchange(sum.group, {}));
  }

  /// Returns whether a term may have been NaN, or null if there were none.
  Value mayHaveSeenNaN() const {
    Value result;
    for (const auto &[type, sum] : sums) {
      Value all = add(sum.total, sum.group);
      Value isNaN =
          arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, all, all);
      if (isa<VectorType>(type))
        isNaN =
            vector::ReductionOp::create(b, vector::CombiningKind::OR, isNaN);
      result = result ? arith::OrIOp::create(b, result, isNaN) : isNaN;
    }
    return result;
  }

private:
  /// Groups are summed apart, so that no one chain holds up the tile.
  static constexpr int64_t kGroupSize = 4;
  struct Sum {
    Value total, group;
    int64_t numTerms = 0;
  };

  Value add(Value lhs, Value rhs) const {
    if (!lhs || !rhs)
      return lhs ? lhs : rhs;
    return arith::AddFOp::create(b, lhs, rhs);
  }

  ImplicitLocOpBuilder &b;
  llvm::MapVector<Type, Sum> sums;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_NANPROBE_H
