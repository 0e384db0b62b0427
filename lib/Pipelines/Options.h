//===- Options.h - What the options of the pipelines share ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_PIPELINES_OPTIONS_H
#define POOLING_LIB_PIPELINES_OPTIONS_H

#include "pooling/Codegen/ABI/Passes.h"

#include "mlir/Pass/PassOptions.h"

namespace mlir::pooling {

/// The options of a pipeline that ends in a `PoolingModule`.
template <typename Derived>
struct ModuleOptions : PassPipelineOptions<Derived> {
  mlir::detail::PassOptions::Option<std::string> symbol{
      *this, "symbol", llvm::cl::desc("The name of the PoolingModule"),
      llvm::cl::init(kDefaultModuleSymbol.str())};
};

/// The same, for a GPU whose kernels come in two versions.
template <typename Derived>
struct DeviceOptions : ModuleOptions<Derived> {
  mlir::detail::PassOptions::Option<bool> assumeAligned{
      *this, "assume-aligned",
      llvm::cl::desc("The caller aligns every buffer to 16 bytes")};
};

} // namespace mlir::pooling

#endif // POOLING_LIB_PIPELINES_OPTIONS_H
