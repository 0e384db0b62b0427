//===- Output.h - What the tools write --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_TOOLS_COMMON_OUTPUT_H
#define POOLING_TOOLS_COMMON_OUTPUT_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

#include <string>

namespace mlir::pooling {

struct OutputFile {
  /// "-" is the standard output.
  std::string path;
  std::string contents;
};

/// Replaces files only once all of them have been written in full.
llvm::Error writeFiles(ArrayRef<OutputFile> files);

/// Prints `error`, if it is one, and returns the exit code of `program`.
int reportOutcome(llvm::Error error, StringRef program);

} // namespace mlir::pooling

#endif // POOLING_TOOLS_COMMON_OUTPUT_H
