//===- TwoPasses.cpp - Fold rows first, and then columns ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TwoPasses.h"

#include "Loops.h"
#include "Subtiles.h"
#include "TileBuilder.h"

using namespace mlir;
using namespace mlir::pooling;

TwoPasses::TwoPasses(const Kernel &kernel, const Buffer &folds)
    : pools(kernel.pool), first(kernel, pools.rows),
      second(kernel, pools.columns) {
  for (auto [dim, window] : llvm::enumerate(kernel.windows)) {
    if (pools.columns.dims[dim].isPooled())
      first.windows[dim] = {window.inputSize, window.inputSize};
    if (pools.rows.dims[dim].isPooled())
      second.windows[dim] = {window.outputSize, window.outputSize};
  }
  first.stagedFolds.emplace(folds);
  second.stagedSource.emplace(folds);
  pools.columns.padValue =
      arith::ConstantOp::create(kernel.b, kernel.pool.combiner->identity);
}

/// Loops over the rows of the input that `rows` gives along each of `dims`.
static void buildFirstPass(const Kernel &pass, Tile tile,
                           ArrayRef<unsigned> dims, ArrayRef<IndexRange> rows) {
  if (dims.empty())
    return buildTile(pass, tile);
  buildLoop(pass.b, rows.front().begin, rows.front().end,
            [&](const Index &row) {
              tile.ranges[dims.front()] = {row};
              buildFirstPass(pass, tile, dims.drop_front(), rows.drop_front());
            });
}

/// Loops over the tiles of `box` along each of `dims`.
static void loopOverTiles(const Kernel &kernel, const Tile &box,
                          ArrayRef<unsigned> dims, TileBody body) {
  if (dims.empty())
    return body(box);
  unsigned dim = dims.front();
  const TileRange &range = box.ranges[dim];
  const WindowAxis &window = kernel.windows[dim];
  int64_t size = kernel.schedule.getTile()[dim];
  SmallVector<Index, 2> ends{ceilDiv(range.size, size)};
  if (range.mayOverrun)
    ends.push_back(ceilDiv(window.outputSize - range.origin, size));
  buildLoop(kernel.b, Index(0), ends, [&](const Index &number) {
    Tile tile = box;
    TileRange &own = tile.ranges[dim] =
        TileRange::numbered(number, size, window);
    own.origin = own.origin + range.origin;
    loopOverTiles(kernel, tile, dims.drop_front(), body);
  });
}

void pooling::buildCpuBox(const Kernel &kernel, const Tile &box,
                          Value storage) {
  Box limits = llvm::cantFail(Box::get(kernel.pool, kernel.schedule));
  SmallVector<unsigned> columnDims, otherDims;
  SmallVector<IndexRange> rows;
  SmallVector<Index> origin, sizes;
  for (auto [dim, range] : llvm::enumerate(box.ranges)) {
    if (!isColumnDim(kernel.pool, dim)) {
      otherDims.push_back(dim);
      origin.push_back(range.origin);
      sizes.push_back(range.size);
      continue;
    }
    // Guards move a tap onto the nearest row, so that one is always folded. A
    // last tile reads on past the last output.
    const Index &size = kernel.windows[dim].inputSize;
    IndexRange reach = kernel.getReach(
        dim, range.origin,
        llvm::alignTo(range.size, kernel.schedule.getTile()[dim]));
    Index begin = min(max(reach.begin, 0), size - 1);
    columnDims.push_back(dim);
    rows.push_back({begin, max(min(reach.end, size), begin + 1)});
    origin.push_back(begin);
    sizes.push_back(limits.rowFolds[dim]);
  }

  TwoPasses passes(kernel, Buffer(kernel.b, storage, sizes).movedTo(origin));
  buildFirstPass(passes.first, box, columnDims, rows);
  const Kernel &second = passes.second;
  loopOverTiles(second, box, columnDims, [&](const Tile &tile) {
    branchOnInterior(second, tile, columnDims, [&](const Tile &version) {
      loopOverVectors(second, version, otherDims,
                      [&](const Tile &column) { buildTile(second, column); });
    });
  });
}
