//===- Codegen.cpp - The pipeline for other stacks ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Pipelines/Codegen.h"

#include "pooling/Codegen/Scatter/Passes.h"
#include "pooling/Conversion/Passes.h"
#include "pooling/Dialect/Transforms/Passes.h"

#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
using namespace mlir::pooling;

/// Carries out the schedules that the IR holds.
static void buildTileToAffinePipeline(OpPassManager &pm, bool inPlace) {
  pm.addPass(createTilePass({inPlace}));
  pm.addPass(createVectorizeTilesPass());
  pm.addPass(createMapTilesPass());
  pm.addPass(createKeepRareLoopsRolledPass());
  pm.addPass(createOutlineScratchLoopsPass());
  pm.addPass(createDetachTargetPass());
}

void pooling::buildCodegenPipeline(OpPassManager &pm,
                                   const CodegenOptions &options) {
  pm.addPass(createAttachTargetPass(options.target));
  pm.addPass(createConvertTosaToPoolingPass());
  pm.addPass(createCanonicalizePoolsPass());
  pm.addPass(createConvertPoolingToLinalgPass());
  pm.addPass(createScatterByRegionPass());
  pm.addPass(createLiftMemRefPoolsPass());
  pm.addPass(createNormalizeReductionsPass({options.allReductions}));
  pm.addPass(createFuseElementwisePass({options.allReductions}));
  pm.addPass(createAbsorbSlicesPass());
  pm.addPass(createGroupPoolsPass({options.allReductions}));
  ChooseSchedulePassOptions choice;
  choice.allReductions = options.allReductions;
  pm.addPass(createChooseSchedulePass(choice));
  buildTileToAffinePipeline(pm, /*inPlace=*/true);
}

namespace {
struct CodegenPipelineOptions : PassPipelineOptions<CodegenPipelineOptions> {
  Option<std::string> target{
      *this, "target",
      llvm::cl::desc("cpu (the default), cuda, opencl or rocm")};
  Option<std::string> chip{
      *this, "chip", llvm::cl::desc("A GPU, such as sm_90, mali or gfx1100")};
  Option<std::string> triple{
      *this, "triple",
      llvm::cl::desc("The CPU's triple (default: the host's)")};
  Option<std::string> cpu{
      *this, "cpu",
      llvm::cl::desc("The CPU, such as x86-64-v3 (default: the host's)")};
  Option<std::string> features{
      *this, "features",
      llvm::cl::desc("Changes to the CPU's features, such as -avx512f")};
  Option<bool> allReductions{
      *this, "all-reductions",
      llvm::cl::desc("Also take reductions without a window, such as "
                     "linalg.reduce, and reorder their terms")};
};
} // namespace

void pooling::registerCodegenPipelines() {
  PassPipelineRegistration<CodegenPipelineOptions>(
      "pooling-codegen",
      "Turn the pools of a module into vector code, and leave the rest alone",
      [](OpPassManager &pm, const CodegenPipelineOptions &options) {
        buildCodegenPipeline(pm, {{options.target, options.chip, options.triple,
                                   options.cpu, options.features},
                                  options.allReductions});
      });
  PassPipelineRegistration<>(
      "pooling-tile-to-affine",
      "Tile, vectorise and map the pools that have schedules",
      [](OpPassManager &pm) {
        buildTileToAffinePipeline(pm, /*inPlace=*/false);
      });
}
