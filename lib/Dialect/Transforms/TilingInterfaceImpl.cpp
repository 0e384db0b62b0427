//===- TilingInterfaceImpl.cpp - Tiling of the pooling ops ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Pads are attributes, and so are the same for all tiles. A tile is therefore
// the very same op on a slice of the input, which reaches far enough that the
// wanted windows meet a pad only where the input ends too. Divisors and
// rounding then need no care. With kernel 3, stride 2 and pads of 1, for
// outputs 2 and 3:
//
//   position        2  3  4  5  6  7
//   slice         [ a  b  c  d  e  f ]
//   dropped    pad  x  x
//   output 2           x  x  x
//   output 3                 x  x  x
//
// Along a dimension that cannot be cut so, the slice is the whole input.
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/Transforms/TilingInterfaceImpl.h"

#include "pooling/Dialect/IR/Windows.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/TilingInterface.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling;

static SmallVector<OpFoldResult> getResultSizes(OpBuilder &builder,
                                                Operation *op) {
  ReifiedRankedShapedTypeDims shapes;
  (void)reifyResultShapes(builder, op, shapes);
  return shapes.front();
}

/// Whether two sizes are equal constants, or are computed in the same way.
static bool areSame(OpFoldResult lhs, OpFoldResult rhs) {
  if (isEqualConstantIntOrValue(lhs, rhs))
    return true;
  auto left = dyn_cast_if_present<OpResult>(dyn_cast<Value>(lhs));
  auto right = dyn_cast_if_present<OpResult>(dyn_cast<Value>(rhs));
  return left && right && left.getOwner()->getNumResults() == 1 &&
         isa<tensor::DimOp, affine::AffineApplyOp, affine::AffineMinOp,
             affine::AffineMaxOp>(left.getOwner()) &&
         OperationEquivalence::isEquivalentTo(
             left.getOwner(), right.getOwner(),
             [](Value a, Value b) { return success(areSame(a, b)); },
             /*markEquivalent=*/nullptr, OperationEquivalence::IgnoreLocations);
}

namespace {
/// What a tile takes along one dimension.
struct Cut {
  /// The part of the operands, or nothing for all of it.
  std::optional<IndexRange> slice;
  /// The wanted part of the results of the op on that slice.
  Index skipped;
  /// Whether the op on the slice gives nothing else.
  bool isExact;
};

class TileBuilder {
public:
  TileBuilder(OpBuilder &builder, Operation *op, ArrayRef<OpFoldResult> offsets,
              ArrayRef<OpFoldResult> sizes);

  /// Returns the tile. Its one tiled op is the pooling op on the slices.
  TilingResult build();

private:
  Cut cutWindows(const WindowAxis &axis, int64_t dim);
  void cutPool(PoolOpInterface pool);
  void keepWhole(ArrayRef<int64_t> dims);

  Value slice(Value tensor, ArrayRef<std::optional<IndexRange>> ranges);
  SmallVector<std::optional<IndexRange>> getSampleRanges(PoolOpInterface pool);
  Operation *buildOpOnSlices();
  Value crop(Value result);

  bool movesIndices() const;
  Value moveIndex(Value index);
  ValueRange joinValuesAndIndices(ValueRange cropped);

  ImplicitLocOpBuilder b;
  Operation *op;
  ArrayRef<OpFoldResult> offsets, sizes;
  SmallVector<bool> wantsAll;
  SmallVector<Cut> cuts;
  /// For a pool: its windows, and the attribute that lays them over a slice.
  SmallVector<WindowAxis, 3> axes;
  Attribute window;
  SmallVector<Operation *> slices;
};
} // namespace

TileBuilder::TileBuilder(OpBuilder &builder, Operation *op,
                         ArrayRef<OpFoldResult> offsets,
                         ArrayRef<OpFoldResult> sizes)
    : b(op->getLoc(), builder), op(op), offsets(offsets), sizes(sizes) {
  for (auto [offset, size, all] :
       llvm::zip_equal(offsets, sizes, getResultSizes(b, op))) {
    wantsAll.push_back(isZeroInteger(offset) && areSame(size, all));
    Cut &cut = cuts.emplace_back(Cut{std::nullopt, 0, /*isExact=*/true});
    if (!wantsAll.back())
      cut.slice = {Index(b, offset), Index(b, offset) + Index(b, size)};
  }

  // The indices that an inverse takes may point anywhere in their space.
  auto keepAxesAndIndexSpace = [&](auto inverse) {
    keepWhole(inverse.getAxes());
    if (IndexSpaceAttr space = inverse.getIndexSpaceAttr())
      keepWhole(space.getDims());
  };
  TypeSwitch<Operation *>(op)
      .Case([&](PoolOpInterface pool) { cutPool(pool); })
      .Case<WindowedOpInterface, UnpoolOp, UnpoolGradOp>(keepAxesAndIndexSpace);
}

void TileBuilder::keepWhole(ArrayRef<int64_t> dims) {
  for (int64_t dim : dims)
    cuts[dim] = {std::nullopt, Index(b, offsets[dim]), wantsAll[dim]};
}

Cut TileBuilder::cutWindows(const WindowAxis &axis, int64_t dim) {
  Index first(b, offsets[dim]), count(b, sizes[dim]);
  // An op has at least one output, even if the tile has none.
  bool mayBeEmpty = count.getConstant().value_or(0) == 0;
  if (mayBeEmpty) {
    first = min(first, axis.outputSize - 1);
    count = max(count, 1);
  }
  Index end = axis.start(first + count - 1) + axis.extent();
  if (axis.low.is(0) && axis.high.is(0) &&
      cast<SlidingAttr>(window).getRounding() == Rounding::Floor)
    return {IndexRange{axis.start(first), end}, 0, /*isExact=*/!mayBeEmpty};

  // The windows at one end read the other.
  if (axis.border == Border::Wrap)
    return cuts[dim];

  Index origin = first;
  if (!axis.low.is(0))
    origin = max(first - ceilDiv(axis.low, axis.stride), 0);
  end = min(end, axis.inputSize);
  // Windows that lie outside still need an input to pad, or to reflect.
  if (axis.hasBorder() || !axis.hasNoEmptyWindow()) {
    Index least = 1;
    if (axis.border == Border::Reflect)
      least = min(max(axis.low, getOverhang(window, axis)) + 1, axis.inputSize);
    origin = min(origin, floorDiv(axis.inputSize - least, axis.stride));
    end = max(end, origin * axis.stride + least);
  }
  return {IndexRange{origin * axis.stride, end}, first - origin,
          /*isExact=*/false};
}

void TileBuilder::cutPool(PoolOpInterface pool) {
  window = pool.getWindow();
  axes = getWindowAxes(window,
                       llvm::map_to_vector(pool.getAxes(), [&](int64_t dim) {
                         return Index::dim(b, pool.getInput(), dim);
                       }));
  keepWhole(pool.getAxes());
  auto sliding = dyn_cast<SlidingAttr>(window);
  SmallVector<int64_t> low, high;
  for (const WindowAxis &axis : axes) {
    low.push_back(axis.low.getStatic());
    high.push_back(axis.high.getStatic());
  }
  if (!sliding || ShapedType::isDynamicShape(low))
    return;

  // SAME would pad a slice by its own size.
  if (sliding.getPadding() != Padding::Explicit)
    window = SlidingAttr::get(b.getContext(), sliding.getKernel(),
                              sliding.getStride(), sliding.getDilation(), low,
                              high, Padding::Explicit, Rounding::Floor,
                              sliding.getBorder());
  for (auto [dim, axis] : llvm::zip_equal(pool.getAxes(), axes))
    if (!wantsAll[dim])
      cuts[dim] = cutWindows(axis, dim);
}

Value TileBuilder::slice(Value tensor,
                         ArrayRef<std::optional<IndexRange>> ranges) {
  SmallVector<OpFoldResult> begins, lengths;
  for (auto [dim, known] : llvm::enumerate(ranges)) {
    IndexRange range =
        known ? *known
              : IndexRange{0, Index::dim(b, tensor, static_cast<int64_t>(dim))};
    begins.push_back(range.begin.getFoldResult(b));
    lengths.push_back((range.end - range.begin).getFoldResult(b));
  }
  SmallVector<OpFoldResult> steps(ranges.size(), b.getIndexAttr(1));
  return tensor::ExtractSliceOp::create(b, tensor, begins, lengths, steps);
}

SmallVector<std::optional<IndexRange>>
TileBuilder::getSampleRanges(PoolOpInterface pool) {
  SmallVector<std::optional<IndexRange>> ranges;
  for (auto [dim, cut] : llvm::enumerate(cuts)) {
    if (llvm::is_contained(pool.getAxes(), static_cast<int64_t>(dim)))
      continue;
    // One sample may serve the whole dimension.
    Index size =
        Index::dim(b, pool.getSamples(), static_cast<int64_t>(ranges.size()));
    std::optional<IndexRange> &range = ranges.emplace_back(cut.slice);
    if (size.is(1))
      range.reset();
    else if (range && !size.getConstant())
      range = {min(range->begin, size - 1), min(range->end, size)};
  }
  ranges.emplace_back();
  return ranges;
}

Operation *TileBuilder::buildOpOnSlices() {
  auto pool = dyn_cast<PoolOpInterface>(op);
  SmallVector<Value> operands(op->getOperands());
  for (auto [number, operand] : llvm::enumerate(operands)) {
    if (!isa<TensorType>(operand.getType()))
      continue;
    operand = slice(operand, pool && number > 0
                                 ? getSampleRanges(pool)
                                 : llvm::to_vector(llvm::map_range(
                                       cuts, std::mem_fn(&Cut::slice))));
    slices.push_back(operand.getDefiningOp());
  }

  Operation *tile = b.clone(*op);
  tile->setOperands(operands);
  SmallVector<int64_t> shape(
      cast<ShapedType>(op->getResult(0).getType()).getShape());
  for (auto [size, wanted, cut] : llvm::zip_equal(shape, sizes, cuts))
    if (cut.slice)
      size = cut.isExact ? Index(b, wanted).getStatic() : ShapedType::kDynamic;
  if (pool) {
    auto tiledPool = cast<PoolOpInterface>(tile);
    tiledPool.setWindowAttr(window);
    for (auto [dim, axis] :
         llvm::zip_equal(pool.getAxes(), getStaticWindowAxes(tiledPool)))
      shape[dim] = axis.outputSize.getConstant().value_or(shape[dim]);
  }
  for (Value result : tile->getResults())
    result.setType(cast<RankedTensorType>(result.getType()).clone(shape));
  return tile;
}

Value TileBuilder::crop(Value result) {
  if (llvm::all_of(cuts, std::mem_fn(&Cut::isExact))) {
    auto type = cast<RankedTensorType>(result.getType());
    return b.createOrFold<tensor::CastOp>(
        type.clone(decomposeMixedValues(sizes).first), result);
  }
  SmallVector<OpFoldResult> begins = llvm::map_to_vector(
      cuts, [&](const Cut &cut) { return cut.skipped.getFoldResult(b); });
  SmallVector<OpFoldResult> steps(cuts.size(), b.getIndexAttr(1));
  return tensor::ExtractSliceOp::create(b, result, begins, sizes, steps);
}

bool TileBuilder::movesIndices() const {
  return op->getNumResults() == 2 &&
         llvm::any_of(cast<PoolOpInterface>(op).getIndexSpaceAttr().getDims(),
                      [&](int64_t dim) { return cuts[dim].slice.has_value(); });
}

/// Renumbers an index into the slice as one into the input. This runs in a
/// `linalg.generic` over the tile.
Value TileBuilder::moveIndex(Value index) {
  auto pool = cast<PoolOpInterface>(op);
  auto reinterpret = [&](Value value, Type type) {
    return value.getType() == type
               ? value
               : UnrealizedConversionCastOp::create(b, type, value)
                     .getResult(0);
  };
  Type signless = b.getIntegerType(index.getType().getIntOrFloatBitWidth());
  Value rest = arith::IndexCastUIOp::create(b, b.getIndexType(),
                                            reinterpret(index, signless));
  Index moved = 0, stride = 1;
  for (int64_t dim : llvm::reverse(pool.getIndexSpaceAttr().getDims())) {
    Index size = Index::dim(b, pool.getInput(), dim);
    IndexRange range = cuts[dim].slice.value_or(IndexRange{0, size});
    Value length = (range.end - range.begin).getValue(b);
    Index digit(b, b.createOrFold<arith::RemUIOp>(rest, length));
    rest = b.createOrFold<arith::DivUIOp>(rest, length);
    moved = moved + (range.begin + digit) * stride;
    stride = stride * size;
  }

  // A window with no valid tap has the index 0 wherever it lies.
  for (auto [dim, axis] : llvm::zip_equal(pool.getAxes(), axes)) {
    if (!isa<SlidingAttr>(window) || axis.hasNoEmptyWindow())
      continue;
    Index inTile(b, linalg::IndexOp::create(b, dim).getResult());
    moved = moved * min(axis.countTaps(Index(b, offsets[dim]) + inTile), 1);
  }
  return reinterpret(
      arith::IndexCastUIOp::create(b, signless, moved.getValue(b)),
      index.getType());
}

ValueRange TileBuilder::joinValuesAndIndices(ValueRange cropped) {
  SmallVector<Value> inits;
  for (Value tensor : cropped)
    inits.push_back(
        tensor::EmptyOp::create(b, sizes, getElementTypeOrSelf(tensor)));
  SmallVector<AffineMap> maps(4, b.getMultiDimIdentityMap(cuts.size()));
  SmallVector<utils::IteratorType> loops(cuts.size(),
                                         utils::IteratorType::parallel);
  auto join = linalg::GenericOp::create(
      b, ValueRange(inits).getTypes(), cropped, inits, maps, loops,
      [](OpBuilder &builder, Location loc, ValueRange elements) {
        linalg::YieldOp::create(builder, loc, elements.take_front(2));
      });
  if (movesIndices()) {
    Operation *yield = join.getBody()->getTerminator();
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPoint(yield);
    yield->setOperand(1, moveIndex(yield->getOperand(1)));
  }
  return join.getResults();
}

TilingResult TileBuilder::build() {
  Operation *tile = buildOpOnSlices();
  SmallVector<Value> results = llvm::map_to_vector(
      tile->getResults(), [&](Value result) { return crop(result); });
  if (results.size() == 2 &&
      (movesIndices() || results.front().getDefiningOp() != tile))
    results = joinValuesAndIndices(results);
  return {{tile}, results, slices};
}

namespace {
template <typename OpTy>
struct TilingModel : TilingInterface::ExternalModel<TilingModel<OpTy>, OpTy> {
  SmallVector<utils::IteratorType> getLoopIteratorTypes(Operation *op) const {
    return SmallVector<utils::IteratorType>(
        cast<ShapedType>(op->getResult(0).getType()).getRank(),
        utils::IteratorType::parallel);
  }

  SmallVector<Range> getIterationDomain(Operation *op, OpBuilder &b) const {
    return llvm::map_to_vector(getResultSizes(b, op), [&](OpFoldResult size) {
      return Range{b.getIndexAttr(0), size, b.getIndexAttr(1)};
    });
  }

  FailureOr<TilingResult>
  getTiledImplementation(Operation *op, OpBuilder &b,
                         ArrayRef<OpFoldResult> offsets,
                         ArrayRef<OpFoldResult> sizes) const {
    // A slice of a dimension of size 0 does not verify.
    if (llvm::is_contained(
            cast<ShapedType>(op->getResult(0).getType()).getShape(), 0))
      return op->emitOpError("is empty, and cannot be tiled");
    return TileBuilder(b, op, offsets, sizes).build();
  }

  LogicalResult getResultTilePosition(
      Operation *, OpBuilder &, unsigned, ArrayRef<OpFoldResult> offsets,
      ArrayRef<OpFoldResult> sizes, SmallVector<OpFoldResult> &resultOffsets,
      SmallVector<OpFoldResult> &resultSizes) const {
    resultOffsets.assign(offsets);
    resultSizes.assign(sizes);
    return success();
  }

  LogicalResult getIterationDomainTileFromResultTile(
      Operation *, OpBuilder &, unsigned, ArrayRef<OpFoldResult> offsets,
      ArrayRef<OpFoldResult> sizes, SmallVectorImpl<OpFoldResult> &loopOffsets,
      SmallVectorImpl<OpFoldResult> &loopSizes) const {
    loopOffsets.assign(offsets);
    loopSizes.assign(sizes);
    return success();
  }

  FailureOr<TilingResult>
  generateResultTileValue(Operation *op, OpBuilder &b, unsigned resultNumber,
                          ArrayRef<OpFoldResult> offsets,
                          ArrayRef<OpFoldResult> sizes) const {
    FailureOr<TilingResult> tile =
        getTiledImplementation(op, b, offsets, sizes);
    if (failed(tile))
      return failure();
    // Upstream's fusion takes the results of the first op for the tile.
    if (Operation *last = tile->tiledValues.front().getDefiningOp();
        last != tile->tiledOps.front())
      tile->tiledOps.insert(tile->tiledOps.begin(), last);
    tile->tiledValues = {tile->tiledValues[resultNumber]};
    return tile;
  }
};
} // namespace

template <typename... OpTys>
static void attachModels(MLIRContext &context) {
  (OpTys::template attachInterface<TilingModel<OpTys>>(context), ...);
}

void pooling::registerTilingInterfaceExternalModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, PoolingDialect *) {
    context->loadDialect<linalg::LinalgDialect>();
    attachModels<
#define GET_OP_LIST
#include "pooling/Dialect/IR/PoolingOps.cpp.inc"
        >(*context);
  });
}
