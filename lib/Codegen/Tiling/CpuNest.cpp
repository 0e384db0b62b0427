//===- CpuNest.cpp - Tiles over CPU tasks and loops -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Tasks are an `affine.parallel`, and each loops over its tiles. Along the
// vectors' dimension, loops split the interior from the border. Along the other
// dimensions, one `affine.if` does.
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "Loops.h"
#include "TileBuilder.h"

using namespace mlir;
using namespace mlir::pooling;

/// A longer border is computed by a scalar loop, to bound the size of the code.
constexpr int64_t kMaxBorderVectors = 16;
/// Wider pads get an interior tile even if their edge can be repeated.
constexpr int64_t kMaxFreePads = 2;
/// Up to this length, a row with constant tables has no loop. Its tiles then
/// know their entries, and shuffle where they would gather.
constexpr int64_t kMaxTableVectors = 32;

namespace {
/// How the outputs along the vectors' dimension are covered: a head, a loop
/// over interior tiles, and a tail.
struct RowSplit {
  IndexRange interior;
  Index numTiles;
  /// Whether head and tail are tiles with fixed origins, in which pads are
  /// constant lanes. If not, they are scalar loops.
  bool hasFixedBorder;
};

class CpuNestBuilder {
public:
  explicit CpuNestBuilder(const Kernel &kernel);
  void build();

private:
  RowSplit splitRow() const;
  Index getNumTiles(unsigned dim) const;
  void forEachOwnTile(unsigned dim, function_ref<void(const Index &)> body);
  void buildOuterLoops(unsigned dim);
  void buildInteriorAndBorder();
  void buildRow();
  void buildRowTile(const TileRange &range, int64_t width);
  void buildFixedTiles(int64_t begin, int64_t end);
  void buildScalars(const Index &begin, const Index &end);
  void buildDynamicTail(const Index &begin);

  const Kernel &kernel;
  ImplicitLocOpBuilder &b;
  ArrayRef<int64_t> tileSizes;
  int64_t lanes;
  unsigned rowDim;
  /// Absent if lanes do not hold outputs.
  std::optional<RowSplit> row;
  /// Along each dimension, the number of tasks and this task's.
  SmallVector<Index> numTasks, task;
  Tile tile;
};
} // namespace

CpuNestBuilder::CpuNestBuilder(const Kernel &kernel)
    : kernel(kernel), b(kernel.b), tileSizes(kernel.schedule.getTile()),
      lanes(kernel.schedule.getOutputLanes()),
      rowDim(kernel.pool.getInnermostDim()), numTasks(tileSizes.size(), 1),
      task(tileSizes.size()) {
  tile.ranges.resize(tileSizes.size());
  if (lanes > 1)
    row = splitRow();
  for (auto [dim, size] : llvm::enumerate(kernel.schedule.getTask()))
    if (size != 0)
      numTasks[dim] = ceilDiv(getNumTiles(dim), size);
  // The border needs a task even if there is no interior.
  if (row)
    numTasks[rowDim] = max(numTasks[rowDim], 1);
}

RowSplit CpuNestBuilder::splitRow() const {
  const WindowAxis &window = kernel.windows[rowDim];
  int64_t size = tileSizes[rowDim];
  IndexRange interior{0, window.outputSize};
  if (!kernel.pool.hasTables && !(window.low.is(0) && window.high.is(0)))
    interior = window.interior();

  if (window.inputSize.getConstant() && window.outputSize.getConstant() &&
      window.low.getConstant() &&
      (kernel.isUnrolled(rowDim) || kernel.pool.hasTables)) {
    IndexRange aligned = interior;
    aligned.begin = min(ceilDiv(interior.begin, lanes) * lanes, interior.end);
    Index border = window.outputSize - aligned.size();
    if (border.getStatic() <= kMaxBorderVectors * lanes) {
      Index numTiles = floorDiv(aligned.size(), size);
      bool foldsTables =
          kernel.pool.hasConstantTables(rowDim) &&
          window.outputSize.getStatic() <= kMaxTableVectors * lanes;
      if (foldsTables || numTiles.getStatic() < 2)
        return {{0, 0}, 0, /*hasFixedBorder=*/true};
      return {aligned, numTiles, /*hasFixedBorder=*/true};
    }
  }
  return {interior, floorDiv(interior.end - interior.begin, size),
          /*hasFixedBorder=*/false};
}

Index CpuNestBuilder::getNumTiles(unsigned dim) const {
  if (row && dim == rowDim)
    return row->numTiles;
  return ceilDiv(kernel.windows[dim].outputSize, tileSizes[dim]);
}

void CpuNestBuilder::build() {
  SmallVector<unsigned> shared = llvm::filter_to_vector(
      llvm::seq<unsigned>(numTasks.size()),
      [&](unsigned dim) { return !numTasks[dim].is(1); });
  SmallVector<Index> counts =
      llvm::map_to_vector(shared, [&](unsigned dim) { return numTasks[dim]; });
  buildParallel(b, counts, [&](ArrayRef<Index> indices) {
    for (auto [dim, index] : llvm::zip_equal(shared, indices))
      task[dim] = index;
    buildOuterLoops(/*dim=*/0);
  });
}

void CpuNestBuilder::forEachOwnTile(unsigned dim,
                                    function_ref<void(const Index &)> body) {
  if (numTasks[dim].is(1))
    return buildLoop(b, Index(0), getNumTiles(dim), body);
  int64_t size = kernel.schedule.getTask()[dim];
  if (size == 1 && !(row && dim == rowDim))
    return body(task[dim]);
  buildLoop(b, task[dim] * size, {(task[dim] + 1) * size, getNumTiles(dim)},
            body);
}

void CpuNestBuilder::buildOuterLoops(unsigned dim) {
  if (dim == tileSizes.size())
    return buildInteriorAndBorder();
  if (row && dim == rowDim)
    return buildOuterLoops(dim + 1);
  forEachOwnTile(dim, [&](const Index &number) {
    tile.ranges[dim] =
        TileRange::numbered(number, tileSizes[dim], kernel.windows[dim]);
    buildOuterLoops(dim + 1);
  });
}

void CpuNestBuilder::buildInteriorAndBorder() {
  SmallVector<Index> conditions;
  Tile border = tile, interior = tile;
  for (auto [dim, range] : llvm::enumerate(interior.ranges)) {
    const WindowAxis &window = kernel.windows[dim];
    // Branches around stores would split a tile into blocks, across which the
    // back end keeps far more values in memory.
    if (std::exchange(range.mayOverrun, false)) {
      conditions.push_back(window.outputSize - range.origin - range.size);
      if (range.lastOrigin)
        *range.lastOrigin -= range.size;
    }

    // Repeating an edge and clipping a loop cost nothing for each tap, but each
    // guarded position takes a register unless a row of vectors shares it.
    bool hasNarrowPads =
        (window.low + window.high).getConstant().value_or(INT64_MAX) <=
        kMaxFreePads;
    bool isFree = (kernel.pool.canRepeatEdge(dim) &&
                   (hasNarrowPads || kernel.pool.dims[rowDim].isPooled())) ||
                  (!kernel.isUnrolled(dim) && range.size == 1 &&
                   kernel.pool.canSkipPadding);
    if ((row && dim == rowDim) || (window.low.is(0) && window.high.is(0)) ||
        isFree || range.lastOrigin == range.firstOrigin)
      continue;
    // Spare the code of an interior that no tile lies in.
    if ((kernel.pool.dims[dim].window.interior().size() - range.size)
            .getConstant()
            .value_or(0) < 0)
      continue;
    Index lastStart = window.start(range.origin + range.size - 1);
    llvm::append_values(conditions, window.start(range.origin),
                        window.inputSize - window.extent() - lastStart);
    range.isInterior = true;
  }
  auto buildWith = [&](const Tile &version) {
    tile = version;
    row ? buildRow() : buildTile(kernel, tile);
  };
  buildIf(
      b, conditions, [&] { buildWith(interior); }, [&] { buildWith(border); });
}

void CpuNestBuilder::buildRow() {
  int64_t size = tileSizes[rowDim];
  const Index &begin = row->interior.begin;
  Index end = begin + row->numTiles * size;

  buildIf(b, 0 - task[rowDim], [&] {
    if (row->hasFixedBorder)
      buildFixedTiles(0, begin.getStatic());
    else
      buildScalars(0, begin);
  });
  forEachOwnTile(rowDim, [&](const Index &number) {
    TileRange range{begin + number * size, size,
                    begin.getConstant().value_or(0),
                    (end - size).getConstant()};
    range.isInterior = true;
    buildRowTile(range, lanes);
  });
  // The tail may write some outputs again, so it goes to the task that has
  // them.
  buildIf(b, task[rowDim] + 1 - numTasks[rowDim], [&] {
    if (row->hasFixedBorder)
      buildFixedTiles(end.getStatic(),
                      kernel.windows[rowDim].outputSize.getStatic());
    else
      buildDynamicTail(end);
  });
}

void CpuNestBuilder::buildRowTile(const TileRange &range, int64_t width) {
  tile.ranges[rowDim] = range;
  tile.lanes = width;
  buildTile(kernel, tile);
}

void CpuNestBuilder::buildFixedTiles(int64_t begin, int64_t end) {
  while (begin < end) {
    // Less than a vector joins the tile before it, or else moves back.
    int64_t size = tileSizes[rowDim];
    if (end - begin < size + lanes)
      size = std::max(end - begin, lanes);
    buildRowTile(TileRange::fixed(std::min(begin, end - size), size), lanes);
    begin += size;
  }
}

void CpuNestBuilder::buildScalars(const Index &begin, const Index &end) {
  buildLoop(b, begin, end, [&](const Index &output) {
    buildRowTile(TileRange::numbered(output, 1, kernel.windows[rowDim]), 1);
  });
}

/// Covers the interior from `begin` on by single vectors, of which the last
/// moves back to fit, and the rest of the row by scalars.
void CpuNestBuilder::buildDynamicTail(const Index &begin) {
  const IndexRange &interior = row->interior;
  Index holdsVector = min(floorDiv(interior.end - interior.begin, lanes), 1);
  Index end = begin + (interior.end - begin) * holdsVector;
  buildLoop(b, Index(0), ceilDiv(end - begin, lanes), [&](const Index &number) {
    TileRange range{min(begin + number * lanes, end - lanes), lanes};
    range.isInterior = true;
    buildRowTile(range, lanes);
  });
  buildScalars(end, kernel.windows[rowDim].outputSize);
}

void pooling::buildCpuNest(const Kernel &kernel) {
  CpuNestBuilder(kernel).build();
}
