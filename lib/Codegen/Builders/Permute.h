//===- Permute.h - Shuffle by a vector of indices ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_BUILDERS_PERMUTE_H
#define POOLING_LIB_CODEGEN_BUILDERS_PERMUTE_H

#include "pooling/Codegen/Dialect/Codegen.h"

namespace mlir::pooling {

/// Whether `target` can reorder `lanes` elements of `bits` by a vector of
/// indices.
bool canPermute(TargetAttr target, int64_t lanes, int64_t bits);

/// Returns in each lane the element at its one of `indices`, counted through
/// all of `vectors`. A lane whose index lies outside has any of their values.
Value buildPermutes(ImplicitLocOpBuilder &b, ArrayRef<Value> vectors,
                    Value indices);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_BUILDERS_PERMUTE_H
