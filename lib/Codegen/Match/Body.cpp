//===- Body.cpp - Questions about the body of a generic -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Body.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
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

bool pooling::isIndexOf(linalg::GenericOp op, Value value, unsigned loop) {
  if (auto index = value.getDefiningOp<linalg::IndexOp>())
    return index.getDim() == loop;
  return matchPattern(value, m_Zero()) && op.getStaticLoopRanges()[loop] == 1;
}

SmallVector<Value> pooling::getConjuncts(Value condition) {
  auto both = condition.getDefiningOp<arith::AndIOp>();
  if (!both)
    return {condition};
  SmallVector<Value> conjuncts = getConjuncts(both.getLhs());
  conjuncts.append(getConjuncts(both.getRhs()));
  return conjuncts;
}

Value pooling::recompute(OpBuilder &b, linalg::GenericOp op, Value value,
                         IRMapping &copies) {
  Operation *source = value.getDefiningOp();
  if (source && op->isAncestor(source) && !copies.contains(value)) {
    SetVector<Value> operands(llvm::from_range, source->getOperands());
    getUsedValuesDefinedAbove(source->getRegions(), operands);
    for (Value operand : operands)
      recompute(b, op, operand, copies);
    b.clone(*source, copies);
  }
  return copies.lookupOrDefault(value);
}

bool pooling::readsByHand(linalg::GenericOp op) {
  return op.walk([](tensor::ExtractOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

SmallVector<OpOperand *> pooling::getTappedInputs(linalg::GenericOp op) {
  SmallVector<unsigned> tapLoops;
  op.getReductionDims(tapLoops);
  return llvm::filter_to_vector(
      op.getDpsInputOperands(), [&](OpOperand *input) {
        AffineMap map = op.getMatchingIndexingMap(input);
        return op.payloadUsesValueFromOperand(input) &&
               llvm::any_of(tapLoops, [&](unsigned loop) {
                 return map.isFunctionOfDim(loop);
               });
      });
}

bool pooling::haveSameMap(linalg::GenericOp op,
                          ArrayRef<OpOperand *> operands) {
  return llvm::all_equal(llvm::map_to_vector(operands, [&](OpOperand *operand) {
    return op.getMatchingIndexingMap(operand);
  }));
}

bool pooling::hasPlainOperands(linalg::GenericOp op, Value tap) {
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
    return op.getMatchingBlockArgument(&operand) == tap ||
           op.getMatchingBlockArgument(&operand).use_empty() ||
           op.getMatchingIndexingMap(&operand).isProjectedPermutation(
               /*allowZeroInResults=*/true);
  });
}

static bool isByteSized(Type type) {
  return type.isIndex() ||
         (type.isIntOrFloat() && type.getIntOrFloatBitWidth() % 8 == 0);
}

bool pooling::hasByteSizedElements(linalg::GenericOp op) {
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
    Value element = op.getMatchingBlockArgument(&operand);
    return isByteSized(element.getType()) ||
           (op.isDpsInput(&operand) && element.use_empty());
  });
}

static bool isFixedRead(tensor::ExtractOp read) {
  return isByteSized(read.getType()) &&
         llvm::all_of_zip(
             read.getIndices(), read.getTensor().getType().getShape(),
             [](Value index, int64_t size) {
               int64_t at = getConstantIntValue(index).value_or(-1);
               return at >= 0 && at < size;
             });
}

SmallVector<tensor::ExtractOp> pooling::findScalarReads(Value scalar) {
  SmallVector<tensor::ExtractOp> reads;
  SetVector<Value> worklist;
  worklist.insert(scalar);
  for (size_t i = 0; i < worklist.size(); ++i) {
    Operation *op = worklist[i].getDefiningOp();
    if (!op || !worklist[i].getType().isIntOrFloat())
      continue;
    if (auto read = dyn_cast<tensor::ExtractOp>(op); read && isFixedRead(read))
      reads.push_back(read);
    else if (isSignCast(op) ||
             (OpTrait::hasElementwiseMappableTraits(op) && isPure(op)))
      worklist.insert_range(op->getOperands());
  }
  return reads;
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

Attribute pooling::evaluate(Value value, DenseMap<Value, Attribute> &known) {
  Attribute constant = known.lookup(value);
  if (constant || matchPattern(value, m_Constant(&constant)))
    return constant;
  Operation *op = value.getDefiningOp();
  // The folder of a loop index needs the op around it.
  if (!op || op->getNumResults() != 1 || op->getNumRegions() != 0 ||
      isa<linalg::IndexOp>(op))
    return {};

  if (isSignCast(op))
    return evaluate(op->getOperand(0), known);
  SmallVector<Attribute> operands;
  for (Value operand : op->getOperands())
    if (!operands.emplace_back(evaluate(operand, known)))
      return {};
  // Folders may update their op in place, so this one folds a copy.
  OwningOpRef<Operation *> copy = op->clone();
  SmallVector<OpFoldResult> results;
  if (failed(copy->fold(operands, results)) || results.empty())
    return {};
  auto forwarded = dyn_cast<Value>(results.front());
  constant =
      forwarded ? evaluate(forwarded, known) : cast<Attribute>(results.front());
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
  Attribute term = evaluate(pool.combiner->term, known);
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
