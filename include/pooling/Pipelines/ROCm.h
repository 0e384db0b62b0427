//===- ROCm.h - The pipeline of the ROCm targets ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PIPELINES_ROCM_H
#define POOLING_PIPELINES_ROCM_H

#include "pooling/Pipelines/Pipelines.h"

#include <string>

namespace mlir::pooling {

/// What device code is generated.
struct ROCmOptions {
  /// Names such as "gfx942". Without any, gfx90a, gfx942 and gfx1100.
  SmallVector<std::string> chips;
  /// Leaves out the kernels for buffers that are not aligned to 16 bytes.
  bool assumeAligned = false;
  /// Keeps the LLVM IR for the first chip, in place of code objects.
  bool forEmulator = false;
};

/// Takes the `gpu.module` of `Stage::Outlined` to a `gpu.binary`.
void buildDevicePipeline(OpPassManager &pm, const ROCmOptions &options);

/// Adds `--pooling-to-rocm`.
void buildROCmPipeline(OpPassManager &pm, const ROCmOptions &options,
                       StringRef symbol, StageRange stages = {});

void registerROCmPipeline();

} // namespace mlir::pooling

#endif // POOLING_PIPELINES_ROCM_H
