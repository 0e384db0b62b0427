//===- OutlineScratchLoops.cpp - Bound the stack of a nest ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_OUTLINESCRATCHLOOPSPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Makes the body of `loop` rebuild each dynamic memref from its base and its
/// sizes, since a host's calling convention may pass only bare pointers.
static void captureOnlyStaticMemRefs(Operation *loop) {
  Region &region = loop->getRegion(0);
  SetVector<Value> used;
  getUsedValuesDefinedAbove(region, used);
  for (Value value : used) {
    auto type = dyn_cast<MemRefType>(value.getType());
    if (!type || (type.hasStaticShape() && type.getLayout().isIdentity()))
      continue;
    ImplicitLocOpBuilder b(value.getLoc(), loop);
    auto layout = memref::ExtractStridedMetadataOp::create(b, value);
    auto mix = [&](ArrayRef<int64_t> known, ValueRange all) {
      return llvm::map_to_vector(llvm::zip_equal(known, all), [&](auto pair) {
        auto [size, dynamic] = pair;
        return ShapedType::isStatic(size) ? OpFoldResult(b.getIndexAttr(size))
                                          : dynamic;
      });
    };
    auto [strides, offset] = type.getStridesAndOffset();
    b.setInsertionPointToStart(&region.front());
    Value rebuilt = memref::ReinterpretCastOp::create(
        b, type, layout.getBaseBuffer(),
        mix(offset, layout.getOffset()).front(),
        mix(type.getShape(), layout.getSizes()),
        mix(strides, layout.getStrides()));
    replaceAllUsesInRegionWith(value, rebuilt, region);
  }
}

/// Replaces the body of `loop` by a call of a new function next to `caller`.
static void outlineBody(Operation *loop, FunctionOpInterface caller,
                        SymbolTable &symbols) {
  captureOnlyStaticMemRefs(loop);
  Region &region = loop->getRegion(0);
  Block &body = region.front();
  SetVector<Value> used(llvm::from_range, body.getArguments());
  getUsedValuesDefinedAbove(region, used);
  SmallVector<Value> operands = llvm::filter_to_vector(
      used, [](Value value) { return !matchPattern(value, m_Constant()); });

  ImplicitLocOpBuilder b(loop->getLoc(), loop->getContext());
  auto callee = func::FuncOp::create(
      b, (caller.getName() + "_task").str(),
      b.getFunctionType(ValueRange(operands).getTypes(), {}));
  callee.setPrivate();
  // MLIR's inliner would put the allocation back into the loop; LLVM's knows
  // better.
  callee.setNoInline(true);
  // LLVM may then propagate the caller's constant strides into it.
  callee->setDiscardableAttr(
      "llvm.linkage", b.getAttr<LLVM::LinkageAttr>(LLVM::Linkage::Internal));
  symbols.insert(callee, caller->getIterator());
  Block *entry = callee.addEntryBlock();
  entry->getOperations().splice(entry->end(), body.getOperations(),
                                body.begin(),
                                body.getTerminator()->getIterator());

  b.setInsertionPointToStart(entry);
  unsigned next = 0;
  for (Value value : used)
    replaceAllUsesInRegionWith(
        value,
        matchPattern(value, m_Constant())
            ? b.clone(*value.getDefiningOp())->getResult(0)
            : Value(entry->getArgument(next++)),
        callee.getBody());
  b.setInsertionPointToEnd(entry);
  func::ReturnOp::create(b);
  b.setInsertionPointToStart(&body);
  func::CallOp::create(b, callee, operands);
}

/// Frees the stack at the end of each iteration of `loop`.
static void restoreStack(Operation *loop) {
  Block &body = loop->getRegion(0).front();
  auto b = ImplicitLocOpBuilder::atBlockBegin(loop->getLoc(), &body);
  Value top = LLVM::StackSaveOp::create(b, b.getType<LLVM::LLVMPointerType>());
  b.setInsertionPoint(body.getTerminator());
  LLVM::StackRestoreOp::create(b, top);
}

namespace {
struct OutlineScratchLoopsPass
    : pooling::impl::OutlineScratchLoopsPassBase<OutlineScratchLoopsPass> {
  void runOnOperation() override {
    SetVector<Operation *> loops;
    getOperation()->walk([&](memref::AllocaOp scratch) {
      if (scratch->removeDiscardableAttr(kScratchAttrName) &&
          isa<LoopLikeOpInterface>(scratch->getParentOp()))
        loops.insert(scratch->getParentOp());
    });
    SymbolTableCollection symbols;
    for (Operation *loop : loops) {
      auto caller = loop->getParentOfType<FunctionOpInterface>();
      if (caller && getOperation()->isProperAncestor(caller) &&
          isa<ModuleOp>(caller->getParentOp()))
        outlineBody(loop, caller,
                    symbols.getSymbolTable(caller->getParentOp()));
      else
        restoreStack(loop);
    }
  }
};
} // namespace
