//===- HalfPools.h - One pool as two reductions -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_SUPPORT_HALFPOOLS_H
#define POOLING_SUPPORT_HALFPOOLS_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::pooling {

/// A unit attribute on two reductions, of which the second reduces the results
/// of the first. Their sums share one bound on the rounding error.
inline constexpr StringLiteral kHalfPoolAttrName = "pooling.half";

} // namespace mlir::pooling

#endif // POOLING_SUPPORT_HALFPOOLS_H
