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
/// Its entry for the type of the whole result, since tiling copies attributes.
inline constexpr StringLiteral kScatterTypeKey = "type";
/// An unpool's entry for the dimensions that the indices number, major to
/// minor.
inline constexpr StringLiteral kScatterDimsKey = "dims";
/// A gradient's entries for its pooled dimensions. Along each, the taps of
/// window `o` are among `o * stride - low + [0, kernel) * dilation`.
inline constexpr StringLiteral kScatterAxesKey = "axes",
                               kScatterKernelKey = "kernel",
                               kScatterDilationKey = "dilation",
                               kScatterStrideKey = "stride",
                               kScatterLowKey = "low";
/// A gradient's entry that equals the `kTargetsAttrName` of its targets.
inline constexpr StringLiteral kScatterTargetsKey = "targets";

/// A distinct attribute on the elementwise op that decodes and checks the
/// indices of a gradient. For each, that op gives a target: the row-major
/// offset of what it names over the dimensions from the first pooled one on.
inline constexpr StringLiteral kTargetsAttrName = "pooling.targets";
/// A unit attribute on the `tensor.extract` of the values in a marked op. If a
/// fold replaces that op by what computed them, no scatter is left to find.
inline constexpr StringLiteral kValuesAttrName = "pooling.values";
/// The targets of an invalid index, and of the index of an empty window.
inline constexpr int64_t kBadTarget = -1, kNoTarget = -2;

/// Puts `kScatterAttrName` on the op that defines `result`.
inline void markAsScatter(Value result, NamedAttrList entries) {
  entries.append(kScatterTypeKey, TypeAttr::get(result.getType()));
  result.getDefiningOp()->setDiscardableAttr(
      kScatterAttrName, entries.getDictionary(result.getContext()));
}

} // namespace mlir::pooling

#endif // POOLING_SUPPORT_SCATTERMARK_H
