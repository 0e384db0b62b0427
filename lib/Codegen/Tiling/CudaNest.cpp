//===- CudaNest.cpp - Tiles over CUDA blocks and threads ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Tiles are numbered in row-major order over a one-dimensional grid, so that
// neighbouring threads touch neighbouring memory whatever the shape.
//
//===----------------------------------------------------------------------===//

#include "Folder.h"
#include "Kernel.h"
#include "Launch.h"
#include "Loops.h"
#include "TileBuilder.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::pooling;

/// Returns the `value` of the thread whose number differs in the bit
/// `distance`.
static Value shuffleXor(ImplicitLocOpBuilder &b, Value value,
                        int64_t distance) {
  if (isa<VectorType>(value.getType())) {
    SmallVector<Value> elements;
    for (Value element : vector::ToElementsOp::create(b, value).getResults())
      elements.push_back(shuffleXor(b, element, distance));
    return vector::FromElementsOp::create(b, value.getType(), elements);
  }
  return gpu::ShuffleOp::create(b, value, distance, kWarpSize,
                                gpu::ShuffleMode::XOR)
      .getShuffleResult();
}

/// Combines the partial folds of each team in a fixed order: by shuffles within
/// a warp, then through shared memory.
static void mergeTeam(const Kernel &kernel, gpu::LaunchOp launch,
                      MutableArrayRef<Value> partials, const Folder &folder) {
  ImplicitLocOpBuilder &b = kernel.b;
  ScheduleAttr schedule = kernel.schedule;
  int64_t distance = schedule.getSplitStride();
  int64_t teamSpan = distance * schedule.getSplit();
  for (; distance < std::min(teamSpan, kWarpSize); distance *= 2)
    for (Value &partial : partials)
      partial = folder.combine(partial, shuffleXor(b, partial, distance));
  if (distance == teamSpan)
    return;

  int64_t lanes = schedule.getOutputLanes();
  Buffer shared = addSharedBuffer(
      b, launch, getElementTypeOrSelf(partials.front()),
      {static_cast<int64_t>(partials.size()), schedule.getBlock(), lanes});
  Index thread(b, launch.getThreadIds().x);
  for (auto [index, partial] : llvm::enumerate(partials))
    shared.store(partial,
                 shared.getOffset({static_cast<int64_t>(index), thread, 0}));
  gpu::BarrierOp::create(b);

  // Only the first member stores; the others read along to stay in bounds.
  SmallVector<Index> place = delinearize(
      b, thread,
      {schedule.getBlock() / teamSpan, teamSpan / distance, distance});
  Index first = place[0] * teamSpan + place[2];
  for (auto [index, partial] : llvm::enumerate(partials))
    for (int64_t other = distance; other < teamSpan; other += distance)
      partial = folder.combine(
          partial, shared.load(shared.getOffset({static_cast<int64_t>(index),
                                                 first + other, 0}),
                               lanes));
}

void pooling::buildCudaNest(const Kernel &kernel) {
  ImplicitLocOpBuilder &b = kernel.b;
  ScheduleAttr schedule = kernel.schedule;
  SmallVector<Index> counts;
  Index numTiles = 1;
  for (auto [window, size] :
       llvm::zip_equal(kernel.windows, schedule.getTile())) {
    counts.emplace_back(b, ceilDiv(window.outputSize, size).getFoldResult(b));
    numTiles = numTiles * counts.back();
  }

  int64_t tilesPerBlock = schedule.getBlock() / schedule.getSplit();
  OpBuilder::InsertionGuard guard(b);
  gpu::LaunchOp launch =
      enterLaunch(b, ceilDiv(numTiles, tilesPerBlock), schedule.getBlock());

  Team team;
  Index number(b, launch.getThreadIds().x);
  if (schedule.getSplit() > 1) {
    int64_t stride = schedule.getSplitStride();
    SmallVector<Index> place = delinearize(
        b, number, {tilesPerBlock / stride, schedule.getSplit(), stride});
    team.member = place[1];
    number = place[0] * stride + place[2];
  }
  number = Index(b, launch.getBlockIds().x) * tilesPerBlock + number;
  bool fillsLastBlock =
      numTiles.getConstant() && numTiles.getStatic() % tilesPerBlock == 0;
  Value hasTile = fillsLastBlock ? Value() : buildIsLess(b, number, numTiles);

  auto merge = [&](MutableArrayRef<Value> partials, const Folder &folder) {
    mergeTeam(kernel, launch, partials, folder);
  };
  if (schedule.getSplit() > 1) {
    // Every thread must reach the shuffles, so spare ones redo the last tile.
    team.merge = merge;
    team.stores = buildAnd(b, hasTile, buildIsLess(b, team.member, 1));
    if (hasTile)
      number = min(number, numTiles - 1);
  }

  Tile tile;
  tile.lanes = schedule.getOutputLanes();
  for (auto [dim, own] : llvm::enumerate(delinearize(b, number, counts)))
    tile.ranges.push_back(
        TileRange::numbered(own, schedule.getTile()[dim], kernel.windows[dim]));
  if (!team.merge)
    enterIf(b, hasTile);
  buildTile(kernel, tile, team);
}
