//===- GuardAccesses.cpp - Skip and report what data would make fault -----===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ControlFlow.h"

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/ABI/Passes.h"
#include "pooling/Codegen/ABI/Utils.h"
#include "pooling/Codegen/Standalone/Passes.h"
#include "pooling/Codegen/Support/Faults.h"
#include "pooling/Codegen/Support/SizeAssertions.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_GUARDACCESSESPASS
#include "pooling/Codegen/Standalone/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

// In this file, a null condition is one that always holds.

static Value buildBoth(ImplicitLocOpBuilder &b, Value lhs, Value rhs) {
  if (!rhs || rhs == lhs || matchPattern(rhs, m_One()))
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

static bool canBeSkipped(Operation *op) {
  return (mayTrap(op) || !isMemoryEffectFree(op)) &&
         !op->hasTrait<OpTrait::IsTerminator>() &&
         llvm::all_of(op->getResultTypes(), [](Type type) {
           return type.isIntOrIndexOrFloat() || isa<VectorType>(type);
         });
}

/// Whether `op` is a view that leaves its source if an assertion has failed.
static bool reliesOnAssertions(Operation *op) {
  auto cast = dyn_cast<memref::CastOp>(op);
  return cast ? !memref::CastOp::canFoldIntoConsumerOp(cast)
              : isa<memref::ExpandShapeOp, memref::SubViewOp>(op);
}

namespace {
class Guarder {
public:
  /// Guards the ops of `region`, which is entered with assertions that hold if
  /// `isValid`. Those of host code have been made already.
  void guardRegion(Region &region, Value isValid, bool isHostCode);

private:
  void guardOp(Operation *op, Value isValid, bool isHostCode);
  /// Builds whether all buffers among `values` may be accessed.
  Value buildAreUsable(ImplicitLocOpBuilder &b, ValueRange values) const;
  /// Makes `branch` also give whether the buffers that it gives are usable.
  void passOnUsability(Operation *branch);
  /// Results are copied out with no guard, so this returns usable copies.
  void copyUnusableResults(func::ReturnOp op);

  /// When each view may be accessed. It can outlive its assertion's region.
  DenseMap<Value, Value> usability;
};
} // namespace

Value Guarder::buildAreUsable(ImplicitLocOpBuilder &b,
                              ValueRange values) const {
  Value areUsable;
  for (Value value : values)
    areUsable = buildBoth(b, areUsable, usability.lookup(value));
  return areUsable;
}

void Guarder::passOnUsability(Operation *branch) {
  SmallVector<Operation *, 2> yields = getFlows(branch).front().senders;
  if (llvm::none_of(yields, [&](Operation *yield) {
        return llvm::any_of(yield->getOperands(), [&](Value value) {
          return usability.contains(value);
        });
      }))
    return;
  for (Operation *yield : yields) {
    ImplicitLocOpBuilder b(yield->getLoc(), yield);
    Value areUsable = buildAreUsable(b, yield->getOperands());
    yield->insertOperands(yield->getNumOperands(),
                          areUsable ? areUsable
                                    : arith::ConstantIntOp::create(b, 1, 1));
  }
  OpBuilder builder(branch);
  ResultRange results =
      moveRegionsToLike(builder, branch, yields.front()->getOperandTypes())
          ->getResults();
  branch->replaceAllUsesWith(results.drop_back());
  branch->erase();
  for (Value result : results)
    if (isa<MemRefType>(result.getType()))
      usability[result] = results.back();
}

void Guarder::copyUnusableResults(func::ReturnOp op) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  for (OpOperand &result : op->getOpOperands()) {
    Value buffer = result.get(), isUsable = usability.lookup(buffer);
    if (!isUsable)
      continue;
    result.set(
        memref::AllocOp::create(b, memref::getMixedSizes(b, b.getLoc(), buffer),
                                getElementTypeOrSelf(buffer)));
    guard(memref::CopyOp::create(b, buffer, result.get()), isUsable,
          /*reports=*/false);
  }
}

void Guarder::guardOp(Operation *op, Value isValid, bool isHostCode) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  bool isGuardedWhole = op->getNumRegions() == 0 ||
                        (op->getNumResults() == 0 && !isControlFlow(op));
  SetVector<Value> used(llvm::from_range, op->getOperands());
  if (isGuardedWhole && !usability.empty())
    getUsedValuesDefinedAbove(op->getRegions(), used);
  Value isUsable = buildAreUsable(b, used.getArrayRef());
  isValid = buildBoth(b, isValid, isUsable);

  for (Region &nested : op->getRegions()) {
    if (isGuardedWhole)
      Guarder().guardRegion(nested, Value(), /*isHostCode=*/false);
    else
      guardRegion(nested, isValid, isHostCode && isControlFlow(op));
  }
  if (Value condition = reliesOnAssertions(op) ? isValid : isUsable)
    for (Value result : op->getResults())
      if (isa<MemRefType>(result.getType()))
        usability[result] = condition;
  if (isa<scf::IfOp, scf::IndexSwitchOp>(op))
    return passOnUsability(op);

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

void Guarder::guardRegion(Region &region, Value isValid, bool isHostCode) {
  if (!isHostCode)
    for (Operation &op : region.getOps())
      if (!mayTrap(&op))
        assertSizes(&op);

  for (Operation *op :
       llvm::to_vector(llvm::make_pointer_range(region.getOps()))) {
    ImplicitLocOpBuilder b(op->getLoc(), op);
    if (auto assertion = dyn_cast<cf::AssertOp>(op)) {
      // Those at the top of the function go to the shape function.
      if (!isa<func::FuncOp>(region.getParentOp()))
        isValid = buildBoth(b, isValid, assertion.getArg());
    } else if (auto results = dyn_cast<func::ReturnOp>(op)) {
      copyUnusableResults(results);
    } else {
      guardOp(op, isValid, isHostCode);
    }
  }
}

namespace {
struct GuardAccessesPass
    : pooling::impl::GuardAccessesPassBase<GuardAccessesPass> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (isKernel(function))
      return;
    Guarder().guardRegion(function.getBody(), /*isValid=*/Value(),
                          /*isHostCode=*/true);
    function.walk([](Operation *op) { op->removeAttr(kNeedsGuardAttrName); });
    eraseDeadOps(function);
  }
};
} // namespace
