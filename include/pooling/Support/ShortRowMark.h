//===- ShortRowMark.h - The mark of small planes ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_SUPPORT_SHORTROWMARK_H
#define POOLING_SUPPORT_SHORTROWMARK_H

#include "llvm/ADT/StringRef.h"

namespace mlir::pooling {

/// On a reduction with dynamic sizes, says that its planes are small, and how
/// many outputs a row has at most. This guides only the choice of a schedule.
inline constexpr llvm::StringLiteral kShortRowAttrName = "pooling.short_row";

} // namespace mlir::pooling

#endif // POOLING_SUPPORT_SHORTROWMARK_H
