//===- KernelCache.h - Kernels compiled for the host ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_EMULATOR_KERNELCACHE_H
#define POOLING_LIB_EMULATOR_KERNELCACHE_H

#include "Grid.h"

#include <map>
#include <memory>
#include <string>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace mlir::pooling::emulator {

class KernelCache {
public:
  KernelCache();
  ~KernelCache();

  /// Returns the kernel `name` of `image`, which is a 64-bit size followed by
  /// that much bitcode.
  llvm::Expected<const Kernel &> get(const void *image, llvm::StringRef name);

private:
  llvm::Error compile(const void *image, llvm::StringRef name, Kernel &kernel);

  std::unique_ptr<llvm::orc::LLJIT> jit;
  unsigned numLibraries = 0;
  std::map<std::pair<const void *, std::string>, Kernel> kernels;
};

} // namespace mlir::pooling::emulator

#endif // POOLING_LIB_EMULATOR_KERNELCACHE_H
