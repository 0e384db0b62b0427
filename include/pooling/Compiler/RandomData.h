//===- RandomData.h - Inputs to time a function on --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_COMPILER_RANDOMDATA_H
#define POOLING_COMPILER_RANDOMDATA_H

#include "pooling-c/Runtime.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/ArrayRef.h"

namespace mlir::pooling {

/// Returns null for integers.
const llvm::fltSemantics *getFloatSemantics(PoolingElementType type);

/// Draws floats from [0, 1), where samples and fractional powers are valid, and
/// integers from their whole range.
void fillRandomly(llvm::MutableArrayRef<char> bytes, PoolingElementType type,
                  uint64_t seed);

} // namespace mlir::pooling

#endif // POOLING_COMPILER_RANDOMDATA_H
