//===- Input.h - Admitting files and sources --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// MLIR's readers trust their input: the parser recurses without a bound, and
// damaged bytecode can crash its reader. Every source passes through here
// first.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_INPUT_INPUT_H
#define POOLING_INPUT_INPUT_H

#include "mlir/IR/Location.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::pooling {

// docs/limits.md states these.
constexpr uint64_t kMaxSourceBytes = uint64_t{1} << 30;
constexpr unsigned kMaxNesting = 512;
constexpr unsigned kMaxRank = 64;

/// Reads a file of at most `maxBytes`, or for "-" the standard input. A pipe or
/// a device may never end, so `kMaxSourceBytes` bounds those too.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(StringRef path, uint64_t maxBytes = kMaxSourceBytes);

/// Returns `source`, which is MLIR text or bytecode, as UTF-8 text that is safe
/// to parse. An error's message is a whole diagnostic, with its location.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
admitSource(llvm::MemoryBufferRef source,
            bool allowUnregisteredDialects = false);

/// Emits an error for upstream's ops with numbers that their verifiers misread,
/// and on which the printer or any pass may then crash.
LogicalResult checkVerifierGaps(Operation *root);

/// Returns how a diagnostic names `location`, which is no place in the text of
/// the source `name`: it may be one in the file that the source was made from.
std::string describeOrigin(StringRef name, Location location);

/// Checks the nesting of MLIR text and the ranks of its types, without parsing.
llvm::Error checkTextLimits(llvm::MemoryBufferRef text);

} // namespace mlir::pooling

#endif // POOLING_INPUT_INPUT_H
