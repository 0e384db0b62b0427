//===- ControlFlow.cpp - Rewriting structured control flow ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ControlFlow.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::pooling;

SmallVector<Operation *, 2> pooling::getTerminators(Operation *op) {
  SmallVector<Operation *, 2> terminators;
  for (RegionBranchPoint point :
       cast<RegionBranchOpInterface>(op).getAllRegionBranchPoints())
    if (!point.isParent())
      terminators.push_back(point.getTerminatorPredecessorOrNull());
  return terminators;
}

static SmallVector<Operation *> getBranchPoints(Operation *op) {
  SmallVector<Operation *> points = {op};
  points.append(getTerminators(op));
  return points;
}

RegionBranchSuccessorMapping pooling::getForwarding(Operation *op) {
  RegionBranchSuccessorMapping forwarding;
  cast<RegionBranchOpInterface>(op).getSuccessorOperandInputMapping(forwarding);
  return forwarding;
}

SmallVector<Value> pooling::getControlOperands(Operation *op) {
  RegionBranchSuccessorMapping forwarding = getForwarding(op);
  SmallVector<Value> operands;
  for (Operation *point : getBranchPoints(op))
    for (OpOperand &operand : point->getOpOperands())
      if (!forwarding.contains(&operand))
        operands.push_back(operand.get());
  return operands;
}

Operation *pooling::createLike(OpBuilder &builder, Operation *op,
                               ValueRange operands, TypeRange resultTypes) {
  OperationState state(op->getLoc(), op->getName(), operands, resultTypes,
                       op->getAttrDictionary().getValue());
  for (unsigned i = 0; i < op->getNumRegions(); ++i)
    state.addRegion();
  return builder.create(state);
}

Operation *pooling::moveRegionsToLike(OpBuilder &builder, Operation *op,
                                      TypeRange resultTypes) {
  Operation *like = createLike(builder, op, op->getOperands(), resultTypes);
  for (auto [to, from] : llvm::zip_equal(like->getRegions(), op->getRegions()))
    to.takeBody(from);
  return like;
}

void pooling::replaceByBranch(arith::SelectOp select) {
  auto yield = [](Value value) {
    return [=](OpBuilder &builder, Location loc) {
      scf::YieldOp::create(builder, loc, value);
    };
  };
  IRRewriter rewriter(select);
  rewriter.replaceOpWithNewOp<scf::IfOp>(select, select.getCondition(),
                                         yield(select.getTrueValue()),
                                         yield(select.getFalseValue()));
}

Operation *ForwardedValueConverter::convert(Operation *op) const {
  RegionBranchSuccessorMapping forwarding = getForwarding(op);
  DenseSet<Value> inputs;
  for (const auto &[operand, receivers] : forwarding)
    inputs.insert_range(receivers);
  ImplicitLocOpBuilder b(op->getLoc(), op);

  // Block arguments go first, so that `split` sees what replaces them.
  for (Region &region : op->getRegions()) {
    for (BlockArgument argument : llvm::to_vector(region.getArguments())) {
      if (!inputs.contains(argument))
        continue;
      SmallVector<Value> parts;
      for (Type type : getPartTypes(argument.getType()))
        parts.push_back(region.addArgument(type, argument.getLoc()));
      b.setInsertionPointToStart(&region.front());
      argument.replaceAllUsesWith(join(b, argument, parts));
    }
  }

  // In `scf`, the forwarded operands come last.
  for (Operation *point : getBranchPoints(op)) {
    SmallVector<Value> receivers;
    for (OpOperand &operand : point->getOpOperands())
      if (forwarding.contains(&operand))
        receivers.push_back(forwarding.at(&operand).front());
    OperandRange forwarded = point->getOperands().take_back(receivers.size());
    b.setInsertionPoint(point);
    point->setOperands(point->getNumOperands() - forwarded.size(),
                       forwarded.size(), split(b, forwarded, receivers));
  }

  SmallVector<Type> types;
  for (Type type : op->getResultTypes())
    types.append(getPartTypes(type));
  b.setInsertionPoint(op);
  Operation *converted = moveRegionsToLike(b, op, types);
  ValueRange parts = converted->getResults();
  for (Value result : op->getResults()) {
    size_t count = getPartTypes(result.getType()).size();
    result.replaceAllUsesWith(join(b, result, parts.take_front(count)));
    parts = parts.drop_front(count);
  }

  for (Region &region : converted->getRegions())
    for (Block &block : region)
      block.eraseArguments(
          [&](BlockArgument argument) { return inputs.contains(argument); });
  op->erase();
  return converted;
}
