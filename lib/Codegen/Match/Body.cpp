//===- Body.cpp - Questions about the body of a generic -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Body.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling;

Dependences pooling::getDependences(linalg::GenericOp op, Value value,
                                    Value tap) {
  Dependences result{llvm::SmallBitVector(op.getNumLoops())};
  SetVector<Value> worklist;
  worklist.insert(value);
  for (size_t i = 0; i < worklist.size(); ++i) {
    Value next = worklist[i];
    if (next == tap)
      continue;
    if (!op.getRegion().isAncestor(next.getParentRegion())) {
      result.onData |= !matchPattern(next, m_Constant());
      continue;
    }
    if (auto argument = dyn_cast<BlockArgument>(next)) {
      OpOperand *operand = op.getMatchingOpOperand(argument);
      AffineMap map = op.getMatchingIndexingMap(operand);
      for (unsigned loop = 0; loop < op.getNumLoops(); ++loop)
        if (map.isFunctionOfDim(loop))
          result.loops.set(loop);
      result.onAccumulator |= op.isDpsInit(operand);
      result.onData |= !matchPattern(operand->get(), m_Constant());
      result.onMoreThanTap = true;
    } else if (auto index = next.getDefiningOp<linalg::IndexOp>()) {
      result.loops.set(index.getDim());
      result.onMoreThanTap = true;
    } else {
      next.getDefiningOp()->walk([&](Operation *nested) {
        worklist.insert_range(nested->getOperands());
      });
    }
  }
  return result;
}

bool pooling::hasPlainOperands(linalg::GenericOp op, Value tap) {
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
    return op.getMatchingBlockArgument(&operand) == tap ||
           op.getMatchingBlockArgument(&operand).use_empty() ||
           op.getMatchingIndexingMap(&operand).isProjectedPermutation(
               /*allowZeroInResults=*/true);
  });
}

bool pooling::hasByteSizedElements(linalg::GenericOp op) {
  return llvm::all_of(op.getBody()->getArgumentTypes(), [](Type type) {
    return type.isIndex() ||
           (type.isIntOrFloat() && type.getIntOrFloatBitWidth() % 8 == 0);
  });
}

static bool hasScalarResults(Operation *op) {
  return llvm::all_of(op->getResultTypes(),
                      [](Type type) { return type.isIntOrIndexOrFloat(); });
}

Operation *pooling::findUnvectorizableOp(Block &block, bool isSpeculated) {
  for (Operation &op : block.without_terminator()) {
    if (!hasScalarResults(&op))
      return &op;
    if (isa<linalg::IndexOp, tensor::ExtractOp, arith::ConstantOp>(op) ||
        isSignCast(&op))
      continue;
    // Both sides of a branch are computed, and one is selected.
    if (isa<scf::IfOp>(op)) {
      for (Region &region : op.getRegions())
        for (Block &side : region)
          if (Operation *nested = findUnvectorizableOp(side, true))
            return nested;
      continue;
    }
    if (!OpTrait::hasElementwiseMappableTraits(&op) ||
        !isMemoryEffectFree(&op) || (isSpeculated && !isSpeculatable(&op)))
      return &op;
  }
  return nullptr;
}

/// Returns the constant that `value` takes given the `known` ones, if any.
static Attribute fold(Value value, DenseMap<Value, Attribute> &known) {
  Attribute constant = known.lookup(value);
  if (constant || matchPattern(value, m_Constant(&constant)))
    return constant;
  Operation *op = value.getDefiningOp();
  if (!op || op->getNumResults() != 1 || op->getNumRegions() != 0)
    return {};

  if (isSignCast(op))
    return fold(op->getOperand(0), known);
  SmallVector<Attribute> operands;
  for (Value operand : op->getOperands())
    if (!operands.emplace_back(fold(operand, known)))
      return {};
  // Folders may update their op in place, so this one folds a copy.
  OwningOpRef<Operation *> copy = op->clone();
  SmallVector<OpFoldResult> results;
  if (failed(copy->fold(operands, results)) || results.empty())
    return {};
  auto forwarded = dyn_cast<Value>(results.front());
  constant =
      forwarded ? fold(forwarded, known) : cast<Attribute>(results.front());
  return known[value] = constant;
}

static std::optional<Combiner> matchCombiner(const Pool &pool) {
  linalg::GenericOp reduction = pool.reduction;
  if (pool.nextAccumulators.size() != 1)
    return std::nullopt;
  Operation *op = pool.nextAccumulators.front().getDefiningOp();
  if (!isa_and_present<arith::AddFOp, arith::AddIOp, arith::MaximumFOp,
                       arith::MinimumFOp, arith::MaxNumFOp, arith::MinNumFOp,
                       arith::MaxSIOp, arith::MinSIOp, arith::MaxUIOp,
                       arith::MinUIOp>(op))
    return std::nullopt;

  Value accumulator = reduction.getRegionOutputArgs().front();
  if (!llvm::is_contained(op->getOperands(), accumulator) ||
      accumulator.getType().isIndex())
    return std::nullopt;
  Value term = op->getOperand(op->getOperand(0) == accumulator ? 1 : 0);
  // Sliding windows share terms, which must not depend on whose tap they are.
  Dependences dependences = getDependences(reduction, term, pool.tap);
  if (dependences.onAccumulator ||
      (dependences.onMoreThanTap && !pool.hasTables))
    return std::nullopt;
  return Combiner{op, term, *arith::getNeutralElement(op),
                  !isa<arith::AddFOp, arith::AddIOp>(op)};
}

static bool canSkipPadding(const Pool &pool) {
  if (!pool.padValue)
    return true;
  Attribute pad, start;
  if (!pool.combiner || !matchPattern(pool.padValue, m_Constant(&pad)))
    return false;
  DenseMap<Value, Attribute> known{{pool.tap, pad}};
  Attribute term = fold(pool.combiner->term, known);
  if (!term)
    return false;
  if (!pool.combiner->isIdempotent)
    return matchPattern(term, m_AnyZeroFloat()) || matchPattern(term, m_Zero());
  Value fill = pool.getFillValue(0);
  return term == pool.combiner->identity ||
         (fill && matchPattern(fill, m_Constant(&start)) && term == start);
}

void pooling::analyzeCombiner(Pool &pool) {
  pool.combiner = matchCombiner(pool);
  pool.canSkipPadding = canSkipPadding(pool);
}
