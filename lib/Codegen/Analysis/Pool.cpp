//===- Pool.cpp - Recover a pool from linalg ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Analysis/Pool.h"

#include "Body.h"
#include "Windows.h"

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

/// Whether the body of `op` reads its operands, other than `source`, at
/// positions that are loop indices.
static bool hasPlainOperands(linalg::GenericOp op, Value tap = {}) {
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
    return op.getMatchingBlockArgument(&operand) == tap ||
           op.getMatchingBlockArgument(&operand).use_empty() ||
           op.getMatchingIndexingMap(&operand).isProjectedPermutation(
               /*allowZeroInResults=*/true);
  });
}

static bool hasSignlessElements(linalg::GenericOp op) {
  return llvm::all_of(op.getBody()->getArgumentTypes(), [](Type type) {
    return type.isIndex() || (type.isSignlessIntOrFloat() &&
                              type.getIntOrFloatBitWidth() % 8 == 0);
  });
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

static void collectUsers(Value value, SmallVectorImpl<OpOperand *> &uses) {
  for (OpOperand &use : value.getUses()) {
    if (auto cast = dyn_cast<tensor::CastOp>(use.getOwner()))
      collectUsers(cast.getResult(), uses);
    else
      uses.push_back(&use);
  }
}

/// Returns the elementwise op that alone consumes the results of `producer`.
static linalg::GenericOp matchEpilogue(linalg::GenericOp producer) {
  SmallVector<OpOperand *> uses;
  for (Value result : producer.getResults())
    collectUsers(result, uses);
  auto op = uses.empty() ? linalg::GenericOp()
                         : dyn_cast<linalg::GenericOp>(uses[0]->getOwner());
  if (!op || op->getBlock() != producer->getBlock() ||
      !op.hasPureTensorSemantics() || op.getNumReductionLoops() != 0 ||
      !hasSignlessElements(op) || !hasPlainOperands(op) ||
      findUnvectorizableOp(*op.getBody(), /*isSpeculated=*/false))
    return {};

  for (OpOperand &init : op.getDpsInitsMutable())
    uses.push_back(&init);
  bool isElementwise = llvm::all_of(uses, [&](OpOperand *use) {
    return use->getOwner() == op && op.getMatchingIndexingMap(use).isIdentity();
  });
  return isElementwise ? op : linalg::GenericOp();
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

llvm::Expected<Pool> Pool::match(linalg::GenericOp op) {
  if (!op.hasPureTensorSemantics() || op.getNumReductionLoops() == 0 ||
      op.getNumResults() == 0)
    return createStringError("it is not a reduction on tensors");
  if (!hasSignlessElements(op))
    return createStringError("its elements are not floats or signless bytes");
  if (Operation *odd = findUnvectorizableOp(*op.getBody(), false))
    return createStringError("its body holds '" +
                             odd->getName().getStringRef() + "'");

  Pool pool;
  pool.reduction = op;
  bool readsTapsByHand =
      op.getBody()
          ->walk([](tensor::ExtractOp) { return WalkResult::interrupt(); })
          .wasInterrupted();
  if (llvm::Error error =
          readsTapsByHand ? matchTableWindows(pool) : matchSlidingWindows(pool))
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
  if (pool.combiner)
    mergeWholeDims(pool.dims);
  while (linalg::GenericOp next = matchEpilogue(pool.getLastOp()))
    pool.epilogue.push_back(next);
  return pool;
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
           return getDependences(reduction, value).loops[*dims[dim].outputLoop];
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
