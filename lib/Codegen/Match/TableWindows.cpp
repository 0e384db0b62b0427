//===- TableWindows.cpp - Windows from starts and lengths -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Body.h"
#include "Windows.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::createStringError;

namespace {
/// Matches the parts of the table form. The index of a loop with one iteration
/// may have been folded to 0, and that 0 into its users.
class TableMatcher {
public:
  explicit TableMatcher(linalg::GenericOp op)
      : op(op), ranges(op.getStaticLoopRanges()) {
    op.getParallelDims(outputLoops);
    op.getReductionDims(tapLoops);
  }

  /// Reads `condition` as `tap < length` for each tap loop in turn.
  LogicalResult matchLengths(Value condition);
  /// Reads `extract` as a tap, once the lengths are known.
  FailureOr<SmallVector<PoolDim, 0>> matchTap(tensor::ExtractOp extract);

private:
  bool isSameForAllTaps(Value value) const;
  Value skipWrap(Value position) const;
  Value matchStart(Value position, unsigned tapLoop) const;

  linalg::GenericOp op;
  SmallVector<int64_t> ranges;
  SmallVector<unsigned> outputLoops, tapLoops;
  SmallVector<Value> lengths;
};
} // namespace

bool TableMatcher::isSameForAllTaps(Value value) const {
  Dependences dependences = getDependences(op, value);
  return !dependences.onAccumulator &&
         llvm::none_of(tapLoops,
                       [&](unsigned loop) { return dependences.loops[loop]; });
}

LogicalResult TableMatcher::matchLengths(Value condition) {
  if (auto both = condition.getDefiningOp<arith::AndIOp>())
    return success(succeeded(matchLengths(both.getLhs())) &&
                   succeeded(matchLengths(both.getRhs())));

  auto compare = condition.getDefiningOp<arith::CmpIOp>();
  if (!compare || lengths.size() == tapLoops.size())
    return failure();
  Value tap = compare.getLhs(), length = compare.getRhs();
  if (compare.getPredicate() == arith::CmpIPredicate::ugt)
    std::swap(tap, length);
  else if (compare.getPredicate() != arith::CmpIPredicate::ult)
    return failure();
  if (!length.getType().isIndex() ||
      !isIndexOf(op, tap, tapLoops[lengths.size()]) ||
      !isSameForAllTaps(length))
    return failure();
  lengths.push_back(length);
  return success();
}

/// Looks through `minui(position, position - size)`, with which windows go on
/// from the end of the source to its start.
Value TableMatcher::skipWrap(Value position) const {
  auto wrap = position.getDefiningOp<arith::MinUIOp>();
  Operation *shift = wrap ? wrap.getRhs().getDefiningOp() : nullptr;
  bool wraps = isa_and_present<arith::AddIOp, arith::SubIOp>(shift) &&
               shift->getOperand(0) == wrap.getLhs() &&
               isSameForAllTaps(shift->getOperand(1));
  return wraps ? wrap.getLhs() : position;
}

Value TableMatcher::matchStart(Value position, unsigned tapLoop) const {
  Value start;
  auto sum = position.getDefiningOp<arith::AddIOp>();
  if (sum && isIndexOf(op, sum.getRhs(), tapLoop))
    start = sum.getLhs();
  else if (sum && isIndexOf(op, sum.getLhs(), tapLoop))
    start = sum.getRhs();
  else if (ranges[tapLoop] == 1)
    start = position;
  return start && isSameForAllTaps(start) ? start : Value();
}

FailureOr<SmallVector<PoolDim, 0>>
TableMatcher::matchTap(tensor::ExtractOp extract) {
  if (extract.getIndices().size() != outputLoops.size() ||
      lengths.size() != tapLoops.size())
    return failure();

  SmallVector<PoolDim, 0> dims;
  unsigned numTables = 0;
  for (auto [index, outputLoop, size] :
       llvm::zip_equal(extract.getIndices(), outputLoops,
                       extract.getTensor().getType().getShape())) {
    Value position = index;
    PoolDim &dim = dims.emplace_back();
    dim.outputLoop = outputLoop;
    dim.window.inputSize = size;
    dim.window.outputSize = ranges[outputLoop];
    if (isIndexOf(op, position, outputLoop))
      continue;
    if (numTables == tapLoops.size())
      return failure();
    position = skipWrap(position);
    dim.wraps = position != index;
    dim.tapLoop = tapLoops[numTables];
    dim.length = lengths[numTables++];
    dim.start = matchStart(position, *dim.tapLoop);
    dim.window =
        WindowAxis::tabulated(size, ranges[outputLoop], ranges[*dim.tapLoop]);
    if (!dim.start)
      return failure();
    if (op->isAncestor(position.getParentRegion()->getParentOp()))
      dim.position = position;
  }
  if (numTables != tapLoops.size())
    return failure();
  return dims;
}

namespace {
/// Finds the largest parts of the body that depend on a tap's position, but not
/// on the window that holds it.
class PositionValueFinder {
public:
  PositionValueFinder(const Pool &pool, Block *guarded)
      : pool(pool), guarded(guarded) {
    for (const PoolDim &dim : pool.dims)
      if (dim.position)
        kinds[dim.position] = Kind::Position;
    for (Value next : pool.nextAccumulators)
      if (classify(next) == Kind::Position)
        found.insert(next);
  }

  SetVector<Value> found;
  /// Whether the rest asks which of a window's taps it has.
  bool usesTapNumber = false;

private:
  /// What a value depends on. Each kind may also depend on those before it.
  enum class Kind { Unpooled, Position, Window };

  Kind classify(Value value);
  Kind classifyLeaf(Value value);

  const Pool &pool;
  Block *guarded;
  DenseMap<Value, Kind> kinds;
};
} // namespace

PositionValueFinder::Kind PositionValueFinder::classifyLeaf(Value value) {
  Dependences dependences = getDependences(pool.reduction, value);
  bool isOwn = dependences.onAccumulator;
  for (const PoolDim &dim : pool.dims) {
    if (!dim.isPooled())
      continue;
    usesTapNumber |= dependences.loops[*dim.tapLoop];
    isOwn |=
        dependences.loops[*dim.tapLoop] || dependences.loops[*dim.outputLoop];
  }
  return isOwn ? Kind::Window : Kind::Unpooled;
}

PositionValueFinder::Kind PositionValueFinder::classify(Value value) {
  if (auto known = kinds.find(value); known != kinds.end())
    return known->second;
  Operation *op = value.getDefiningOp();
  if (!op || op->getBlock() != guarded || isa<linalg::IndexOp>(op))
    return kinds[value] = classifyLeaf(value);

  SetVector<Value> operands(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), operands);
  // A branch may hold indices of its own.
  Kind kind = op->getNumRegions() == 0 ? Kind::Unpooled : Kind::Window;
  usesTapNumber |= op->getNumRegions() != 0;
  for (Value operand : operands)
    kind = std::max(kind, classify(operand));
  for (Value operand : operands)
    if (kind == Kind::Window && classify(operand) == Kind::Position)
      found.insert(operand);
  return kinds[value] = kind;
}

llvm::Error pooling::matchTableWindows(Pool &pool) {
  linalg::GenericOp op = pool.reduction;
  ValueRange yielded = op.getBody()->getTerminator()->getOperands();
  auto guard = yielded.front().getDefiningOp<scf::IfOp>();
  if (!guard || !llvm::equal(yielded, guard.getResults()) ||
      !llvm::equal(guard.elseYield().getOperands(), op.getRegionOutputArgs()))
    return createStringError(
        "it reads a tensor with tensor.extract, but neither at output * stride "
        "+ tap * dilation nor in windows that have a start and a length");

  TableMatcher matcher(op);
  if (failed(matcher.matchLengths(guard.getCondition())))
    return createStringError(
        "its scf.if does not test `tap < length` once for each reduction loop, "
        "in order");

  for (auto extract : guard.thenBlock()->getOps<tensor::ExtractOp>()) {
    FailureOr<SmallVector<PoolDim, 0>> dims = matcher.matchTap(extract);
    if (failed(dims))
      continue;
    pool.dims = std::move(*dims);
    pool.source = extract.getTensor();
    pool.tap = extract.getResult();
    pool.nextAccumulators = guard.thenYield().getOperands();
    pool.hasTables = true;
    PositionValueFinder finder(pool, guard.thenBlock());
    pool.positionValues = finder.found.takeVector();
    for (PoolDim &dim : pool.dims)
      if (dim.position && !finder.usesTapNumber)
        dim.inverse = matchInverseWindows(op, dim);
    return llvm::Error::success();
  }
  return createStringError(
      "its scf.if reads no tensor at start + tap along the pooled dimensions "
      "and at the output's own index along the others");
}
