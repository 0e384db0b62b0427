//===- GpuNest.cpp - The loops over a GPU's tiles -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Nests.h"

#include "../Builders/Loops.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::pooling;

static SmallVector<Index> countTiles(const ScheduledPool &whole,
                                     ArrayRef<int64_t> sizes) {
  SmallVector<Index> counts;
  for (auto [window, size] : llvm::zip_equal(whole.windows, sizes))
    counts.emplace_back(
        whole.b, ceilDiv(window.outputSize, size).getFoldResult(whole.b));
  return counts;
}

void pooling::setMapping(Operation *loop, Worker worker,
                         ScheduleAttr schedule) {
  loop->setDiscardableAttr(
      getMappingAttrName(),
      MappingAttr::get(loop->getContext(), worker, schedule.getBlock(),
                       schedule.getSplit(), schedule.getSplitStride()));
}

/// Returns the dimensions along which interior tiles get code of their own. A
/// subgroup that took both sides of that branch would run both, and a team's
/// shuffles must lie outside any branch.
static SmallVector<unsigned> findInteriorDims(const BoundPool &whole,
                                              const Tile &tile,
                                              ArrayRef<Index> counts) {
  SmallVector<unsigned> dims;
  Index inner = 1;
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(counts.size()))) {
    bool isUniform = inner.getConstant() &&
                     inner.getStatic() % whole.target.getSubgroup() == 0;
    if (isUniform && whole.schedule.getSplit() == 1 &&
        gainsFromInterior(whole, tile.ranges[dim], dim))
      dims.push_back(dim);
    inner = inner * counts[dim].getStatic();
  }
  return dims;
}

/// One thread, or one team, computes each tile.
static void buildThreadNest(const BoundPool &whole) {
  ArrayRef<int64_t> sizes = whole.schedule.getTile();
  SmallVector<Index> counts = countTiles(whole, sizes);
  Operation *loop =
      buildParallel(whole.b, counts, [&](ArrayRef<Index> numbers) {
        Tile tile;
        tile.lanes = whole.schedule.getOutputLanes();
        for (auto [number, size, window] :
             llvm::zip_equal(numbers, sizes, whole.windows))
          tile.ranges.push_back(TileRange::numbered(number, size, window));
        branchOnInterior(
            whole, tile, findInteriorDims(whole, tile, counts),
            [&](const Tile &version) { whole.buildTile(version); });
      });
  setMapping(loop, Worker::Threads, whole.schedule);
}

/// Builds the loop over the tiles of `box` that the threads of a block share.
static void buildTilesOfBox(const BoundPool &sweep, ArrayRef<Index> origin,
                            ArrayRef<int64_t> box) {
  Tile tile;
  tile.lanes = sweep.schedule.getLanes();
  SmallVector<int64_t> sizes;
  SmallVector<Index> counts;
  for (auto [index, dim] : llvm::enumerate(sweep.pool.dims)) {
    int64_t step = index == sweep.row.dim ? tile.lanes : 1;
    sizes.push_back(dim.isPooled() ? sweep.schedule.getTile()[index] : step);
    counts.push_back(ceilDiv(box[index], sizes.back()));
  }
  buildParallel(sweep.b, counts, [&](ArrayRef<Index> numbers) {
    SmallVector<Index> room;
    for (auto [dim, number, window] : llvm::enumerate(numbers, sweep.windows)) {
      TileRange &range = tile.ranges.emplace_back(
          TileRange::numbered(number, sizes[dim], window));
      range.origin = range.origin + origin[dim];
      std::optional<int64_t> outputs = window.outputSize.getConstant();
      if (box[dim] > 1 && (!outputs || *outputs % box[dim] != 0))
        room.push_back(window.outputSize - range.origin - 1);
    }
    buildIf(sweep.b, room, [&] { sweep.buildTile(tile); });
  });
}

static Value allocateShared(ImplicitLocOpBuilder &b, ArrayRef<int64_t> shape,
                            Type element) {
  return memref::AllocaOp::create(
      b, MemRefType::get(
             shape, element, AffineMap(),
             b.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup)));
}

/// Returns the part of `memref`, from `origin` on, that `shared` holds.
static Value getPart(ImplicitLocOpBuilder &b, Value memref,
                     ArrayRef<Index> origin, Value shared) {
  SmallVector<OpFoldResult> offsets = llvm::map_to_vector(
      origin, [&](const Index &first) { return first.getFoldResult(b); });
  return memref::SubViewOp::create(
      b, memref, offsets, memref::getMixedSizes(b, b.getLoc(), shared),
      SmallVector<OpFoldResult>(origin.size(), b.getIndexAttr(1)));
}

namespace {
/// Computes the box at `origin` through a block's shared memory.
struct BoxBuilder {
  void build();
  void buildSweeps();
  /// Makes `first` read, and `last` write, the copied planes if there are any.
  void usePlanes(BoundPool &first, BoundPool &last) const;

  const BoundPool &whole;
  const Sweeps *sweeps;
  const StagingTile &box;
  SmallVector<Index> origin;
  Value inputPlanes = {};
  SmallVector<Value> resultPlanes = {};
};
} // namespace

void BoxBuilder::usePlanes(BoundPool &first, BoundPool &last) const {
  if (!inputPlanes)
    return;
  // A prologue may read the source at other places than its taps.
  if (first.pool.prologue) {
    first.inputs.push_back(whole.inputs.front());
    first.views.push_back(whole.views.front());
  }
  first.views.front() = inputPlanes;
  first.viewOrigin = last.destinationOrigin = origin;
  last.destinations = resultPlanes;
}

void BoxBuilder::buildSweeps() {
  // The halo moves inside the input, as the guards of its taps will.
  SmallVector<Index> rowOrigin(origin);
  for (auto [dim, window] : llvm::enumerate(sweeps->columns.windows))
    if (isColumnDim(whole.pool, dim))
      rowOrigin[dim] = min(max(window.start(origin[dim]), 0),
                           window.inputSize - box.rowResults[dim]);
  auto [first, second] = sweeps->through(
      allocateShared(whole.b, box.rowStorage, sweeps->getScratchElement()),
      rowOrigin);
  usePlanes(first, second);
  buildTilesOfBox(first, rowOrigin, box.rowResults);
  buildTilesOfBox(second, origin, box.outputs);
}

void BoxBuilder::build() {
  if (!whole.schedule.getCopyPlanes())
    return buildSweeps();

  ImplicitLocOpBuilder &b = whole.b;
  const Pool &pool = whole.pool;
  SmallVector<int64_t> inputShape = box.outputs;
  for (auto [size, dim] : llvm::zip_equal(inputShape, pool.dims))
    if (dim.isPooled())
      size = dim.window.inputSize.getStatic();
  Value source = whole.views.front();
  inputPlanes = allocateShared(b, inputShape, getElementTypeOrSelf(source));
  for (Value destination : whole.destinations)
    resultPlanes.push_back(
        allocateShared(b, pool.toResultDims<int64_t>(box.outputs, 1),
                       getElementTypeOrSelf(destination)));

  memref::CopyOp::create(b, getPart(b, source, origin, inputPlanes),
                         inputPlanes);
  if (sweeps) {
    buildSweeps();
  } else {
    BoundPool staged = whole;
    usePlanes(staged, staged);
    buildTilesOfBox(staged, origin, box.outputs);
  }
  for (auto [planes, destination] :
       llvm::zip_equal(resultPlanes, whole.destinations))
    memref::CopyOp::create(
        b, planes,
        getPart(b, destination, pool.toResultDims<Index>(origin, 0), planes));
}

void pooling::buildGpuNest(const BoundPool &whole, const Sweeps *sweeps) {
  if (whole.schedule.getBox().empty())
    return buildThreadNest(whole);
  StagingTile box = llvm::cantFail(
      StagingTile::get(whole.pool, whole.schedule, whole.target));
  Operation *loop = buildParallel(
      whole.b, countTiles(whole, box.outputs), [&](ArrayRef<Index> numbers) {
        BoxBuilder builder{whole, sweeps, box, {}};
        for (auto [number, size] : llvm::zip_equal(numbers, box.outputs))
          builder.origin.push_back(number * size);
        builder.build();
      });
  setMapping(loop, Worker::Blocks, whole.schedule);
}

void pooling::buildGpuMember(const BoundPool &member, BoxParts parts) {
  // Threads that shared outputs would race, so a tile is one vector.
  Tile tile;
  tile.lanes = member.schedule.getOutputLanes();
  SmallVector<int64_t> sizes(parts.size(), 1);
  sizes[member.row.dim] = tile.lanes;
  SmallVector<Index> counts = countTiles(member, sizes);
  for (auto [part, count, size] : llvm::zip_equal(parts, counts, sizes))
    if (part)
      count = ceilDiv(part->before + part->step + part->after, size);

  buildParallel(member.b, counts, [&](ArrayRef<Index> numbers) {
    SmallVector<Index> room;
    for (auto [number, size, part, window] :
         llvm::zip_equal(numbers, sizes, parts, member.windows)) {
      TileRange &range =
          tile.ranges.emplace_back(TileRange::numbered(number, size, window));
      if (!part)
        continue;
      range.origin = part->begin + number * size;
      room.push_back(window.outputSize - range.origin - 1);
      if (part->before != 0)
        room.push_back(range.origin);
    }
    buildIf(member.b, room, [&] { member.buildTile(tile); });
  });
}
