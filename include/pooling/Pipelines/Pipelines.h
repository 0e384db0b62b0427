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
  /// Each pool as a tiled, vectorised loop nest.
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
/// before `Stage::Kernel` may be repeated, and so count as `Stage::Source`.
Stage getStage(ModuleOp module);

/// The part of a pipeline that takes a module in one form to a later one.
struct StageRange {
  Stage from = Stage::Source;
  Stage to = Stage::LLVM;

  bool produces(Stage stage) const { return from < stage && stage <= to; }
};

/// What schedules are chosen for.
struct ScheduleOptions {
  bool forCuda = false;
  /// The CPU's vector registers.
  unsigned vectorBits = 256;
  unsigned vectorRegisters = 16;
  bool nativeMaximum = false;
};

/// Describes the CPU that this process runs on.
ScheduleOptions getHostScheduleOptions();

/// Adds the stages up to `Stage::Kernel`, which all targets share.
void buildKernelPipeline(OpPassManager &pm, const ScheduleOptions &options,
                         StageRange stages = {});

/// Takes kernels whose nests are outlined to `Stage::LLVM`. `symbol` names the
/// module table.
void buildLowerToLLVMPipeline(OpPassManager &pm, StringRef symbol);

/// Adds `--pooling-to-cpu`.
void buildCPUPipeline(OpPassManager &pm, const ScheduleOptions &options,
                      StringRef symbol, StageRange stages = {});

void registerCPUPipeline();

} // namespace mlir::pooling

#endif // POOLING_PIPELINES_PIPELINES_H
