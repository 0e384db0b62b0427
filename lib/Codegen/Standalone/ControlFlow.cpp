//===- ControlFlow.cpp - Loops and branches around kernels ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ControlFlow.h"

#include "pooling/Codegen/ABI/Utils.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::pooling;

SmallVector<Value, 2> Flow::getReceivers(Operation *op, size_t index) const {
  SmallVector<Value, 2> receivers;
  if (block)
    receivers.push_back(block->getArguments().take_back(size)[index]);
  if (givesResults)
    receivers.push_back(op->getResult(index));
  return receivers;
}

SmallVector<Flow, 2> pooling::getFlows(Operation *op) {
  size_t numResults = op->getNumResults();
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return {{numResults,
             {op, loop.getBody()->getTerminator()},
             loop.getBody(),
             /*givesResults=*/true}};
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return {{op->getNumOperands(),
             {op, loop.getYieldOp()},
             loop.getBeforeBody(),
             /*givesResults=*/false},
            {numResults,
             {loop.getConditionOp()},
             loop.getAfterBody(),
             /*givesResults=*/true}};
  Flow flow{numResults, {}, /*block=*/nullptr, /*givesResults=*/true};
  for (Region &region : op->getRegions())
    if (!region.empty())
      flow.senders.push_back(region.front().getTerminator());
  return {flow};
}

bool pooling::isIrregular(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  return buffer &&
         !(buffer.hasStaticShape() && buffer.getLayout().isIdentity());
}

bool pooling::needsOwnBuffers(Operation *op) {
  bool needs = allocates(op) || llvm::any_of(op->getResultTypes(), isIrregular);
  walkThroughControlFlow(op, [&](Operation *nested) {
    needs |= nested->hasTrait<OpTrait::IsTerminator>() &&
             llvm::any_of(nested->getOperandTypes(), isIrregular);
  });
  return needs;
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
