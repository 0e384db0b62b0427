//===- ScatterMark.h - Gathers that stand for scatters ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_SUPPORT_SCATTERMARK_H
#define POOLING_SUPPORT_SCATTERMARK_H

#include "mlir/IR/Builders.h"

namespace mlir::pooling {

/// A dictionary on the `linalg.generic` that gathers the result of an unpool or
/// a max gradient. It says that a scatter by the indices gives the same result.
inline constexpr StringLiteral kScatterAttrName = "pooling.scatter";
/// Its entry for the dimensions that the indices number, major to minor.
inline constexpr StringLiteral kScatterDimsKey = "dims";
/// Its entry for the type of the whole result, since tiling copies attributes.
inline constexpr StringLiteral kScatterTypeKey = "type";

/// Puts that attribute on the op that defines `result`.
inline void markAsScatter(Value result, ArrayRef<int64_t> dims) {
  Builder b(result.getContext());
  result.getDefiningOp()->setDiscardableAttr(
      kScatterAttrName,
      b.getDictionaryAttr(
          {{kScatterDimsKey, b.getDenseI64ArrayAttr(dims)},
           {kScatterTypeKey, TypeAttr::get(result.getType())}}));
}

} // namespace mlir::pooling

#endif // POOLING_SUPPORT_SCATTERMARK_H
