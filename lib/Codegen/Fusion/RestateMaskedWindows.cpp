//===- RestateMaskedWindows.cpp - Tables for a masked gather --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// torch-mlir lowers an adaptive pool to a reduction over the longest window
// that there can be. It pads the source, and its body has for each pooled
// dimension:
//
//   position = start(output) + tap
//   element = select(position < end(output), padded[position], filler)
//
// An average has a second result that holds the size of each window.
//
//===----------------------------------------------------------------------===//

#include "Restate.h"

#include "../Match/Body.h"

#include "pooling/Codegen/Support/Faults.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpIPredicate;

/// A larger table is computed at run time.
constexpr int64_t kMaxConstantEntries = 4096;

/// Returns the result of `table`, which reads only its loop indices, as a
/// constant if it folds to one.
static Value foldTable(ImplicitLocOpBuilder &b, linalg::GenericOp table) {
  Value result = table.getResult(0);
  auto type = cast<RankedTensorType>(result.getType());
  if (!type.hasStaticShape() || type.getNumElements() > kMaxConstantEntries)
    return result;
  SmallVector<int64_t> strides = computeStrides(type.getShape());
  SmallVector<Attribute> entries;
  for (int64_t number : llvm::seq(type.getNumElements())) {
    SmallVector<int64_t> position = delinearize(number, strides);
    DenseMap<Value, Attribute> known;
    for (linalg::IndexOp index : table.getOps<linalg::IndexOp>())
      known[index] = b.getIndexAttr(position[index.getDim()]);
    Attribute entry = evaluate(table.getBody()->back().getOperand(0), known);
    if (!isa_and_present<IntegerAttr, FloatAttr>(entry) ||
        cast<TypedAttr>(entry).getType() != type.getElementType())
      return result;
    entries.push_back(entry);
  }
  return arith::ConstantOp::create(b, DenseElementsAttr::get(type, entries));
}

/// Fills `init`, whose dimensions are `loops` of `op`, with what `compute`
/// builds from the body of `op`. The indices of the other loops are 0.
static Value
tabulate(ImplicitLocOpBuilder &b, linalg::GenericOp op, Value init,
         ArrayRef<unsigned> loops,
         function_ref<Value(ImplicitLocOpBuilder &, IRMapping &)> compute) {
  auto buildBody = [&](OpBuilder &builder, Location loc, ValueRange) {
    ImplicitLocOpBuilder body(loc, builder);
    IRMapping copies;
    for (linalg::IndexOp index : op.getOps<linalg::IndexOp>()) {
      const unsigned *own = llvm::find(loops, index.getDim());
      copies.map(index.getResult(),
                 own == loops.end()
                     ? Value(arith::ConstantIndexOp::create(body, 0))
                     : linalg::IndexOp::create(body, own - loops.begin()));
    }
    linalg::YieldOp::create(body, compute(body, copies));
  };
  return foldTable(b, linalg::GenericOp::create(
                          b, init.getType(), ValueRange(), init,
                          b.getMultiDimIdentityMap(loops.size()),
                          SmallVector<utils::IteratorType>(
                              loops.size(), utils::IteratorType::parallel),
                          buildBody));
}

static bool isEmpty(Value tensor) {
  return static_cast<bool>(skipCasts(tensor).getDefiningOp<tensor::EmptyOp>());
}

namespace {
/// A pooled dimension of the gather.
struct Axis {
  unsigned dim, tapLoop;
  /// Values of the body. Without a mask, a window has no `end` of its own.
  Value position, end;
};

class MaskedWindows {
public:
  explicit MaskedWindows(linalg::GenericOp op)
      : op(op), yielded(op.getBody()->back().getOperands()) {}

  LogicalResult match();
  Restated restate(ImplicitLocOpBuilder &b);

private:
  LogicalResult matchSource(tensor::ExtractOp read);
  LogicalResult matchMask(arith::SelectOp mask);
  LogicalResult matchResults();
  bool isStartPlusTap(const Axis &axis);
  bool dependsOnlyOn(Value value, ArrayRef<unsigned> loops);
  bool ignoresMaskedTaps(unsigned result);
  SmallVector<unsigned> getResultLoops(unsigned result);

  std::array<Value, 2> buildTables(ImplicitLocOpBuilder &b, const Axis &axis,
                                   ArrayRef<Range> loops);
  SmallVector<Value> buildBody(ImplicitLocOpBuilder &b, ValueRange tables,
                               ValueRange accumulators, IRMapping &copies);

  linalg::GenericOp op;
  ValueRange yielded;
  /// The unpadded tensor, and its element in the body after all masks.
  Value source, tap;
  /// What both the pad and the masks put in place of a tap.
  TypedAttr filler;
  SmallVector<Axis> axes;
  /// The results that fold taps, and those that the position alone decides.
  SmallVector<unsigned> folded, tabulated;
};
} // namespace

//===----------------------------------------------------------------------===//
// Matching
//===----------------------------------------------------------------------===//

bool MaskedWindows::dependsOnlyOn(Value value, ArrayRef<unsigned> loops) {
  bool readsOperand = dependsOn(value, [&](Value other) {
    return other.getParentBlock() == op.getBody() &&
           (isa<BlockArgument>(other) ||
            other.getDefiningOp<tensor::ExtractOp>());
  });
  llvm::SmallBitVector used = getDependences(op, value).loops;
  return !readsOperand && llvm::all_of(used.set_bits(), [&](unsigned loop) {
    return llvm::is_contained(loops, loop);
  });
}

/// Terms that are 0 may have been folded away.
bool MaskedWindows::isStartPlusTap(const Axis &axis) {
  auto isTap = [&](Value value) { return isIndexOf(op, value, axis.tapLoop); };
  auto isStart = [&](Value value) { return dependsOnlyOn(value, axis.dim); };
  auto sum = axis.position.getDefiningOp<arith::AddIOp>();
  return isTap(axis.position) ||
         (op.getStaticLoopRanges()[axis.tapLoop] == 1 &&
          isStart(axis.position)) ||
         (sum && llvm::any_of(sum.getOperands(), isTap) &&
          isStart(sum.getOperand(isTap(sum.getLhs()) ? 1 : 0)));
}

LogicalResult MaskedWindows::matchSource(tensor::ExtractOp read) {
  size_t rank = read.getIndices().size();
  auto pad = skipCasts(read.getTensor()).getDefiningOp<tensor::PadOp>();
  Value padValue = pad ? pad.getConstantPaddingValue() : Value();
  if (!padValue || !matchPattern(padValue, m_Constant(&filler)) ||
      !pad.hasZeroLowPad() || !hasOutputLoopsFirst(op, rank))
    return failure();
  source = pad.getSource();
  tap = read;

  unsigned numTapLoops = op.getNumReductionLoops();
  for (unsigned dim : llvm::seq<unsigned>(rank)) {
    Value position = read.getIndices()[dim];
    bool isKnown = dim + numTapLoops < rank
                       ? isIndexOf(op, position, dim) &&
                             spansDimension(op, dim, source, dim)
                       : isStartPlusTap(axes.emplace_back(
                             Axis{dim, dim + numTapLoops, position, {}}));
    if (!isKnown)
      return failure();
  }
  return success();
}

LogicalResult MaskedWindows::matchMask(arith::SelectOp mask) {
  TypedAttr otherwise;
  if (!matchPattern(mask.getFalseValue(), m_Constant(&otherwise)) ||
      otherwise != filler)
    return failure();
  for (Value condition : getConjuncts(mask.getCondition())) {
    auto test = condition.getDefiningOp<arith::CmpIOp>();
    if (!test || test.getPredicate() != CmpIPredicate::ult)
      return failure();
    Axis *axis = llvm::find_if(axes, [&](const Axis &axis) {
      return axis.position == test.getLhs() && !axis.end;
    });
    if (axis == axes.end() || !dependsOnlyOn(test.getRhs(), axis->dim))
      return failure();
    axis->end = test.getRhs();
  }
  tap = mask;
  return success();
}

/// Whether accumulator `result` stays as it is when the tap is the filler.
bool MaskedWindows::ignoresMaskedTaps(unsigned result) {
  Value accumulator = op.getRegionOutputArgs()[result];
  auto real = dyn_cast<FloatAttr>(filler);
  if (!real)
    return false;
  if (auto choice = yielded[result].getDefiningOp<arith::SelectOp>()) {
    auto test = choice.getCondition().getDefiningOp<arith::CmpFOp>();
    return choice.getFalseValue() == accumulator && test &&
           test.getPredicate() == arith::CmpFPredicate::OGT &&
           test.getLhs() == tap && real.getValue().isNegInfinity();
  }
  // Adding 0 changes only -0, which a sum that starts from +0 never is.
  auto sum = yielded[result].getDefiningOp<arith::AddFOp>();
  auto fill =
      skipCasts(op.getDpsInits()[result]).getDefiningOp<linalg::FillOp>();
  return sum && llvm::is_contained(sum.getOperands(), tap) &&
         llvm::is_contained(sum.getOperands(), accumulator) &&
         real.getValue().isZero() && fill &&
         matchPattern(fill.value(), m_PosZeroFloat());
}

SmallVector<unsigned> MaskedWindows::getResultLoops(unsigned result) {
  AffineMap map = op.getMatchingIndexingMap(op.getDpsInitOperand(result));
  return llvm::map_to_vector(llvm::seq(map.getNumResults()), [&](unsigned dim) {
    return map.getDimPosition(dim);
  });
}

LogicalResult MaskedWindows::matchResults() {
  for (auto [result, init] : llvm::enumerate(op.getDpsInitsMutable())) {
    Value accumulator = op.getMatchingBlockArgument(&init);
    SmallVector<Value> others(yielded);
    others.erase(others.begin() + result);
    bool feedsOthers = llvm::any_of(others, [&](Value next) {
      return dependsOn(next, [&](Value value) { return value == accumulator; });
    });
    if (!feedsOthers && op.getResult(result).use_empty())
      continue;
    if (!op.getMatchingIndexingMap(&init).isProjectedPermutation())
      return failure();
    // Where no iteration writes such a result, it is undefined.
    if (accumulator.use_empty() && isEmpty(init.get()) &&
        dependsOnlyOn(yielded[result], getResultLoops(result)))
      tabulated.push_back(result);
    else if (ignoresMaskedTaps(result))
      folded.push_back(result);
    else
      return failure();
  }
  return success(!folded.empty());
}

LogicalResult MaskedWindows::match() {
  auto reads = op.getOps<tensor::ExtractOp>();
  if (!llvm::hasSingleElement(reads) ||
      llvm::any_of(*op.getBody(), std::mem_fn(&Operation::getNumRegions)) ||
      !llvm::all_of(op.getRegionInputArgs(), std::mem_fn(&Value::use_empty)) ||
      failed(matchSource(*reads.begin())))
    return failure();
  while (tap.hasOneUse()) {
    auto mask = dyn_cast<arith::SelectOp>(*tap.user_begin());
    if (!mask || mask.getTrueValue() != tap)
      break;
    if (failed(matchMask(mask)))
      return failure();
  }
  return matchResults();
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

/// Returns the starts and the lengths. A tap in the pad counts as little as a
/// masked one, so windows are cut to the source.
std::array<Value, 2> MaskedWindows::buildTables(ImplicitLocOpBuilder &b,
                                                const Axis &axis,
                                                ArrayRef<Range> loops) {
  Value size = b.createOrFold<tensor::DimOp>(source, axis.dim);
  Value maxLength =
      getValueOrCreateConstantIndexOp(b, b.getLoc(), loops[axis.tapLoop].size);
  Type type = b.getIntegerType(
      getConstantIntValue(size).value_or(INT64_MAX) <= INT32_MAX ? 32 : 64);
  auto build = [&](bool wantsLength) {
    auto compute = [&](ImplicitLocOpBuilder &body, IRMapping &copies) -> Value {
      auto getAtMost = [&](Value value, Value bound) -> Value {
        return arith::MinUIOp::create(body, recompute(body, op, value, copies),
                                      bound);
      };
      Value end = axis.end ? getAtMost(axis.end, size) : size;
      Value entry = getAtMost(axis.position, end);
      if (wantsLength)
        entry = arith::MinUIOp::create(
            body, arith::SubIOp::create(body, end, entry), maxLength);
      return arith::IndexCastOp::create(body, type, entry);
    };
    return tabulate(b, op,
                    tensor::EmptyOp::create(b, loops[axis.dim].size, type),
                    axis.dim, compute);
  };
  return {build(/*wantsLength=*/false), build(/*wantsLength=*/true)};
}

SmallVector<Value> MaskedWindows::buildBody(ImplicitLocOpBuilder &b,
                                            ValueRange tables,
                                            ValueRange accumulators,
                                            IRMapping &copies) {
  SmallVector<Value> indices = llvm::map_to_vector(
      llvm::seq(op.getNumLoops()),
      [&](unsigned loop) -> Value { return linalg::IndexOp::create(b, loop); });
  auto readEntry = [&](size_t table) -> Value {
    return arith::IndexCastOp::create(b, b.getIndexType(), tables[table]);
  };
  Value inside;
  for (auto [number, axis] : llvm::enumerate(axes)) {
    Value test =
        arith::CmpIOp::create(b, CmpIPredicate::ult, indices[axis.tapLoop],
                              readEntry(2 * number + 1));
    inside = inside ? arith::AndIOp::create(b, inside, test) : test;
  }

  auto branch = scf::IfOp::create(b, accumulators.getTypes(), inside,
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(branch.thenBlock());
  SmallVector<Value> position(
      ArrayRef(indices).take_front(op.getNumParallelLoops()));
  for (auto [number, axis] : llvm::enumerate(axes)) {
    position[axis.dim] =
        arith::AddIOp::create(b, readEntry(2 * number), indices[axis.tapLoop]);
    copies.map(axis.position, position[axis.dim]);
  }
  copies.map(tap, tensor::ExtractOp::create(b, source, position).getResult());
  for (auto [result, accumulator] : llvm::zip_equal(folded, accumulators))
    copies.map(op.getRegionOutputArgs()[result], accumulator);
  scf::YieldOp::create(b, llvm::map_to_vector(folded, [&](unsigned result) {
                         return recompute(b, op, yielded[result], copies);
                       }));
  b.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(b, accumulators);
  return branch.getResults();
}

Restated MaskedWindows::restate(ImplicitLocOpBuilder &b) {
  SmallVector<Value> results(op.getNumResults());
  for (unsigned result : tabulated)
    results[result] =
        tabulate(b, op, op.getDpsInits()[result], getResultLoops(result),
                 [&](ImplicitLocOpBuilder &body, IRMapping &copies) {
                   return recompute(body, op, yielded[result], copies);
                 });

  SmallVector<Value> inputs = op.getDpsInputs(), inits;
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  maps.truncate(inputs.size());
  SmallVector<Range, 4> loops =
      cast<linalg::LinalgOp>(*op).createLoopRanges(b, b.getLoc());
  for (const Axis &axis : axes) {
    llvm::append_range(inputs, buildTables(b, axis, loops));
    maps.append(2, AffineMap::get(op.getNumLoops(), /*symbolCount=*/0,
                                  b.getAffineDimExpr(axis.dim)));
  }
  for (unsigned result : folded) {
    OpOperand *init = op.getDpsInitOperand(result);
    maps.push_back(op.getMatchingIndexingMap(init));
    Value &start = inits.emplace_back(init->get());
    // Any value will do for an undefined start, and a fill needs no memory.
    if (Type type = getElementTypeOrSelf(start);
        isEmpty(start) && type.isSignlessIntOrIndexOrFloat()) {
      Value zero = arith::ConstantOp::create(b, b.getZeroAttr(type));
      start = linalg::FillOp::create(b, zero, start).getResult(0);
    }
  }

  linalg::GenericOp reduction = createLike(
      b, op, inputs, inits, maps,
      [&](ImplicitLocOpBuilder &body, ValueRange arguments, IRMapping &copies) {
        return buildBody(body, arguments.drop_front(op.getNumDpsInputs()),
                         arguments.take_back(inits.size()), copies);
      });
  for (auto [result, value] : llvm::zip_equal(folded, reduction.getResults()))
    results[result] = value;
  return {reduction, results};
}

FailureOr<Restated> pooling::restateMaskedWindows(ImplicitLocOpBuilder &b,
                                                  linalg::GenericOp op) {
  MaskedWindows windows(op);
  if (failed(windows.match()))
    return failure();
  return windows.restate(b);
}
