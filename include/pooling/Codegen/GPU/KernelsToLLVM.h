//===- KernelsToLLVM.h - Lowering of kernels for any vendor -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_KERNELSTOLLVM_H
#define POOLING_CODEGEN_GPU_KERNELSTOLLVM_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir {
class LLVMTypeConverter;
class RewritePatternSet;
} // namespace mlir

namespace mlir::pooling {

/// Adds a vendor's address spaces, and its conversions of the `gpu` dialect and
/// of the functions in its math library.
using VendorConversions =
    function_ref<void(LLVMTypeConverter &, RewritePatternSet &)>;

/// Lowers the kernels of `module` to the LLVM dialect and `vendorDialect`, each
/// with the narrowest `index` that is proven to be enough. Refuses a shuffle
/// among more than `subgroupSize` threads.
LogicalResult convertKernelsToLLVM(gpu::GPUModuleOp module,
                                   int64_t subgroupSize,
                                   StringRef vendorDialect,
                                   VendorConversions addConversions);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_GPU_KERNELSTOLLVM_H
