//===- CpuSweeps.cpp - Two sweeps through a CPU's stack -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Nests.h"

#include "../Builders/Loops.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::pooling;

/// Loops over the rows of the input that `rows` gives along each of `dims`.
static void buildFirstSweep(const BoundPool &sweep, Tile tile,
                            ArrayRef<unsigned> dims,
                            ArrayRef<IndexRange> rows) {
  if (dims.empty())
    return sweep.buildTile(tile);
  buildLoop(
      sweep.b, rows.front().begin, rows.front().end, [&](const Index &row) {
        tile.ranges[dims.front()] = {row};
        buildFirstSweep(sweep, tile, dims.drop_front(), rows.drop_front());
      });
}

/// Loops over the tiles of `box` along each of `dims`.
static void loopOverTiles(const ScheduledPool &sweep, const Tile &box,
                          ArrayRef<unsigned> dims, TileBody body) {
  if (dims.empty())
    return body(box);
  unsigned dim = dims.front();
  const TileRange &range = box.ranges[dim];
  const WindowAxis &window = sweep.windows[dim];
  int64_t size = sweep.schedule.getTile()[dim];
  SmallVector<Index, 2> ends{ceilDiv(range.size, size)};
  if (range.mayOverrun)
    ends.push_back(ceilDiv(window.outputSize - range.origin, size));
  buildLoop(sweep.b, Index(0), ends, [&](const Index &number) {
    Tile tile = box;
    TileRange &own = tile.ranges[dim] =
        TileRange::numbered(number, size, window);
    own.origin = own.origin + range.origin;
    loopOverTiles(sweep, tile, dims.drop_front(), body);
  });
}

void pooling::buildCpuSweeps(const Sweeps &sweeps, const Tile &box,
                             Value storage) {
  const ScheduledPool &columns = sweeps.columns;
  SmallVector<unsigned> columnDims, otherDims;
  SmallVector<IndexRange> rows;
  SmallVector<Index> origin;
  SmallVector<int64_t> sizes;
  for (auto [dim, range] : llvm::enumerate(box.ranges)) {
    if (!columns.pool.dims[dim].isPooled()) {
      otherDims.push_back(dim);
      origin.push_back(range.origin);
      sizes.push_back(range.size);
      continue;
    }
    // The second sweep clamps a tap in the pad to the nearest row, so at least
    // one row must be computed. Its last tile may also read rows for outputs
    // past the end.
    const Index &size = columns.windows[dim].inputSize;
    IndexRange reach = columns.getReach(
        dim, range.origin,
        llvm::alignTo(range.size, columns.schedule.getTile()[dim]));
    Index begin = min(max(reach.begin, 0), size - 1);
    columnDims.push_back(dim);
    rows.push_back({begin, max(min(reach.end, size), begin + 1)});
    origin.push_back(begin);
    sizes.push_back(sweeps.box.rowResults[dim]);
  }

  Value scratch = memref::ReinterpretCastOp::create(
      columns.b, MemRefType::get(sizes, sweeps.getScratchElement()), storage,
      /*offset=*/0, sizes, computeStrides(sizes));
  auto [first, staged] = sweeps.through(scratch, origin);
  buildFirstSweep(first, box, columnDims, rows);

  const BoundPool &second = staged;
  loopOverTiles(second, box, columnDims, [&](const Tile &tile) {
    branchOnInterior(second, tile, columnDims, [&](const Tile &version) {
      loopOverVectors(second, version, otherDims,
                      [&](const Tile &column) { second.buildTile(column); });
    });
  });
}
