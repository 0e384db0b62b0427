//===- Clamps.cpp - A ReLU or another clamp before a pool -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Clamps.h"

#include "../Match/Neighbours.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

/// Returns the value that `op` limits to one side of a constant, keeping NaN;
/// or null.
static Value matchClamp(Operation *op) {
  if (isa<arith::MaxSIOp, arith::MinSIOp>(op))
    return matchPattern(op->getOperand(1), m_Constant()) ? op->getOperand(0)
                                                         : Value();
  APFloat bound(0.0);
  if (!isa<arith::MaximumFOp, arith::MinimumFOp, arith::SelectOp>(op) ||
      !matchPattern(op->getOperands().back(), m_ConstantFloat(&bound)) ||
      bound.isNaN())
    return {};
  auto select = dyn_cast<arith::SelectOp>(op);
  if (!select)
    return op->getOperand(0);
  // This is how torch-mlir writes a ReLU.
  auto test = select.getCondition().getDefiningOp<arith::CmpFOp>();
  bool isClamp =
      test && test.getPredicate() == arith::CmpFPredicate::UGT &&
      llvm::equal(test.getOperands(), select.getOperands().drop_front());
  return isClamp ? select.getTrueValue() : Value();
}

static bool isOnlyReader(const Pool &pool) {
  SmallVector<OpOperand *> reads = getReads(pool.source);
  return reads.size() == 1 &&
         (!pool.isPadded() ||
          getReads(reads.front()->getOwner()->getResult(0)).size() == 1);
}

/// Whether each result is one of the valid taps, chosen in an order that a
/// clamp keeps.
static bool selectsValidTap(const Pool &pool) {
  const Combiner &combiner = *pool.combiner;
  auto hasNoEmptyWindow = [&](unsigned dim) {
    const WindowAxis &window = pool.dims[dim].window;
    return pool.canRepeatEdge(dim) || window.hasBorder() ||
           (window.low.is(0) && window.high.is(0) &&
            window.kernel.getConstant());
  };
  Attribute start;
  Value fill = pool.getFillValue(0);
  return (combiner.propagatesNaN() ||
          isa<arith::MaxSIOp, arith::MinSIOp>(combiner.op)) &&
         combiner.term == pool.tap && fill &&
         matchPattern(fill, m_Constant(&start)) && start == combiner.identity &&
         llvm::all_of(llvm::seq<unsigned>(pool.dims.size()), hasNoEmptyWindow);
}

/// Applies `clamp`, which limits `unclamped`, to the result of `reduction`.
static void clampResult(RewriterBase &rewriter, linalg::GenericOp reduction,
                        Operation *clamp, Value unclamped) {
  Value pooled = reduction.getResult(0);
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(pooled.getUses()));
  auto buildBody = [&](OpBuilder &builder, Location loc, ValueRange elements) {
    IRMapping copies;
    copies.map(unclamped, elements.front());
    if (auto select = dyn_cast<arith::SelectOp>(clamp))
      builder.clone(*select.getCondition().getDefiningOp(), copies);
    linalg::YieldOp::create(builder, loc,
                            builder.clone(*clamp, copies)->getResults());
  };
  rewriter.setInsertionPointAfter(reduction);
  auto after =
      linalg::MapOp::create(rewriter, clamp->getLoc(), pooled,
                            createEmptyLike(rewriter, pooled), buildBody);
  for (OpOperand *use : uses)
    use->set(after->getResult(0));
  generalize(after);
}

void pooling::cheapenClamps(RewriterBase &rewriter, const Pool &pool,
                            linalg::GenericOp prologue) {
  if (!pool.combiner || !isOnlyReader(pool))
    return;
  Value term = pool.combiner->term;
  if (auto widen = term.getDefiningOp<arith::ExtFOp>())
    term = widen.getIn();
  if (term != pool.tap)
    return;

  bool postpones = selectsValidTap(pool);
  OpOperand &yielded = prologue.getBody()->back().getOpOperand(0);
  for (Value value = yielded.get();;) {
    Operation *clamp = value.getDefiningOp();
    if (!clamp || clamp->getBlock() != prologue.getBody() ||
        !(value = matchClamp(clamp)))
      return;
    if (postpones) {
      yielded.set(value);
      clampResult(rewriter, pool.reduction, clamp, value);
    } else if (isa<arith::MaximumFOp, arith::MinimumFOp>(clamp)) {
      // A combiner cannot tell the sign of a zero, which x86 is slow to keep.
      clamp->setAttr("fastmath", rewriter.getAttr<arith::FastMathFlagsAttr>(
                                     arith::FastMathFlags::nsz));
    }
  }
}
