//===- Neighbourhood.cpp - The ops that can join a pool -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Neighbourhood.h"

#include "../Match/Neighbours.h"

#include "pooling/Codegen/Dialect/Codegen.h"

using namespace mlir;
using namespace mlir::pooling;

static bool keepsOrder(AffineMap map) {
  SmallVector<unsigned> loops;
  for (AffineExpr expr : map.getResults())
    if (auto loop = dyn_cast<AffineDimExpr>(expr))
      loops.push_back(loop.getPosition());
  return map.isProjectedPermutation(/*allowZeroInResults=*/true) &&
         llvm::is_sorted(loops);
}

AffineMap pooling::getResultMap(linalg::LinalgOp op) {
  return op.getMatchingIndexingMap(op.getDpsInitOperand(0));
}

bool pooling::isPointwise(Operation *op) {
  auto linalgOp = dyn_cast_if_present<linalg::LinalgOp>(op);
  if (!linalgOp || !linalgOp.hasPureTensorSemantics() ||
      linalgOp.getNumReductionLoops() != 0 || op->getNumResults() == 0 ||
      !getResultMap(linalgOp).isPermutation())
    return false;
  AffineMap loops = inversePermutation(getResultMap(linalgOp));
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
    AffineMap map = linalgOp.getMatchingIndexingMap(&operand);
    return linalgOp.isDpsInit(&operand) ? map == getResultMap(linalgOp)
                                        : keepsOrder(map.compose(loops));
  });
}

using OpSet = SetVector<Operation *>;

/// Adds to `found` the pointwise ops that follow from `op` in its block.
static void addDescendants(Operation *op, OpSet &found) {
  SmallVector<Operation *> open{op};
  while (!open.empty())
    for (Value result : open.pop_back_val()->getResults())
      for (OpOperand *read : getReads(result))
        if (Operation *reader = read->getOwner();
            reader->getBlock() == op->getBlock() && isPointwise(reader) &&
            found.insert(reader))
          open.push_back(reader);
}

static bool isBroadcast(Operation *op) {
  return op->getNumResults() == 1 &&
         llvm::hasSingleElement(op->getRegion(0).front());
}

SmallVector<linalg::LinalgOp> pooling::findNeighbourhood(Operation *root,
                                                         ArrayRef<Pool> pools) {
  OpSet found, sources;
  for (const Pool &pool : pools) {
    addDescendants(pool.reduction, found);
    Operation *producer = skipCasts(pool.source).getDefiningOp();
    if (producer && producer->getBlock() == pool.reduction->getBlock())
      sources.insert(producer);
  }

  // From the last op to the first, so that all readers of an op are known.
  SmallVector<linalg::LinalgOp> neighbours;
  SmallVector<linalg::LinalgOp> all;
  root->walk([&](linalg::LinalgOp op) { all.push_back(op); });
  for (linalg::LinalgOp op : llvm::reverse(all)) {
    auto isTaken = [&](OpOperand &use) {
      return (found.contains(use.getOwner()) &&
              use.getOwner()->getBlock() == op->getBlock()) ||
             (sources.contains(op) && mayBeReadByPool(&use));
    };
    // A group has its final form.
    if (op->hasAttr(getGroupAttrName()))
      continue;
    if (found.contains(op)) {
      neighbours.push_back(op);
      continue;
    }
    if (!isPointwise(op) || isa<linalg::FillOp>(op))
      continue;
    SmallVector<OpOperand *> reads;
    for (Value result : op->getResults())
      reads.append(getReads(result));
    auto numTaken = static_cast<size_t>(
        llvm::count_if(llvm::make_pointee_range(reads), isTaken));
    if (numTaken == 0 ||
        (numTaken < reads.size() && (!isBroadcast(op) || sources.contains(op))))
      continue;
    if (numTaken < reads.size()) {
      Operation *copy = OpBuilder(op).clone(*op);
      op->getResult(0).replaceUsesWithIf(copy->getResult(0), isTaken);
      op = cast<linalg::LinalgOp>(copy);
    }
    found.insert(op);
    neighbours.push_back(op);
  }
  std::reverse(neighbours.begin(), neighbours.end());
  return neighbours;
}
