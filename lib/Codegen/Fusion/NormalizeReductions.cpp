//===- NormalizeReductions.cpp - Give pools the known forms ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Neighbourhood.h"
#include "Restate.h"

#include "../Match/Body.h"
#include "../Match/Neighbours.h"

#include "pooling/Codegen/Passes.h"
#include "pooling/Codegen/Support/LocalCleanUp.h"
#include "pooling/Codegen/Support/SizeAssertions.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_NORMALIZEREDUCTIONSPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

static bool isPool(linalg::GenericOp op) {
  return llvm::expectedToOptional(matchReduction(op)).has_value();
}

//===----------------------------------------------------------------------===//
// Windows
//===----------------------------------------------------------------------===//

/// Returns the ops whose results `op` or its body uses, and those behind pads
/// and casts.
static SetVector<Operation *> getProducers(Operation *op) {
  SetVector<Operation *> producers;
  op->walk([&](Operation *user) {
    for (Value value : user->getOperands()) {
      Operation *producer = value.getDefiningOp();
      if (!producer || op->isAncestor(producer))
        continue;
      if (producers.insert(producer) &&
          isa<tensor::CastOp, tensor::PadOp>(producer))
        producers.set_union(getProducers(producer));
    }
  });
  return producers;
}

/// Replaces `op` by what `restate` builds if that is a pool, and otherwise
/// leaves no trace.
static bool tryToRestate(
    linalg::GenericOp op,
    function_ref<FailureOr<Restated>(ImplicitLocOpBuilder &, linalg::GenericOp)>
        restate) {
  Operation *previous = op->getPrevNode();
  ImplicitLocOpBuilder b(op.getLoc(), op);
  FailureOr<Restated> restated = restate(b, op);
  if (failed(restated) || !isPool(restated->reduction)) {
    while (op->getPrevNode() != previous)
      op->getPrevNode()->erase();
    return false;
  }

  // The new op may lack inputs whose sizes this one constrains.
  op->moveBefore(restated->reduction);
  assertSizes(op);
  SetVector<Operation *> unread = getProducers(op);
  for (Operation *created = op->getPrevNode(); created != previous;
       created = created->getPrevNode())
    unread.insert(created);
  for (auto [result, value] :
       llvm::zip_equal(op.getResults(), restated->results))
    if (value)
      result.replaceAllUsesWith(value);
  op.erase();

  // Resolving sizes erases their queries, which must not stay listed.
  SmallVector<Operation *> tensors;
  llvm::copy_if(unread, std::back_inserter(tensors), [](Operation *other) {
    return llvm::any_of(other->getResultTypes(), llvm::IsaPred<TensorType>);
  });
  unread.remove_if(llvm::IsaPred<tensor::DimOp>);
  resolveResultSizes(tensors);
  eraseIfDead(unread.getArrayRef());
  return true;
}

static void normalizeWindows(linalg::GenericOp op) {
  if (op.hasPureTensorSemantics() && op.getNumReductionLoops() != 0 &&
      llvm::all_of(llvm::make_pointer_range(*op.getBody()),
                   isMemoryEffectFree) &&
      !isPool(op) && !tryToRestate(op, restateSlidingWindows))
    tryToRestate(op, restateMaskedWindows);
}

//===----------------------------------------------------------------------===//
// Start and pad values
//===----------------------------------------------------------------------===//

/// Returns a constant at `b` if `scalar` folds to one, and otherwise `scalar`.
static Value foldScalar(ImplicitLocOpBuilder &b, Value scalar) {
  DenseMap<Value, Attribute> known;
  if (matchPattern(scalar, m_Constant()) || findScalarReads(scalar).empty())
    return scalar;
  Value constant;
  if (Attribute value = evaluate(scalar, known))
    constant =
        arith::ConstantOp::materialize(b, value, scalar.getType(), b.getLoc());
  return constant ? constant : scalar;
}

/// Reads at `b` the element that `op` broadcasts, or returns null.
static Value readBroadcastElement(ImplicitLocOpBuilder &b,
                                  linalg::LinalgOp op) {
  auto element = dyn_cast<BlockArgument>(op.getBlock()->back().getOperand(0));
  if (!element || element.getOwner() != op.getBlock() ||
      !llvm::hasSingleElement(*op.getBlock()))
    return {};
  Value input = op.getMatchingOpOperand(element)->get();
  auto type = dyn_cast<RankedTensorType>(input.getType());
  if (!type || !type.hasStaticShape() || type.getNumElements() != 1)
    return {};
  SmallVector<Value> origin;
  if (type.getRank() != 0)
    origin.assign(type.getRank(), arith::ConstantIndexOp::create(b, 0));
  return tensor::ExtractOp::create(b, input, origin);
}

/// Makes `init` a fill if it is a broadcast of one element, and folds the value
/// of a fill.
static void normalizeStart(OpOperand &init) {
  auto op = skipCasts(init.get()).getDefiningOp<linalg::LinalgOp>();
  if (!isPointwise(op) || op->getNumResults() != 1)
    return;
  ImplicitLocOpBuilder b(op.getLoc(), op);
  auto fill = dyn_cast<linalg::FillOp>(*op);
  Value element = fill ? fill.value() : readBroadcastElement(b, op);
  Value start = element ? foldScalar(b, element) : element;
  if (!start || (fill && start == element))
    return;

  Value old = init.get();
  Value filled =
      linalg::FillOp::create(b, start, op.getDpsInits()[0]).getResult(0);
  init.set(b.createOrFold<tensor::CastOp>(old.getType(), filled));
  if (!fill)
    eraseIfDead(element.getDefiningOp());
  resolveResultSizes(op.getOperation());
  eraseIfDead(old.getDefiningOp());
}

/// Moves a read of the pad value out of the region of `pad`, or folds it.
static void normalizePadValue(tensor::PadOp pad) {
  OpOperand &yielded = pad.getBody()->back().getOpOperand(0);
  Value value = yielded.get();
  if (findScalarReads(value).empty() ||
      !llvm::all_of(pad.getBody()->getArguments(),
                    std::mem_fn(&Value::use_empty)) ||
      !llvm::all_of(llvm::make_pointer_range(*pad.getBody()),
                    isMemoryEffectFree))
    return;
  while (!llvm::hasSingleElement(*pad.getBody()))
    pad.getBody()->front().moveBefore(pad);
  ImplicitLocOpBuilder b(pad.getLoc(), pad);
  yielded.set(foldScalar(b, value));
  eraseIfDead(value.getDefiningOp());
}

static void normalizeScalars(linalg::GenericOp op) {
  llvm::for_each(op.getDpsInitsMutable(), normalizeStart);
  for (OpOperand *input : getTappedInputs(op))
    if (auto pad = skipCasts(input->get()).getDefiningOp<tensor::PadOp>())
      normalizePadValue(pad);
}

namespace {
struct NormalizeReductionsPass
    : pooling::impl::NormalizeReductionsPassBase<NormalizeReductionsPass> {
  using Base::Base;

  void runOnOperation() override {
    // A rewrite may erase a dead op before its own, but none after it.
    for (linalg::LinalgOp op :
         findReductions(getOperation(), /*takesAll=*/false))
      if (auto generic = dyn_cast<linalg::GenericOp>(*op))
        normalizeWindows(generic);
    for (linalg::LinalgOp op : findReductions(getOperation(), allReductions))
      if (std::optional<linalg::GenericOp> generic =
              llvm::expectedToOptional(generalizePool(op)))
        normalizeScalars(*generic);
  }
};
} // namespace
