//===- DryRun.cpp - Control flow on sizes alone ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "DryRun.h"

#include "ControlFlow.h"

#include "pooling/Codegen/ABI/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;
using namespace mlir::pooling;

namespace {
class DryRunBuilder {
public:
  DryRunBuilder(Operation *root, ArrayRef<Value> slots,
                const DataDependence &dependence)
      : b(root->getLoc(), root), root(root), slots(slots),
        dependence(dependence) {}

  LogicalResult build();

private:
  bool isKnown(Value value) const { return !dependence.isData(value); }
  Value getCopy(Value value) const { return copies.lookupOrDefault(value); }
  /// Returns the operands for the copy of `point`, which is `op` or one of its
  /// terminators. Data is not forwarded, and `state` is.
  SmallVector<Value> getOperands(Operation *op, Operation *point) const;
  /// Maps the known ones of `values` to the first of `received`. The rest of
  /// those are the new `state`.
  void receive(ValueRange values, ValueRange received);

  void visit(Operation *op);
  void visitBody(Block &block);
  void copyControlFlow(Operation *op);
  void visitEachRegionOnce(Operation *op);
  void compute(Operation *op);
  void reserve(memref::ViewOp view);

  void check(Value condition, StringAttr message);
  Value buildAllChecksHold();

  ImplicitLocOpBuilder b;
  Operation *root;
  ArrayRef<Value> slots;
  const DataDependence &dependence;
  IRMapping copies;
  /// Forwarded through all control flow: for each slot, the size in bytes of
  /// its largest view so far, and then the number of the first failed check, or
  /// 0.
  SmallVector<Value> state;
  SmallVector<StringAttr> messages;
  LogicalResult status = success();
};
} // namespace

Value DryRunBuilder::buildAllChecksHold() {
  return b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::eq, state.back(),
                                       arith::ConstantIndexOp::create(b, 0));
}

void DryRunBuilder::check(Value condition, StringAttr message) {
  messages.push_back(message);
  Value number =
      arith::ConstantIndexOp::create(b, static_cast<int64_t>(messages.size()));
  Value failed =
      b.createOrFold<arith::SelectOp>(condition, state.back(), number);
  state.back() = b.createOrFold<arith::SelectOp>(buildAllChecksHold(), failed,
                                                 state.back());
}

void DryRunBuilder::reserve(memref::ViewOp view) {
  const Value *slot = llvm::find(slots, view.getSource());
  if (slot == slots.end())
    return;
  if (!llvm::all_of(view.getSizes(), [&](Value v) { return isKnown(v); })) {
    if (succeeded(status))
      status = emitError(view.getLoc(), "the size of this tensor does not "
                                        "follow from the sizes of the inputs");
    return;
  }
  Value bytes = arith::ConstantIndexOp::create(
      b, static_cast<int64_t>(DataLayout::closest(root).getTypeSize(
             view.getType().getElementType())));
  auto dynamicSize = view.getSizes().begin();
  for (int64_t size : view.getType().getShape())
    bytes = b.createOrFold<arith::MulIOp>(
        bytes, ShapedType::isDynamic(size)
                   ? getCopy(*dynamicSize++)
                   : arith::ConstantIndexOp::create(b, size));
  Value &largest = state[slot - slots.begin()];
  largest = b.createOrFold<arith::MaxUIOp>(largest, bytes);
}

void DryRunBuilder::compute(Operation *op) {
  if (isSpeculatable(op) || op->getNumResults() != 1) {
    b.clone(*op, copies);
    return;
  }
  // After a failed check, a division might trap.
  Type type = op->getResult(0).getType();
  auto guard = scf::IfOp::create(b, type, buildAllChecksHold(),
                                 /*withElseRegion=*/true);
  OpBuilder::InsertionGuard restore(b);
  b.setInsertionPointToStart(guard.thenBlock());
  scf::YieldOp::create(b, b.clone(*op, copies)->getResults());
  b.setInsertionPointToStart(guard.elseBlock());
  scf::YieldOp::create(
      b, arith::ConstantOp::create(b, b.getOneAttr(type)).getResult());
  copies.map(op->getResults(), guard.getResults());
}

SmallVector<Value> DryRunBuilder::getOperands(Operation *op,
                                              Operation *point) const {
  RegionBranchSuccessorMapping forwarding = getForwarding(op);
  SmallVector<Value> operands;
  for (OpOperand &operand : point->getOpOperands())
    if (!forwarding.contains(&operand) ||
        isKnown(forwarding.at(&operand).front()))
      operands.push_back(getCopy(operand.get()));
  // The regions of a branch have no arguments, and capture the state instead.
  if (point != op || isa<LoopLikeOpInterface>(op))
    operands.append(state);
  return operands;
}

void DryRunBuilder::receive(ValueRange values, ValueRange received) {
  auto next = received.begin();
  for (Value value : values)
    if (isKnown(value))
      copies.map(value, *next++);
  state.assign(next, received.end());
}

void DryRunBuilder::copyControlFlow(Operation *op) {
  auto getTypes = [&](ValueRange values) {
    SmallVector<Type> types;
    for (Value value : values)
      if (isKnown(value))
        types.push_back(value.getType());
    types.append(state.size(), b.getIndexType());
    return types;
  };
  Operation *dryRun =
      createLike(b, op, getOperands(op, op), getTypes(op->getResults()));
  SmallVector<Value> before = state;
  for (auto [region, copy] :
       llvm::zip_equal(op->getRegions(), dryRun->getRegions())) {
    Block *block = b.createBlock(&copy);
    state = before;
    if (region.empty()) {
      scf::YieldOp::create(b, state);
      continue;
    }
    if (isa<LoopLikeOpInterface>(op)) {
      for (Type type : getTypes(region.getArguments()))
        block->addArgument(type, op->getLoc());
      receive(region.getArguments(), block->getArguments());
    }
    visitBody(region.front());
    Operation *terminator = region.front().getTerminator();
    SmallVector<Value> operands = getOperands(op, terminator);
    // Stop at a failed check: with invalid sizes the loop might never end.
    if (isa<scf::ConditionOp>(terminator))
      operands[0] = arith::AndIOp::create(b, operands[0], buildAllChecksHold());
    createLike(b, terminator, operands, /*resultTypes=*/{});
  }
  b.setInsertionPointAfter(dryRun);
  receive(op->getResults(), dryRun->getResults());
}

void DryRunBuilder::visitEachRegionOnce(Operation *op) {
  RegionBranchSuccessorMapping forwarding = getForwarding(op);
  // The first size to reach a successor input defines it. Others must equal it.
  auto forward = [&](Operation *point) {
    for (OpOperand &operand : point->getOpOperands()) {
      SmallVector<Value> inputs = forwarding.lookup(&operand);
      if (inputs.empty() || !isKnown(inputs.front()))
        continue;
      Value size = getCopy(operand.get());
      if (Value first = copies.lookupOrNull(inputs.front()))
        check(b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::eq, size,
                                            first),
              b.getStringAttr("the size of a tensor from " +
                              op->getName().getStringRef() +
                              " would depend on data"));
      else
        copies.map(inputs, SmallVector<Value>(inputs.size(), size));
    }
  };
  forward(op);
  for (Operation *terminator : getTerminators(op)) {
    visitBody(*terminator->getBlock());
    forward(terminator);
  }
}

void DryRunBuilder::visitBody(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(block.without_terminator()))
    visit(&op);
}

/// Whether the control flow `op` yields a size, allocates, or asserts something
/// that the dry run can check.
static bool affectsSizes(Operation *op, const DataDependence &dependence) {
  bool affects = llvm::any_of(op->getResults(), [&](Value result) {
    return !dependence.isData(result);
  });
  walkThroughControlFlow(op, [&](Operation *nested) {
    auto assertion = dyn_cast<cf::AssertOp>(nested);
    affects |= assertion ? !dependence.isControlledByData(op) &&
                               !dependence.isData(assertion.getArg())
                         : isa<memref::ViewOp>(nested);
  });
  return affects;
}

void DryRunBuilder::visit(Operation *op) {
  b.setLoc(op->getLoc());
  if (isControlFlow(op)) {
    if (affectsSizes(op, dependence))
      dependence.isControlledByData(op) ? visitEachRegionOnce(op)
                                        : copyControlFlow(op);
  } else if (auto view = dyn_cast<memref::ViewOp>(op)) {
    reserve(view);
  } else if (auto assertion = dyn_cast<cf::AssertOp>(op)) {
    if (isKnown(assertion.getArg())) {
      check(getCopy(assertion.getArg()), assertion.getMsgAttr());
      assertion.erase();
    }
  } else if (op->getNumResults() != 0 && isKnown(op->getResult(0))) {
    compute(op);
  }
}

/// Moves `op`, and the transitive users that it would no longer dominate, to
/// just before `root`.
static void sinkWithUsers(Operation *op, Operation *root) {
  op->moveBefore(root);
  for (Operation *user : op->getUsers())
    if (user->getBlock() == op->getBlock() && user->isBeforeInBlock(op))
      sinkWithUsers(user, root);
}

LogicalResult DryRunBuilder::build() {
  state.assign(slots.size() + 1, arith::ConstantIndexOp::create(b, 0));
  // A loop's initial values need their slots even if it has no iteration.
  for (Value slot : slots)
    for (Operation *view : slot.getUsers())
      if (view->getBlock() == root->getBlock() && view->isBeforeInBlock(root))
        visit(view);
  visit(root);
  for (auto [index, message] : llvm::enumerate(messages)) {
    Value number =
        arith::ConstantIndexOp::create(b, static_cast<int64_t>(index) + 1);
    cf::AssertOp::create(b,
                         b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::ne,
                                                       state.back(), number),
                         message);
  }
  for (auto [slot, bytes] : llvm::zip_first(slots, state)) {
    slot.getDefiningOp()->setOperand(0, bytes);
    sinkWithUsers(slot.getDefiningOp(), root);
  }
  for (Value result : root->getResults())
    if (isKnown(result))
      result.replaceAllUsesWith(getCopy(result));
  return status;
}

LogicalResult pooling::buildDryRun(Operation *op, ArrayRef<Value> slots,
                                   const DataDependence &dependence) {
  return DryRunBuilder(op, slots, dependence).build();
}
