//===- Registration.cpp - Register dialects and passes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Pipelines/Registration.h"

#include "pooling/Codegen/ABI/Passes.h"
#include "pooling/Codegen/CPU/Passes.h"
#include "pooling/Codegen/GPU/NVVM/Passes.h"
#include "pooling/Codegen/GPU/OpenCL/Passes.h"
#include "pooling/Codegen/GPU/OpenCL/Translation.h"
#include "pooling/Codegen/GPU/Passes.h"
#include "pooling/Codegen/GPU/ROCDL/Passes.h"
#include "pooling/Codegen/Passes.h"
#include "pooling/Codegen/Scatter/Passes.h"
#include "pooling/Codegen/Standalone/Passes.h"
#include "pooling/Conversion/Passes.h"
#include "pooling/Dialect/IR/Pooling.h"
#include "pooling/Dialect/Transforms/Passes.h"
#include "pooling/Dialect/Transforms/TilingInterfaceImpl.h"
#include "pooling/Dialect/Transforms/ValueBoundsOpInterfaceImpl.h"
#include "pooling/Pipelines/CUDA.h"
#include "pooling/Pipelines/Codegen.h"
#include "pooling/Pipelines/OpenCL.h"
#include "pooling/Pipelines/Pipelines.h"
#include "pooling/Pipelines/ROCm.h"
#include "pooling/Pipelines/TransformOps.h"
#include "pooling/Reference/Folding.h"

#include "mlir/IR/DialectRegistry.h"

using namespace mlir;

void pooling::registerDialects(DialectRegistry &registry) {
  registry.insert<PoolingCodegenDialect, PoolingDialect>();
  registerConstantFolding(registry);
  registerOpenCLTargetInterfaceExternalModels(registry);
  registerTilingInterfaceExternalModels(registry);
  registerTransformDialectExtension(registry);
  registerValueBoundsOpInterfaceExternalModels(registry);
}

void pooling::registerPasses() {
  registerABIPasses();
  registerCodegenPipelines();
  registerCPUPasses();
  registerCPUPipeline();
  registerCUDAPipeline();
  registerGPUPasses();
  registerNVVMPasses();
  registerOpenCLPasses();
  registerOpenCLPipeline();
  registerPoolingCodegenPasses();
  registerPoolingConversionPasses();
  registerPoolingTransformsPasses();
  registerROCDLPasses();
  registerROCmPipeline();
  registerScatterPasses();
  registerStandalonePasses();
}
