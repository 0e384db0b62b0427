//===- GPU.h - What the pipelines of all GPUs share -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PIPELINES_GPU_H
#define POOLING_PIPELINES_GPU_H

#include "pooling/Pipelines/Pipelines.h"

namespace mlir::pooling {

/// Adds those of `stages` that lead up to `Stage::Outlined`.
void buildOutliningPipeline(OpPassManager &pm,
                            const AttachTargetPassOptions &target,
                            StageRange stages);

/// Lowers the host's code, once each `gpu.module` has become a `gpu.binary`.
void buildLaunchPipeline(OpPassManager &pm, StringRef symbol);

} // namespace mlir::pooling

#endif // POOLING_PIPELINES_GPU_H
