//===- ROCm.cpp - The pipeline of the ROCm targets ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Pipelines/ROCm.h"

#include "Options.h"
#include "pooling/Codegen/ABI/Passes.h"
#include "pooling/Codegen/GPU/Passes.h"
#include "pooling/Codegen/GPU/ROCDL/Chips.h"
#include "pooling/Codegen/GPU/ROCDL/Passes.h"
#include "pooling/Pipelines/GPU.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::pooling;

void pooling::buildDevicePipeline(OpPassManager &pm,
                                  const ROCmOptions &options) {
  OpPassManager &kernels = pm.nest<gpu::GPUModuleOp>();
  kernels.addPass(memref::createExpandStridedMetadataPass());
  kernels.addPass(createLowerAffinePass());
  kernels.addPass(createPackByteExtremaPass());
  kernels.addPass(createCanonicalizerPass());
  kernels.addPass(createCSEPass());
  pm.addPass(createAlignKernelsPass({options.assumeAligned}));
  pm.addNestedPass<gpu::GPUModuleOp>(
      createConvertKernelsToROCDLPass({options.chips}));
  pm.addPass(
      createAssembleCodeObjectsPass({options.chips, options.forEmulator}));
}

void pooling::buildROCmPipeline(OpPassManager &pm, const ROCmOptions &options,
                                StringRef symbol, StageRange stages) {
  AttachTargetPassOptions target;
  target.target = "rocm";
  // The passes that take the whole list report an unknown chip.
  if (auto chips = llvm::expectedToOptional(findAMDChips(options.chips)))
    target.chip = getNarrowest(*chips).name;
  buildOutliningPipeline(pm, target, stages);
  if (stages.produces(Stage::LLVM)) {
    buildDevicePipeline(pm, options);
    buildLaunchPipeline(pm, symbol);
  }
}

namespace {
struct ROCmPipelineOptions : DeviceOptions<ROCmPipelineOptions> {
  ListOption<std::string> chips{
      *this, "chips",
      llvm::cl::desc(
          "The chips to compile for (default: gfx90a,gfx942,gfx1100)")};
};
} // namespace

void pooling::registerROCmPipeline() {
  PassPipelineRegistration<ROCmPipelineOptions>(
      "pooling-to-rocm",
      "Compile to the LLVM dialect, with device code for AMD GPUs",
      [](OpPassManager &pm, const ROCmPipelineOptions &options) {
        buildROCmPipeline(
            pm, {llvm::to_vector(options.chips), options.assumeAligned},
            options.symbol);
      });
}
