//===- Loops.cpp - Build loops and branches from indices ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Loops.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;
using namespace mlir::pooling;

bool pooling::areAffineOperands(ValueRange operands) {
  return llvm::all_of(operands,
                      [](Value value) { return affine::isValidDim(value); });
}

static bool areConstant(ArrayRef<Index> indices) {
  return llvm::all_of(indices, [](const Index &index) {
    return index.getConstant().has_value();
  });
}

static Index getExtremum(ArrayRef<Index> indices,
                         Index (*choose)(const Index &, const Index &)) {
  return std::accumulate(indices.begin() + 1, indices.end(), indices.front(),
                         choose);
}

SmallVector<Value> pooling::buildLoop(ImplicitLocOpBuilder &b,
                                      ArrayRef<Index> begins,
                                      ArrayRef<Index> ends, int64_t step,
                                      ValueRange inits, LoopBody body) {
  Index begin, end;
  if (areConstant(begins))
    begins = begin = getExtremum(begins, max);
  if (areConstant(ends))
    ends = end = getExtremum(ends, min);
  if (begins.size() == 1 && ends.size() == 1) {
    std::optional<int64_t> length = (ends[0] - begins[0]).getConstant();
    if (length && *length <= step)
      return *length > 0 ? body(begins[0], inits) : SmallVector<Value>(inits);
  }

  SmallVector<Value> beginOperands, endOperands;
  AffineMap beginMap = Index::getMap(b.getContext(), begins, beginOperands);
  AffineMap endMap = Index::getMap(b.getContext(), ends, endOperands);
  // The body is filled in once the loop is in place, since what is a valid
  // affine operand depends on the ops around it.
  auto fill = [&](auto loop, auto buildYield) -> SmallVector<Value> {
    OpBuilder::InsertionGuard guard(b);
    loop.getBody()->clear();
    b.setInsertionPointToStart(loop.getBody());
    buildYield(body({b, loop.getInductionVar()}, loop.getRegionIterArgs()));
    return loop.getResults();
  };
  if (areAffineOperands(beginOperands) && areAffineOperands(endOperands))
    return fill(
        affine::AffineForOp::create(b, beginOperands, beginMap, endOperands,
                                    endMap, step, inits),
        [&](ValueRange next) { affine::AffineYieldOp::create(b, next); });
  Value lower = getExtremum(begins, max).getValue(b);
  Value upper = getExtremum(ends, min).getValue(b);
  return fill(
      scf::ForOp::create(b, lower, upper, Index(step).getValue(b), inits),
      [&](ValueRange next) { scf::YieldOp::create(b, next); });
}

void pooling::buildLoop(ImplicitLocOpBuilder &b, ArrayRef<Index> begins,
                        ArrayRef<Index> ends,
                        function_ref<void(const Index &)> body) {
  buildLoop(b, begins, ends, /*step=*/1, /*inits=*/{},
            [&](const Index &index, ValueRange) {
              body(index);
              return SmallVector<Value>();
            });
}

static void buildPlainParallel(ImplicitLocOpBuilder &b, ArrayRef<Index> counts,
                               function_ref<void(ArrayRef<Index>)> body) {
  SmallVector<Value> zeros(counts.size(), Index(0).getValue(b));
  SmallVector<Value> ones(counts.size(), Index(1).getValue(b));
  SmallVector<Value> ends = llvm::map_to_vector(
      counts, [&](const Index &count) { return count.getValue(b); });
  auto parallel = scf::ParallelOp::create(b, zeros, ends, ones);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(parallel.getBody());
  body(llvm::map_to_vector(parallel.getInductionVars(),
                           [&](Value index) { return Index(b, index); }));
}

void pooling::buildParallel(ImplicitLocOpBuilder &b, ArrayRef<Index> counts,
                            function_ref<void(ArrayRef<Index>)> body) {
  if (counts.empty())
    return body({});
  SmallVector<Value> operands;
  AffineMap map = Index::getMap(b.getContext(), counts, operands);
  if (!areAffineOperands(operands))
    return buildPlainParallel(b, counts, body);
  SmallVector<AffineMap> zeros(counts.size(), b.getConstantAffineMap(0)), ends;
  for (unsigned i = 0; i < counts.size(); ++i)
    ends.push_back(map.getSubMap(i));
  auto parallel = affine::AffineParallelOp::create(
      b, TypeRange(), ArrayRef<arith::AtomicRMWKind>(), zeros, ValueRange(),
      ends, operands, SmallVector<int64_t>(counts.size(), 1));

  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(parallel.getBody());
  body(llvm::map_to_vector(parallel.getIVs(),
                           [&](Value index) { return Index(b, index); }));
}

void pooling::buildIf(ImplicitLocOpBuilder &b, ArrayRef<Index> nonNegative,
                      function_ref<void()> thenBody,
                      function_ref<void()> elseBody) {
  SmallVector<Index> open;
  for (const Index &index : nonNegative) {
    if (!index.getConstant())
      open.push_back(index);
    else if (index.getStatic() < 0)
      return elseBody ? elseBody() : void();
  }
  if (open.empty())
    return thenBody();

  SmallVector<Value> operands;
  AffineMap map = Index::getMap(b.getContext(), open, operands);
  Operation *branch = nullptr;
  if (areAffineOperands(operands)) {
    auto set =
        IntegerSet::get(map.getNumDims(), map.getNumSymbols(), map.getResults(),
                        SmallVector<bool>(open.size()));
    branch = affine::AffineIfOp::create(b, set, operands, bool(elseBody));
  } else {
    Value condition = buildIsLess(b, -1, getExtremum(open, min));
    branch = scf::IfOp::create(b, condition, bool(elseBody));
  }
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(&branch->getRegion(0).front());
  thenBody();
  if (elseBody) {
    b.setInsertionPointToStart(&branch->getRegion(1).front());
    elseBody();
  }
}

void pooling::enterIf(ImplicitLocOpBuilder &b, Value condition) {
  if (condition)
    b.setInsertionPointToStart(
        scf::IfOp::create(b, condition, /*withElseRegion=*/false).thenBlock());
}

void pooling::forEachCombination(ArrayRef<SmallVector<int64_t>> choices,
                                 function_ref<void(ArrayRef<int64_t>)> body) {
  SmallVector<int64_t> counts = llvm::map_to_vector(
      choices, [](ArrayRef<int64_t> list) -> int64_t { return list.size(); });
  SmallVector<int64_t> strides = computeStrides(counts);
  for (int64_t i = 0, e = computeProduct(counts); i < e; ++i) {
    SmallVector<int64_t> chosen = delinearize(i, strides);
    for (auto [choice, list] : llvm::zip_equal(chosen, choices))
      choice = list[choice];
    body(chosen);
  }
}
