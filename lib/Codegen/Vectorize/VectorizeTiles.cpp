//===- VectorizeTiles.cpp - Replace tile ops by vector code ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "InterleavedMath.h"
#include "TileVectorizer.h"

#include "pooling/Codegen/Support/LocalCleanUp.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_VECTORIZETILESPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// A function such as a power keeps about this many registers alive.
constexpr int64_t kFunctionRegisters = 8;

/// A GPU hides the latency of a function with other threads.
static int64_t countInterleavedFunctions(TargetAttr target) {
  return target.isGpu()
             ? 1
             : std::max<int64_t>(target.getRegisters() / kFunctionRegisters, 1);
}

static Tile getTile(ImplicitLocOpBuilder &b, TileOp op, int64_t lanes) {
  Tile tile;
  tile.lanes = lanes;
  for (auto [dim, origin, size, first, last, step] : llvm::enumerate(
           Index::fromMap(b, op.getOriginMap(), op.getOrigin()), op.getSizes(),
           op.getFirstOrigins(), op.getLastOrigins(), op.getOriginSteps()))
    tile.ranges.push_back({origin, size, first, Index(last).getConstant(), step,
                           llvm::is_contained(op.getInterior(), dim),
                           llvm::is_contained(op.getPartial(), dim)});
  return tile;
}

namespace {
/// Vectorises the tiles of one pool, which share its sizes and its views.
class PoolVectorizer {
public:
  PoolVectorizer(TileOp first, Pool matched, ScheduleAttr schedule,
                 TargetAttr target)
      : b(matched.reduction.getLoc(), first), pool(std::move(matched)),
        scheduled(b, pool, schedule, target,
                  {static_cast<unsigned>(first.getRow()),
                   static_cast<int64_t>(first.getPixel())}) {}

  LogicalResult vectorize(TileOp op);

private:
  FlatMemRef flatten(TileOp op, Value memref, bool hasWindowSizes = false);
  std::vector<FlatMemRef> flattenBuffers(TileOp op);

  ImplicitLocOpBuilder b;
  Pool pool;
  ScheduledPool scheduled;
  DenseMap<llvm::PointerIntPair<Value, 1, bool>, FlatMemRef> flattened;
};
} // namespace

/// Flattens `memref` once, outside all loops that neither it nor the pool is
/// in.
FlatMemRef PoolVectorizer::flatten(TileOp op, Value memref,
                                   bool hasWindowSizes) {
  if (auto known = flattened.find({memref, hasWindowSizes});
      known != flattened.end())
    return known->second;
  Operation *anchor = op;
  while (anchor->getParentRegion() != memref.getParentRegion() &&
         anchor->getParentRegion() != pool.reduction->getParentRegion())
    anchor = anchor->getParentOp();
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPoint(anchor);
  FlatMemRef flat =
      hasWindowSizes
          ? FlatMemRef(b, scheduled.target, memref,
                       llvm::map_to_vector(scheduled.windows,
                                           std::mem_fn(&WindowAxis::inputSize)))
          : FlatMemRef(b, scheduled.target, memref);
  flattened.try_emplace({memref, hasWindowSizes}, flat);
  return flat;
}

/// Returns the views and destinations of `op`, with their shifts.
std::vector<FlatMemRef> PoolVectorizer::flattenBuffers(TileOp op) {
  DenseMap<int64_t, ArrayRef<Index>> origins;
  SmallVector<Value> memrefs = op.getBuffers();
  SmallVector<Index> shifts;
  if (std::optional<AffineMap> map = op.getShiftMap())
    shifts = Index::fromMap(b, *map, op.getShifts());
  ArrayRef<Index> rest = shifts;
  for (int64_t number : op.getShifted()) {
    int64_t rank = cast<ShapedType>(memrefs[number].getType()).getRank();
    origins[number] = rest.take_front(rank);
    rest = rest.drop_front(rank);
  }

  std::vector<FlatMemRef> buffers;
  for (auto [number, memref] : llvm::enumerate(memrefs)) {
    FlatMemRef flat = flatten(op, memref);
    auto origin = origins.find(static_cast<int64_t>(number));
    buffers.push_back(origin == origins.end() ? flat
                                              : flat.movedTo(origin->second));
  }
  return buffers;
}

LogicalResult PoolVectorizer::vectorize(TileOp op) {
  int64_t lanes = scheduled.schedule.getOutputLanes();
  if (op.getSizes().size() != pool.dims.size())
    return op.emitOpError()
           << "has " << op.getSizes().size() << " sizes for a pool of "
           << pool.dims.size() << " dimensions";
  bool isBox = sharesMiddles(scheduled.schedule);
  for (auto [dim, size] : llvm::enumerate(op.getSizes()))
    if (size > 2 * kMaxScheduleFactor && !(isBox && dim == scheduled.longDim))
      return op.emitOpError() << "has " << size << " outputs along dimension "
                              << dim << ", which only a box may have";
  b.setInsertionPoint(op);
  std::optional<AffineMap> viewOrigin = op.getViewOriginMap();
  std::optional<AffineMap> destinationOrigin = op.getDestinationOriginMap();

  std::vector<FlatMemRef> buffers = flattenBuffers(op);
  FlatMemRef source =
      viewOrigin || pool.hasTables || llvm::is_contained(op.getShifted(), 0)
          ? buffers.front()
          : flatten(op, op.getViews().front(), /*hasWindowSizes=*/true);
  TileContext context(scheduled, viewOrigin
                                     ? source.movedTo(Index::fromMap(
                                           b, *viewOrigin, op.getViewOrigin()))
                                     : source);
  context.hasStagedSource = viewOrigin.has_value();
  context.hasStagedResults = destinationOrigin.has_value();
  // A staged source may be listed again, for reads other than those of taps.
  size_t numViews = op.getViews().size();
  for (size_t view : llvm::reverse(llvm::seq(numViews)))
    context.inputs.try_emplace(skipCasts(op.getInputs()[view]), buffers[view]);
  for (const FlatMemRef &flat : llvm::drop_begin(buffers, numViews)) {
    context.results.push_back(
        destinationOrigin ? flat.movedTo(pool.toResultDims<Index>(
                                Index::fromMap(b, *destinationOrigin,
                                               op.getDestinationOrigin()),
                                0))
                          : flat);
  }
  Operation *before = op->getPrevNode();
  (isBox ? vectorizeBox : vectorizeTile)(context, getTile(b, op, lanes));
  expandLongFunctions(before ? before->getNextNode() : &op->getBlock()->front(),
                      op, countInterleavedFunctions(scheduled.target));
  return success();
}

/// Whether two tiles state the same pool.
static bool haveSamePool(TileOp lhs, TileOp rhs) {
  return lhs.getValues() == rhs.getValues() &&
         lhs.getInputs() == rhs.getInputs() && lhs.getRow() == rhs.getRow() &&
         lhs.getPixel() == rhs.getPixel();
}

static LogicalResult vectorizePool(ArrayRef<TileOp> tiles) {
  TileOp first = tiles.front();
  llvm::Expected<Pool> pool =
      Pool::matchBetween(first.getInputs(), first.getValues());
  if (!pool)
    return first.emitOpError("is no tile of a pool: ")
           << toString(pool.takeError());
  TargetAttr target = getScheduleTarget(pool->reduction);
  auto given =
      pool->reduction->getAttrOfType<ScheduleAttr>(getScheduleAttrName());
  FailureOr<ScheduleAttr> schedule = getCheckedSchedule(
      *pool, target, /*isSweep=*/given && given.getTwoPasses());
  if (failed(schedule))
    return failure();
  PoolVectorizer vectorizer(first, std::move(*pool), *schedule, target);
  return success(llvm::all_of(
      tiles, [&](TileOp op) { return succeeded(vectorizer.vectorize(op)); }));
}

namespace {
struct VectorizeTilesPass
    : pooling::impl::VectorizeTilesPassBase<VectorizeTilesPass> {
  void runOnOperation() override {
    SmallVector<SmallVector<TileOp>> pools;
    getOperation()->walk([&](TileOp op) {
      auto own =
          llvm::find_if(llvm::reverse(pools), [&](ArrayRef<TileOp> tiles) {
            return haveSamePool(tiles.front(), op);
          });
      (own == pools.rend() ? pools.emplace_back() : *own).push_back(op);
      ++numTiles;
    });
    if (pools.empty())
      return markAllAnalysesPreserved();

    NewOps newOps(getOperation());
    for (ArrayRef<TileOp> tiles : pools)
      if (failed(vectorizePool(tiles)))
        return signalPassFailure();
    newOps.simplify();

    // The linalg ops that stated the pools go with their tiles.
    SetVector<Operation *> producers;
    for (ArrayRef<TileOp> tiles : pools) {
      for (TileOp op : tiles) {
        for (Value operand : op->getOperands())
          if (Operation *producer = operand.getDefiningOp())
            producers.insert(producer);
        op.erase();
      }
    }
    eraseIfDead(producers.getArrayRef());
  }
};
} // namespace
