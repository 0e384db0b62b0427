//===- Pool.cpp - Recover a pool from linalg ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Analysis/Pool.h"

#include "Body.h"
#include "Neighbours.h"
#include "Windows.h"

#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Codegen/Support/Faults.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::createStringError;

Value pooling::skipCasts(Value tensor) {
  while (auto cast = tensor.getDefiningOp<tensor::CastOp>()) {
    if (!isa<RankedTensorType>(cast.getSource().getType()))
      break;
    tensor = cast.getSource();
  }
  return tensor;
}

LogicalResult pooling::resolveResultSizes(func::FuncOp function) {
  RewritePatternSet patterns(function.getContext());
  memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
  return applyPatternsGreedily(function, std::move(patterns));
}

linalg::GenericOp pooling::generalize(linalg::LinalgOp op) {
  if (auto generic = dyn_cast<linalg::GenericOp>(*op))
    return generic;
  Attribute schedule = op->getDiscardableAttr(getScheduleAttrName());
  IRRewriter rewriter(op);
  linalg::GenericOp generic =
      linalg::generalizeNamedOp(rewriter, op).value_or(nullptr);
  if (generic && schedule)
    generic->setDiscardableAttr(getScheduleAttrName(), schedule);
  return generic;
}

/// Whether `op` reduces one tensor, as opposed to contracting several.
static bool mayBePool(linalg::LinalgOp op) {
  if (!op.hasPureTensorSemantics() || op.getNumReductionLoops() == 0)
    return false;
  return isa<linalg::GenericOp>(op) ||
         llvm::count_if(op.getDpsInputOperands(), [&](OpOperand *input) {
           return op.payloadUsesValueFromOperand(input);
         }) == 1;
}

FailureOr<SmallVector<linalg::GenericOp>>
pooling::prepareReductions(func::FuncOp function) {
  bool hasAny = false;
  function.walk([&](linalg::LinalgOp op) {
    if (mayBePool(op) && generalize(op))
      hasAny = true;
  });
  if (hasAny && failed(resolveResultSizes(function)))
    return failure();
  SmallVector<linalg::GenericOp> reductions;
  function.walk([&](linalg::GenericOp op) {
    if (mayBePool(op))
      reductions.push_back(op);
  });
  return reductions;
}

/// Checks that loops and results follow the order of the source.
static llvm::Error checkLoopOrder(const Pool &pool) {
  linalg::GenericOp op = pool.reduction;
  SmallVector<unsigned> outputLoops, tapLoops, allTapLoops;
  for (const PoolDim &dim : pool.dims) {
    if (dim.outputLoop)
      outputLoops.push_back(*dim.outputLoop);
    if (dim.tapLoop)
      tapLoops.push_back(*dim.tapLoop);
  }
  op.getReductionDims(allTapLoops);
  if (tapLoops != allTapLoops)
    return createStringError("its reduction loops are not one for each pooled "
                             "dimension, in order");

  SmallVector<int64_t> ranges = op.getStaticLoopRanges();
  AffineMap resultMap = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  for (OpOperand &init : op.getDpsInitsMutable())
    if (op.getMatchingIndexingMap(&init) != resultMap)
      return createStringError("its results are indexed differently");
  SmallVector<unsigned> resultLoops;
  for (AffineExpr expr : resultMap.getResults()) {
    auto loop = dyn_cast<AffineDimExpr>(expr);
    if (loop && (ranges[loop.getPosition()] != 1 ||
                 llvm::is_contained(outputLoops, loop.getPosition())))
      resultLoops.push_back(loop.getPosition());
  }
  if (resultLoops != outputLoops ||
      !resultMap.isProjectedPermutation(/*allowZeroInResults=*/true))
    return createStringError(
        "its results do not have the dimensions of its source, in order");
  for (auto [loop, range] : llvm::enumerate(ranges))
    if (range != 1 && !llvm::is_contained(outputLoops, loop) &&
        !llvm::is_contained(tapLoops, loop))
      return createStringError("loop %zu does not index its source", loop);
  return llvm::Error::success();
}

static bool readsByHand(linalg::GenericOp op) {
  return op.walk([](tensor::ExtractOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

/// Whether `prologue` cannot tell the whole dimensions from one long one.
static bool isBlindToWholeDims(linalg::GenericOp prologue,
                               ArrayRef<PoolDim> dims) {
  auto isBlind = [&](AffineMap map) {
    return map.isIdentity() ||
           llvm::none_of(llvm::seq<unsigned>(dims.size()), [&](unsigned dim) {
             return dims[dim].isWhole && map.isFunctionOfDim(dim);
           });
  };
  return !prologue.hasIndexSemantics() && !readsByHand(prologue) &&
         llvm::all_of(prologue.getIndexingMapsArray(), isBlind);
}

/// Neighbouring whole dimensions are one run of memory.
static void mergeWholeDims(MutableArrayRef<PoolDim> dims) {
  for (auto [dim, next] : llvm::zip(dims, dims.drop_front())) {
    if (!dim.isWhole || !next.isWhole)
      continue;
    dim.isMergedIntoNext = true;
    next.window =
        WindowAxis::global(dim.window.inputSize * next.window.inputSize);
    dim.window = WindowAxis::global(1);
  }
}

llvm::Expected<Pool> pooling::matchReduction(linalg::GenericOp op) {
  if (!op.hasPureTensorSemantics() || op.getNumReductionLoops() == 0 ||
      op.getNumResults() == 0)
    return createStringError("it is not a reduction on tensors");
  if (!hasSignlessElements(op))
    return createStringError("its elements are not floats or signless bytes");
  if (Operation *odd = findUnvectorizableOp(*op.getBody(), false))
    return createStringError("its body holds '" +
                             odd->getName().getStringRef() + "'");
  if (!op->hasAttr(getScheduleAttrName()) && containsOp(op, mayTrap))
    return createStringError("its body divides integers by what may be 0");

  Pool pool;
  pool.reduction = op;
  if (llvm::Error error =
          readsByHand(op) ? matchTableWindows(pool) : matchSlidingWindows(pool))
    return error;
  if (llvm::Error error = checkLoopOrder(pool))
    return error;
  if (!hasPlainOperands(op, pool.tap))
    return createStringError("an operand is not indexed by plain loops");
  for (auto [index, dim] : llvm::enumerate(pool.dims))
    if (dim.isPooled() &&
        (dim.window.inputSize.is(0) || dim.window.kernel.is(0)))
      return createStringError("pooled dimension %zu is empty", index);

  analyzeCombiner(pool);
  return pool;
}

llvm::Expected<Pool> Pool::match(linalg::GenericOp op) {
  llvm::Expected<Pool> pool = matchReduction(op);
  if (!pool)
    return pool;
  if (!pool->hasTables && (pool->prologue = matchPrologue(*pool)))
    pool->source = skipCasts(getFullInput(pool->prologue)->get());
  if (pool->combiner &&
      (!pool->prologue || isBlindToWholeDims(pool->prologue, pool->dims)))
    mergeWholeDims(pool->dims);
  while (linalg::GenericOp next = matchEpilogue(pool->getLastOp()))
    pool->epilogue.push_back(next);
  return pool;
}

SmallVector<linalg::GenericOp> Pool::getOps() const {
  SmallVector<linalg::GenericOp> ops;
  if (prologue)
    ops.push_back(prologue);
  ops.push_back(reduction);
  ops.append(epilogue);
  return ops;
}

unsigned Pool::getInnermostDim() const {
  unsigned dim = dims.size() - 1;
  while (dim > 0 && dims[dim].window.inputSize.is(1) &&
         dims[dim].window.outputSize.is(1))
    --dim;
  return dim;
}

unsigned Pool::getLastPooledDim() const {
  unsigned dim = dims.size() - 1;
  while (!dims[dim].isPooled())
    --dim;
  return dim;
}

Value Pool::getFillValue(unsigned index) const {
  Value init = skipCasts(linalg::GenericOp(reduction).getDpsInits()[index]);
  Value value;
  if (auto fill = init.getDefiningOp<linalg::FillOp>())
    value = fill.value();
  else if (auto generic = init.getDefiningOp<linalg::GenericOp>())
    value = linalg::isaFillOpInterface(generic).value_or(Value());
  bool isUsable =
      value && value.getType() == getElementTypeOrSelf(init) &&
      !init.getDefiningOp()->isAncestor(value.getParentRegion()->getParentOp());
  return isUsable ? value : Value();
}

bool Pool::tableVariesAlong(unsigned tableDim, unsigned dim) const {
  const PoolDim &table = dims[tableDim];
  return table.start &&
         llvm::any_of(std::array{table.start, table.length}, [&](Value value) {
           return getDependences(reduction, value)
               .loops.test(*dims[dim].outputLoop);
         });
}

bool Pool::hasConstantTables(unsigned dim) const {
  return dims[dim].start &&
         llvm::all_of(
             std::array{dims[dim].start, dims[dim].length}, [&](Value value) {
               Dependences dependences = getDependences(reduction, value);
               return !dependences.onData &&
                      dependences.loops.reset(*dims[dim].outputLoop).none();
             });
}

bool Pool::canRepeatEdge(unsigned dim) const {
  const WindowAxis &window = dims[dim].window;
  if (!combiner || !combiner->isIdempotent || !canSkipPadding ||
      window.dilation != 1)
    return false;
  // A window that holds both a pad and a valid tap holds the edge between them.
  Index shortfall = window.kernel - max(window.low, window.high);
  return window.hasNoEmptyWindow() || shortfall.getConstant().value_or(0) > 0;
}
