//===- Border.h - What lies beyond the ends of an axis ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_WINDOW_BORDER_H
#define POOLING_WINDOW_BORDER_H

#include "mlir/Support/LLVM.h"

#include <cstdint>

namespace mlir::pooling {

/// What a position outside the data reads. The names are NumPy's.
enum class Border : uint32_t {
  /// Nothing: it is padding.
  None,
  /// a a | a b c d | d d
  Edge,
  /// c b | a b c d | c b
  Reflect,
  /// c d | a b c d | a b
  Wrap,
};

/// Returns the keyword of `border`, or nothing if it is none of those.
StringRef stringifyEnum(Border border);

} // namespace mlir::pooling

#endif // POOLING_WINDOW_BORDER_H
