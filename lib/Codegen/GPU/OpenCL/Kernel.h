//===- Kernel.h - A gpu.func as OpenCL C ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_GPU_OPENCL_KERNEL_H
#define POOLING_LIB_CODEGEN_GPU_OPENCL_KERNEL_H

#include "Emitter.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::pooling::opencl {

/// Marks a kernel that computes the same with an `index` of 32 bits.
constexpr StringLiteral kNarrowIndexAttrName = "opencl.narrow_index";

/// Writes `kernel` after its line of the argument table, and adds what it needs
/// to `preamble`.
LogicalResult printKernel(gpu::GPUFuncOp kernel, Preamble &preamble,
                          raw_ostream &stream);

} // namespace mlir::pooling::opencl

#endif // POOLING_LIB_CODEGEN_GPU_OPENCL_KERNEL_H
