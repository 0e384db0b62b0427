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
                                      ArrayRef<Value> inits, LoopBody body) {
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
    buildYield(body({b, loop.getInductionVar()},
                    llvm::to_vector_of<Value>(loop.getRegionIterArgs())));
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
            [&](const Index &index, ArrayRef<Value>) {
              body(index);
              return SmallVector<Value>();
            });
}

static Operation *createParallel(ImplicitLocOpBuilder &b,
                                 ArrayRef<Index> counts) {
  SmallVector<Value> operands;
  AffineMap map = Index::getMap(b.getContext(), counts, operands);
  if (!areAffineOperands(operands)) {
    SmallVector<Value> zeros(counts.size(), Index(0).getValue(b));
    SmallVector<Value> ones(counts.size(), Index(1).getValue(b));
    SmallVector<Value> ends = llvm::map_to_vector(
        counts, [&](const Index &count) { return count.getValue(b); });
    return scf::ParallelOp::create(b, zeros, ends, ones);
  }
  SmallVector<AffineMap> zeros(counts.size(), b.getConstantAffineMap(0)), ends;
  for (unsigned i = 0; i < counts.size(); ++i)
    ends.push_back(map.getSubMap(i));
  return affine::AffineParallelOp::create(
      b, TypeRange(), ArrayRef<arith::AtomicRMWKind>(), zeros, ValueRange(),
      ends, operands, SmallVector<int64_t>(counts.size(), 1));
}

Operation *pooling::buildParallel(ImplicitLocOpBuilder &b,
                                  ArrayRef<Index> counts,
                                  function_ref<void(ArrayRef<Index>)> body) {
  SmallVector<Index> looped = llvm::filter_to_vector(
      counts, [](const Index &count) { return !count.is(1); });
  if (looped.empty())
    looped.emplace_back(1);
  Operation *loop = createParallel(b, looped);
  Block &block = loop->getRegion(0).front();
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(&block);
  unsigned next = 0;
  body(llvm::map_to_vector(counts, [&](const Index &count) {
    return count.is(1) ? Index(0) : Index(b, block.getArgument(next++));
  }));
  return loop;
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

SmallVector<Index> pooling::delinearize(ImplicitLocOpBuilder &b, Index number,
                                        ArrayRef<Index> sizes) {
  SmallVector<Index> coordinates(sizes.size());
  size_t first = 0;
  while (first + 1 < sizes.size() && sizes[first].is(1))
    ++first;
  for (size_t dim = sizes.size() - 1; dim > first; --dim) {
    if (sizes[dim].is(1))
      continue;
    // Unsigned ops spare the sign tests that an affine `mod` would need.
    Value lhs = number.getValue(b), rhs = sizes[dim].getValue(b);
    number = Index(b, b.createOrFold<arith::DivUIOp>(lhs, rhs));
    coordinates[dim] = Index(b, b.createOrFold<arith::RemUIOp>(lhs, rhs));
  }
  if (!sizes[first].is(1))
    coordinates[first] = number;
  return coordinates;
}

void pooling::forEachCombination(ArrayRef<SmallVector<int64_t>> choices,
                                 function_ref<void(ArrayRef<int64_t>)> body) {
  SmallVector<int64_t> counts = llvm::map_to_vector(
      choices, [](ArrayRef<int64_t> list) -> int64_t { return list.size(); });
  SmallVector<int64_t> strides = computeStrides(counts);
  for (int64_t i = 0, e = computeProduct(counts); i < e; ++i) {
    SmallVector<int64_t> chosen = mlir::delinearize(i, strides);
    for (auto [choice, list] : llvm::zip_equal(chosen, choices))
      choice = list[choice];
    body(chosen);
  }
}
