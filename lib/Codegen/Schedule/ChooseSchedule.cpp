//===- ChooseSchedule.cpp - Attach a schedule to each pool ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "Draft.h"

#include "pooling/Codegen/Analysis/ScheduleCheck.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_CHOOSESCHEDULEPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Wider vectors would make tiles larger than a schedule can state.
constexpr unsigned kMaxVectorBits = 512;

/// Whether `op` reduces one tensor, as opposed to contracting several.
static bool mayBePool(linalg::LinalgOp op) {
  if (!op.hasPureTensorSemantics() || op.getNumReductionLoops() == 0)
    return false;
  return isa<linalg::GenericOp>(op) ||
         llvm::count_if(op.getDpsInputOperands(), [&](OpOperand *input) {
           return op.payloadUsesValueFromOperand(input);
         }) == 1;
}

static SmallVector<linalg::LinalgOp> findCandidates(func::FuncOp function) {
  return llvm::filter_to_vector(function.getOps<linalg::LinalgOp>(), mayBePool);
}

static void generalize(linalg::LinalgOp op) {
  Attribute schedule = op->getDiscardableAttr(getScheduleAttrName());
  IRRewriter rewriter(op);
  FailureOr<linalg::GenericOp> generic =
      linalg::generalizeNamedOp(rewriter, op);
  if (succeeded(generic) && schedule)
    (*generic)->setDiscardableAttr(getScheduleAttrName(), schedule);
}

namespace {
struct ChooseSchedulePass
    : pooling::impl::ChooseSchedulePassBase<ChooseSchedulePass> {
  using Base::Base;

  void runOnOperation() override;
  LogicalResult schedule(linalg::GenericOp op);
};
} // namespace

LogicalResult ChooseSchedulePass::schedule(linalg::GenericOp op) {
  bool isScheduled = op->hasAttr(getScheduleAttrName());
  llvm::Expected<Pool> pool = Pool::match(op);
  if (!pool) {
    std::string reason = toString(pool.takeError());
    if (isScheduled)
      return op.emitError("has a schedule, but is no pool: ") << reason;
    emitRemark(op.getLoc(), "this reduction gets plain loops: ") << reason;
    return success();
  }

  if (!isScheduled)
    op->setDiscardableAttr(
        getScheduleAttrName(),
        target == Processor::Cuda
            ? chooseCudaSchedule(*pool)
            : chooseCpuSchedule(
                  *pool, {std::min(vectorBits.getValue(), kMaxVectorBits),
                          vectorRegisters, nativeMaximum}));
  FailureOr<ScheduleAttr> checked = getCheckedSchedule(*pool);
  if (succeeded(checked) && checked->getProcessor() != target)
    return op.emitError("the schedule is for ")
           << stringifyProcessor(checked->getProcessor())
           << ", but the target is " << stringifyProcessor(target);
  return checked;
}

void ChooseSchedulePass::runOnOperation() {
  func::FuncOp function = getOperation();
  if (!llvm::isPowerOf2_32(vectorBits)) {
    function.emitError("vector-bits must be a power of two, but is ")
        << vectorBits.getValue();
    return signalPassFailure();
  }

  SmallVector<linalg::LinalgOp> candidates = findCandidates(function);
  if (candidates.empty())
    return markAllAnalysesPreserved();
  llvm::for_each(candidates, generalize);
  if (failed(resolveResultSizes(function)))
    return signalPassFailure();
  for (linalg::LinalgOp op : findCandidates(function))
    if (auto generic = dyn_cast<linalg::GenericOp>(*op);
        generic && failed(schedule(generic)))
      return signalPassFailure();
}
