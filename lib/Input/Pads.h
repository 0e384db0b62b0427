//===- Pads.h - Find pads that lack an operand ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_INPUT_PADS_H
#define POOLING_LIB_INPUT_PADS_H

#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::pooling {

/// Refuses a `tensor.pad` with a constant amount of -2^63. MLIR takes that for
/// the mark of an operand, verifies the op, and later reads past its operands.
/// `text` is within the limits, and need not parse.
llvm::Error checkPads(llvm::MemoryBufferRef text, MLIRContext &context);

} // namespace mlir::pooling

#endif // POOLING_LIB_INPUT_PADS_H
