//===- LinalgForms.h - Conventions of pools in linalg -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_SUPPORT_LINALGFORMS_H
#define POOLING_SUPPORT_LINALGFORMS_H

#include "mlir/IR/BuiltinTypes.h"

namespace mlir::pooling {

/// A unit attribute on a linalg reduction over whole dimensions. It asks for
/// the op to be compiled as a global pool, which may reorder its terms.
inline constexpr StringLiteral kGlobalPoolAttrName = "pooling.global";

/// Returns the type in which a body computes on elements of `type`: an integer
/// loses its signedness.
inline Type getSignless(Type type) {
  auto integer = dyn_cast<IntegerType>(type);
  return integer ? IntegerType::get(type.getContext(), integer.getWidth())
                 : type;
}

} // namespace mlir::pooling

#endif // POOLING_SUPPORT_LINALGFORMS_H
