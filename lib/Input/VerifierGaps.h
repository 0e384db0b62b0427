//===- VerifierGaps.h - Invalid ops that MLIR verifies ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_INPUT_VERIFIERGAPS_H
#define POOLING_LIB_INPUT_VERIFIERGAPS_H

#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::pooling {

/// Refuses upstream's ops with numbers that their verifiers misread, and on
/// which any pass may then crash. `text` is within the limits, and need not
/// parse.
llvm::Error checkVerifierGaps(llvm::MemoryBufferRef text, MLIRContext &context);

} // namespace mlir::pooling

#endif // POOLING_LIB_INPUT_VERIFIERGAPS_H
