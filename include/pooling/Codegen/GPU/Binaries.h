//===- Binaries.h - Device code as the launch hook gets it ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_BINARIES_H
#define POOLING_CODEGEN_GPU_BINARIES_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace mlir::pooling {

/// Returns the image that the emulator runs: a size, and that much bitcode.
std::string writeEmulatorImage(const llvm::Module &module);

/// Replaces `module` by a `gpu.binary` whose one object is `image`.
void replaceByBinary(gpu::GPUModuleOp module, Attribute target,
                     gpu::CompilationTarget kind, StringRef image);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_GPU_BINARIES_H
