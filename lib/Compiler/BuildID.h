//===- BuildID.h - Telling builds of the compiler apart ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_BUILDID_H
#define POOLING_LIB_COMPILER_BUILDID_H

#include <optional>
#include <string>

namespace mlir::pooling {

/// Returns the linker's hashes of the binaries that hold this compiler, MLIR
/// and LLVM, if each has one. They are read from memory, because the files may
/// have been replaced since they were loaded.
std::optional<std::string> getCompilerBuildID();

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_BUILDID_H
