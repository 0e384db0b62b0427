//===- BorderPad.h - A border as a tensor.pad -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Upstream's dialects state a border as a `tensor.pad` whose region extracts an
// element of the pad's own source. See docs/linalg-forms.md.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_WINDOW_BORDERPAD_H
#define POOLING_WINDOW_BORDERPAD_H

#include "pooling/Window/Border.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::pooling {

/// Returns the position that `position` reads along an axis of `size`. Both are
/// of one integer or index type.
Value buildBorderPosition(ImplicitLocOpBuilder &b, Border border,
                          Value position, Value size);

/// Notes on `pad` that it adds `border`. The proof of that may be lost once its
/// sizes are computed from something other than its source.
void markAsBorder(tensor::PadOp pad, Border border);

/// Returns `source` extended by `border`, with that note.
Value createBorderPad(ImplicitLocOpBuilder &b, Value source, Border border,
                      ArrayRef<OpFoldResult> low, ArrayRef<OpFoldResult> high);

/// Returns the border that `pad` adds, however its region computes positions,
/// or `Border::None`.
Border matchBorderPad(tensor::PadOp pad);

} // namespace mlir::pooling

#endif // POOLING_WINDOW_BORDERPAD_H
