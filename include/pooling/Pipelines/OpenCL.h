//===- OpenCL.h - The pipeline of the OpenCL target -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PIPELINES_OPENCL_H
#define POOLING_PIPELINES_OPENCL_H

#include "pooling/Pipelines/Pipelines.h"

namespace mlir::pooling {

/// Takes the `gpu.module` of `Stage::Outlined` to a `gpu.binary` of OpenCL C.
/// `chip` is as for `--pooling-attach-target`.
void buildOpenCLImagePipeline(OpPassManager &pm, StringRef chip);

/// Adds `--pooling-to-opencl`.
void buildOpenCLPipeline(OpPassManager &pm, StringRef chip, StringRef symbol,
                         StageRange stages = {});

void registerOpenCLPipeline();

} // namespace mlir::pooling

#endif // POOLING_PIPELINES_OPENCL_H
