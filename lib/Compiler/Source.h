//===- Source.h - A parsed module and its diagnostics -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_SOURCE_H
#define POOLING_LIB_COMPILER_SOURCE_H

#include "pooling-c/Runtime.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

#include <string>
#include <utility>

namespace mlir::pooling {

/// Owns a module with its context, and keeps the context's diagnostics as text.
class Source {
public:
  Source();

  LogicalResult parse(llvm::MemoryBufferRef text);
  ModuleOp getModule() const { return *module; }

  /// Returns the errors since the last call.
  llvm::Error takeError(PoolingStatus status);
  std::string takeRemarks() { return std::exchange(remarks, {}); }

private:
  void record(Diagnostic &diagnostic);

  MLIRContext context;
  std::string name;
  llvm::SourceMgr files;
  std::string errors;
  std::string remarks;
  OwningOpRef<ModuleOp> module;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_SOURCE_H
