//===- FuseElementwise.cpp - Bring elementwise ops into a pool's form -----===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The analysis takes one `linalg.generic` before a pool and a chain of them
// after it. This pass gives that form to whatever is elementwise around a pool.
//
//===----------------------------------------------------------------------===//

#include "Clamps.h"
#include "Neighbourhood.h"
#include "SharedOps.h"

#include "../Match/Body.h"
#include "../Match/Neighbours.h"

#include "pooling/Codegen/Passes.h"
#include "pooling/Codegen/Support/LocalCleanUp.h"
#include "pooling/Codegen/Support/SizeAssertions.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_FUSEELEMENTWISEPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Each fusion copies both bodies, so a bound on them keeps the time linear.
constexpr size_t kMaxBodySize = 128;

//===----------------------------------------------------------------------===//
// Normalising
//===----------------------------------------------------------------------===//

/// Returns the scalar that all elements of `tensor` are, if it is known.
static Value getUniformValue(OpBuilder &builder, Value tensor) {
  tensor = skipCasts(tensor);
  Value value;
  if (auto fill = tensor.getDefiningOp<linalg::FillOp>())
    value = fill.value();
  else if (auto splat = tensor.getDefiningOp<tensor::SplatOp>())
    value = splat.getInput();
  else if (SplatElementsAttr all; matchPattern(tensor, m_Constant(&all)))
    value =
        arith::ConstantOp::materialize(builder, all.getSplatValue<Attribute>(),
                                       all.getElementType(), tensor.getLoc());
  return value && value.getType() == getElementTypeOrSelf(tensor) ? value
                                                                  : Value();
}

/// Makes each accumulator that starts from one value start from a fill.
static void fillUniformInits(RewriterBase &rewriter, const Pool &pool) {
  linalg::GenericOp op = pool.reduction;
  rewriter.setInsertionPoint(op);
  for (auto [index, init] : llvm::enumerate(op.getDpsInitsMutable()))
    if (!pool.getFillValue(index))
      if (Value start = getUniformValue(rewriter, init.get()))
        init.set(linalg::FillOp::create(rewriter, op.getLoc(), start,
                                        createEmptyLike(rewriter, init.get()))
                     .getResult(0));
}

/// Canonicalisation merges a pool's own pad, which may be huge, into a pad of
/// other dimensions. Splits them, so that only the other one is a copy.
static void splitPad(RewriterBase &rewriter, const Pool &pool) {
  auto pad = pool.source.getDefiningOp<tensor::PadOp>();
  Value value = pad ? pad.getConstantPaddingValue() : Value();
  if (!value || pool.isPadded() || pool.hasTables ||
      pool.reduction->hasAttr(getScheduleAttrName()) ||
      pad->isAncestor(value.getParentRegion()->getParentOp()))
    return;
  SmallVector<OpFoldResult> low = pad.getMixedLowPad(),
                            high = pad.getMixedHighPad();
  SmallVector<OpFoldResult> ownLow(low.size(), rewriter.getIndexAttr(0)),
      ownHigh = ownLow;
  for (auto [index, dim] : llvm::enumerate(pool.dims)) {
    if (dim.isPooled()) {
      std::swap(low[index], ownLow[index]);
      std::swap(high[index], ownHigh[index]);
    }
  }
  if (llvm::all_of(llvm::concat<OpFoldResult>(low, high), isZeroInteger) ||
      llvm::all_of(llvm::concat<OpFoldResult>(ownLow, ownHigh), isZeroInteger))
    return;
  rewriter.setInsertionPoint(pad);
  Value copy =
      tensor::PadOp::create(rewriter, pad.getLoc(), /*resultType=*/Type(),
                            pad.getSource(), low, high, value);
  Value own = tensor::PadOp::create(rewriter, pad.getLoc(), pad.getType(), copy,
                                    ownLow, ownHigh, value, /*nofold=*/true);
  rewriter.replaceOp(pad, own);
  resolveResultSizes(own.getDefiningOp());
}

/// Moves arithmetic on sizes, which has no vector form, out of the body.
static void hoistSizes(linalg::GenericOp op) {
  for (Operation &inner : llvm::make_early_inc_range(*op.getBody()))
    if (isa<tensor::DimOp, affine::AffineApplyOp, affine::AffineMaxOp,
            affine::AffineMinOp, arith::ConstantOp>(inner) &&
        llvm::none_of(inner.getOperands(), [&](Value operand) {
          return operand.getParentBlock() == op.getBody();
        }))
      inner.moveBefore(op);
}

/// Copies to `builder` how `value` is computed from elements of tensors, which
/// the host of a GPU cannot read. Any other value is returned as it is.
static Value sinkReads(OpBuilder &builder, Value value, IRMapping &sunk) {
  Operation *op = value.getDefiningOp();
  if (sunk.contains(value) || !op || op->getNumResults() != 1 ||
      !value.getType().isIntOrFloat() ||
      !(isa<tensor::ExtractOp>(op) || op->hasTrait<OpTrait::Elementwise>()))
    return sunk.lookupOrDefault(value);
  bool isRead = isa<tensor::ExtractOp>(op);
  for (Value operand : op->getOperands())
    isRead |= sinkReads(builder, operand, sunk) != operand;
  sunk.map(value, isRead ? builder.clone(*op, sunk)->getResult(0) : value);
  return sunk.lookup(value);
}

/// Makes `op` read as inputs what it reads of its outputs, since only inputs
/// fuse.
static void readOnlyInputs(linalg::GenericOp op) {
  if (llvm::none_of(op.getDpsInitsMutable(), [&](OpOperand &init) {
        return op.payloadUsesValueFromOperand(&init);
      }))
    return;
  RewritePatternSet patterns(op.getContext());
  linalg::populateMoveInitOperandsToInputPattern(patterns);
  (void)applyOpPatternsGreedily(op.getOperation(), std::move(patterns),
                                GreedyRewriteConfig().setStrictness(
                                    GreedyRewriteStrictness::ExistingOps));
}

/// Whether `init` names memory, as an argument or a slice does, rather than
/// being a result that happens to have the right shape.
static bool isDestination(Value init) {
  Operation *producer = skipCasts(init).getDefiningOp();
  return !producer ||
         isa<tensor::ExtractSliceOp, bufferization::ToTensorOp>(producer);
}

static SmallVector<Operation *> getProducers(Operation *op) {
  SmallVector<Operation *> producers;
  for (Value operand : op->getOperands())
    if (operand.getDefiningOp() && isa<TensorType>(operand.getType()))
      producers.push_back(operand.getDefiningOp());
  return producers;
}

/// Makes `named` a generic that has its loops in the order of its results, and
/// uses no tensor but for the varying elements of its inputs.
static void normalize(RewriterBase &rewriter, linalg::LinalgOp named) {
  linalg::GenericOp op = generalize(named);
  if (!op)
    return;
  if (AffineMap map = getResultMap(op); !map.isIdentity())
    (void)linalg::interchangeGenericOp(
        rewriter, op,
        llvm::map_to_vector(llvm::seq(map.getNumResults()), [&](unsigned dim) {
          return map.getDimPosition(dim);
        }));
  hoistSizes(op);
  SmallVector<Operation *> producers = getProducers(op);
  rewriter.setInsertionPoint(op);
  for (OpOperand &operand : op->getOpOperands()) {
    Value tensor = operand.get(),
          inBody = op.getMatchingBlockArgument(&operand);
    if (!isa<RankedTensorType>(tensor.getType()) ||
        tensor.getDefiningOp<tensor::EmptyOp>())
      continue;
    if (Value scalar = getUniformValue(rewriter, tensor))
      inBody.replaceAllUsesWith(scalar);
    if (inBody.use_empty() &&
        !(op.isDpsInit(&operand) && isDestination(tensor)))
      operand.set(createEmptyLike(rewriter, tensor));
  }

  SetVector<Value> captured;
  getUsedValuesDefinedAbove(op.getRegion(), captured);
  rewriter.setInsertionPointToStart(op.getBody());
  IRMapping sunk;
  for (Value value : captured)
    replaceAllUsesInRegionWith(value, sinkReads(rewriter, value, sunk),
                               op.getRegion());
  foldBody(op);
  readOnlyInputs(op);
  resolveResultSizes(producers);
  eraseIfDead(producers);
}

//===----------------------------------------------------------------------===//
// Fusing
//===----------------------------------------------------------------------===//

static size_t getBodySize(linalg::GenericOp op) {
  return op.getBody()->getOperations().size() - 1;
}

static bool shouldFuse(OpOperand *operand) {
  auto consumer = cast<linalg::GenericOp>(operand->getOwner());
  auto producer = operand->get().getDefiningOp<linalg::GenericOp>();
  if (!producer || !isPointwise(producer) ||
      producer->getBlock() != consumer->getBlock() ||
      getBodySize(producer) + getBodySize(consumer) > kMaxBodySize ||
      findUnvectorizableOp(*producer.getBody(), /*isSpeculated=*/false) ||
      findUnvectorizableOp(*consumer.getBody(), /*isSpeculated=*/false) ||
      !linalg::areElementwiseOpsFusable(operand))
    return false;
  // A broadcast costs nothing to repeat, and anything else does.
  if (getBodySize(producer) == 0 && producer.getNumResults() == 1)
    return true;
  if (!consumer.getMatchingIndexingMap(operand).isIdentity())
    return false;
  if (!operand->get().hasOneUse())
    return isCheapToRepeat(producer);
  // The fused op also gives the other results, such as a pool's indices.
  auto comesLater = [&](OpOperand *read) {
    Operation *reader =
        consumer->getBlock()->findAncestorOpInBlock(*read->getOwner());
    return read == operand || (reader && consumer->isBeforeInBlock(reader));
  };
  return llvm::all_of(producer.getResults(), [&](Value result) {
    return llvm::all_of(getReads(result), comesLater);
  });
}

/// Replaces the owner of `operand` by an op that also computes that operand.
static linalg::GenericOp fuse(RewriterBase &rewriter, OpOperand *operand) {
  Operation *consumer = operand->getOwner();
  auto producer = operand->get().getDefiningOp<linalg::GenericOp>();
  // Upstream would make a result of a producer that others read too.
  rewriter.setInsertionPoint(consumer);
  if (!operand->get().hasOneUse()) {
    producer = cast<linalg::GenericOp>(rewriter.clone(*producer));
    operand->set(producer.getResult(0));
  }
  linalg::ElementwiseOpFusionResult result =
      *linalg::fuseElementwiseOps(rewriter, operand);
  result.fusedOp->setDiscardableAttrs(consumer->getDiscardableAttrDictionary());
  result.fusedOp->removeDiscardableAttr(
      linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  for (auto [original, replacement] : result.replacements)
    rewriter.replaceAllUsesWith(original, replacement);
  // Upstream maps the producer's loop indices, even where they stay the same.
  result.fusedOp->walk([&](affine::AffineApplyOp apply) {
    if (auto loop = dyn_cast<AffineDimExpr>(apply.getMap().getResult(0)))
      rewriter.replaceOp(apply, apply.getOperand(loop.getPosition()));
  });
  gatherCasts(result.fusedOp);
  rewriter.eraseOp(consumer);
  rewriter.eraseOp(producer);
  return cast<linalg::GenericOp>(result.fusedOp);
}

static void fuseProducers(RewriterBase &rewriter, linalg::GenericOp op) {
  while (true) {
    rewriter.setInsertionPoint(op);
    SmallVector<Operation *> producers = getProducers(op);
    op = linalg::deduplicateOperandsAndRemoveDeadResults(rewriter, op,
                                                         /*removeOutputs=*/true)
             .value_or(op);
    eraseIfDead(producers);
    SmallVector<OpOperand *> inputs = op.getDpsInputOperands();
    OpOperand **fusable = llvm::find_if(inputs, shouldFuse);
    if (fusable == inputs.end())
      return foldBody(op);
    op = fuse(rewriter, *fusable);
  }
}

/// Replaces `read` of the result of `producer` by the producer's body.
static void inlineAt(RewriterBase &rewriter, linalg::GenericOp producer,
                     tensor::ExtractOp read) {
  ImplicitLocOpBuilder b(read.getLoc(), read);
  IRMapping mapping;
  auto readOperand = [&](OpOperand &operand) {
    Value inBody = producer.getMatchingBlockArgument(&operand);
    if (inBody.use_empty() || mapping.contains(inBody))
      return;
    SmallVector<Value> position;
    for (AffineExpr expr :
         producer.getMatchingIndexingMap(&operand).getResults()) {
      auto loop = dyn_cast<AffineDimExpr>(expr);
      position.push_back(loop ? read.getIndices()[loop.getPosition()]
                              : arith::ConstantIndexOp::create(b, 0));
    }
    mapping.map(inBody,
                producer.isScalar(&operand)
                    ? operand.get()
                    : tensor::ExtractOp::create(b, operand.get(), position));
  };
  // The analysis takes the first read at a tap for the source.
  readOperand(*getFullInput(producer));
  llvm::for_each(producer->getOpOperands(), readOperand);

  producer.walk([&](linalg::IndexOp index) {
    mapping.map(index.getResult(), read.getIndices()[index.getDim()]);
  });
  for (Operation &op : producer.getBody()->without_terminator())
    if (!isa<linalg::IndexOp>(op))
      b.clone(op, mapping);
  rewriter.replaceOp(
      read, mapping.lookupOrDefault(producer.getBody()->back().getOperand(0)));
}

/// Moves the prologue into the reduction where the analysis would not take it
/// as it is, or would copy the pad.
static void absorbPrologue(RewriterBase &rewriter, const Pool &pool) {
  linalg::GenericOp prologue = matchPrologue(pool), op = pool.reduction;
  if (!prologue)
    return;
  if (pool.hasTables) {
    // An index inside a branch would be copied as it is.
    if (!prologue.getOps<scf::IfOp>().empty() && prologue.hasIndexSemantics())
      return;
    assertSizes(prologue);
    inlineAt(rewriter, prologue, pool.tap.getDefiningOp<tensor::ExtractOp>());
    resolveResultSizes(prologue.getOperation());
    return eraseIfDead(prologue.getOperation());
  }
  cheapenClamps(rewriter, pool, prologue);
  // Between a pad and the reduction, an op does apply to the padding.
  OpOperand *input = op.getMatchingOpOperand(cast<BlockArgument>(pool.tap));
  if (input->get() == pool.source && prologue.getNumDpsInputs() == 1 &&
      !prologue.hasIndexSemantics() &&
      prologue.getDpsInputs()[0].getDefiningOp<tensor::PadOp>() &&
      linalg::areElementwiseOpsFusable(input))
    fuse(rewriter, input);
}

namespace {
struct FuseElementwisePass
    : pooling::impl::FuseElementwisePassBase<FuseElementwisePass> {
  using Base::Base;

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    // Pools may share a pad, so each is matched again in its turn.
    for (const Pool &pool : findPools())
      splitPad(rewriter, llvm::cantFail(matchReduction(pool.reduction)));
    SmallVector<Pool, 0> pools = findPools();
    for (const Pool &pool : pools)
      fillUniformInits(rewriter, pool);
    for (linalg::LinalgOp op : findNeighbourhood(getOperation(), pools))
      normalize(rewriter, op);

    SmallVector<Operation *> neighbours = llvm::to_vector_of<Operation *>(
        findNeighbourhood(getOperation(), findPools()));
    resolveResultSizes(neighbours);
    for (Operation *op : neighbours)
      if (auto generic = dyn_cast<linalg::GenericOp>(op))
        fuseProducers(rewriter, generic);

    SmallVector<linalg::GenericOp> shared;
    for (linalg::LinalgOp op : findNeighbourhood(getOperation(), findPools()))
      if (auto generic = dyn_cast<linalg::GenericOp>(*op))
        shared.push_back(generic);
    resolveResultSizes(llvm::to_vector_of<Operation *>(shared));
    mergeSharedOps(shared);

    // A pool's source is stale once the pool before it has been replaced.
    pools = findPools();
    for (const Pool &pool : llvm::reverse(pools))
      absorbPrologue(rewriter, pool);
  }

  SmallVector<Pool, 0> findPools() {
    SmallVector<Operation *> reductions;
    for (linalg::LinalgOp op : findReductions(getOperation(), allReductions))
      if (std::optional<linalg::GenericOp> generic =
              llvm::expectedToOptional(generalizePool(op)))
        reductions.push_back(*generic);
    resolveResultSizes(reductions);
    return llvm::map_to_vector<0>(reductions, [](Operation *op) {
      return llvm::cantFail(matchReduction(cast<linalg::GenericOp>(op)));
    });
  }
};
} // namespace
