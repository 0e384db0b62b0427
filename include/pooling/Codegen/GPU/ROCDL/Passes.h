//===- Passes.h - Passes for AMD GPUs ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_GPU_ROCDL_PASSES_H
#define POOLING_CODEGEN_GPU_ROCDL_PASSES_H

#include "mlir/Pass/Pass.h"

#include <string>

namespace mlir::pooling {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "pooling/Codegen/GPU/ROCDL/Passes.h.inc"

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_GPU_ROCDL_PASSES_H
