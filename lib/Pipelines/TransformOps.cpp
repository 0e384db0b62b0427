//===- TransformOps.cpp - Ops for transform scripts -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Pipelines/TransformOps.h"

#include "pooling/Dialect/IR/Pooling.h"
#include "pooling/Pipelines/Codegen.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::pooling;

#define GET_OP_CLASSES
#include "pooling/Pipelines/TransformOps.cpp.inc"

//===----------------------------------------------------------------------===//
// ApplyCodegenOp
//===----------------------------------------------------------------------===//

DiagnosedSilenceableFailure
ApplyCodegenOp::applyToOne(transform::TransformRewriter &, Operation *payload,
                           transform::ApplyToEachResultList &results,
                           transform::TransformState &) {
  if (payload->isAncestor(*this))
    return emitDefiniteFailure()
           << "cannot compile the module that holds this script; match its "
              "functions instead";
  if (!isa<FunctionOpInterface, ModuleOp>(payload))
    return emitSilenceableError() << "needs a module or a function, but gets '"
                                  << payload->getName() << "'";

  CodegenOptions options;
  options.target.target = getTarget().value_or("");
  options.target.chip = getChip().value_or("");
  options.target.triple = getTriple().value_or("");
  options.target.cpu = getCpu().value_or("");
  options.target.features = getFeatures().value_or("");
  options.allReductions = getAllReductions();
  PassManager pm(payload->getName());
  buildCodegenPipeline(pm, options);
  if (failed(pm.run(payload)))
    return emitDefiniteFailure() << "code generation failed";
  results.push_back(payload);
  return DiagnosedSilenceableFailure::success();
}

//===----------------------------------------------------------------------===//
// SetScheduleOp
//===----------------------------------------------------------------------===//

static bool takesSchedule(Operation *op) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return structured.getNumReductionLoops() != 0;
  return isa<PoolOpInterface, AvgGradOp, LpGradOp, SelectGradOp,
             tosa::AvgPool2dOp, tosa::MaxPool2dOp>(op);
}

DiagnosedSilenceableFailure SetScheduleOp::applyToOne(
    transform::TransformRewriter &rewriter, Operation *payload,
    transform::ApplyToEachResultList &, transform::TransformState &) {
  if (!takesSchedule(payload))
    return emitSilenceableError()
           << "'" << payload->getName() << "' has no reduction to schedule";
  rewriter.modifyOpInPlace(payload, [&] {
    payload->setDiscardableAttr(pooling::getScheduleAttrName(), getSchedule());
  });
  return DiagnosedSilenceableFailure::success();
}

void SetScheduleOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  transform::onlyReadsHandle(getPoolsMutable(), effects);
  transform::modifiesPayload(effects);
}

//===----------------------------------------------------------------------===//
// The extension
//===----------------------------------------------------------------------===//

namespace {
class PoolingExtension
    : public transform::TransformDialectExtension<PoolingExtension> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PoolingExtension)

  using Base::Base;

  void init() {
    declareDependentDialect<PoolingCodegenDialect>();
    // The pipeline cannot load its dialects while the interpreter runs.
    declareGeneratedDialects<
        affine::AffineDialect, arith::ArithDialect,
        bufferization::BufferizationDialect, cf::ControlFlowDialect,
        func::FuncDialect, gpu::GPUDialect, linalg::LinalgDialect,
        LLVM::LLVMDialect, math::MathDialect, memref::MemRefDialect,
        scf::SCFDialect, tensor::TensorDialect, vector::VectorDialect,
        PoolingDialect>();
    registerTransformOps<
#define GET_OP_LIST
#include "pooling/Pipelines/TransformOps.cpp.inc"
        >();
  }

private:
  template <typename... Dialects>
  void declareGeneratedDialects() {
    (declareGeneratedDialect<Dialects>(), ...);
  }
};
} // namespace

void pooling::registerTransformDialectExtension(DialectRegistry &registry) {
  registry.addExtensions<PoolingExtension>();
}
