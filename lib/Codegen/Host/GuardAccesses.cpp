//===- GuardAccesses.cpp - Skip and report what data would make fault -----===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ControlFlow.h"

#include "pooling/Codegen/Host/CallingConvention.h"
#include "pooling/Codegen/Host/Faults.h"
#include "pooling/Codegen/Host/Passes.h"
#include "pooling/Codegen/Host/Utils.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_GUARDACCESSESPASS
#include "pooling/Codegen/Host/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

// In this file, a null condition is one that always holds.

static Value buildBoth(ImplicitLocOpBuilder &b, Value lhs, Value rhs) {
  if (!rhs || matchPattern(rhs, m_One()))
    return lhs;
  return lhs ? b.createOrFold<arith::AndIOp>(lhs, rhs) : rhs;
}

static bool isMarked(Operation *op) {
  return op && op->hasAttr(kNeedsGuardAttrName);
}

/// Builds whether the load or store `op` finds its element in its buffer.
static Value buildIsInside(ImplicitLocOpBuilder &b, Operation *op) {
  return TypeSwitch<Operation *, Value>(op)
      .Case<memref::LoadOp, memref::StoreOp>([&](auto access) {
        Value isInside;
        for (auto [dim, index, size] : llvm::enumerate(
                 access.getIndices(), access.getMemRefType().getShape())) {
          if (isKnownBelow(index, size))
            continue;
          Value bound = b.createOrFold<memref::DimOp>(
              access.getMemRef(), static_cast<int64_t>(dim));
          isInside = buildBoth(b, isInside,
                               b.createOrFold<arith::CmpIOp>(
                                   arith::CmpIPredicate::ult, index, bound));
        }
        return isInside;
      })
      .Default(Value());
}

/// Whether `op` is a division that may trap, and that neither the shape
/// function nor a pool's nest answers for.
static bool isUncheckedDivision(Operation *op) {
  return mayTrap(op) && (op->getParentOfType<linalg::LinalgOp>() ||
                         dependsOn(op->getResult(0), [](Value value) {
                           return isMarked(value.getDefiningOp());
                         }));
}

/// Makes `op` run only if `condition` holds, and give zeros otherwise.
static void guard(Operation *op, Value condition, bool reports) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  auto branch = scf::IfOp::create(b, op->getResultTypes(), condition,
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  op->replaceAllUsesWith(branch.getResults());
  b.setInsertionPointToEnd(branch.thenBlock());
  op->moveBefore(scf::YieldOp::create(b, op->getResults()));

  b.setInsertionPointToEnd(branch.elseBlock());
  if (reports)
    cf::AssertOp::create(b, arith::ConstantIntOp::create(b, 0, 1),
                         "an index or a divisor is out of range");
  scf::YieldOp::create(
      b, llvm::map_to_vector(op->getResultTypes(), [&](Type type) -> Value {
        return arith::ConstantOp::create(b, b.getZeroAttr(type));
      }));
}

/// Moves `slice` to the start of its source unless `isValid`, for the sake of
/// accesses that lie outside its region, and so have no guard.
static void moveInside(memref::SubViewOp slice, Value isValid) {
  ImplicitLocOpBuilder b(slice.getLoc(), slice);
  Value zero = arith::ConstantIndexOp::create(b, 0);
  auto keepIfValid = [&](const MutableOperandRange &operands, unsigned index,
                         Value otherwise) {
    operands[index].set(
        arith::SelectOp::create(b, isValid, operands[index].get(), otherwise));
  };
  for (unsigned index : llvm::seq<unsigned>(slice.getStrides().size()))
    keepIfValid(slice.getStridesMutable(), index, zero);

  unsigned index = 0;
  for (auto [offset, size, stride] :
       llvm::zip_equal(slice.getStaticOffsets(), slice.getMixedSizes(),
                       slice.getStaticStrides())) {
    if (ShapedType::isStatic(offset))
      continue;
    // A slice that runs backwards starts at its far end.
    int64_t back = ShapedType::isStatic(stride) && stride < 0 ? -stride : 0;
    OpFoldResult start = affine::makeComposedFoldedAffineApply(
        b, b.getLoc(), (b.getAffineSymbolExpr(0) - 1) * back, {size});
    keepIfValid(slice.getOffsetsMutable(), index++,
                getValueOrCreateConstantIndexOp(b, b.getLoc(), start));
  }
}

static bool canBeSkipped(Operation *op) {
  return (mayTrap(op) || !isMemoryEffectFree(op)) &&
         !op->hasTrait<OpTrait::IsTerminator>() &&
         llvm::all_of(op->getResultTypes(), [](Type type) {
           return type.isIntOrIndexOrFloat() || isa<VectorType>(type);
         });
}

/// Guards the ops of `region`, which is entered with assertions that hold if
/// `isValid`. Those of host code on sizes have gone to the shape function.
static void guardRegion(Region &region, Value isValid, bool isHostCode) {
  if (!isHostCode)
    for (Operation &op : region.getOps())
      if (!mayTrap(&op))
        assertSizes(&op);

  for (Operation *op :
       llvm::to_vector(llvm::make_pointer_range(region.getOps()))) {
    ImplicitLocOpBuilder b(op->getLoc(), op);
    if (auto assertion = dyn_cast<cf::AssertOp>(op)) {
      if (!isa<func::FuncOp>(region.getParentOp()))
        isValid = buildBoth(b, isValid, assertion.getArg());
      continue;
    }
    if (auto slice = dyn_cast<memref::SubViewOp>(op);
        slice && isValid && givesBuffers(region))
      moveInside(slice, isValid);

    bool isGuardedWhole = op->getNumRegions() == 0 ||
                          (op->getNumResults() == 0 && !isControlFlow(op));
    for (Region &nested : op->getRegions())
      guardRegion(nested, isGuardedWhole ? Value() : isValid,
                  isHostCode && isControlFlow(op));

    Value isSafe;
    if (isMarked(op))
      isSafe = buildIsInside(b, op);
    else if (isUncheckedDivision(op))
      isSafe = buildHasQuotient(b, op);
    if (isSafe)
      guard(op, buildBoth(b, isValid, isSafe), /*reports=*/true);
    else if (isValid && isGuardedWhole && canBeSkipped(op))
      guard(op, isValid, /*reports=*/false);
  }
}

namespace {
struct GuardAccessesPass
    : pooling::impl::GuardAccessesPassBase<GuardAccessesPass> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (isKernel(function))
      return;
    guardRegion(function.getBody(), /*isValid=*/Value(), /*isHostCode=*/true);
    function.walk([](Operation *op) { op->removeAttr(kNeedsGuardAttrName); });
    eraseDeadOps(function);
  }
};
} // namespace
