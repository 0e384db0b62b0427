//===- InverseWindows.cpp - Recognise the tables of a gradient ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The tables of a sliding pool's gradient list the windows that span each
// position. They repeat with the stride, which lets a loop over tiles use
// constant offsets. Tables that are not recognised are merely slower.
//
//===----------------------------------------------------------------------===//

#include "Windows.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

/// Longer steps, windows and pads gain nothing, and could overflow.
constexpr int64_t kMaxSize = 1 << 20;

static Value skipIndexCast(Value value) {
  auto cast = value.getDefiningOp<arith::IndexCastOp>();
  return cast ? cast.getIn() : value;
}

/// Returns the table that `entry` comes from, if `loop` alone indexes it.
static Value getTable(linalg::GenericOp op, Value entry, unsigned loop) {
  auto argument = dyn_cast<BlockArgument>(skipIndexCast(entry));
  if (!argument || argument.getOwner() != op.getBody())
    return {};
  OpOperand *operand = op.getMatchingOpOperand(argument);
  AffineMap map = op.getMatchingIndexingMap(operand);
  bool isPlain = op.isDpsInput(operand) && map.getNumResults() == 1 &&
                 map.getResult(0) == getAffineDimExpr(loop, op.getContext());
  return isPlain ? skipCasts(operand->get()) : Value();
}

static std::optional<WindowAxis> getWindows(int64_t extent, int64_t stride,
                                            int64_t low, const Index &count) {
  if (extent < 1 || stride < 1 || low < 0 ||
      std::max({extent, stride, low}) > kMaxSize)
    return std::nullopt;
  return WindowAxis{ShapedType::kDynamic, count, extent, stride,
                    /*dilation=*/1,       low};
}

/// Guesses the windows from where constant tables step, and checks all entries.
static std::optional<WindowAxis> matchConstants(DenseIntElementsAttr startTable,
                                                DenseIntElementsAttr lengths,
                                                int64_t count) {
  SmallVector<int64_t> starts, ends;
  for (auto [start, length] : llvm::zip(startTable, lengths)) {
    starts.push_back(start.getSExtValue());
    ends.push_back(starts.back() + length.getSExtValue());
  }
  if (starts.empty() || ends.front() < 0 || ends.front() > kMaxSize)
    return std::nullopt;
  auto findFirst = [](ArrayRef<int64_t> table, int64_t entry) {
    return llvm::find(table, entry) - table.begin();
  };
  int64_t stride = findFirst(starts, 2) - findFirst(starts, 1);
  int64_t low = ends.front() * stride - findFirst(ends, ends.front() + 1);
  std::optional<WindowAxis> windows =
      getWindows(findFirst(starts, 1) + low, stride, low, count);
  bool fits = windows && llvm::all_of(llvm::enumerate(starts), [&](auto start) {
                IndexRange range = windows->outputsSpanning(start.index());
                return range.begin.is(start.value()) &&
                       range.size().is(ends[start.index()] - start.value());
              });
  return fits ? windows : std::nullopt;
}

namespace {
/// `(position + offset) floordiv divisor`.
struct Quotient {
  int64_t offset, divisor;

  bool operator==(const Quotient &other) const {
    return offset == other.offset && divisor == other.divisor;
  }
};

/// The greater or lesser of a quotient and a bound that no position changes.
struct ClippedQuotient {
  Quotient quotient;
  AffineExpr bound;
};
} // namespace

static Value getOperand(Operation *op, AffineMap map, AffineExpr expr) {
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return op->getOperand(dim.getPosition());
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return op->getOperand(map.getNumDims() + symbol.getPosition());
  return {};
}

static std::optional<Quotient> matchQuotient(Operation *op, AffineMap map,
                                             AffineExpr expr) {
  if (Value operand = getOperand(op, map, expr)) {
    if (!operand.getDefiningOp<linalg::IndexOp>())
      return std::nullopt;
    return Quotient{0, 1};
  }
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  auto constant =
      binary ? dyn_cast<AffineConstantExpr>(binary.getRHS()) : nullptr;
  if (!constant || constant.getValue() > kMaxSize ||
      constant.getValue() < -kMaxSize)
    return std::nullopt;
  std::optional<Quotient> inner = matchQuotient(op, map, binary.getLHS());
  int64_t value = constant.getValue();
  if (inner && expr.getKind() == AffineExprKind::Add)
    return Quotient{inner->offset + value * inner->divisor, inner->divisor};
  if (inner && expr.getKind() == AffineExprKind::FloorDiv &&
      inner->divisor == 1 && value > 0)
    return Quotient{inner->offset, value};
  return std::nullopt;
}

template <typename OpTy>
static std::optional<ClippedQuotient> matchClipped(Value value) {
  auto op = value ? value.getDefiningOp<OpTy>() : nullptr;
  if (!op || op.getMap().getNumResults() != 2)
    return std::nullopt;
  AffineMap map = op.getMap();
  for (unsigned side : {0, 1})
    if (std::optional<Quotient> own =
            matchQuotient(op, map, map.getResult(side)))
      return ClippedQuotient{*own, map.getResult(1 - side)};
  return std::nullopt;
}

/// Returns `max(minuend - subtrahend, 0)` as its two terms.
static std::pair<Value, Value> matchDistance(Value value) {
  auto op = value.getDefiningOp<affine::AffineMaxOp>();
  if (!op || op.getNumOperands() != 2)
    return {};
  AffineMap map = op.getMap();
  AffineExpr zero = getAffineConstantExpr(0, op.getContext());
  if (map.getNumResults() != 2 || !llvm::is_contained(map.getResults(), zero))
    return {};
  auto getExpr = [&](unsigned position) {
    return position < map.getNumDims()
               ? getAffineDimExpr(position, op.getContext())
               : getAffineSymbolExpr(position - map.getNumDims(),
                                     op.getContext());
  };
  AffineExpr distance = map.getResult(map.getResult(0) == zero ? 1 : 0);
  for (unsigned side : {0, 1})
    if (simplifyAffineExpr(distance - getExpr(side) + getExpr(1 - side),
                           map.getNumDims(), map.getNumSymbols()) == zero)
      return {op.getOperand(side), op.getOperand(1 - side)};
  return {};
}

/// Returns the entry that a `linalg.generic` of one loop computes for `table`.
static Value getComputedEntry(Value table) {
  auto op = table.getDefiningOp<linalg::GenericOp>();
  if (!op || op.getNumResults() != 1 || op.getNumLoops() != 1 ||
      !op.getIndexingMapsArray().back().isIdentity())
    return {};
  return skipIndexCast(op.getBody()->getTerminator()->getOperand(0));
}

/// Reads the formulas of `WindowAxis::outputsSpanning` from computed tables.
static std::optional<InverseWindows> matchFormulas(Value start, Value length) {
  auto [ownEnd, ownStart] = matchDistance(length);
  auto first = matchClipped<affine::AffineMaxOp>(start);
  auto again = matchClipped<affine::AffineMaxOp>(ownStart);
  auto end = matchClipped<affine::AffineMinOp>(ownEnd);
  if (!first || !again || !end || first->bound != 0 || again->bound != 0 ||
      !(first->quotient == again->quotient) ||
      first->quotient.divisor != end->quotient.divisor)
    return std::nullopt;

  // The number of windows has to be known outside the table's body.
  auto clip = ownEnd.getDefiningOp<affine::AffineMinOp>();
  InverseWindows result;
  result.countOperands = clip.getOperands();
  result.count = AffineMap::get(clip.getMap().getNumDims(),
                                clip.getMap().getNumSymbols(), end->bound);
  affine::canonicalizeMapAndOperands(&result.count, &result.countOperands);
  if (llvm::any_of(result.countOperands, [&](Value operand) {
        return operand.getParentBlock() == clip->getBlock();
      }))
    return std::nullopt;

  int64_t stride = end->quotient.divisor;
  std::optional<WindowAxis> windows = getWindows(
      end->quotient.offset - first->quotient.offset, stride,
      end->quotient.offset - stride,
      result.count.isSingleConstant() ? result.count.getSingleConstantResult()
                                      : ShapedType::kDynamic);
  if (!windows)
    return std::nullopt;
  result.windows = *windows;
  return result;
}

std::optional<InverseWindows> pooling::matchInverseWindows(linalg::GenericOp op,
                                                           const PoolDim &dim) {
  Value starts = getTable(op, dim.start, *dim.outputLoop);
  Value lengths = getTable(op, dim.length, *dim.outputLoop);
  if (!starts || !lengths)
    return std::nullopt;

  std::optional<InverseWindows> result;
  DenseIntElementsAttr knownStarts, knownLengths;
  if (matchPattern(starts, m_Constant(&knownStarts)) &&
      matchPattern(lengths, m_Constant(&knownLengths)) &&
      dim.window.inputSize.getConstant()) {
    if (std::optional<WindowAxis> windows = matchConstants(
            knownStarts, knownLengths, dim.window.inputSize.getStatic()))
      result = InverseWindows{*windows, AffineMap(), {}};
  } else if (Value start = getComputedEntry(starts),
             length = getComputedEntry(lengths);
             start && length) {
    result = matchFormulas(start, length);
  }
  if (!result)
    return std::nullopt;
  // The loop over taps must not end before a window does.
  WindowAxis &windows = result->windows;
  windows.inputSize = dim.window.outputSize;
  Index spare = dim.window.kernel - ceilDiv(windows.kernel, windows.stride);
  return spare.getConstant().value_or(-1) >= 0 ? result : std::nullopt;
}
