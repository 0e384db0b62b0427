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
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/Inliner.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/SCCIterator.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_STRUCTURECONTROLFLOWPASS
#include "pooling/Codegen/Standalone/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Inlining is exponential if each function calls the next one twice.
constexpr uint64_t kMaxInlinedOps = 1 << 20;

namespace {
/// Uses `tensor.empty` for a tensor that is undefined on some path. Upstream
/// uses `ub.poison`, which cannot be bufferised.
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

/// Whether `op` needs its operands to be valid affine dimensions and symbols,
/// which values defined in an `scf` region are not.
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
  // Let the canonicaliser inline these, so that their allocations can be
  // hoisted.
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

/// For each function that can be inlined, its number of ops once all calls in
/// it are inlined.
using InlinedSizes = DenseMap<Operation *, uint64_t>;

/// Returns how many ops inlining adds to `function`.
static uint64_t countAddedOps(func::FuncOp function, const SymbolTable &symbols,
                              const InlinedSizes &sizes) {
  uint64_t count = 0;
  function.walk([&](func::CallOp call) {
    count = llvm::SaturatingAdd(count,
                                sizes.lookup(symbols.lookup(call.getCallee())));
  });
  return count;
}

static InlinedSizes getInlinedSizes(ModuleOp module,
                                    const SymbolTable &symbols) {
  InlinedSizes sizes;
  const CallGraph graph(module);
  // Callees come before their callers.
  for (auto scc = llvm::scc_begin(&graph); !scc.isAtEnd(); ++scc) {
    const CallGraphNode *node = scc->front();
    if (scc.hasCycle() || node->isExternal())
      continue;
    Region *body = node->getCallableRegion();
    auto function = dyn_cast<func::FuncOp>(body->getParentOp());
    if (!function || !body->hasOneBlock() ||
        !isa<func::ReturnOp>(body->front().back()))
      continue;
    uint64_t numOps = 0;
    for (Operation &op : body->front().without_terminator())
      op.walk([&](Operation *) { ++numOps; });
    sizes[function] =
        llvm::SaturatingAdd(numOps, countAddedOps(function, symbols, sizes));
  }
  return sizes;
}

namespace {
/// The dialects' own rules honour `no_inline`, and keep `affine.apply`, and
/// with it any pool of dynamic sizes, out of `scf` regions.
struct PermissiveInliner : InlinerInterface {
  using InlinerInterface::InlinerInterface;

  bool isLegalToInline(Operation *, Operation *, bool) const override {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const override {
    return true;
  }
  bool isLegalToInline(Operation *, Region *, bool,
                       IRMapping &) const override {
    return true;
  }
  void processInlinedBlocks(iterator_range<Region::iterator> blocks) override {
    for (Block &block : blocks)
      addCalls(block);
  }

  /// Inlining a call moves all ops after it, so the first call goes first.
  void addCalls(Block &block) {
    block.walk<WalkOrder::PostOrder, ReverseIterator>(
        [&](func::CallOp call) { worklist.push_back(call); });
  }

  SmallVector<func::CallOp> worklist;
};
} // namespace

static LogicalResult inlineIntoPublicFunctions(ModuleOp module) {
  SymbolTable symbols(module);
  InlinedSizes sizes = getInlinedSizes(module, symbols);
  PermissiveInliner inliner(module.getContext());
  uint64_t numAdded = 0;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!function.isPublic())
      continue;
    numAdded =
        llvm::SaturatingAdd(numAdded, countAddedOps(function, symbols, sizes));
    if (numAdded > kMaxInlinedOps)
      return emitError(function.getLoc(),
                       "inlining the calls of this module takes over ")
             << kMaxInlinedOps << " ops";
    for (Block &block : function)
      inliner.addCalls(block);
  }

  InlinerConfig config;
  while (!inliner.worklist.empty()) {
    func::CallOp call = inliner.worklist.pop_back_val();
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (!sizes.contains(callee))
      continue;
    if (!isa<func::FuncOp>(call->getParentOp()) &&
        containsOp(callee, needsAffineScope) && failed(lowerAffine(callee)))
      return failure();
    if (failed(inlineCall(inliner, config.getCloneCallback(), call, callee,
                          &callee.getBody())))
      return call.emitOpError("cannot be inlined");
    call.erase();
  }
  return success();
}

namespace {
struct StructureControlFlowPass
    : pooling::impl::StructureControlFlowPassBase<StructureControlFlowPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    func::registerInlinerExtension(registry);
  }

  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (failed(structure(function)))
        return signalPassFailure();
    if (failed(inlineIntoPublicFunctions(getOperation())))
      signalPassFailure();
  }
};
} // namespace
