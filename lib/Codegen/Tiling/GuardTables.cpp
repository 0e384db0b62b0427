//===- GuardTables.cpp - Windows that a caller's integers place -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "GuardTables.h"

#include "../Match/Body.h"

#include "pooling/Codegen/Support/Faults.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpIPredicate;

static bool isIntegerArgument(Value value) {
  return isa<BlockArgument>(value) &&
         isa<FunctionOpInterface>(value.getParentRegion()->getParentOp()) &&
         getElementTypeOrSelf(value).isIntOrIndex();
}

namespace {
/// The windows of one dimension.
struct TableGuard {
  Value buildFits(ImplicitLocOpBuilder &b, IRMapping &copies) const;
  void report(ArrayRef<OpFoldResult> loopSizes) const;
  void emptyBadWindows(Operation *test) const;

  linalg::GenericOp op;
  Value start, length, maxLength, size;
};
} // namespace

Value TableGuard::buildFits(ImplicitLocOpBuilder &b, IRMapping &copies) const {
  Value first = recompute(b, op, start, copies);
  Value taps =
      arith::MinUIOp::create(b, recompute(b, op, length, copies), maxLength);
  Value room =
      arith::SubIOp::create(b, size, arith::MinUIOp::create(b, first, size));
  return arith::CmpIOp::create(b, CmpIPredicate::ule, taps, room);
}

/// The op that reports has only the loops that the tables vary along.
void TableGuard::report(ArrayRef<OpFoldResult> loopSizes) const {
  linalg::GenericOp pool = op;
  llvm::SmallBitVector unused =
      ~(getDependences(op, start).loops | getDependences(op, length).loops);
  SmallVector<OpFoldResult> sizes;
  SmallVector<uint64_t> newLoops;
  for (auto [loop, loopSize] : llvm::enumerate(loopSizes)) {
    newLoops.push_back(sizes.size());
    if (!unused[loop])
      sizes.push_back(loopSize);
  }

  ImplicitLocOpBuilder b(pool.getLoc(), pool);
  SmallVector<Value> inputs = {
      tensor::EmptyOp::create(b, sizes, b.getI8Type())};
  SmallVector<AffineMap> maps = {b.getMultiDimIdentityMap(sizes.size())};
  SmallVector<Value> entries;
  for (OpOperand *input : pool.getDpsInputOperands()) {
    Value entry = pool.getMatchingBlockArgument(input);
    auto isEntry = [&](Value value) { return value == entry; };
    if (!dependsOn(start, isEntry) && !dependsOn(length, isEntry))
      continue;
    entries.push_back(entry);
    inputs.push_back(input->get());
    maps.push_back(compressDims(pool.getMatchingIndexingMap(input), unused));
  }
  auto check = linalg::GenericOp::create(
      b, TypeRange(), inputs, ValueRange(), maps,
      SmallVector<utils::IteratorType>(sizes.size(),
                                       utils::IteratorType::parallel),
      [&](OpBuilder &builder, Location loc, ValueRange arguments) {
        ImplicitLocOpBuilder body(loc, builder);
        IRMapping copies;
        copies.map(entries, arguments.drop_front());
        cf::AssertOp::create(body, buildFits(body, copies),
                             "a window leaves its tensor");
        linalg::YieldOp::create(body);
      });
  check.walk(
      [&](linalg::IndexOp index) { index.setDim(newLoops[index.getDim()]); });
}

void TableGuard::emptyBadWindows(Operation *test) const {
  ImplicitLocOpBuilder b(test->getLoc(), test);
  IRMapping copies;
  Value fits = buildFits(b, copies);
  test->replaceUsesOfWith(
      length, arith::SelectOp::create(b, fits, length,
                                      arith::ConstantIndexOp::create(b, 0)));
}

void pooling::guardTables(const Pool &pool) {
  if (!pool.hasTables)
    return;
  linalg::GenericOp op = pool.reduction;
  // These test `tap < length`, one for each pooled dimension.
  SmallVector<Value> tests = getConjuncts(
      pool.tap.getDefiningOp()->getParentOfType<scf::IfOp>().getCondition());

  Value *nextTest = tests.begin();
  for (auto [number, dim] : llvm::enumerate(pool.dims)) {
    if (!dim.start)
      continue;
    Operation *test = (nextTest++)->getDefiningOp();
    if (!op->isAncestor(test) || (!dependsOn(dim.start, isIntegerArgument) &&
                                  !dependsOn(dim.length, isIntegerArgument)))
      continue;
    ImplicitLocOpBuilder b(op.getLoc(), op);
    SmallVector<OpFoldResult> loopSizes = llvm::map_to_vector(
        cast<linalg::LinalgOp>(*op).createLoopRanges(b, op.getLoc()),
        [](const Range &range) { return range.size; });
    TableGuard guard{op, dim.start, dim.length,
                     getValueOrCreateConstantIndexOp(b, op.getLoc(),
                                                     loopSizes[*dim.tapLoop]),
                     b.createOrFold<tensor::DimOp>(
                         pool.source, static_cast<int64_t>(number))};
    guard.report(loopSizes);
    guard.emptyBadWindows(test);
  }
}
