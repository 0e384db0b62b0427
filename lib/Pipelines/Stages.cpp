//===- Stages.cpp - The stages that all targets share ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Pipelines/Pipelines.h"

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/ABI/Passes.h"
#include "pooling/Codegen/Passes.h"
#include "pooling/Codegen/Scatter/Passes.h"
#include "pooling/Codegen/Standalone/Passes.h"
#include "pooling/Codegen/Support/Utils.h"
#include "pooling/Conversion/Passes.h"
#include "pooling/Dialect/Transforms/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMPass.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::pooling;

StringRef pooling::getStageName(Stage stage) {
  switch (stage) {
  case Stage::Source:
    return "source";
  case Stage::Canonical:
    return "canonical";
  case Stage::Linalg:
    return "linalg";
  case Stage::Scheduled:
    return "scheduled";
  case Stage::Tiled:
    return "tiled";
  case Stage::Affine:
    return "affine";
  case Stage::Kernel:
    return "kernel";
  case Stage::Outlined:
    return "outlined";
  case Stage::LLVM:
    return "llvm";
  }
  llvm_unreachable("unknown stage");
}

Stage pooling::getStage(ModuleOp module) {
  auto functions = module.getOps<func::FuncOp>();
  if (functions.empty() && !module.getOps<LLVM::GlobalOp>().empty())
    return Stage::LLVM;
  if (llvm::none_of(functions, isKernel))
    return containsOp(module, llvm::IsaPred<TileOp>) ? Stage::Tiled
                                                     : Stage::Source;
  // Outlining is what adds functions besides kernels and shape functions.
  bool isOutlined = llvm::any_of(module.getOps(), [](Operation &op) {
    auto function = dyn_cast<func::FuncOp>(op);
    return function ? !isKernel(function) && !op.hasAttr(kChecksAttrName)
                    : op.hasTrait<OpTrait::SymbolTable>();
  });
  return isOutlined ? Stage::Outlined : Stage::Kernel;
}

static void addCleanUp(OpPassManager &pm) {
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createCSEPass());
}

void pooling::buildKernelPipeline(OpPassManager &pm,
                                  const AttachTargetPassOptions &target,
                                  StageRange stages) {
  if (stages.produces(Stage::Canonical)) {
    pm.addPass(createLowerTosaPass());
    // Callers get the signature that they wrote. If the module is the output of
    // a later stage, that signature is on record already.
    pm.addPass(
        createInferShapesPass({/*keepSignatures=*/true, /*allOps=*/true}));
    pm.addPass(createCanonicalizerPass());
  }
  if (stages.produces(Stage::Linalg))
    pm.addPass(createConvertPoolingToLinalgPass());
  if (stages.produces(Stage::Scheduled)) {
    pm.addPass(createStructureControlFlowPass());
    pm.addPass(createSymbolDCEPass());
    pm.addPass(createConvertElementwiseToLinalgPass());
    pm.addPass(createEraseSignednessPass());
    addCleanUp(pm);
    pm.addPass(createAttachTargetPass(target));
    pm.addNestedPass<func::FuncOp>(createScatterByRegionPass());
    // The whole module is ours, so any reduction may be a global pool.
    ChooseSchedulePassOptions choice;
    choice.allReductions = true;
    pm.addNestedPass<func::FuncOp>(
        createNormalizeReductionsPass({choice.allReductions}));
    pm.addNestedPass<func::FuncOp>(
        createFuseElementwisePass({choice.allReductions}));
    pm.addPass(createAddVariantsPass());
    pm.addNestedPass<func::FuncOp>(
        createGroupPoolsPass({choice.allReductions}));
    pm.addNestedPass<func::FuncOp>(createChooseSchedulePass(choice));
  }
  if (stages.produces(Stage::Tiled))
    pm.addNestedPass<func::FuncOp>(createTilePass());
  if (stages.produces(Stage::Affine)) {
    if (stages.from >= Stage::Scheduled)
      pm.addPass(createAttachTargetPass(target));
    pm.addNestedPass<func::FuncOp>(createVectorizeTilesPass());
    pm.addNestedPass<func::FuncOp>(createMapTilesPass());
    pm.addPass(createDetachTargetPass());
  }
  if (stages.produces(Stage::Kernel)) {
    pm.addPass(createDecomposePass());
    pm.addPass(createBufferizePass());
    // This removes copies of a buffer to itself, and casts that would be
    // asserted.
    addCleanUp(pm);
    pm.addNestedPass<func::FuncOp>(createAssertSizesPass());
    pm.addNestedPass<func::FuncOp>(createHoistFromControlFlowPass());
    pm.addNestedPass<func::FuncOp>(createGuardAccessesPass());
    if (target.target == "cpu")
      pm.addNestedPass<func::FuncOp>(createVectorizeTransposesPass());
    pm.addNestedPass<func::FuncOp>(createLowerToParallelLoopsPass());
    pm.addPass(createApplyCallingConventionPass());
  }
}

void pooling::buildLowerToLLVMPipeline(OpPassManager &pm, StringRef symbol) {
  pm.addPass(createEmitModuleTablePass({symbol.str()}));
  pm.addPass(createCallLibmPass());
  pm.addPass(memref::createExpandStridedMetadataPass());
  pm.addPass(createLowerAffinePass());
  // While regions have one block: this pass also merges equal blocks, which
  // can take minutes for a large tile.
  pm.addPass(createConvertVectorToLLVMPass());
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertToLLVMPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
  pm.addPass(createFinalizeLLVMPass());
}
