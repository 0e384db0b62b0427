//===- CUDA.cpp - The pipeline of the CUDA targets ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Pipelines/CUDA.h"

#include "Options.h"
#include "pooling/Codegen/ABI/Passes.h"
#include "pooling/Codegen/GPU/Passes.h"
#include "pooling/Pipelines/GPU.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::pooling;

void pooling::buildDevicePipeline(OpPassManager &pm,
                                  const CUDAOptions &options) {
  OpPassManager &kernels = pm.nest<gpu::GPUModuleOp>();
  kernels.addPass(memref::createExpandStridedMetadataPass());
  kernels.addPass(createLowerAffinePass());
  kernels.addPass(createPackByteExtremaPass());
  kernels.addPass(createExpandCountDivisionsPass());
  kernels.addPass(createCanonicalizerPass());
  kernels.addPass(createCSEPass());
  pm.addPass(createAlignKernelsPass({options.assumeAligned}));
  pm.addNestedPass<gpu::GPUModuleOp>(createConvertKernelsToNVVMPass());
  pm.addPass(createSerializeKernelsPass({options.chips, options.format}));
}

void pooling::buildCUDAPipeline(OpPassManager &pm, const CUDAOptions &options,
                                StringRef symbol, StageRange stages) {
  AttachTargetPassOptions target;
  target.target = "cuda";
  buildOutliningPipeline(pm, target, stages);
  if (stages.produces(Stage::LLVM)) {
    buildDevicePipeline(pm, options);
    buildLaunchPipeline(pm, symbol);
  }
}

namespace {
struct CUDAPipelineOptions : DeviceOptions<CUDAPipelineOptions> {
  ListOption<std::string> chips{
      *this, "chips",
      llvm::cl::desc("The chips to compile for (default: sm_75,sm_80,sm_90)")};
  Option<ImageFormat> format{
      *this, "format", llvm::cl::desc("The kind of image"),
      llvm::cl::init(ImageFormat::Fatbin), getImageFormatValues()};
};
} // namespace

void pooling::registerCUDAPipeline() {
  PassPipelineRegistration<CUDAPipelineOptions>(
      "pooling-to-cuda",
      "Compile to the LLVM dialect, with device code for NVIDIA GPUs",
      [](OpPassManager &pm, const CUDAPipelineOptions &options) {
        buildCUDAPipeline(pm,
                          {llvm::to_vector(options.chips), options.format,
                           options.assumeAligned},
                          options.symbol);
      });
}
