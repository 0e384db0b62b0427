//===- Translation.h - From a gpu.module to OpenCL C ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_OPENCL_TRANSLATION_H
#define POOLING_CODEGEN_GPU_OPENCL_TRANSLATION_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::pooling {

/// Writes `module`, as `--pooling-legalize-for-opencl` leaves it, as OpenCL C
/// 1.2. Writes nothing on failure.
LogicalResult translateToOpenCL(gpu::GPUModuleOp module, raw_ostream &stream);

/// Lets a `gpu.module` have a `#pooling_codegen.target`, for which
/// `--gpu-module-to-binary` checks its limits and runs that translation.
void registerOpenCLTargetInterfaceExternalModels(DialectRegistry &registry);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_GPU_OPENCL_TRANSLATION_H
