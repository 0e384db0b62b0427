//===- LoadedModule.h - An object file linked into this process -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_LOADEDMODULE_H
#define POOLING_LIB_COMPILER_LOADEDMODULE_H

#include "pooling-c/Runtime.h"

#include "llvm/Support/Error.h"

#include <memory>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace mlir::pooling {

class LoadedModule {
public:
  /// Links `object`, which defines a `PoolingModule` called `symbol`.
  static llvm::Expected<LoadedModule> load(llvm::StringRef object,
                                           llvm::StringRef symbol);
  LoadedModule(LoadedModule &&) noexcept;
  ~LoadedModule();

  const PoolingModule &getTable() const { return table; }

private:
  LoadedModule(std::unique_ptr<llvm::orc::LLJIT> jit,
               const PoolingModule &table);

  std::unique_ptr<llvm::orc::LLJIT> jit;
  const PoolingModule &table;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_LOADEDMODULE_H
