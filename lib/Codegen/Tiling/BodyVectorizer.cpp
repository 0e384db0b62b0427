//===- BodyVectorizer.cpp - Compute a generic's body on vectors -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "BodyVectorizer.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

static bool isVector(Value value) { return isa<VectorType>(value.getType()); }

Value BodyVectorizer::countFrom(const Index &first) const {
  Value base = broadcastToLanes(b, first.getValue(b), lanes);
  Value steps = arith::ConstantOp::create(
      b, DenseIntElementsAttr::get(cast<VectorType>(base.getType()),
                                   llvm::to_vector(llvm::seq(lanes))));
  return b.createOrFold<arith::AddIOp>(base, steps);
}

Value BodyVectorizer::compute(Value inBody) {
  if (Value known = values.lookup(inBody))
    return known;
  if (!op.getRegion().isAncestor(inBody.getParentRegion()))
    return inBody;

  if (auto argument = dyn_cast<BlockArgument>(inBody)) {
    bind(inBody, computeArgument(argument));
  } else if (auto index = inBody.getDefiningOp<linalg::IndexOp>()) {
    const Index &first = loopIndices[index.getDim()];
    bind(inBody,
         index.getDim() == laneLoop ? countFrom(first) : first.getValue(b));
  } else if (auto extract = inBody.getDefiningOp<tensor::ExtractOp>()) {
    SmallVector<Coordinate> position;
    for (Value coordinate : extract.getIndices())
      position.push_back(getCoordinate(coordinate));
    bind(inBody, read(extract.getTensor(), position));
  } else if (auto branch = inBody.getDefiningOp<scf::IfOp>()) {
    computeBranch(branch);
  } else {
    computeElementwise(inBody.getDefiningOp());
  }
  return values.at(inBody);
}

BodyVectorizer::Coordinate
BodyVectorizer::getLoopCoordinate(unsigned loop) const {
  return {loopIndices[loop], /*isConsecutive=*/loop == laneLoop};
}

BodyVectorizer::Coordinate BodyVectorizer::getCoordinate(Value inBody) {
  if (auto index = inBody.getDefiningOp<linalg::IndexOp>();
      index && index->getParentOfType<linalg::GenericOp>() == op)
    return getLoopCoordinate(index.getDim());
  if (auto sum = inBody.getDefiningOp<arith::AddIOp>()) {
    Coordinate lhs = getCoordinate(sum.getLhs());
    Coordinate rhs = getCoordinate(sum.getRhs());
    if (!lhs.perLane && !rhs.perLane &&
        !(lhs.isConsecutive && rhs.isConsecutive))
      return {lhs.first + rhs.first, lhs.isConsecutive || rhs.isConsecutive};
  }
  Value value = compute(inBody);
  return isVector(value) ? Coordinate{0, false, value}
                         : Coordinate{Index(b, value)};
}

/// Returns the lanes of `vector`, or nothing if it is not constant.
static SmallVector<int64_t> getConstantLanes(Value vector) {
  DenseIntElementsAttr lanes;
  if (!matchPattern(vector, m_Constant(&lanes)))
    return {};
  return llvm::map_to_vector(lanes, std::mem_fn(&APInt::getSExtValue));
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

Value BodyVectorizer::read(Value tensor, ArrayRef<Coordinate> position) {
  DenseElementsAttr table;
  if (matchPattern(tensor, m_Constant(&table)) && table.empty())
    return arith::ConstantOp::create(b, b.getZeroAttr(table.getElementType()));
  if (table && table.isSplat())
    return arith::ConstantOp::create(b, table.getSplatValue<TypedAttr>());

  const Buffer &buffer = kernel.getInput(tensor);
  Index first = buffer.getOffset(llvm::map_to_vector(
      position, [](const Coordinate &coordinate) { return coordinate.first; }));
  SmallVector<unsigned> varying = llvm::filter_to_vector(
      llvm::seq<unsigned>(position.size()), [&](unsigned dim) {
        return position[dim].isConsecutive || position[dim].perLane;
      });
  if (varying.empty())
    return table && first.getConstant()
               ? readConstant(b, table, first.getStatic(), {0})
               : buffer.load(first, /*lanes=*/1, mask);

  const Coordinate &inner = position[varying.front()];
  if (varying.size() == 1 && varying.front() + 1 == position.size()) {
    SmallVector<int64_t> columns =
        getConstantLanes(inner.perLane ? inner.perLane : countFrom(0));
    if (!columns.empty() && table && first.getConstant())
      return readConstant(b, table, first.getStatic(), columns);

    if (!columns.empty() && inner.perLane && !kernel.schedule.isCuda() &&
        buffer.getSize(varying.front()).getStatic() > 0)
      return buffer.gatherFromRow(first, columns, mask);
  }

  auto isAligned = [&](const Index &size) {
    return size.getConstant() && size.getStatic() % lanes == 0 &&
           (inner.first - loopIndices[*laneLoop]).is(0);
  };
  if (varying.size() == 1 && inner.isConsecutive &&
      buffer.getStride(varying.front()).is(1) &&
      (!kernel.schedule.isCuda() || isAligned(buffer.getSize(varying.front()))))
    return buffer.load(first, lanes, mask);

  Value offsets = broadcastToLanes(b, first.getValue(b), lanes);
  for (unsigned dim : varying) {
    Value steps = position[dim].perLane ? position[dim].perLane : countFrom(0);
    Value stride =
        broadcastToLanes(b, buffer.getStride(dim).getValue(b), lanes);
    offsets = arith::AddIOp::create(
        b, offsets, b.createOrFold<arith::MulIOp>(steps, stride));
  }
  return buffer.gather(offsets, mask);
}

Value BodyVectorizer::computeArgument(BlockArgument argument) {
  OpOperand *operand = op.getMatchingOpOperand(argument);
  if (!isa<TensorType>(operand->get().getType()))
    return operand->get();
  SmallVector<Coordinate> position;
  for (AffineExpr expr : op.getMatchingIndexingMap(operand).getResults()) {
    auto loop = dyn_cast<AffineDimExpr>(expr);
    position.push_back(loop ? getLoopCoordinate(loop.getPosition())
                            : Coordinate{0});
  }
  return read(operand->get(), position);
}

void BodyVectorizer::computeBranch(scf::IfOp branch) {
  Value condition = compute(branch.getCondition());
  Value yes = arith::ConstantOp::create(b, b.getBoolAttr(true));
  if (isVector(condition))
    yes = broadcastToLanes(b, yes, lanes);
  BodyVectorizer thenSide = *this, elseSide = *this;
  thenSide.mask = mask.narrow(b, condition);
  elseSide.mask = mask.narrow(b, arith::XOrIOp::create(b, condition, yes));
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

void BodyVectorizer::computeElementwise(Operation *scalar) {
  SmallVector<Value> operands;
  for (Value operand : scalar->getOperands())
    operands.push_back(compute(operand));
  int64_t width = llvm::any_of(operands, isVector) ? lanes : 1;
  for (Value &operand : operands)
    operand = broadcastToLanes(b, operand, width);

  Operation *copy = b.clone(*scalar);
  copy->setOperands(operands);
  for (Value result : copy->getResults())
    result.setType(getLanesType(result.getType(), width));
  // Folding at once is what turns entries of tables into constant positions.
  SmallVector<Value> results;
  if (failed(b.tryFold(copy, results)) || results.empty())
    results = copy->getResults();
  for (auto [inBody, result] : llvm::zip_equal(scalar->getResults(), results))
    bind(inBody, result);
}
