//===- GuardAccesses.cpp - Guard accesses and divisions at run time -------===//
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
#include "mlir/Dialect/Complex/IR/Complex.h"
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

/// Builds the condition that the load or store `op` is in bounds.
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

/// Whether `op` is a division that may trap, either in a linalg body or because
/// of an element of a tensor. The shape function checks divisions of sizes.
static bool isUncheckedDivision(Operation *op) {
  return mayTrap(op) && (op->getParentOfType<linalg::LinalgOp>() ||
                         dependsOn(op->getResult(0), [](Value value) {
                           return isMarked(value.getDefiningOp());
                         }));
}

static Value createZero(ImplicitLocOpBuilder &b, Type type) {
  auto complexType = dyn_cast<ComplexType>(type);
  if (!complexType)
    return arith::ConstantOp::create(b, b.getZeroAttr(type));
  Attribute zero = b.getZeroAttr(complexType.getElementType());
  return complex::ConstantOp::create(b, type, b.getArrayAttr({zero, zero}));
}

/// Makes `op` run only if `condition` holds, and yield zeros otherwise. With
/// `reports`, the call then returns the status of a bad index.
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
      b, llvm::map_to_vector(op->getResultTypes(),
                             [&](Type type) { return createZero(b, type); }));
}

static bool canBeSkipped(Operation *op) {
  return (mayTrap(op) || !isMemoryEffectFree(op)) &&
         !op->hasTrait<OpTrait::IsTerminator>() &&
         llvm::all_of(op->getResultTypes(), [](Type type) {
           return type.isIntOrIndexOrFloat() || isa<VectorType>(type);
         });
}

/// Whether `op` is a view that may be out of bounds if an assertion has failed.
static bool reliesOnAssertions(Operation *op) {
  auto cast = dyn_cast<memref::CastOp>(op);
  return cast ? !memref::CastOp::canFoldIntoConsumerOp(cast)
              : isa<memref::ExpandShapeOp, memref::SubViewOp>(op);
}

namespace {
class Guarder {
public:
  /// Guards the ops of `region`. `isValid` is the conjunction of the assertions
  /// that dominate it. `isAsserted` says whether `pooling-assert-sizes` has
  /// covered the region, which it does for all that lie only in control flow.
  void guardRegion(Region &region, Value isValid, bool isAsserted);

private:
  void guardOp(Operation *op, Value isValid, bool isAsserted);
  /// Builds the condition that all buffers among `values` are in bounds.
  Value buildAreUsable(ImplicitLocOpBuilder &b, ValueRange values) const;
  /// Adds an `i1` result to `branch`: whether the buffers it yields are usable.
  void passOnUsability(Operation *branch);
  /// The calling convention copies results to the outputs without a guard. So
  /// this replaces each result that may be out of bounds by a guarded copy.
  void copyUnusableResults(func::ReturnOp op);

  /// For each view, the condition under which it is in bounds, or usable. A
  /// view can be yielded out of the region that holds its assertion.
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
  SmallVector<Operation *, 2> yields = getTerminators(branch);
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

void Guarder::guardOp(Operation *op, Value isValid, bool isAsserted) {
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
      Guarder().guardRegion(nested, Value(), /*isAsserted=*/false);
    else
      guardRegion(nested, isValid, isAsserted && isControlFlow(op));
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

void Guarder::guardRegion(Region &region, Value isValid, bool isAsserted) {
  if (!isAsserted)
    for (Operation &op : region.getOps())
      if (!mayTrap(&op))
        assertSizes(&op);

  for (Operation *op :
       llvm::to_vector(llvm::make_pointer_range(region.getOps()))) {
    ImplicitLocOpBuilder b(op->getLoc(), op);
    if (auto assertion = dyn_cast<cf::AssertOp>(op)) {
      // The shape function checks top-level assertions before the call.
      if (!isa<func::FuncOp>(region.getParentOp()))
        isValid = buildBoth(b, isValid, assertion.getArg());
    } else if (auto results = dyn_cast<func::ReturnOp>(op)) {
      copyUnusableResults(results);
    } else {
      guardOp(op, isValid, isAsserted);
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
                          /*isAsserted=*/true);
    function.walk([](Operation *op) { op->removeAttr(kNeedsGuardAttrName); });
    eraseDeadOps(function);
  }
};
} // namespace
