//===- Driver.h - What pooling-run and pooling-compile share ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_TOOLS_COMMON_DRIVER_H
#define POOLING_TOOLS_COMMON_DRIVER_H

#include "Help.h"
#include "Output.h"

#include "pooling/Compiler/Compilation.h"

namespace mlir::pooling {

/// What `--help` says of a tool.
struct ToolHelp {
  StringRef overview;
  /// The values of `--target`.
  StringRef targets;
  StringRef examples;
};

/// Parses the command line, calls `run`, and returns the exit code.
int runTool(int argc, char **argv, const ToolHelp &help,
            function_ref<llvm::Error()> run);

/// Returns what `--target`, `--cpu` and `--features` say.
CompileOptions getCompileOptions();

/// Parses the file that the command line names.
llvm::Expected<Compilation> parseSource(const CompileOptions &options);

} // namespace mlir::pooling

#endif // POOLING_TOOLS_COMMON_DRIVER_H
