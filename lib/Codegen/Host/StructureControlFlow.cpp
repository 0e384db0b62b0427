//===- StructureControlFlow.cpp - Turn all control flow into scf ----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Host/Passes.h"
#include "pooling/Codegen/Host/Utils.h"

#include "mlir/Analysis/CallGraph.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/PostOrderIterator.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_STRUCTURECONTROLFLOWPASS
#include "pooling/Codegen/Host/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

namespace {
/// Stands an empty tensor in for one that a path does not define, since poison
/// cannot be bufferised.
struct Lifter : ControlFlowToSCFTransformation {
  Value getUndefValue(Location loc, OpBuilder &builder, Type type) override {
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (!tensor)
      return ControlFlowToSCFTransformation::getUndefValue(loc, builder, type);
    SmallVector<Value> sizes(tensor.getNumDynamicDims(),
                             arith::ConstantIndexOp::create(builder, loc, 0));
    return tensor::EmptyOp::create(builder, loc, tensor, sizes);
  }
};
} // namespace

static LogicalResult liftBranches(func::FuncOp function) {
  Lifter lifter;
  WalkResult result = function.walk([&](Operation *op) -> WalkResult {
    for (Region &region : op->getRegions()) {
      DominanceInfo dominance;
      if (failed(transformCFGToSCF(region, lifter, dominance)))
        return WalkResult::interrupt();
    }
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

/// Whether `op` is affine, and needs operands that a loop or a branch around it
/// would not provide.
static bool needsAffineScope(Operation *op) {
  return isa_and_present<affine::AffineDialect>(op->getDialect()) &&
         !isa<affine::AffineApplyOp, affine::AffineMaxOp, affine::AffineMinOp>(
             op);
}

static bool makesTensors(Operation *op) {
  return llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
}

static LogicalResult structure(func::FuncOp function) {
  if (failed(liftBranches(function)))
    return failure();
  function.walk([](arith::SelectOp select) {
    if (makesTensors(select) &&
        !isa<TensorType>(select.getCondition().getType()))
      replaceByBranch(select);
  });
  bool hasAffineTensors = holds(function, [](Operation *op) {
    return needsAffineScope(op) && holds(op, makesTensors);
  });
  return hasAffineTensors ? lowerAffine(function) : success();
}

static LogicalResult inlineCall(func::CallOp call, func::FuncOp callee) {
  if (!isa<func::FuncOp>(call->getParentOp()) &&
      holds(callee, needsAffineScope) && failed(lowerAffine(callee)))
    return failure();
  IRRewriter rewriter(call);
  IRMapping copies;
  copies.map(callee.getArguments(), call.getOperands());
  for (Operation &op : callee.front().without_terminator())
    rewriter.clone(op, copies);
  rewriter.replaceOp(
      call,
      llvm::map_to_vector(callee.front().back().getOperands(),
                          [&](Value value) { return copies.lookup(value); }));
  return success();
}

namespace {
struct StructureControlFlowPass
    : pooling::impl::StructureControlFlowPassBase<StructureControlFlowPass> {
  void runOnOperation() override {
    auto functions = getOperation().getOps<func::FuncOp>();
    if (!llvm::all_of(functions,
                      [](auto f) { return succeeded(structure(f)); }))
      return signalPassFailure();

    // Upstream's inliner keeps affine.apply out of scf ops, and so any pool
    // with dynamic sizes. Callees come before their callers here.
    SymbolTable symbols(getOperation());
    DenseSet<Operation *> finished;
    const CallGraph &graph = getAnalysis<CallGraph>();
    for (const CallGraphNode *node : llvm::post_order(&graph)) {
      if (node->isExternal())
        continue;
      Operation *caller = node->getCallableRegion()->getParentOp();
      WalkResult result = caller->walk([&](func::CallOp call) -> WalkResult {
        auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
        bool canInline = finished.contains(callee) &&
                         isa<func::ReturnOp>(callee.front().back());
        return canInline ? inlineCall(call, callee) : success();
      });
      if (result.wasInterrupted())
        return signalPassFailure();
      if (caller->getParentOp() == getOperation())
        finished.insert(caller);
    }
  }
};
} // namespace
