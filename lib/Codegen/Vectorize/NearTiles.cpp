//===- NearTiles.cpp - Tiles whose windows lie close together -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileVectorizer.h"

using namespace mlir;
using namespace mlir::pooling;

Value TileVectorizer::assumeNear(int64_t numVectors) {
  Value condition;
  for (OutputVector &output : outputs) {
    Value own = output.near.emplace(context, output.body, lanes, numVectors)
                    .getCondition();
    if (!own)
      return {};
    condition = buildAnd(b, condition, own);
  }
  return condition;
}

bool TileVectorizer::reducesColumnsFirst() const {
  const std::optional<NearTaps> &near = outputs.front().near;
  return near && near->isAlongRow() && pool.isSeparable() &&
         context.isUnrolled(rowDim);
}

Accumulators TileVectorizer::reduceColumns(Accumulators columns) {
  SmallVector<SmallVector<int64_t>> choices;
  for (auto [dim, window] : llvm::enumerate(context.windows))
    choices.push_back(llvm::to_vector(llvm::seq<int64_t>(
        dim != rowDim && context.isUnrolled(dim) ? window.kernel.getStatic()
                                                 : 1)));
  Value *column = columns.begin();
  for (const OutputVector &output : outputs) {
    std::vector<RunningReduction> sums;
    for (size_t i = 0; i < output.near->getNumVectors(); ++i)
      sums.emplace_back(*reducer).add(column[i]);
    forEachCombination(choices, [&](ArrayRef<int64_t> unrolled) {
      BodyVectorizer body = output.body;
      for (auto [dim, cursor, tap] :
           llvm::zip_equal(pool.dims, cursors, unrolled))
        if (dim.isPooled())
          body.loops[*dim.tapLoop] = {cursor.tap + tap};
      // A window that has no taps along the row drops this one later.
      body.mask = {compareWithLengths(body).uniform, /*perLane=*/nullptr};
      for (auto [sum, terms] : llvm::zip_equal(
               sums, output.near->loadRow(body, pool.combiner->term)))
        sum.add(body.mask.select(b, reducer->toPartial(terms),
                                 reducer->materialize({}, lanes)));
    });
    for (const RunningReduction &sum : sums)
      *column++ = sum.get();
  }
  return columns;
}

Accumulators TileVectorizer::reduceColumnsThenRow() {
  size_t numVectors = outputs.front().near->getNumVectors();
  Accumulators columns =
      reduceWindows(Accumulators(outputs.size() * numVectors));
  for (Value &column : columns)
    column = reducer->materialize(column, lanes);

  Accumulators results;
  for (auto [index, output] : llvm::enumerate(outputs)) {
    ArrayRef<Value> row =
        ArrayRef(columns).slice(index * numVectors, numVectors);
    Value length = output.body.computeLanes(pool.dims[rowDim].length);
    RunningReduction window(*reducer);
    for (int64_t tap : llvm::seq(context.windows[rowDim].kernel.getStatic())) {
      Value counts = b.createOrFold<arith::CmpIOp>(
          arith::CmpIPredicate::ult,
          broadcastToLanes(b, Index(tap).getValue(b), lanes), length);
      window.add(
          b.createOrFold<arith::SelectOp>(counts, output.near->pick(row, tap),
                                          reducer->materialize({}, lanes)));
    }
    results.push_back(window.get());
  }
  return results;
}

void pooling::vectorizeNearOrFar(const TileContext &context, const Tile &tile,
                                 ArrayRef<int64_t> spans) {
  Value areNear;
  std::optional<TileVectorizer> near;
  if (!spans.empty())
    areNear = near.emplace(context, tile).assumeNear(spans.front());
  if (!areNear)
    return TileVectorizer(context, tile).build();

  ImplicitLocOpBuilder &b = context.b;
  auto branch = scf::IfOp::create(b, areNear, /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(branch.thenBlock());
  near->build();
  b.setInsertionPointToStart(branch.elseBlock());
  if (spans.size() > 1)
    return vectorizeNearOrFar(context, tile, spans.drop_front());
  // Gathers are slow in any case, so their code may as well be small.
  buildRareTile(context, tile);
}
