//===- Pool.cpp - Recover a pool from linalg ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Match/Pool.h"

#include "Body.h"
#include "Neighbours.h"
#include "Windows.h"

#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Codegen/Support/Faults.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/RegionUtils.h"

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

bool pooling::isSignCast(Operation *op) {
  return isa_and_present<UnrealizedConversionCastOp>(op) &&
         op->getNumOperands() == 1 && op->getNumResults() == 1 &&
         op->getResult(0).getType().isInteger() &&
         getSignless(op->getOperand(0).getType()) ==
             getSignless(op->getResult(0).getType());
}

Value pooling::skipSignCasts(Value scalar) {
  while (isSignCast(scalar.getDefiningOp()))
    scalar = scalar.getDefiningOp()->getOperand(0);
  return scalar;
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
    return createStringError(
        "its reduction loops do not each index one dimension of its input, in "
        "the order of those dimensions");

  SmallVector<int64_t> ranges = op.getStaticLoopRanges();
  AffineMap resultMap = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  for (OpOperand &init : op.getDpsInitsMutable())
    if (op.getMatchingIndexingMap(&init) != resultMap)
      return createStringError("its results have different indexing maps");
  SmallVector<unsigned> resultLoops;
  for (AffineExpr expr : resultMap.getResults()) {
    auto loop = dyn_cast<AffineDimExpr>(expr);
    if (loop && (ranges[loop.getPosition()] != 1 ||
                 llvm::is_contained(outputLoops, loop.getPosition())))
      resultLoops.push_back(loop.getPosition());
  }
  if (resultLoops != outputLoops ||
      !resultMap.isProjectedPermutation(/*allowZeroInResults=*/true))
    return createStringError("its results do not have the dimensions of its "
                             "input, in the same order");
  for (auto [loop, range] : llvm::enumerate(ranges))
    if (range != 1 && !llvm::is_contained(outputLoops, loop) &&
        !llvm::is_contained(tapLoops, loop))
      return createStringError("loop %zu does not index its input", loop);
  return llvm::Error::success();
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
static void mergeWholeDims(Pool &pool) {
  MutableArrayRef<PoolDim> dims = pool.dims;
  if (!pool.combiner ||
      (pool.prologue && !isBlindToWholeDims(pool.prologue, dims)))
    return;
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
  if (op.getNumReductionLoops() == 0 || op.getNumDpsInits() == 0)
    return createStringError("it has no reduction loop, or no output");
  if (!op.hasPureTensorSemantics() && !op.hasPureBufferSemantics())
    return createStringError("it mixes tensors and memrefs");
  if (!hasByteSizedElements(op))
    return createStringError(
        "its elements are not integers or floats of whole bytes");
  if (Operation *odd = findUnvectorizableOp(*op.getBody(), false))
    return createStringError("its body holds '" +
                             odd->getName().getStringRef() +
                             "', which cannot run on vectors there");

  Pool pool;
  pool.reduction = op;
  bool isSliding = !readsByHand(op) || op->hasAttr(kInBoundsAttrName);
  if (llvm::Error error =
          isSliding ? matchSlidingWindows(pool) : matchTableWindows(pool))
    return error;
  if (llvm::Error error = checkLoopOrder(pool))
    return error;
  if (!op->hasAttr(getScheduleAttrName()) && containsOp(op, mayTrap))
    return createStringError("its body divides integers by what may be 0");
  if (size_t count = getTappedInputs(op).size(); isSliding && count > 1)
    return createStringError(
        "it reduces %zu inputs together, which only "
        "--pooling-normalize-reductions takes, on tensors and under a window",
        count);
  if (!hasPlainOperands(op, pool.tap))
    return createStringError("the indexing map of an operand other than its "
                             "input is no projected permutation");
  for (auto [index, dim] : llvm::enumerate(pool.dims))
    if (dim.isPooled() &&
        (dim.window.inputSize.is(0) || dim.window.kernel.is(0)))
      return createStringError("pooled dimension %zu is empty", index);
  if (op.hasPureBufferSemantics())
    return createStringError("it is on memrefs, which only "
                             "--pooling-lift-memref-pools takes, and only with "
                             "strided layouts");

  analyzeCombiner(pool);
  return pool;
}

llvm::Expected<Pool> Pool::match(linalg::GenericOp op) {
  llvm::Expected<Pool> pool = matchReduction(op);
  if (!pool)
    return pool;
  if (!pool->hasTables && (pool->prologue = matchPrologue(*pool)))
    pool->source = skipCasts(getFullInput(pool->prologue)->get());
  mergeWholeDims(*pool);
  while (linalg::GenericOp next = matchEpilogue(pool->getLastOp()))
    pool->epilogue.push_back(next);
  return pool;
}

/// Appends to `chain` the scheduled reduction that `tensor` is computed from,
/// and the elementwise ops after it. `visited` bounds the search.
static bool findChain(Value tensor, DenseSet<Value> &visited,
                      SmallVectorImpl<linalg::GenericOp> &chain) {
  tensor = skipCasts(tensor);
  auto op = tensor.getDefiningOp<linalg::GenericOp>();
  if (!op || !visited.insert(tensor).second)
    return false;
  bool isFound = op.getNumReductionLoops() != 0
                     ? op->hasAttr(getScheduleAttrName())
                     : llvm::any_of(op->getOperands(), [&](Value operand) {
                         return findChain(operand, visited, chain);
                       });
  if (isFound)
    chain.push_back(op);
  return isFound;
}

llvm::Expected<Pool> Pool::matchBetween(ValueRange inputs, ValueRange results) {
  DenseSet<Value> visited(llvm::from_range, llvm::map_range(inputs, skipCasts));
  SmallVector<linalg::GenericOp> chain;
  if (!findChain(results.front(), visited, chain) ||
      !llvm::equal(llvm::map_range(results, skipCasts),
                   chain.back().getResults()))
    return createStringError(
        "its values are not the results of a scheduled pool");
  llvm::Expected<Pool> pool = matchReduction(chain.front());
  if (!pool)
    return pool;
  pool->epilogue.assign(chain.begin() + 1, chain.end());

  Value source = skipCasts(inputs.front());
  if (skipCasts(pool->source) != source) {
    auto op = pool->source.getDefiningOp<linalg::GenericOp>();
    OpOperand *input = op ? getFullInput(op) : nullptr;
    if (pool->hasTables || !input || skipCasts(input->get()) != source)
      return createStringError("its first input is not the pool's source");
    pool->prologue = op;
    pool->source = source;
  }
  for (linalg::GenericOp op : pool->getOps())
    if (op != pool->reduction && !isElementwise(op, /*isSpeculated=*/false))
      return createStringError("an op around its reduction is not elementwise");
  mergeWholeDims(*pool);
  for (Value read : pool->getInputs())
    if (!llvm::is_contained(llvm::map_range(inputs, skipCasts),
                            skipCasts(read)))
      return createStringError(
          "the pool reads a tensor that is not among its inputs");
  return pool;
}

SmallVector<Operation *> Pool::getAllOps() const {
  SetVector<Operation *> ops(llvm::from_range, getOps());
  // The set grows as it is read.
  for (size_t next = 0; next < ops.size(); ++next) {
    for (Value operand : ops[next]->getOperands()) {
      Operation *producer = operand.getDefiningOp();
      if (isa_and_present<tensor::CastOp>(producer) ||
          (isa_and_present<tensor::PadOp, linalg::FillOp>(producer) &&
           operand != source))
        ops.insert(producer);
    }
  }
  return SmallVector<Operation *>(ops.getArrayRef());
}

SmallVector<Value> Pool::getInputs() const {
  SmallVector<linalg::GenericOp> ops = getOps();
  SmallVector<Value> inputs{source};
  auto add = [&](Value tensor) {
    if (isa<RankedTensorType>(tensor.getType()) &&
        !llvm::is_contained(llvm::map_range(inputs, skipCasts),
                            skipCasts(tensor)))
      inputs.push_back(tensor);
  };
  Operation *previous = nullptr;
  for (linalg::GenericOp op : ops) {
    for (OpOperand &operand : op->getOpOperands()) {
      Value inBody = op.getMatchingBlockArgument(&operand);
      bool isRead = !inBody.use_empty() && inBody != tap;
      if (op == reduction && op.isDpsInit(&operand))
        isRead =
            !getFillValue(operand.getOperandNumber() - op.getNumDpsInputs());
      else if (op != reduction && previous &&
               skipCasts(operand.get()).getDefiningOp() == previous)
        isRead = false;
      if (isRead)
        add(operand.get());
    }
    op.walk([&](tensor::ExtractOp read) { add(read.getTensor()); });
    previous = op;
  }

  SetVector<Value> scalars;
  for (linalg::GenericOp op : ops)
    getUsedValuesDefinedAbove(op.getRegion(), scalars);
  for (unsigned index : llvm::seq<unsigned>(nextAccumulators.size()))
    if (Value start = getFillValue(index))
      scalars.insert(start);
  if (padValue)
    scalars.insert(padValue);
  for (Value scalar : scalars)
    for (tensor::ExtractOp read : findScalarReads(scalar))
      add(read.getTensor());
  return inputs;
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

Border Pool::getBorder() const {
  Border border = Border::None;
  for (const PoolDim &dim : dims)
    border = std::max(border, dim.window.border);
  return border;
}

/// Returns the scalar that all of `tensor` is filled with, or null.
static Value findFillValue(Value tensor) {
  tensor = skipCasts(tensor);
  if (auto fill = tensor.getDefiningOp<linalg::FillOp>())
    return fill.value();
  if (auto generic = tensor.getDefiningOp<linalg::GenericOp>()) {
    Value value = linalg::isaFillOpInterface(generic).value_or(Value());
    return value && value.getParentBlock() != generic.getBody() ? value
                                                                : Value();
  }
  if (auto slice = tensor.getDefiningOp<tensor::ExtractSliceOp>())
    return findFillValue(slice.getSource());
  // An iteration may not read what another one writes.
  auto argument = dyn_cast<BlockArgument>(tensor);
  if (auto loop =
          dyn_cast<scf::ForallOp>(tensor.getParentRegion()->getParentOp());
      loop && argument)
    return findFillValue(loop.getTiedOpOperand(argument)->get());
  return {};
}

Value Pool::getFillValue(unsigned index) const {
  Value init = linalg::GenericOp(reduction).getDpsInits()[index];
  Value value = findFillValue(init);
  return value && value.getType() == getElementTypeOrSelf(init) ? value
                                                                : Value();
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
      window.dilation != 1 || window.hasBorder())
    return false;
  // A window that holds both a pad and a valid tap holds the edge between them.
  Index shortfall = window.kernel - max(window.low, window.high);
  return window.hasNoEmptyWindow() || shortfall.getConstant().value_or(0) > 0;
}
