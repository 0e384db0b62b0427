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

#include "Nests.h"

#include "../Builders/Loops.h"
#include "../Schedule/Staging.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::pooling;

/// A longer border is computed by a loop, to bound the size of the code.
constexpr int64_t kMaxBorderVectors = 16;
/// Up to this length, a row with constant tables has no loop. Its tiles then
/// know their entries, and shuffle where they would gather.
constexpr int64_t kMaxTableVectors = 32;

namespace {
/// How the outputs along the row are covered: a head, a loop over interior
/// tiles from `begin` on, and a tail.
struct RowSplit {
  Index begin, numTiles;
  /// Whether head and tail are tiles with fixed origins, in which pads are
  /// constant lanes. If not, they are a loop over vectors with masks.
  bool hasFixedBorder;
};

class CpuNestBuilder {
public:
  /// With `parts`, the nest covers one box of a group, and has no tasks.
  CpuNestBuilder(const BoundPool &whole, const Sweeps *sweeps,
                 BoxParts parts = {});
  void build();

private:
  bool isCut(unsigned dim) const { return !parts.empty() && parts[dim]; }
  void forEachTileOfPart(unsigned dim, function_ref<void()> body);
  RowSplit splitRow() const;
  Index getNumTiles(unsigned dim) const;
  void forEachOwnTile(unsigned dim, function_ref<void(const Index &)> body);
  void loopOverTiles(unsigned begin, unsigned end, function_ref<void()> body);
  void forEachVersion(unsigned firstDim, function_ref<void()> body);
  void buildTask();
  void buildRow();
  void buildRowTile(const TileRange &range);
  void buildFixedTiles(int64_t begin, int64_t end);
  void forEachMaskedTile(function_ref<void(const TileRange &)> body);
  /// A tail may write some outputs again, so it goes to the task that has them.
  Index isLastTaskOfRow() const { return task[rowDim] + 1 - numTasks[rowDim]; }
  void buildOneTile();

  const BoundPool &whole;
  const Sweeps *sweeps;
  BoxParts parts;
  ImplicitLocOpBuilder &b;
  /// If the schedule has a box, these are boxes.
  SmallVector<int64_t> tileSizes;
  unsigned rowDim;
  /// The outputs along the row that fill a vector, and those that a tile of a
  /// masked border takes.
  int64_t vectorSize, maskedSize;
  /// Absent if lanes do not hold outputs, or a box holds only a part of a row.
  std::optional<RowSplit> row;
  /// If set, the loop along this dimension is the innermost.
  std::optional<unsigned> planeDim;
  /// Along each dimension, the number of tasks and this task's.
  SmallVector<Index> numTasks, task;
  Tile tile;
  Value stackStorage;
};
} // namespace

/// A task that takes several whole planes of dynamic size expects them to be
/// small. Its guards and masks then cost more than its work, unless the planes
/// share them.
static std::optional<unsigned> findPlaneDim(const ScheduledPool &whole) {
  ArrayRef<int64_t> task = whole.schedule.getTask();
  while (!task.empty() && task.back() == 0)
    task = task.drop_back();
  unsigned dim = task.size() - 1, rowDim = whole.row.dim;
  if (task.empty() || task.back() == 1 || dim >= rowDim ||
      whole.pool.dims[dim].isPooled() || whole.schedule.getTile()[dim] != 1 ||
      !whole.pool.dims[rowDim].isPooled() || !whole.schedule.getBox().empty() ||
      whole.windows[rowDim].outputSize.getConstant())
    return std::nullopt;
  return dim;
}

CpuNestBuilder::CpuNestBuilder(const BoundPool &whole, const Sweeps *sweeps,
                               BoxParts parts)
    : whole(whole), sweeps(sweeps), parts(parts), b(whole.b),
      tileSizes(whole.schedule.getTile()), rowDim(whole.row.dim),
      numTasks(tileSizes.size(), 1), task(tileSizes.size()) {
  for (auto [dim, count] : llvm::enumerate(whole.schedule.getBox()))
    tileSizes[dim] *= count;
  tile.ranges.resize(tileSizes.size());
  tile.lanes = whole.schedule.getOutputLanes();

  // A vector that moves back must stay within the task of the tile before it.
  int64_t most =
      std::min(tileSizes[rowDim],
               whole.windows[rowDim].outputSize.getConstant().value_or(
                   tileSizes[rowDim]));
  int64_t pixelSize = whole.row.pixelSize;
  vectorSize = std::min(llvm::divideCeilSigned(tile.lanes, pixelSize), most);
  // A box finds the end of the row by itself.
  bool isBox = sweeps || tileSizes[rowDim] > whole.schedule.getTile()[rowDim];
  maskedSize = isBox ? most : std::min(tile.lanes / pixelSize, most);
  if (int64_t period = whole.getPeriod(rowDim);
      period > 1 && period <= maskedSize)
    maskedSize -= maskedSize % period;

  if (tile.lanes > 1 && !isCut(rowDim))
    row = splitRow();
  if (!parts.empty())
    return;
  planeDim = findPlaneDim(whole);
  for (auto [dim, size] : llvm::enumerate(whole.schedule.getTask()))
    if (size != 0)
      numTasks[dim] = ceilDiv(getNumTiles(dim), size);
  // The border needs a task even if there is no interior.
  if (row)
    numTasks[rowDim] = max(numTasks[rowDim], 1);
}

RowSplit CpuNestBuilder::splitRow() const {
  const Pool &pool = whole.pool;
  const WindowAxis &window = whole.windows[rowDim];
  IndexRange interior = whole.getInterior(rowDim);
  auto split = [&](int64_t alignment, bool hasFixedBorder) -> RowSplit {
    Index begin = ceilDiv(interior.begin, alignment) * alignment;
    Index size = IndexRange{begin, interior.end}.size();
    return {begin, floorDiv(size, tileSizes[rowDim]), hasFixedBorder};
  };

  bool isUnrolled = (sweeps ? sweeps->rows : whole).isUnrolled(rowDim);
  std::optional<int64_t> outputs = window.outputSize.getConstant();
  if (!outputs || !window.inputSize.getConstant() ||
      !window.low.getConstant() || !(isUnrolled || pool.hasTables) ||
      *outputs - interior.size().getStatic() > kMaxBorderVectors * vectorSize)
    return split(maskedSize, /*hasFixedBorder=*/false);

  RowSplit fixed = split(vectorSize, /*hasFixedBorder=*/true);
  bool knowsTables = pool.hasConstantTables(rowDim) &&
                     whole.getPeriod(rowDim) == 0 &&
                     *outputs <= kMaxTableVectors * vectorSize;
  if (knowsTables || fixed.numTiles.getStatic() < 2)
    return {0, 0, /*hasFixedBorder=*/true};
  return fixed;
}

Index CpuNestBuilder::getNumTiles(unsigned dim) const {
  if (row && dim == rowDim)
    return row->numTiles;
  return ceilDiv(whole.windows[dim].outputSize, tileSizes[dim]);
}

void CpuNestBuilder::build() {
  // Scratch memory belongs to a task, so even a single one gets its loop.
  if (!sweeps &&
      llvm::all_of(numTasks, [](const Index &count) { return count.is(1); }))
    return buildTask();
  buildParallel(b, numTasks, [&](ArrayRef<Index> indices) {
    task.assign(indices);
    if (sweeps) {
      stackStorage = memref::AllocaOp::create(
          b,
          MemRefType::get(ShapedType::getNumElements(sweeps->box.rowStorage),
                          sweeps->getScratchElement()),
          b.getI64IntegerAttr(whole.target.getCacheLine()));
      stackStorage.getDefiningOp()->setDiscardableAttr(kScratchAttrName,
                                                       b.getUnitAttr());
    }
    buildTask();
  });
}

void CpuNestBuilder::forEachOwnTile(unsigned dim,
                                    function_ref<void(const Index &)> body) {
  if (numTasks[dim].is(1))
    return buildLoop(b, Index(0), getNumTiles(dim), body);
  int64_t size = whole.schedule.getTask()[dim];
  if (size == 1 && !(row && dim == rowDim))
    return body(task[dim]);
  buildLoop(b, task[dim] * size, {(task[dim] + 1) * size, getNumTiles(dim)},
            body);
}

/// The last tile of a part moves back, since what lies beyond the part has not
/// been computed. Only the end of the results can leave less than a tile.
void CpuNestBuilder::forEachTileOfPart(unsigned dim,
                                       function_ref<void()> body) {
  const BoxPart &part = *parts[dim];
  const Index &outputs = whole.windows[dim].outputSize;
  std::optional<int64_t> known = outputs.getConstant();
  int64_t size = std::min(
      {tileSizes[dim], part.step + part.after, known.value_or(INT64_MAX)});
  TileRange range{0, size};
  range.mayOverrun = size > 1;
  if (known) {
    int64_t lastBox =
        std::min((*known - 1 + part.before) / part.step,
                 part.numBoxes.getConstant().value_or(INT64_MAX) - 1);
    int64_t lastBegin = lastBox * part.step - part.before;
    range.mayOverrun = lastBegin + size > *known;
    range.lastOrigin = std::max(lastBegin, *known - size);
  }
  bool isEven =
      size == 1 || (known && *known % size == 0 && part.step % size == 0 &&
                    part.before % size == 0 && part.after % size == 0);

  SmallVector<Index, 2> begins{part.begin};
  if (part.before != 0)
    begins.emplace_back(0);
  buildLoop(b, begins, {part.end, outputs}, size, /*inits=*/{},
            [&](const Index &first, ArrayRef<Value>) {
              range.origin = first;
              if (!isEven)
                range.origin = min(first, min(part.end, outputs) - size);
              if (!isEven && range.mayOverrun)
                range.origin = max(range.origin, max(part.begin, 0));
              tile.ranges[dim] = range;
              body();
              return SmallVector<Value>();
            });
}

/// Loops over the task's tiles along dimensions [begin, end), but for the row.
void CpuNestBuilder::loopOverTiles(unsigned begin, unsigned end,
                                   function_ref<void()> body) {
  if (begin == end)
    return body();
  if ((row && begin == rowDim) || begin == planeDim)
    return loopOverTiles(begin + 1, end, body);
  if (isCut(begin))
    return forEachTileOfPart(begin,
                             [&] { loopOverTiles(begin + 1, end, body); });
  forEachOwnTile(begin, [&](const Index &number) {
    tile.ranges[begin] =
        TileRange::numbered(number, tileSizes[begin], whole.windows[begin]);
    loopOverTiles(begin + 1, end, body);
  });
}

/// Builds the loops from `firstDim` on, and `body` for interior and border.
void CpuNestBuilder::forEachVersion(unsigned firstDim,
                                    function_ref<void()> body) {
  unsigned rank = tileSizes.size();
  SmallVector<unsigned> dims =
      llvm::filter_to_vector(llvm::seq(rank), [&](unsigned dim) {
        return !(row && dim == rowDim) &&
               !(sweeps && isColumnDim(whole.pool, dim));
      });
  loopOverTiles(firstDim, rank, [&] {
    branchOnInterior(whole, Tile(tile), dims, [&](const Tile &version) {
      llvm::SaveAndRestore own(tile, version);
      body();
    });
  });
}

void CpuNestBuilder::buildTask() {
  if (!row)
    return forEachVersion(0, [&] { buildOneTile(); });
  if (row->hasFixedBorder || rowDim == 0 || !whole.pool.dims[rowDim].isPooled())
    return forEachVersion(0, [&] {
      buildRow();
      forEachMaskedTile([&](const TileRange &range) { buildRowTile(range); });
    });

  // Masks depend only on the place in the row, so a strip of rows shares them.
  loopOverTiles(0, rowDim - 1, [&] {
    buildIf(b, row->numTiles - 1,
            [&] { forEachVersion(rowDim - 1, [&] { buildRow(); }); });
    forEachMaskedTile([&](const TileRange &range) {
      forEachVersion(rowDim - 1, [&] { buildRowTile(range); });
    });
  });
}

void CpuNestBuilder::buildRow() {
  int64_t size = tileSizes[rowDim];
  Index end = row->begin + row->numTiles * size;

  if (row->hasFixedBorder)
    buildIf(b, 0 - task[rowDim],
            [&] { buildFixedTiles(0, row->begin.getStatic()); });
  forEachOwnTile(rowDim, [&](const Index &number) {
    TileRange range{row->begin + number * size, size,
                    row->begin.getConstant().value_or(0),
                    (end - size).getConstant()};
    range.alignment = row->begin.getConstant() ? size : 1;
    range.isInterior = true;
    buildRowTile(range);
  });
  if (row->hasFixedBorder)
    buildIf(b, isLastTaskOfRow(), [&] {
      buildFixedTiles(end.getStatic(),
                      whole.windows[rowDim].outputSize.getStatic());
    });
}

void CpuNestBuilder::buildOneTile() {
  if (sweeps)
    return buildCpuSweeps(*sweeps, tile, stackStorage);
  if (planeDim)
    return forEachOwnTile(*planeDim, [&](const Index &plane) {
      Tile own = tile;
      own.ranges[*planeDim] =
          TileRange::numbered(plane, /*size=*/1, whole.windows[*planeDim]);
      whole.buildTile(own);
    });
  if (row || !tile.ranges[rowDim].mayOverrun || tile.lanes == 1)
    return whole.buildTile(tile);
  loopOverVectors(whole, tile, rowDim,
                  [&](const Tile &vector) { whole.buildTile(vector); });
}

void CpuNestBuilder::buildRowTile(const TileRange &range) {
  tile.ranges[rowDim] = range;
  buildOneTile();
}

void CpuNestBuilder::buildFixedTiles(int64_t begin, int64_t end) {
  while (begin < end) {
    // Less than a vector joins the tile before it, or else moves back.
    int64_t size = tileSizes[rowDim];
    if (end - begin < size + vectorSize)
      size = std::max(end - begin, vectorSize);
    buildRowTile(TileRange::fixed(std::min(begin, end - size), size));
    begin += size;
  }
}

/// One loop covers head and tail, by skipping the interior tiles.
void CpuNestBuilder::forEachMaskedTile(
    function_ref<void(const TileRange &)> body) {
  if (row->hasFixedBorder)
    return;
  const Index &outputs = whole.windows[rowDim].outputSize;
  Index skipped = row->numTiles * tileSizes[rowDim];
  Index numInHead = floorDiv(row->begin, maskedSize);
  Index count = ceilDiv(outputs - skipped, maskedSize);
  auto buildOwn = [&](const Index &number) {
    Index isInTail = 1;
    if (!numInHead.is(0))
      isInTail = min(max(number + 1 - numInHead, 0), 1);
    TileRange range{number * maskedSize + isInTail * skipped, maskedSize};
    // The last vector moves back, unless its windows would then be others.
    int64_t period = whole.getPeriod(rowDim);
    if (period > 1 && maskedSize % period == 0) {
      range.alignment = period;
      range.mayOverrun = true;
    } else {
      range.origin = min(range.origin, max(outputs - maskedSize, 0));
      range.lastOrigin = (outputs - maskedSize).getConstant();
      range.mayOverrun = !range.lastOrigin && maskedSize > 1;
    }
    body(range);
  };
  buildIf(b, isLastTaskOfRow(),
          [&] { buildLoop(b, Index(0), count, buildOwn); });
}

void pooling::buildCpuNest(const BoundPool &whole, const Sweeps *sweeps) {
  CpuNestBuilder(whole, sweeps).build();
}

void pooling::buildCpuMember(const BoundPool &member, BoxParts parts) {
  CpuNestBuilder(member, /*sweeps=*/nullptr, parts).build();
}
