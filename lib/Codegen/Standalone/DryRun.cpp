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

//===----------------------------------------------------------------------===//
// DataDependence
//===----------------------------------------------------------------------===//

static bool isScalarArithmetic(Operation *op) {
  return op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         llvm::all_of(op->getResultTypes(),
                      [](Type type) { return type.isIntOrIndexOrFloat(); });
}

DataDependence::DataDependence(func::FuncOp function,
                               const DenseSet<Value> &carriedSizes)
    : carriedSizes(carriedSizes) {
  values.insert_range(function.getArguments());
  walkThroughControlFlow(function, [&](Operation *op) {
    if (!isControlFlow(op) && !isScalarArithmetic(op))
      values.insert_range(op->getResults());
  });
  // The set grows as it is read.
  for (size_t next = 0; next < values.size();)
    for (OpOperand &use : values[next++].getUses())
      propagate(use);
}

void DataDependence::propagate(OpOperand &use) {
  Operation *user = use.getOwner();
  if (auto size = dyn_cast<memref::DimOp>(user);
      size && size.getConstantIndex() &&
      isa<func::FuncOp>(size.getSource().getParentRegion()->getParentOp()))
    return;
  Operation *op =
      user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user;
  if (!isControlFlow(op))
    return values.insert_range(user->getResults());

  SmallVector<Flow, 2> flows = getFlows(op);
  size_t fromEnd = user->getNumOperands() - use.getOperandNumber();
  for (const Flow &flow : flows)
    if (llvm::is_contained(flow.senders, user) && fromEnd <= flow.size)
      return values.insert_range(flow.getReceivers(op, flow.size - fromEnd));

  // The operand is a bound or a condition.
  steered.insert(op);
  SmallVector<Value> passed(op->getResults());
  for (Region &region : op->getRegions())
    llvm::append_range(passed, region.getArguments());
  for (Value value : passed)
    if (!carriedSizes.contains(value))
      values.insert(value);
}

/// Appends what `value`, which the control flow `op` defines, follows from: the
/// operands sent to it, and the bounds or the condition.
static void appendSources(Operation *op, Value value,
                          SmallVectorImpl<Value> &sources) {
  for (const Flow &flow : getFlows(op)) {
    for (Operation *sender : flow.senders) {
      llvm::append_range(sources, sender->getOperands().drop_back(flow.size));
      for (auto [index, sent] : llvm::enumerate(flow.getSent(sender))) {
        SmallVector<Value, 2> receivers = flow.getReceivers(op, index);
        if (!llvm::is_contained(receivers, value))
          continue;
        sources.push_back(sent.get());
        // The twin passes a value to all its receivers or to none.
        sources.append(receivers);
      }
    }
  }
  if (!isa<LoopLikeOpInterface>(op))
    sources.push_back(op->getOperand(0));
}

DenseSet<Value> DataDependence::getKnownSources(ArrayRef<Value> results) const {
  DenseSet<Value> sources;
  SmallVector<Value> pending(results);
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    if (onData(value) || !sources.insert(value).second)
      continue;
    Operation *op = value.getDefiningOp();
    if (!op)
      op = value.getParentRegion()->getParentOp();
    if (isControlFlow(op))
      appendSources(op, value, pending);
    else
      llvm::append_range(pending, op->getOperands());
  }
  return sources;
}

//===----------------------------------------------------------------------===//
// The twin
//===----------------------------------------------------------------------===//

namespace {
class DryRunBuilder {
public:
  DryRunBuilder(Operation *root, ArrayRef<Value> slots,
                const DataDependence &dependence)
      : b(root->getLoc(), root), root(root), slots(slots),
        dependence(dependence) {}

  LogicalResult build();

private:
  bool isKnown(Value value) const { return !dependence.onData(value); }
  Value getTwin(Value value) const { return twins.lookupOrDefault(value); }
  /// Returns the twins of the operands of `sender` that the twin of `op` needs.
  SmallVector<Value> getOperands(Operation *op, Operation *sender) const;
  /// Pairs the known ones of `values` with `copies`, of which the rest are the
  /// new state.
  void receive(ValueRange values, ValueRange copies);

  void visit(Operation *op);
  void visitBody(Block &block);
  void followSteps(Operation *op);
  void visitEachRegionOnce(Operation *op);
  void compute(Operation *op);
  void reserve(memref::ViewOp view);

  void check(Value condition, StringAttr message);
  Value buildAllChecksHold();

  ImplicitLocOpBuilder b;
  Operation *root;
  ArrayRef<Value> slots;
  const DataDependence &dependence;
  IRMapping twins;
  /// What every loop and branch of the twin passes on: the most bytes of each
  /// slot so far, and last the number of the first failed check, or 0.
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
                   ? getTwin(*dynamicSize++)
                   : arith::ConstantIndexOp::create(b, size));
  Value &most = state[slot - slots.begin()];
  most = b.createOrFold<arith::MaxUIOp>(most, bytes);
}

void DryRunBuilder::compute(Operation *op) {
  if (isSpeculatable(op) || op->getNumResults() != 1) {
    b.clone(*op, twins);
    return;
  }
  // The check that has failed may be the one that guards this division.
  Type type = op->getResult(0).getType();
  auto guard = scf::IfOp::create(b, type, buildAllChecksHold(),
                                 /*withElseRegion=*/true);
  OpBuilder::InsertionGuard restore(b);
  b.setInsertionPointToStart(guard.thenBlock());
  scf::YieldOp::create(b, b.clone(*op, twins)->getResults());
  b.setInsertionPointToStart(guard.elseBlock());
  scf::YieldOp::create(
      b, arith::ConstantOp::create(b, b.getOneAttr(type)).getResult());
  twins.map(op->getResults(), guard.getResults());
}

SmallVector<Value> DryRunBuilder::getOperands(Operation *op,
                                              Operation *sender) const {
  SmallVector<Value> operands = llvm::map_to_vector(
      sender->getOperands(), [&](Value value) { return getTwin(value); });
  for (const Flow &flow : getFlows(op)) {
    if (!llvm::is_contained(flow.senders, sender))
      continue;
    operands.pop_back_n(flow.size);
    for (auto [index, sent] : llvm::enumerate(flow.getSent(sender)))
      if (isKnown(flow.getReceivers(op, index).front()))
        operands.push_back(getTwin(sent.get()));
    operands.append(state);
  }
  return operands;
}

void DryRunBuilder::receive(ValueRange values, ValueRange copies) {
  auto copy = copies.begin();
  for (Value value : values)
    if (isKnown(value))
      twins.map(value, *copy++);
  state.assign(copy, copies.end());
}

void DryRunBuilder::followSteps(Operation *op) {
  auto getTypes = [&](ValueRange values) {
    SmallVector<Type> types;
    for (Value value : values)
      if (isKnown(value))
        types.push_back(value.getType());
    types.append(state.size(), b.getIndexType());
    return types;
  };
  Operation *twin =
      createLike(b, op, getOperands(op, op), getTypes(op->getResults()));
  SmallVector<Value> before = state;
  for (auto [region, copy] :
       llvm::zip_equal(op->getRegions(), twin->getRegions())) {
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
    // With sizes that do not fit, the loop might never end.
    if (isa<scf::ConditionOp>(terminator))
      operands[0] = arith::AndIOp::create(b, operands[0], buildAllChecksHold());
    createLike(b, terminator, operands, /*resultTypes=*/{});
  }
  b.setInsertionPointAfter(twin);
  receive(op->getResults(), twin->getResults());
}

void DryRunBuilder::visitEachRegionOnce(Operation *op) {
  auto send = [&](Operation *sender) {
    for (const Flow &flow : getFlows(op)) {
      if (!llvm::is_contained(flow.senders, sender))
        continue;
      for (auto [index, sent] : llvm::enumerate(flow.getSent(sender))) {
        SmallVector<Value, 2> receivers = flow.getReceivers(op, index);
        if (!isKnown(receivers.front()))
          continue;
        Value size = getTwin(sent.get());
        if (sender == flow.senders.front())
          twins.map(receivers, SmallVector<Value, 2>(receivers.size(), size));
        else
          check(b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::eq, size,
                                              getTwin(receivers.front())),
                b.getStringAttr("the size of a tensor from " +
                                op->getName().getStringRef() +
                                " would depend on data"));
      }
    }
  };
  send(op);
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      visitBody(block);
      send(block.getTerminator());
    }
  }
}

void DryRunBuilder::visitBody(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(block.without_terminator()))
    visit(&op);
}

/// Whether the twin has anything to learn from the control flow `op`.
static bool bearsOnSizes(Operation *op, const DataDependence &dependence) {
  bool bears = llvm::any_of(op->getResults(), [&](Value result) {
    return !dependence.onData(result);
  });
  walkThroughControlFlow(op, [&](Operation *nested) {
    auto assertion = dyn_cast<cf::AssertOp>(nested);
    bears |= assertion ? !dependence.steersByData(op) &&
                             !dependence.onData(assertion.getArg())
                       : isa<memref::ViewOp>(nested);
  });
  return bears;
}

void DryRunBuilder::visit(Operation *op) {
  b.setLoc(op->getLoc());
  if (isControlFlow(op)) {
    if (bearsOnSizes(op, dependence))
      dependence.steersByData(op) ? visitEachRegionOnce(op) : followSteps(op);
  } else if (auto view = dyn_cast<memref::ViewOp>(op)) {
    reserve(view);
  } else if (auto assertion = dyn_cast<cf::AssertOp>(op)) {
    if (isKnown(assertion.getArg())) {
      check(getTwin(assertion.getArg()), assertion.getMsgAttr());
      assertion.erase();
    }
  } else if (op->getNumResults() != 0 && isKnown(op->getResult(0))) {
    compute(op);
  }
}

/// Moves `op` to just before `root`, and so all users that would precede it.
static void sinkWithUsers(Operation *op, Operation *root) {
  op->moveBefore(root);
  for (Operation *user : op->getUsers())
    if (user->getBlock() == op->getBlock() && user->isBeforeInBlock(op))
      sinkWithUsers(user, root);
}

LogicalResult DryRunBuilder::build() {
  state.assign(slots.size() + 1, arith::ConstantIndexOp::create(b, 0));
  // A loop's first values take room even if it never runs.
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
      result.replaceAllUsesWith(getTwin(result));
  return status;
}

LogicalResult pooling::buildDryRun(Operation *op, ArrayRef<Value> slots,
                                   const DataDependence &dependence) {
  return DryRunBuilder(op, slots, dependence).build();
}
