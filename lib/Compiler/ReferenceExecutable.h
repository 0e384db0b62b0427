//===- ReferenceExecutable.h - Running the interpreter ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_REFERENCEEXECUTABLE_H
#define POOLING_LIB_COMPILER_REFERENCEEXECUTABLE_H

#include "Source.h"

#include "pooling/Compiler/Executable.h"

namespace mlir::pooling {

/// Interprets `source` as it was written: no pass runs on it.
llvm::Expected<std::unique_ptr<Executable>>
createReferenceExecutable(std::unique_ptr<Source> source);

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_REFERENCEEXECUTABLE_H
