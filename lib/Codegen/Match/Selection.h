//===- Selection.h - Recognise an argmax ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_MATCH_SELECTION_H
#define POOLING_LIB_CODEGEN_MATCH_SELECTION_H

#include "pooling/Codegen/Match/Pool.h"

namespace mlir::pooling {

/// A body over sliding windows that yields `select(take, term, best)` and
/// `select(take, offset, bestOffset)`. Its taps must keep their order, but may
/// be grouped at will: the winner of a window is that of its rows' winners.
struct Selection {
  static std::optional<Selection> match(const Pool &pool);

  bool propagatesNaN() const {
    return kind == arith::AtomicRMWKind::maximumf ||
           kind == arith::AtomicRMWKind::minimumf;
  }

  /// The maximum or minimum that the selected value is.
  arith::AtomicRMWKind kind;
  /// `take` depends on `term` and `best` alone, and `term` on the tap.
  Value take, term, best;
  /// A sum of one function of each reduction loop.
  Value offset;
  /// Whether the accumulators start from what the first tap would displace or
  /// equal, and so need not be compared.
  bool startsWeakest;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_MATCH_SELECTION_H
