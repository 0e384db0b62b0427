//===- CUDA.h - The pipeline of the CUDA targets ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PIPELINES_CUDA_H
#define POOLING_PIPELINES_CUDA_H

#include "pooling/Codegen/GPU/NVVM/Passes.h"
#include "pooling/Pipelines/Pipelines.h"

#include <string>

namespace mlir::pooling {

/// What device code is generated.
struct CUDAOptions {
  /// Names such as "sm_90". Without any, sm_75, sm_80 and sm_90.
  SmallVector<std::string> chips;
  ImageFormat format = ImageFormat::Fatbin;
  /// Leaves out the kernels for buffers that are not aligned to 16 bytes.
  bool assumeAligned = false;
};

/// Takes the `gpu.module` of `Stage::Outlined` to a `gpu.binary`.
void buildDevicePipeline(OpPassManager &pm, const CUDAOptions &options);

/// Adds `--pooling-to-cuda`.
void buildCUDAPipeline(OpPassManager &pm, const CUDAOptions &options,
                       StringRef symbol, StageRange stages = {});

void registerCUDAPipeline();

} // namespace mlir::pooling

#endif // POOLING_PIPELINES_CUDA_H
