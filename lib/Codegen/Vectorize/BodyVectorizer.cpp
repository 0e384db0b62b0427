//===- BodyVectorizer.cpp - Compute a generic's body on vectors -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "BodyVectorizer.h"

#include "../Match/Body.h"
#include "InterleavedMath.h"

#include "pooling/Codegen/Support/ExpandMath.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::pooling;

static bool isVector(Value value) { return isa<VectorType>(value.getType()); }

Value BodyVectorizer::getSteps(const Coordinate &coordinate) const {
  if (coordinate.perLane)
    return coordinate.perLane;
  return arith::ConstantOp::create(
      b, DenseIntElementsAttr::get(VectorType::get(lanes, b.getIndexType()),
                                   ArrayRef(coordinate.steps)));
}

Value BodyVectorizer::materialize(const Coordinate &coordinate) const {
  Value first = coordinate.first.getValue(b);
  if (coordinate.isUniform())
    return first;
  Value base = broadcastToLanes(b, first, lanes);
  return b.createOrFold<arith::AddIOp>(base, getSteps(coordinate));
}

Value BodyVectorizer::compute(Value inBody) {
  if (Value known = values.lookup(inBody))
    return known;
  if (!op.getRegion().isAncestor(inBody.getParentRegion()) &&
      findScalarReads(inBody).empty())
    return castToSignless(b, inBody);

  if (indices.contains(inBody) || inBody.getDefiningOp<linalg::IndexOp>()) {
    bind(inBody, materialize(getCoordinate(inBody)));
  } else if (auto argument = dyn_cast<BlockArgument>(inBody)) {
    bind(inBody, computeArgument(argument));
  } else if (auto extract = inBody.getDefiningOp<tensor::ExtractOp>()) {
    SmallVector<Coordinate> position;
    for (Value coordinate : extract.getIndices())
      position.push_back(getCoordinate(coordinate));
    // An output that is not stored may have any value, and so any position.
    llvm::SaveAndRestore restore(mask);
    if (op != context.pool.reduction && !mask.uniform)
      mask.uniform = arith::ConstantOp::create(b, b.getBoolAttr(true));
    prefetch(extract.getTensor(), position);
    bind(inBody, read(extract.getTensor(), position));
  } else if (Operation *cast = inBody.getDefiningOp(); isSignCast(cast)) {
    bind(inBody, compute(cast->getOperand(0)));
  } else if (auto branch = inBody.getDefiningOp<scf::IfOp>()) {
    computeBranch(branch);
  } else {
    computeElementwise(inBody.getDefiningOp());
  }
  return values.at(inBody);
}

Coordinate BodyVectorizer::getCoordinate(Value inBody) {
  if (auto known = indices.find(inBody); known != indices.end())
    return known->second;
  bool isInBody = op.getRegion().isAncestor(inBody.getParentRegion());
  if (auto index = inBody.getDefiningOp<linalg::IndexOp>(); index && isInBody)
    return loops[index.getDim()];
  if (auto sum = inBody.getDefiningOp<arith::AddIOp>();
      sum && !values.contains(inBody)) {
    Coordinate lhs = getCoordinate(sum.getLhs());
    Coordinate rhs = getCoordinate(sum.getRhs());
    if (lhs.isUniform())
      std::swap(lhs, rhs);
    if (rhs.isUniform())
      return indices[inBody] = {lhs.first + rhs.first, lhs.steps, lhs.perLane};
  }
  // Lanes at a stride are still constants apart.
  if (auto product = inBody.getDefiningOp<arith::MulIOp>();
      product && product.getLhs().getDefiningOp<linalg::IndexOp>() &&
      !values.contains(inBody)) {
    int64_t stride = getConstantIntValue(product.getRhs()).value_or(0);
    Coordinate loop = getCoordinate(product.getLhs());
    if (stride > 0 && llvm::isInt<32>(stride) && !loop.perLane) {
      for (int64_t &step : loop.steps)
        step *= stride;
      return indices[inBody] = {loop.first * stride, loop.steps};
    }
  }
  Value value = compute(inBody);
  if (DenseIntElementsAttr steps; matchPattern(value, m_Constant(&steps)))
    return {0, llvm::to_vector<0>(
                   llvm::map_range(steps, std::mem_fn(&APInt::getSExtValue)))};
  return isVector(value) ? Coordinate{0, {}, value}
                         : Coordinate{Index(b, value)};
}

void BodyVectorizer::prefetch(Value tensor,
                              ArrayRef<Coordinate> position) const {
  // Tables have fewer dimensions, and stay in the cache.
  if (prefetchDistance == 0 || position.size() != context.pool.dims.size() ||
      matchPattern(tensor, m_Constant()) ||
      llvm::any_of(position, std::mem_fn(&Coordinate::perLane)))
    return;
  const FlatMemRef &buffer = context.getInput(tensor);
  buffer.prefetch(buffer.getLaneOffset(position) + prefetchDistance, lanes);
}

static DenseElementsAttr getConstantTable(Value tensor) {
  DenseElementsAttr table;
  if (!matchPattern(tensor, m_Constant(&table)))
    return {};
  return table.bitcast(getSignless(table.getElementType()));
}

/// Returns the entries of `table` at `first` plus each of `offsets`.
static Value readConstant(ImplicitLocOpBuilder &b, DenseElementsAttr table,
                          int64_t first, ArrayRef<int64_t> offsets) {
  SmallVector<Attribute> entries;
  // Only a lane that is masked off lies outside the table.
  for (int64_t offset : offsets)
    entries.push_back(table.getValues<Attribute>()[std::clamp<int64_t>(
        first + offset, 0, table.size() - 1)]);
  if (entries.size() == 1)
    return arith::ConstantOp::create(b, cast<TypedAttr>(entries.front()));
  auto type = VectorType::get(static_cast<int64_t>(entries.size()),
                              table.getElementType());
  return arith::ConstantOp::create(b, DenseElementsAttr::get(type, entries));
}

/// Reads lanes that are constants apart without a gather, or returns null.
Value BodyVectorizer::readNear(Value tensor, const Index &first,
                               ArrayRef<Coordinate> position) {
  const FlatMemRef &buffer = context.getInput(tensor);
  // Only a lane that is masked off may lie outside, so it can be moved in.
  SmallVector<int64_t> steps(lanes), movedIn(lanes);
  bool areInside = true, isAligned = true;
  for (unsigned dim : llvm::seq<unsigned>(position.size())) {
    const Coordinate &coordinate = position[dim];
    if (coordinate.isUniform())
      continue;
    std::optional<int64_t> stride = buffer.getStride(dim).getConstant();
    // Scratch memory may have other sizes than the tensor that it is a part of.
    std::optional<int64_t> size =
        Index(cast<ShapedType>(skipCasts(tensor).getType()).getDimSize(dim))
            .getConstant();
    std::optional<int64_t> origin = coordinate.first.getConstant();
    if (coordinate.perLane || !stride || size == 0)
      return {};
    areInside &= size && origin;
    isAligned &= size && *size % lanes == 0 &&
                 llvm::any_of(loops, [&](const Coordinate &loop) {
                   return loop.steps == coordinate.steps &&
                          (loop.first - coordinate.first).is(0);
                 });
    for (auto [lane, step] : llvm::enumerate(coordinate.steps)) {
      steps[lane] += step * *stride;
      if (areInside)
        movedIn[lane] +=
            std::clamp(step, -*origin, *size - 1 - *origin) * *stride;
    }
  }

  if (DenseElementsAttr table = getConstantTable(tensor);
      table && first.getConstant())
    return readConstant(b, table, first.getStatic(), steps);
  bool needsAlignment = context.target.needsAlignedVectors();
  if (llvm::equal(steps, llvm::seq(steps[0], steps[0] + lanes)) &&
      (!needsAlignment || isAligned))
    return buffer.load(first + steps[0], lanes, mask);
  if (needsAlignment || (mask.perLane && !areInside))
    return {};
  return buffer.gatherNear(first, mask.perLane ? movedIn : steps, mask);
}

Value BodyVectorizer::read(Value tensor, ArrayRef<Coordinate> position) {
  DenseElementsAttr table = getConstantTable(tensor);
  if (table && table.empty())
    return arith::ConstantOp::create(b, b.getZeroAttr(table.getElementType()));
  if (table && table.isSplat())
    return arith::ConstantOp::create(b, table.getSplatValue<TypedAttr>());

  const FlatMemRef &buffer = context.getInput(tensor);
  Index first = buffer.getOffset(llvm::map_to_vector(
      position, [](const Coordinate &coordinate) { return coordinate.first; }));
  if (llvm::all_of(position, std::mem_fn(&Coordinate::isUniform)))
    return table && first.getConstant()
               ? readConstant(b, table, first.getStatic(), {0})
               : buffer.load(first, /*lanes=*/1, mask);
  if (Value near = readNear(tensor, first, position))
    return near;

  Value offsets = broadcastToLanes(b, first.getValue(b), lanes);
  for (auto [dim, coordinate] : llvm::enumerate(position)) {
    if (coordinate.isUniform())
      continue;
    Value stride =
        broadcastToLanes(b, buffer.getStride(dim).getValue(b), lanes);
    offsets = arith::AddIOp::create(
        b, offsets,
        b.createOrFold<arith::MulIOp>(getSteps(coordinate), stride));
  }
  if (op == context.pool.reduction)
    return buffer.gather(offsets, mask);
  Value size = broadcastToLanes(b, buffer.getNumElements().getValue(b), lanes);
  return buffer.gather(offsets, mask.narrow(b, arith::CmpIOp::create(
                                                   b, arith::CmpIPredicate::ult,
                                                   offsets, size)));
}

Value BodyVectorizer::computeArgument(BlockArgument argument) {
  OpOperand *operand = op.getMatchingOpOperand(argument);
  if (!isa<TensorType>(operand->get().getType()))
    return castToSignless(b, operand->get());
  SmallVector<Coordinate> position;
  for (AffineExpr expr : op.getMatchingIndexingMap(operand).getResults()) {
    auto loop = dyn_cast<AffineDimExpr>(expr);
    position.push_back(loop ? loops[loop.getPosition()] : Coordinate());
  }
  if (operand->get() != context.pool.source)
    prefetch(operand->get(), position);
  return read(operand->get(), position);
}

void BodyVectorizer::computeBranch(scf::IfOp branch) {
  Value condition = compute(branch.getCondition());
  BodyVectorizer thenSide = *this, elseSide = *this;
  thenSide.mask = mask.narrow(b, condition);
  elseSide.mask = mask.narrow(b, buildNot(b, condition));
  for (auto [result, thenValue, elseValue] :
       llvm::zip_equal(branch.getResults(), branch.thenYield().getOperands(),
                       branch.elseYield().getOperands())) {
    Value lhs = thenSide.compute(thenValue), rhs = elseSide.compute(elseValue);
    if (isVector(condition) || isVector(lhs) || isVector(rhs)) {
      lhs = broadcastToLanes(b, lhs, lanes);
      rhs = broadcastToLanes(b, rhs, lanes);
    }
    bind(result, arith::SelectOp::create(b, condition, lhs, rhs));
  }
}

/// Lanes that hold no output divide too. Returns 1 for a divisor that would
/// trap.
static Value avoidTrap(ImplicitLocOpBuilder &b, Value dividend, Value divisor,
                       bool isSigned) {
  Type type = divisor.getType();
  unsigned bits = getBitWidth(getElementTypeOrSelf(type));
  auto getConstant = [&](const APInt &value) -> Value {
    // Upstream's helper takes a scalar index for a vector.
    if (type.isIndex())
      return arith::ConstantOp::create(b, b.getIntegerAttr(type, value));
    return createScalarOrSplatConstant(b, b.getLoc(), type, value);
  };
  auto is = [&](Value value, const APInt &constant) -> Value {
    return arith::CmpIOp::create(b, arith::CmpIPredicate::eq, value,
                                 getConstant(constant));
  };
  Value traps = is(divisor, APInt::getZero(bits));
  if (isSigned) {
    Value isLeast = is(dividend, APInt::getSignedMinValue(bits));
    Value overflows =
        buildAnd(b, isLeast, is(divisor, APInt::getAllOnes(bits)));
    traps = arith::OrIOp::create(b, traps, overflows);
  }
  return arith::SelectOp::create(b, traps, getConstant(APInt(bits, 1)),
                                 divisor);
}

void BodyVectorizer::computeElementwise(Operation *scalar) {
  SmallVector<Value> operands;
  for (Value operand : scalar->getOperands())
    operands.push_back(compute(operand));
  int64_t width = llvm::any_of(operands, isVector) ? lanes : 1;
  for (Value &operand : operands)
    operand = broadcastToLanes(b, operand, width);

  bool isSigned = isa<arith::CeilDivSIOp, arith::DivSIOp, arith::FloorDivSIOp,
                      arith::RemSIOp>(scalar);
  if (APInt known;
      (isSigned ||
       isa<arith::CeilDivUIOp, arith::DivUIOp, arith::RemUIOp>(scalar)) &&
      !(matchPattern(operands[1], m_ConstantInt(&known)) &&
        known.isStrictlyPositive()))
    operands[1] = avoidTrap(b, operands[0], operands[1], isSigned);

  Operation *copy = b.clone(*scalar);
  copy->setOperands(operands);
  for (Value result : copy->getResults())
    result.setType(getLanesType(result.getType(), width));
  // Folding at once is what turns entries of tables into constant positions.
  SmallVector<Value> results;
  if (failed(b.tryFold(copy, results)) || results.empty()) {
    // Long functions are expanded once the whole tile is built.
    if (Value expanded = isLongFunction(copy) ? Value() : expandMath(b, copy)) {
      copy->erase();
      return bind(scalar->getResult(0), expanded);
    }
    results = copy->getResults();
  }
  for (auto [inBody, result] : llvm::zip_equal(scalar->getResults(), results))
    bind(inBody, result);
}
