//===- Patterns.h - Canonicalisation patterns -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// No pattern changes a result. docs/spec.md states the canonical form.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_DIALECT_IR_CANONICALIZATION_PATTERNS_H
#define POOLING_LIB_DIALECT_IR_CANONICALIZATION_PATTERNS_H

#include "pooling/Dialect/IR/Pooling.h"

#include "mlir/IR/PatternMatch.h"

namespace mlir::pooling::detail {

void populateChainPatterns(RewritePatternSet &patterns);
void populateClampPatterns(RewritePatternSet &patterns);
void populatePadPatterns(RewritePatternSet &patterns);
void populateSimplificationPatterns(RewritePatternSet &patterns);
void populateTransposePatterns(RewritePatternSet &patterns);

/// Returns the one op that reads the elements of `tensor`, or null.
Operation *getOnlyReader(Value tensor);

/// Returns a scalar constant, or the one that fills a tensor, as a value of
/// `elementType`, which decides the signedness of an integer.
std::optional<double> getUniformValue(Value value, Type elementType);

/// Whether `op` casts between signless and unsigned integers.
bool isSignednessCast(Operation *op);

} // namespace mlir::pooling::detail

#endif // POOLING_LIB_DIALECT_IR_CANONICALIZATION_PATTERNS_H
