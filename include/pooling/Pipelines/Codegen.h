//===- Codegen.h - The pipeline for other stacks ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PIPELINES_CODEGEN_H
#define POOLING_PIPELINES_CODEGEN_H

#include "pooling/Codegen/Passes.h"

#include "mlir/Pass/PassManager.h"

namespace mlir::pooling {

struct CodegenOptions {
  /// Describes the target, unless the module has a `#pooling_codegen.target`.
  AttachTargetPassOptions target;
  /// Also takes reductions without a window, and reorders their terms.
  bool allReductions = false;
};

/// Adds `--pooling-codegen` to a pass manager on modules. It takes pooling ops,
/// TOSA's pools and linalg's pools to vector code that needs only upstream's
/// passes, and changes no other op unless it fuses into a pool.
void buildCodegenPipeline(OpPassManager &pm,
                          const CodegenOptions &options = {});

/// Registers that pipeline, and `--pooling-tile-to-affine`.
void registerCodegenPipelines();

} // namespace mlir::pooling

#endif // POOLING_PIPELINES_CODEGEN_H
