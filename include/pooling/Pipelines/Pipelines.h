//===- Pipelines.h - The way from pooling ops to LLVM -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The tools, the C API and Python all compile through these functions. A
// target's pipeline is `buildKernelPipeline`, its own passes, and then
// `buildLowerToLLVMPipeline`.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PIPELINES_PIPELINES_H
#define POOLING_PIPELINES_PIPELINES_H

#include "pooling/Codegen/Passes.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::pooling {

/// The forms that a module takes, in order. Each prints and parses again.
enum class Stage {
  Source,
  /// Pooling ops in canonical form, with their shapes inferred.
  Canonical,
  /// Upstream's dialects on tensors.
  Linalg,
  /// Linalg with a schedule on each pool.
  Scheduled,
  /// Each pool as affine loops over `pooling_codegen.tile` ops.
  Tiled,
  /// Those tiles as vector code, and on a GPU their loops as launches.
  Affine,
  /// Kernels and shape functions on buffers.
  Kernel,
  /// Each loop nest as a function of its own: a CPU task or a GPU kernel.
  Outlined,
  /// The LLVM dialect, with the module table.
  LLVM,
};

/// Returns the name of `stage` on the command line.
StringRef getStageName(Stage stage);

/// Returns the last stage that `module` must not go through again. The stages
/// before `Stage::Kernel` may be repeated, but for `Stage::Tiled`, and so count
/// as `Stage::Source`.
Stage getStage(ModuleOp module);

/// The part of a pipeline that takes a module in one form to a later one.
struct StageRange {
  Stage from = Stage::Source;
  Stage to = Stage::LLVM;

  bool produces(Stage stage) const { return from < stage && stage <= to; }
};

/// Names the CPU that this process runs on.
inline AttachTargetPassOptions getHostScheduleOptions() {
  return {"cpu", {}, {}, {}, {}};
}

/// Adds the stages up to `Stage::Kernel`, which all targets share.
void buildKernelPipeline(OpPassManager &pm,
                         const AttachTargetPassOptions &target,
                         StageRange stages = {});

/// Takes kernels whose nests are outlined to `Stage::LLVM`. `symbol` names the
/// module table.
void buildLowerToLLVMPipeline(OpPassManager &pm, StringRef symbol);

/// Adds `--pooling-to-cpu`.
void buildCPUPipeline(OpPassManager &pm, const AttachTargetPassOptions &target,
                      StringRef symbol, StageRange stages = {});

void registerCPUPipeline();

} // namespace mlir::pooling

#endif // POOLING_PIPELINES_PIPELINES_H
