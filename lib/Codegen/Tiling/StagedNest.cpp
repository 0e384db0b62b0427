//===- StagedNest.cpp - Large windows in two passes through shared memory -===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A block computes a box of outputs. Its threads first fold the windows along
// the last pooled dimension, for the rows of the box and of its halo, into
// shared memory. After a barrier they fold the other dimensions from there.
// Each pass is itself a pool, with long tiles that fit in registers.
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "Launch.h"
#include "Loops.h"
#include "TileBuilder.h"

#include "pooling/Codegen/Analysis/ScheduleCheck.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::pooling;

/// Makes `dim` one that is not pooled, and has `size` elements.
static void leaveUnpooled(PoolDim &dim, WindowAxis &window, Index size) {
  window = dim.window = {size, size};
  dim.tapLoop.reset();
}

/// Shares the tiles of a box out among the threads of the block.
static void buildPass(const Kernel &pass, gpu::LaunchOp launch,
                      ArrayRef<Index> origin, ArrayRef<int64_t> box) {
  ImplicitLocOpBuilder &b = pass.b;
  unsigned innermost = pass.pool.getInnermostDim();
  Tile tile;
  tile.lanes = pass.schedule.getLanes();
  SmallVector<int64_t> sizes;
  SmallVector<Index> counts;
  Index numTiles = 1;
  for (auto [index, dim] : llvm::enumerate(pass.pool.dims)) {
    int64_t step = index == innermost ? tile.lanes : 1;
    sizes.push_back(dim.isPooled() ? pass.schedule.getTile()[index] : step);
    counts.push_back(ceilDiv(box[index], sizes.back()));
    numTiles = numTiles * counts.back();
  }

  auto buildOwnTile = [&](const Index &number, ValueRange) {
    Value isInside;
    for (auto [dim, own] : llvm::enumerate(delinearize(b, number, counts))) {
      const WindowAxis &window = pass.windows[dim];
      TileRange &range = tile.ranges.emplace_back(
          TileRange::numbered(own, sizes[dim], window));
      range.origin = range.origin + origin[dim];
      std::optional<int64_t> outputs = window.outputSize.getConstant();
      if (box[dim] > 1 && (!outputs || *outputs % box[dim] != 0))
        isInside = buildAnd(b, isInside,
                            buildIsLess(b, range.origin, window.outputSize));
    }
    OpBuilder::InsertionGuard guard(b);
    if (isInside)
      b.setInsertionPointToStart(
          scf::IfOp::create(b, isInside, /*withElseRegion=*/false).thenBlock());
    buildTile(pass, tile);
    return SmallVector<Value>();
  };
  buildLoop(b, Index(b, launch.getThreadIds().x), numTiles,
            pass.schedule.getBlock(), /*inits=*/{}, buildOwnTile);
}

void pooling::buildStagedNest(const Kernel &kernel) {
  ImplicitLocOpBuilder &b = kernel.b;
  const Pool &pool = kernel.pool;
  StagedBox box(pool, kernel.schedule.getTile(), kernel.schedule.getStage(),
                kernel.schedule.getLanes());
  SmallVector<Index> counts;
  Index numBlocks = 1;
  for (auto [window, size] : llvm::zip_equal(kernel.windows, box.outputs)) {
    counts.emplace_back(b, ceilDiv(window.outputSize, size).getFoldResult(b));
    numBlocks = numBlocks * counts.back();
  }
  OpBuilder::InsertionGuard guard(b);
  gpu::LaunchOp launch = enterLaunch(b, numBlocks, kernel.schedule.getBlock());

  Pool rows = pool, columns = pool;
  Kernel first(kernel, rows), second(kernel, columns);
  SmallVector<Index> origin =
      delinearize(b, Index(b, launch.getBlockIds().x), counts);
  SmallVector<Index> stagedOrigin;
  for (auto [dim, window] : llvm::enumerate(kernel.windows)) {
    stagedOrigin.push_back(origin[dim] = origin[dim] * box.outputs[dim]);
    if (dim == pool.getLastPooledDim()) {
      leaveUnpooled(columns.dims[dim], second.windows[dim], window.outputSize);
    } else if (pool.dims[dim].isPooled()) {
      leaveUnpooled(rows.dims[dim], first.windows[dim], window.inputSize);
      // The halo moves inside the input, as the guards of its taps will.
      stagedOrigin[dim] = min(max(window.start(origin[dim]), 0),
                              window.inputSize - box.staged[dim]);
    }
  }

  const Combiner &combiner = *pool.combiner;
  Buffer shared =
      addSharedBuffer(b, launch, combiner.term.getType(), box.storage)
          .movedTo(stagedOrigin);
  first.stagedResult.emplace(shared);
  buildPass(first, launch, stagedOrigin, box.staged);
  gpu::BarrierOp::create(b);

  // The taps of the second pass are terms already.
  second.stagedSource.emplace(shared);
  columns.tap = combiner.term;
  columns.padValue = arith::ConstantOp::create(b, combiner.identity);
  buildPass(second, launch, origin, box.outputs);
}
