//===- Folding.h - Constant folding by the interpreter ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_REFERENCE_FOLDING_H
#define POOLING_REFERENCE_FOLDING_H

namespace mlir {
class DialectRegistry;

namespace pooling {

/// Makes pooling ops fold if their operands are splats or small constants. The
/// interpreter computes the results, which is why the dialect, on which it
/// depends, cannot have this built in.
void registerConstantFolding(DialectRegistry &registry);

} // namespace pooling
} // namespace mlir

#endif // POOLING_REFERENCE_FOLDING_H
