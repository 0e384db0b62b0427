//===- HoistFromControlFlow.cpp - Hoist allocations and size checks -------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ControlFlow.h"
#include "DryRun.h"
#include "Slots.h"

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/ABI/Utils.h"
#include "pooling/Codegen/Standalone/Passes.h"
#include "pooling/Codegen/Support/Faults.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SetOperations.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_HOISTFROMCONTROLFLOWPASS
#include "pooling/Codegen/Standalone/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Replaces each `memref.dim` in `op` by the size that its buffer was made
/// with.
static void resolveSizes(Operation *op) {
  walkThroughControlFlow(op, [](Operation *nested) {
    auto size = dyn_cast<memref::DimOp>(nested);
    if (!size || !size.getConstantIndex())
      return;
    OpBuilder builder(size);
    size.replaceAllUsesWith(getValueOrCreateConstantIndexOp(
        builder, size.getLoc(),
        buildSize(builder, size.getSource(), *size.getConstantIndex())));
    size.erase();
  });
}

/// Returns the values of `function` that its shape function must compute.
static SmallVector<Value> getShapeFunctionValues(func::FuncOp function,
                                                 ArrayRef<HoistedOp> roots) {
  SmallVector<Value> needed;
  for (const HoistedOp &root : roots)
    for (Value slot : root.unsizedSlots)
      for (Operation *view : slot.getUsers())
        llvm::append_range(needed, cast<memref::ViewOp>(view).getSizes());
  for (auto alloc : function.getOps<memref::AllocOp>())
    llvm::append_range(needed, alloc.getDynamicSizes());
  for (auto assertion : function.getOps<cf::AssertOp>())
    if (assertion.getMsg() != kDividedByZero)
      needed.push_back(assertion.getArg());
  for (auto results : function.getOps<func::ReturnOp>()) {
    OpBuilder builder(results);
    for (Value result : results.getOperands())
      if (auto type = dyn_cast<MemRefType>(result.getType()))
        for (int64_t dim : llvm::seq(type.getRank()))
          if (auto size = dyn_cast<Value>(buildSize(builder, result, dim)))
            needed.push_back(size);
  }
  return needed;
}

namespace {
struct HoistFromControlFlowPass
    : pooling::impl::HoistFromControlFlowPassBase<HoistFromControlFlowPass> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (isKernel(function))
      return;
    walkThroughControlFlow(function, [](Operation *op) {
      auto select = dyn_cast<arith::SelectOp>(op);
      if (select && hasMetadata(select.getType()))
        replaceByBranch(select);
    });

    DenseSet<Value> carriedSizes;
    SmallVector<Operation *> ops = llvm::filter_to_vector(
        llvm::make_pointer_range(function.getOps()), isControlFlow);
    if (ops.empty())
      return;
    SmallVector<HoistedOp> roots = llvm::map_to_vector(
        ops, [&](Operation *op) { return assignSlots(op, carriedSizes); });
    resolveSizes(function);

    // Only the sizes that the shape function needs must be the same on all
    // paths. The others may depend on data.
    llvm::set_intersect(
        carriedSizes,
        DataDependence(function, carriedSizes)
            .getSliceWithoutData(getShapeFunctionValues(function, roots)));
    DataDependence dependence(function, carriedSizes);
    // A division by such a size gets a run-time guard, and no assertion.
    for (auto assertion :
         llvm::make_early_inc_range(function.getOps<cf::AssertOp>()))
      if (assertion.getMsg() == kDividedByZero &&
          dependence.isData(assertion.getArg()))
        assertion.erase();
    for (const HoistedOp &root : roots)
      if (failed(buildDryRun(root.op, root.unsizedSlots, dependence)))
        return signalPassFailure();
    eraseDeadOps(function);
  }
};
} // namespace
