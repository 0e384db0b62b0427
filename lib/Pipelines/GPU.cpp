//===- GPU.cpp - What the pipelines of all GPUs share ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Pipelines/GPU.h"

#include "pooling/Codegen/CPU/Passes.h"
#include "pooling/Codegen/GPU/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::pooling;

void pooling::buildOutliningPipeline(OpPassManager &pm,
                                     const AttachTargetPassOptions &target,
                                     StageRange stages) {
  buildKernelPipeline(pm, target, stages);
  if (!stages.produces(Stage::Outlined))
    return;
  // The canonicaliser would inline loops of one iteration on the host.
  pm.addNestedPass<func::FuncOp>(createMapLoopsToLaunchesPass());
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createOutlineKernelsPass());
}

void pooling::buildLaunchPipeline(OpPassManager &pm, StringRef symbol) {
  // The host computes the scalars that kernels take.
  pm.addPass(createEmulateNarrowFloatsPass());
  pm.addPass(createLowerAffinePass());
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertLaunchesToCallsPass());
  buildLowerToLLVMPipeline(pm, symbol);
}
