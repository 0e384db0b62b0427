//===- CPU.cpp - The pipeline of the CPU target ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Pipelines/Pipelines.h"

#include "Options.h"
#include "pooling/Codegen/ABI/Passes.h"

#include "pooling/Codegen/CPU/Passes.h"

#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::pooling;

void pooling::buildCPUPipeline(OpPassManager &pm,
                               const AttachTargetPassOptions &target,
                               StringRef symbol, StageRange stages) {
  buildKernelPipeline(pm, target, stages);
  if (stages.produces(Stage::Outlined)) {
    pm.addPass(createOutlineTasksPass());
    // Each access has expanded its own address, most of which taps share.
    pm.addPass(createCSEPass());
  }
  if (stages.produces(Stage::LLVM)) {
    pm.addPass(createEmulateNarrowFloatsPass());
    buildLowerToLLVMPipeline(pm, symbol);
  }
}

namespace {
struct CPUPipelineOptions : ModuleOptions<CPUPipelineOptions> {
  Option<unsigned> vectorBits{
      *this, "vector-bits",
      llvm::cl::desc("Width of the vector registers (default: the host's)")};
  Option<unsigned> vectorRegisters{
      *this, "vector-registers",
      llvm::cl::desc("Number of vector registers (default: the host's)")};
};
} // namespace

void pooling::registerCPUPipeline() {
  PassPipelineRegistration<CPUPipelineOptions>(
      "pooling-to-cpu", "Compile to the LLVM dialect for a CPU",
      [](OpPassManager &pm, const CPUPipelineOptions &options) {
        AttachTargetPassOptions target = getHostScheduleOptions();
        target.vectorBits = options.vectorBits;
        target.vectorRegisters = options.vectorRegisters;
        buildCPUPipeline(pm, target, options.symbol);
      });
}
