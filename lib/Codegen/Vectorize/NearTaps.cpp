//===- NearTaps.cpp - Taps from tables, without gathers -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "NearTaps.h"

#include "../Builders/Permute.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpIPredicate;

/// With dynamic sizes, a row's taps come from one of these numbers of vectors.
constexpr int64_t kFewVectors = 2, kManyVectors = 5;
/// Beyond these numbers of vectors, or of dimensions, a gather costs less.
constexpr int64_t kMaxVectors = 9, kMaxSelectedDims = 3;

static bool isPermutable(const TileContext &context, int64_t lanes,
                         Value value) {
  return canPermute(context.target, lanes, getBitWidth(value.getType()));
}

SmallVector<int64_t> NearTaps::listSpans(const TileContext &context,
                                         const Tile &tile) {
  const Pool &pool = context.pool;
  unsigned rowDim = context.row.dim;
  int64_t numVarying =
      llvm::count_if(llvm::seq<unsigned>(pool.dims.size()), [&](unsigned dim) {
        return pool.tableVariesAlong(dim, rowDim);
      });
  if (numVarying == 0 || tile.lanes == 1 || context.hasStagedSource ||
      context.target.needsAlignedVectors() ||
      llvm::any_of(pool.dims, [](const PoolDim &dim) {
        return dim.start && (dim.inverse || dim.wraps || !dim.position);
      }))
    return {};
  if (!pool.dims[rowDim].isPooled())
    return SmallVector<int64_t>(numVarying <= kMaxSelectedDims, 1);

  const WindowAxis &window = pool.dims[rowDim].window;
  if (numVarying > 1 || !pool.tableVariesAlong(rowDim, rowDim) ||
      !isPermutable(context, tile.lanes, pool.tap) ||
      (pool.isSeparable() &&
       !isPermutable(context, tile.lanes, pool.combiner->term)) ||
      window.kernel.getConstant().value_or(INT64_MAX) > tile.lanes * 2)
    return {};
  // Evenly spread windows, each of which may be rounded either way.
  Index last = min(window.outputSize, tile.lanes) - 1;
  Index reach =
      ceilDiv(window.inputSize * last, max(window.outputSize - 1, 1)) + 1;
  Index span = min(reach, window.inputSize - 1) + window.kernel;
  std::optional<int64_t> count = ceilDiv(span, tile.lanes).getConstant();
  if (count)
    return SmallVector<int64_t>(*count <= kMaxVectors, *count);
  if (llvm::all_of(pool.dims, [](const PoolDim &dim) {
        return dim.window.kernel.getConstant().has_value();
      }))
    return {kFewVectors, kManyVectors};
  // Adaptive windows, whose length is dynamic, leave no gaps between them.
  int64_t most = std::min(window.kernel.getStatic(), kMaxVectors);
  if (most == kFewVectors + 1)
    return {kFewVectors, most};
  return {std::max(most, kFewVectors)};
}

NearTaps::NearTaps(const TileContext &context, BodyVectorizer &output,
                   int64_t lanes, int64_t numVectors)
    : context(context), b(context.b), lanes(lanes), live(output.mask.perLane) {
  for (auto [index, dim] : llvm::enumerate(context.pool.dims)) {
    if (!dim.start)
      continue;
    Value starts = output.compute(dim.start);
    if (!isa<VectorType>(starts.getType()))
      continue;
    // Constant starts along a row give constant shuffles.
    if (index == context.row.dim && matchPattern(starts, m_Constant()))
      return;
    // A vector holds twice as many of a table's own entries.
    if (auto widened = starts.getDefiningOp<arith::IndexCastOp>();
        widened && getElementTypeOrSelf(widened.getIn()).isInteger(32))
      starts = widened.getIn();
    if (index == context.row.dim)
      addRow(starts, numVectors);
    else
      addChannels(index, starts);
  }
  // Positions are clamped into the source, which must then have some.
  if (condition && !isAlongRow())
    for (auto [dim, window] :
         llvm::zip_equal(context.pool.dims, context.windows))
      if (dim.start)
        condition = buildAnd(b, condition, buildIsLess(b, 0, window.inputSize));
}

void NearTaps::require(Value eachLane) {
  if (live)
    eachLane = arith::OrIOp::create(b, eachLane, buildNot(b, live));
  condition = buildAnd(
      b, condition,
      vector::ReductionOp::create(b, vector::CombiningKind::AND, eachLane));
}

static Index toIndex(ImplicitLocOpBuilder &b, Value integer) {
  if (!integer.getType().isIndex())
    integer = arith::IndexCastOp::create(b, b.getIndexType(), integer);
  return {b, integer};
}

static Value getSplatLike(ImplicitLocOpBuilder &b, Value like, int64_t value) {
  Value scalar = arith::ConstantOp::create(
      b, b.getIntegerAttr(getElementTypeOrSelf(like), value));
  auto type = dyn_cast<VectorType>(like.getType());
  return broadcastToLanes(b, scalar, type ? type.getNumElements() : 1);
}

/// Converts a vector of small integers or indices.
static Value resize(ImplicitLocOpBuilder &b, Value vector, unsigned bits) {
  Type type = cast<VectorType>(vector.getType()).clone(b.getIntegerType(bits));
  Type element = getElementTypeOrSelf(vector);
  if (element.isIndex())
    return arith::IndexCastOp::create(b, type, vector);
  if (element.getIntOrFloatBitWidth() > bits)
    return arith::TruncIOp::create(b, type, vector);
  return vector;
}

void NearTaps::addRow(Value starts, int64_t numVectors) {
  unsigned dim = context.row.dim;
  const WindowAxis &window = context.windows[dim];
  Value first = vector::ExtractOp::create(b, starts, int64_t{0});
  Value excess =
      arith::SubIOp::create(b, starts, broadcastToLanes(b, first, lanes));
  int64_t span = numVectors * lanes, room = span - window.kernel.getStatic();
  require(arith::CmpIOp::create(b, CmpIPredicate::ule, excess,
                                getSplatLike(b, excess, room)));
  // A window without taps may start anywhere.
  Index base = toIndex(b, first);
  condition = buildAnd(b, condition, buildIsLess(b, -1, base));
  unsigned bits = lanes * 32 > context.target.getVectorBits() ? 16 : 32;
  axes.push_back({dim, base, resize(b, excess, bits)});
  for (int64_t begin = 0; begin < span; begin += lanes)
    rowMasks.push_back(
        buildLanesBelow(b, llvm::to_vector(llvm::seq(begin, begin + lanes)),
                        span, window.inputSize - base, bits));
}

/// If the starts differ by one at most, the least is the first lane's, or else
/// the one before that.
void NearTaps::addChannels(unsigned dim, Value starts) {
  Value first = vector::ExtractOp::create(b, starts, int64_t{0});
  Value isLess = arith::CmpIOp::create(b, CmpIPredicate::slt, starts,
                                       broadcastToLanes(b, first, lanes));
  Value anyIsLess = vector::ReductionOp::create(b, vector::CombiningKind::OR,
                                                buildAnd(b, isLess, live));
  Value least = arith::SelectOp::create(
      b, anyIsLess, arith::SubIOp::create(b, first, getSplatLike(b, first, 1)),
      first);
  Value excess =
      arith::SubIOp::create(b, starts, broadcastToLanes(b, least, lanes));
  Value one = getSplatLike(b, excess, 1);
  require(arith::CmpIOp::create(b, CmpIPredicate::ule, excess, one));
  axes.push_back({dim, toIndex(b, least),
                  arith::CmpIOp::create(b, CmpIPredicate::eq, excess, one)});
}

SmallVector<Coordinate> NearTaps::getFirstTap(BodyVectorizer &body) const {
  SmallVector<Coordinate> position;
  for (auto [index, dim] : llvm::enumerate(context.pool.dims)) {
    if (!dim.start) {
      position.push_back(body.loops[*dim.outputLoop]);
      continue;
    }
    const Axis *axis = llvm::find_if(
        axes, [own = index](const Axis &axis) { return axis.dim == own; });
    Index start =
        axis == axes.end() ? Index(b, body.compute(dim.start)) : axis->base;
    position.push_back({start + body.loops[*dim.tapLoop].first});
  }
  return position;
}

Value NearTaps::computeAt(const BodyVectorizer &body, Value inBody,
                          ArrayRef<Coordinate> position, Mask mask) const {
  BodyVectorizer near(context, context.pool.reduction, body.loops, lanes);
  if (mask.uniform && matchPattern(mask.uniform, m_One()))
    mask.uniform = nullptr;
  near.mask = mask;
  for (auto [dim, coordinate] : llvm::zip_equal(context.pool.dims, position))
    if (dim.position)
      near.bind(dim.position, coordinate);
  return near.computeLanes(inBody);
}

SmallVector<Value> NearTaps::loadRow(BodyVectorizer &body, Value inBody) const {
  SmallVector<Coordinate> position = getFirstTap(body);
  const Axis &row = axes.front();
  SmallVector<Value> vectors;
  for (auto [number, isInside] : llvm::enumerate(rowMasks)) {
    position[row.dim] = {row.base + static_cast<int64_t>(number) * lanes,
                         llvm::to_vector<0>(llvm::seq(lanes))};
    if (int64_t distance = context.schedule.getPrefetch())
      context.source.prefetch(context.source.getLaneOffset(position) +
                              distance);
    vectors.push_back(
        computeAt(body, inBody, position, {body.mask.uniform, isInside}));
  }
  return vectors;
}

Value NearTaps::pick(ArrayRef<Value> row, const Index &tap) const {
  Value excess = axes.front().excess;
  Value number = b.createOrFold<arith::IndexCastOp>(
      getElementTypeOrSelf(excess), tap.getValue(b));
  return buildPermutes(b, row,
                       b.createOrFold<arith::AddIOp>(
                           excess, broadcastToLanes(b, number, lanes)));
}

void NearTaps::bindTap(BodyVectorizer &body, ArrayRef<int64_t> unrolled,
                       Loads &loaded) const {
  const Pool &pool = context.pool;
  for (size_t number : llvm::seq(pool.positionValues.size())) {
    Value inBody = pool.positionValues[number];
    // An index that the body computes from the position needs no load.
    if (inBody.getType().isIndex() || inBody.getType().isInteger(1))
      continue;
    // A key ends in the value's number, and in how many dimensions are open.
    SmallVector<int64_t> key(unrolled);
    llvm::append_values(key, static_cast<int64_t>(number), 0);
    if (isAlongRow()) {
      if (!isPermutable(context, lanes, inBody))
        continue;
      unsigned rowDim = context.row.dim;
      key[rowDim] = 0;
      // The first tap along the row has the widest mask.
      SmallVector<Value> &row = loaded[key];
      if (row.empty())
        row = loadRow(body, inBody);
      body.bind(inBody,
                pick(row, body.loops[*pool.dims[rowDim].tapLoop].first));
      continue;
    }

    SmallVector<Coordinate> position = getFirstTap(body);
    auto select = [&](auto &self, size_t depth) -> Value {
      key.back() = static_cast<int64_t>(axes.size() - depth);
      SmallVector<Value> &known = loaded[key];
      if (!known.empty())
        return known.front();
      if (depth == axes.size())
        return known.emplace_back(computeInside(body, inBody, position));
      const Axis &axis = axes[depth];
      Index &place = position[axis.dim].first;
      Value early = self(self, depth + 1);
      llvm::SaveAndRestore next(place, place + 1);
      llvm::SaveAndRestore nextKey(key[axis.dim], key[axis.dim] + 1);
      return known.emplace_back(arith::SelectOp::create(
          b, axis.excess, self(self, depth + 1), early));
    };
    body.bind(inBody, select(select, 0));
  }
}

/// Taps share this load, so it cannot take the mask of one of them.
Value NearTaps::computeInside(const BodyVectorizer &body, Value inBody,
                              SmallVector<Coordinate> position) const {
  for (auto [dim, coordinate, window] :
       llvm::zip_equal(context.pool.dims, position, context.windows))
    if (dim.start)
      coordinate.first = {b, b.createOrFold<arith::MinUIOp>(
                                 coordinate.first.getValue(b),
                                 (window.inputSize - 1).getValue(b))};
  return computeAt(body, inBody, position, {/*uniform=*/nullptr, live});
}
