//===- StructureControlFlow.cpp - Turn all control flow into scf ----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ControlFlow.h"

#include "pooling/Codegen/ABI/Utils.h"
#include "pooling/Codegen/Standalone/Passes.h"
#include "pooling/Codegen/Support/Utils.h"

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
#include "llvm/ADT/SCCIterator.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_STRUCTURECONTROLFLOWPASS
#include "pooling/Codegen/Standalone/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// A few functions that each call the next twice would fill any memory.
constexpr int64_t kMaxInlinedOps = 1 << 20;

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
  // The canonicaliser then inlines such a region, as the workspace needs.
  function.walk([](scf::ExecuteRegionOp region) { region.setNoInline(false); });
  function.walk([](arith::SelectOp select) {
    if (makesTensors(select) &&
        !isa<TensorType>(select.getCondition().getType()))
      replaceByBranch(select);
  });
  bool hasAffineTensors = containsOp(function, [](Operation *op) {
    return needsAffineScope(op) && containsOp(op, makesTensors);
  });
  return hasAffineTensors ? lowerAffine(function) : success();
}

namespace {
/// Upstream's inliner keeps `affine.apply` out of `scf` ops, and with it any
/// pool that has dynamic sizes.
class Inliner {
public:
  explicit Inliner(ModuleOp module) : symbols(module) {
    const CallGraph graph(module);
    for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle)
      for (const CallGraphNode *node : *cycle)
        if (cycle.hasCycle() && !node->isExternal())
          recursive.insert(node->getCallableRegion()->getParentOp());
  }

  LogicalResult inlineInto(func::FuncOp function) {
    function.walk([&](func::CallOp call) { calls.push_back(call); });
    while (!calls.empty())
      if (failed(inlineCall(calls.pop_back_val())))
        return failure();
    return success();
  }

private:
  LogicalResult inlineCall(func::CallOp call);

  SymbolTable symbols;
  DenseSet<Operation *> recursive;
  SmallVector<func::CallOp> calls;
  int64_t numCopied = 0;
};
} // namespace

LogicalResult Inliner::inlineCall(func::CallOp call) {
  auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
  if (!callee || callee.isExternal() || recursive.contains(callee) ||
      !isa<func::ReturnOp>(callee.front().back()))
    return success();
  if (numCopied > kMaxInlinedOps)
    return emitError(call.getLoc(),
                     "inlining the calls of this module takes over ")
           << kMaxInlinedOps << " ops";
  if (!isa<func::FuncOp>(call->getParentOp()) &&
      containsOp(callee, needsAffineScope) && failed(lowerAffine(callee)))
    return failure();

  IRRewriter rewriter(call);
  IRMapping copies;
  copies.map(callee.getArguments(), call.getOperands());
  for (Operation &op : callee.front().without_terminator()) {
    rewriter.clone(op, copies)->walk([&](Operation *copy) {
      ++numCopied;
      if (auto inner = dyn_cast<func::CallOp>(copy))
        calls.push_back(inner);
    });
  }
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
    for (func::FuncOp function : functions)
      if (failed(structure(function)))
        return signalPassFailure();
    Inliner inliner(getOperation());
    for (func::FuncOp function : functions)
      if (function.isPublic() && failed(inliner.inlineInto(function)))
        return signalPassFailure();
  }
};
} // namespace
