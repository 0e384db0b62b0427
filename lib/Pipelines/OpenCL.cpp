//===- OpenCL.cpp - The pipeline of the OpenCL target ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Pipelines/OpenCL.h"

#include "Options.h"
#include "pooling/Codegen/ABI/Passes.h"
#include "pooling/Codegen/CPU/Passes.h"
#include "pooling/Codegen/GPU/OpenCL/Passes.h"
#include "pooling/Pipelines/GPU.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::pooling;

static AttachTargetPassOptions getTarget(StringRef chip) {
  AttachTargetPassOptions target;
  target.target = "opencl";
  target.chip = chip;
  return target;
}

void pooling::buildOpenCLImagePipeline(OpPassManager &pm, StringRef chip) {
  pm.addPass(createEmulateNarrowFloatsPass());
  pm.addPass(createAttachTargetPass(getTarget(chip)));
  OpPassManager &kernels = pm.nest<gpu::GPUModuleOp>();
  kernels.addPass(memref::createExpandStridedMetadataPass());
  kernels.addPass(createLowerAffinePass());
  kernels.addPass(createCanonicalizerPass());
  kernels.addPass(createCSEPass());
  kernels.addPass(createLegalizeForOpenCLPass());
  pm.addPass(createGpuModuleToBinaryPass());
  pm.addPass(createDetachTargetPass());
}

void pooling::buildOpenCLPipeline(OpPassManager &pm, StringRef chip,
                                  StringRef symbol, StageRange stages) {
  buildOutliningPipeline(pm, getTarget(chip), stages);
  if (stages.produces(Stage::LLVM)) {
    buildOpenCLImagePipeline(pm, chip);
    buildLaunchPipeline(pm, symbol);
  }
}

namespace {
struct OpenCLPipelineOptions : ModuleOptions<OpenCLPipelineOptions> {
  Option<std::string> chip{
      *this, "chip", llvm::cl::desc("generic (the default), mali or adreno")};
};
} // namespace

void pooling::registerOpenCLPipeline() {
  PassPipelineRegistration<OpenCLPipelineOptions>(
      "pooling-to-opencl",
      "Compile to the LLVM dialect, with device code in OpenCL C",
      [](OpPassManager &pm, const OpenCLPipelineOptions &options) {
        buildOpenCLPipeline(pm, options.chip, options.symbol);
      });
}
