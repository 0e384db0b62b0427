//===- Passes.h - Conversion passes -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CONVERSION_PASSES_H
#define POOLING_CONVERSION_PASSES_H

#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"

namespace mlir::pooling {

/// Adds one pattern for each pooling op, which lowers it to the forms of
/// docs/linalg-forms.md.
void populatePoolingToLinalgPatterns(RewritePatternSet &patterns);

/// Adds the patterns that turn TOSA's pools into pooling ops.
void populateTosaToPoolingPatterns(RewritePatternSet &patterns);

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "pooling/Conversion/Passes.h.inc"

} // namespace mlir::pooling

#endif // POOLING_CONVERSION_PASSES_H
