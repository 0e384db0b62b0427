//===- StagedNest.cpp - Boxes of tiles through shared memory --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A block computes a box of outputs, in steps with barriers between them:
//
//   copy_planes   copy the box's input to shared memory
//   two_passes    fold its rows, and those of its halo, into shared memory
//   always        fold the windows, or what is left of them
//   copy_planes   copy the results out of shared memory
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "Launch.h"
#include "Loops.h"
#include "TileBuilder.h"
#include "TwoPasses.h"

#include <numeric>

using namespace mlir;
using namespace mlir::pooling;

/// Shares the tiles of a box out among the threads of the block.
static void buildPass(const Kernel &pass, gpu::LaunchOp launch,
                      ArrayRef<Index> origin, ArrayRef<int64_t> box) {
  ImplicitLocOpBuilder &b = pass.b;
  unsigned innermost = pass.row.dim;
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
    enterIf(b, isInside);
    buildTile(pass, tile);
    return SmallVector<Value>();
  };
  buildLoop(b, Index(b, launch.getThreadIds().x), numTiles,
            pass.schedule.getBlock(), /*inits=*/{}, buildOwnTile);
}

/// Copies `count` elements, with neighbouring threads on neighbouring vectors.
static void buildCopy(const Kernel &kernel, gpu::LaunchOp launch,
                      const Buffer &from, const Buffer &to, const Index &first,
                      int64_t count) {
  ImplicitLocOpBuilder &b = kernel.b;
  Type element = from.getElementType();
  int64_t lanes = std::gcd(count, kCudaVectorBytes * 8 / getBitWidth(element));
  int64_t numVectors = count / lanes, block = kernel.schedule.getBlock();
  Index thread(b, launch.getThreadIds().x);

  // All loads are under way before the first store. In the last round, spare
  // threads load the last vector and store nothing.
  SmallVector<Value> vectors;
  for (int64_t round = 0; round < numVectors; round += block) {
    Index number = thread + round;
    if (round + block > numVectors)
      number = min(number, numVectors - 1);
    vectors.push_back(
        from.load(from.getBase() + first + number * lanes, lanes));
  }
  OpBuilder::InsertionGuard guard(b);
  for (auto [index, vector] : llvm::enumerate(vectors)) {
    int64_t round = static_cast<int64_t>(index) * block;
    if (round + block > numVectors)
      enterIf(b, buildIsLess(b, thread + round, numVectors));
    to.store(vector, to.getBase() + first + (thread + round) * lanes);
  }
}

/// Builds the two passes over the box at `origin`.
static void buildTwoPasses(const Kernel &kernel, gpu::LaunchOp launch,
                           ArrayRef<Index> origin, const Box &box) {
  ImplicitLocOpBuilder &b = kernel.b;
  const Pool &pool = kernel.pool;
  // The halo moves inside the input, as the guards of its taps will.
  SmallVector<Index> rowOrigin(origin);
  for (auto [dim, window] : llvm::enumerate(kernel.windows))
    if (isColumnDim(pool, dim))
      rowOrigin[dim] = min(max(window.start(origin[dim]), 0),
                           window.inputSize - box.rowFolds[dim]);

  TwoPasses passes(
      kernel,
      addSharedBuffer(b, launch, pool.combiner->term.getType(), box.rowStorage)
          .movedTo(rowOrigin));
  buildPass(passes.first, launch, rowOrigin, box.rowFolds);
  gpu::BarrierOp::create(b);
  buildPass(passes.second, launch, origin, box.outputs);
}

void pooling::buildStagedNest(const Kernel &kernel) {
  ImplicitLocOpBuilder &b = kernel.b;
  ScheduleAttr schedule = kernel.schedule;
  Box box = llvm::cantFail(Box::get(kernel.pool, schedule));
  SmallVector<Index> counts;
  Index numBlocks = 1;
  for (auto [window, size] : llvm::zip_equal(kernel.windows, box.outputs)) {
    counts.emplace_back(b, ceilDiv(window.outputSize, size).getFoldResult(b));
    numBlocks = numBlocks * counts.back();
  }
  OpBuilder::InsertionGuard guard(b);
  gpu::LaunchOp launch = enterLaunch(b, numBlocks, schedule.getBlock());
  Index block(b, launch.getBlockIds().x);
  SmallVector<Index> origin = delinearize(b, block, counts);
  for (auto [coordinate, size] : llvm::zip_equal(origin, box.outputs))
    coordinate = coordinate * size;
  if (!schedule.getCopyPlanes())
    return buildTwoPasses(kernel, launch, origin, box);

  auto stage = [&](const Buffer &whole, int64_t count) {
    return whole.withPartIn(
        addSharedBuffer(b, launch, whole.getElementType(), count),
        block * count);
  };
  Kernel staged(kernel, kernel.pool);
  const Buffer &planes =
      staged.stagedSource.emplace(stage(kernel.getSource(), box.numInputs));
  staged.results.clear();
  for (const Buffer &result : kernel.results)
    staged.results.push_back(stage(result, box.numOutputs));

  buildCopy(kernel, launch, kernel.getSource(), planes, block * box.numInputs,
            box.numInputs);
  gpu::BarrierOp::create(b);
  if (schedule.getTwoPasses())
    buildTwoPasses(staged, launch, origin, box);
  else
    buildPass(staged, launch, origin, box.outputs);
  gpu::BarrierOp::create(b);
  for (auto [part, result] : llvm::zip_equal(staged.results, kernel.results))
    buildCopy(kernel, launch, part, result, block * box.numOutputs,
              box.numOutputs);
}
