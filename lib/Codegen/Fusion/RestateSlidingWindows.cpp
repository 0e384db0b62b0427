//===- RestateSlidingWindows.cpp - Leave one input under the taps ---------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// torch-mlir finds the indices of a max pool in a reduction of its own, which
// reads the windows with `tensor.extract`. StableHLO's variadic `reduce_window`
// has an input for each operand, all under the same windows.
//
//===----------------------------------------------------------------------===//

#include "Restate.h"

#include "../Match/Body.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

/// Bounds the searches through shared operands, which are exponential.
constexpr unsigned kMaxDepth = 6;

static SmallVector<Value> recomputeYield(OpBuilder &b, linalg::GenericOp op,
                                         IRMapping &copies) {
  return llvm::map_to_vector(
      op.getBody()->back().getOperands(),
      [&](Value value) { return recompute(b, op, value, copies); });
}

//===----------------------------------------------------------------------===//
// From tensor.extract to an input
//===----------------------------------------------------------------------===//

/// Returns `value` as a sum of multiples of loop indices, or null.
static AffineExpr getLinearExpr(linalg::GenericOp op, Value value,
                                unsigned depth = kMaxDepth) {
  DenseMap<Value, Attribute> known;
  if (auto number = dyn_cast_if_present<IntegerAttr>(evaluate(value, known)))
    return number.getValue().isIntN(31)
               ? getAffineConstantExpr(number.getInt(), op.getContext())
               : AffineExpr();
  Operation *step = value.getDefiningOp();
  if (!step || step->getBlock() != op.getBody() || depth == 0)
    return {};
  if (auto index = dyn_cast<linalg::IndexOp>(step))
    return getAffineDimExpr(index.getDim(), op.getContext());
  if (!isa<arith::AddIOp, arith::MulIOp>(step))
    return {};
  AffineExpr lhs = getLinearExpr(op, step->getOperand(0), depth - 1);
  AffineExpr rhs = getLinearExpr(op, step->getOperand(1), depth - 1);
  if (!lhs || !rhs)
    return {};
  AffineExpr result = isa<arith::AddIOp>(step) ? lhs + rhs : lhs * rhs;
  return result.isPureAffine() ? result : AffineExpr();
}

/// Returns the indexing map of an input that holds what `read` gives, or null.
static AffineMap getIndexingMap(linalg::GenericOp op, tensor::ExtractOp read) {
  ArrayRef<int64_t> shape = read.getTensor().getType().getShape();
  if (!hasOutputLoopsFirst(op, shape.size()))
    return {};
  SmallVector<int64_t> ranges = op.getStaticLoopRanges();
  SmallVector<AffineExpr> lastIteration =
      llvm::map_to_vector(ranges, [&](int64_t range) {
        return getAffineConstantExpr(std::max<int64_t>(range, 1) - 1,
                                     op.getContext());
      });

  SmallVector<AffineExpr> exprs;
  for (unsigned dim : llvm::seq<unsigned>(shape.size())) {
    AffineExpr expr = getLinearExpr(op, read.getIndices()[dim]);
    if (!expr)
      return {};
    // The index of a loop with one iteration may have been folded to 0.
    auto restore = [&](unsigned loop) {
      if (ranges[loop] == 1 && !expr.isFunctionOfDim(loop))
        expr = expr + getAffineDimExpr(loop, op.getContext());
    };
    restore(dim);
    if (unsigned tapLoop = dim + op.getNumReductionLoops();
        tapLoop >= shape.size())
      restore(tapLoop);

    // An input must have a loop's very size where that loop alone indexes it.
    auto loop = dyn_cast<AffineDimExpr>(expr);
    auto last = dyn_cast<AffineConstantExpr>(expr.replaceDims(lastIteration));
    if (loop ? !spansDimension(op, loop.getPosition(), read.getTensor(), dim)
             : !last || (ShapedType::isStatic(shape[dim]) &&
                         last.getValue() >= shape[dim]))
      return {};
    exprs.push_back(expr);
  }
  return AffineMap::get(op.getNumLoops(), /*symbolCount=*/0, exprs,
                        op.getContext());
}

/// Returns a copy of `op` with an input for each `tensor.extract`, or null.
static linalg::GenericOp turnReadsIntoInputs(ImplicitLocOpBuilder &b,
                                             linalg::GenericOp op) {
  SmallVector<Value> inputs = op.getDpsInputs();
  SmallVector<Value> elements(op.getRegionInputArgs());
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (tensor::ExtractOp read : op.getOps<tensor::ExtractOp>()) {
    AffineMap map = getIndexingMap(op, read);
    if (!map || read.getTensor().getParentBlock() == op.getBody())
      return {};
    maps.insert(maps.begin() + inputs.size(), map);
    inputs.push_back(read.getTensor());
    elements.push_back(read);
  }
  llvm::append_range(elements, op.getRegionOutputArgs());
  return createLike(
      b, op, inputs, op.getDpsInits(), maps,
      [&](ImplicitLocOpBuilder &body, ValueRange arguments, IRMapping &copies) {
        copies.map(elements, arguments);
        return recomputeYield(body, op, copies);
      });
}

//===----------------------------------------------------------------------===//
// From an input to the body
//===----------------------------------------------------------------------===//

/// Whether the elements of `tensor` follow from their position, as those of an
/// iota do, and so need no memory.
static bool isComputable(Value tensor, unsigned depth = kMaxDepth) {
  tensor = skipCasts(tensor);
  if (auto reshape = tensor.getDefiningOp<tensor::ExpandShapeOp>())
    return reshape.getResultType().hasStaticShape() &&
           isComputable(reshape.getSrc(), depth);
  auto op = tensor.getDefiningOp<linalg::GenericOp>();
  if (!op || depth == 0 || op.getNumResults() != 1 ||
      !op.getIndexingMapsArray().back().isIdentity() ||
      op.getNumReductionLoops() != 0 || !hasPlainOperands(op) ||
      findUnvectorizableOp(*op.getBody(), /*isSpeculated=*/true) ||
      llvm::any_of(*op.getBody(), llvm::IsaPred<scf::IfOp, tensor::ExtractOp>))
    return false;
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
    return !op.payloadUsesValueFromOperand(&operand) ||
           isComputable(operand.get(), depth - 1);
  });
}

static SmallVector<Value> applyMap(ImplicitLocOpBuilder &b, AffineMap map,
                                   ValueRange indices) {
  return llvm::map_to_vector(map.getResults(), [&](AffineExpr expr) {
    return affine::expandAffineExpr(b, b.getLoc(), expr, indices, {});
  });
}

/// Computes an element of a tensor that `isComputable` accepts.
static Value computeElement(ImplicitLocOpBuilder &b, Value tensor,
                            ValueRange position) {
  tensor = skipCasts(tensor);
  if (auto reshape = tensor.getDefiningOp<tensor::ExpandShapeOp>()) {
    SmallVector<Value> merged;
    for (const ReassociationIndices &dims : reshape.getReassociationIndices()) {
      AffineExpr index = b.getAffineConstantExpr(0);
      for (int64_t dim : dims)
        index = index * reshape.getResultType().getDimSize(dim) +
                b.getAffineDimExpr(dim);
      merged.push_back(
          affine::expandAffineExpr(b, b.getLoc(), index, position, {}));
    }
    return computeElement(b, reshape.getSrc(), merged);
  }

  auto op = tensor.getDefiningOp<linalg::GenericOp>();
  IRMapping copies;
  for (linalg::IndexOp index : op.getOps<linalg::IndexOp>())
    copies.map(index.getResult(), position[index.getDim()]);
  for (OpOperand &operand : op->getOpOperands())
    if (op.payloadUsesValueFromOperand(&operand))
      copies.map(op.getMatchingBlockArgument(&operand),
                 computeElement(b, operand.get(),
                                applyMap(b, op.getMatchingIndexingMap(&operand),
                                         position)));
  return recomputeYield(b, op, copies).front();
}

/// Returns the pad with one value that gives `tensor`, or null.
static tensor::PadOp getUniformPad(Value tensor) {
  auto pad = skipCasts(tensor).getDefiningOp<tensor::PadOp>();
  return pad && pad.getConstantPaddingValue() ? pad : nullptr;
}

static Value skipUniformPad(Value tensor) {
  tensor::PadOp pad = getUniformPad(tensor);
  return pad ? pad.getSource() : tensor;
}

/// Builds at `b`, in a body, the element of `tensor` that `map` names. Sizes
/// are built at `outside`.
static Value readElement(ImplicitLocOpBuilder &b, ImplicitLocOpBuilder outside,
                         Value tensor, AffineMap map) {
  SmallVector<Value> indices = llvm::map_to_vector(
      llvm::seq(map.getNumDims()),
      [&](unsigned loop) -> Value { return linalg::IndexOp::create(b, loop); });
  tensor::PadOp pad = getUniformPad(tensor);
  Value source = skipUniformPad(tensor);
  // Each caller gets a position of its own. The vectoriser sees that lanes lie
  // side by side only in one that nothing but a read uses.
  auto buildPosition = [&] {
    SmallVector<Value> position = applyMap(b, map, indices);
    if (!pad)
      return position;
    for (auto [index, low] : llvm::zip_equal(position, pad.getMixedLowPad())) {
      Value shift = outside.createOrFold<arith::SubIOp>(
          arith::ConstantIndexOp::create(outside, 0),
          getValueOrCreateConstantIndexOp(outside, b.getLoc(), low));
      index = b.createOrFold<arith::AddIOp>(index, shift);
    }
    return position;
  };
  auto read = [&]() -> Value {
    if (isComputable(source))
      return computeElement(b, source, buildPosition());
    return tensor::ExtractOp::create(b, source, buildPosition());
  };
  if (!pad || pad.getPaddedDims().none())
    return read();

  Value inside;
  for (auto [dim, index] : llvm::enumerate(buildPosition())) {
    if (!pad.getPaddedDims().test(dim))
      continue;
    Value test = arith::CmpIOp::create(
        b, arith::CmpIPredicate::ult, index,
        outside.createOrFold<tensor::DimOp>(source, static_cast<int64_t>(dim)));
    inside = inside ? arith::AndIOp::create(b, inside, test) : test;
  }
  Value padValue = pad.getConstantPaddingValue();
  if (padValue.getParentBlock() == pad.getBody())
    padValue = b.clone(*padValue.getDefiningOp())->getResult(0);
  auto branch =
      scf::IfOp::create(b, padValue.getType(), inside, /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(b, read());
  b.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(b, padValue);
  return branch.getResult(0);
}

/// Returns a copy of `op` whose body reads all of `tapped` but one.
static linalg::GenericOp keepOneInput(ImplicitLocOpBuilder &b,
                                      linalg::GenericOp op,
                                      SmallVector<OpOperand *> tapped) {
  OpOperand **source = llvm::find_if_not(tapped, [](OpOperand *input) {
    return isComputable(skipUniformPad(input->get()));
  });
  tapped.erase(source == tapped.end() ? tapped.begin() : source);

  SmallVector<Value> operands, elements;
  SmallVector<AffineMap> maps;
  for (OpOperand &operand : op->getOpOperands()) {
    if (llvm::is_contained(tapped, &operand))
      continue;
    operands.push_back(operand.get());
    elements.push_back(op.getMatchingBlockArgument(&operand));
    maps.push_back(op.getMatchingIndexingMap(&operand));
  }
  ImplicitLocOpBuilder outside = b;
  linalg::GenericOp reduction = createLike(
      b, op, ArrayRef(operands).drop_back(op.getNumDpsInits()),
      op.getDpsInits(), maps,
      [&](ImplicitLocOpBuilder &body, ValueRange arguments, IRMapping &copies) {
        copies.map(elements, arguments);
        for (OpOperand *input : tapped)
          copies.map(op.getMatchingBlockArgument(input),
                     readElement(body, outside, input->get(),
                                 op.getMatchingIndexingMap(input)));
        return recomputeYield(body, op, copies);
      });
  reduction->setDiscardableAttr(kInBoundsAttrName, b.getUnitAttr());
  return reduction;
}

FailureOr<Restated> pooling::restateSlidingWindows(ImplicitLocOpBuilder &b,
                                                   linalg::GenericOp op) {
  if (readsByHand(op)) {
    op = turnReadsIntoInputs(b, op);
    // A read in a branch may rely on its condition.
    if (!op || readsByHand(op))
      return failure();
  }
  SmallVector<OpOperand *> tapped = getTappedInputs(op);
  if (!haveSameMap(op, tapped))
    return failure();
  if (tapped.size() > 1) {
    if (!hasByteSizedElements(op))
      return failure();
    op = keepOneInput(b, op, tapped);
  }
  return Restated{op, op.getResults()};
}
