//===- Passes.h - Passes for OpenCL devices ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_OPENCL_PASSES_H
#define POOLING_CODEGEN_GPU_OPENCL_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::pooling {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "pooling/Codegen/GPU/OpenCL/Passes.h.inc"

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_GPU_OPENCL_PASSES_H
