//===- ChooseSchedule.cpp - Attach a schedule to each pool ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "Draft.h"

#include "pooling/Codegen/Analysis/ScheduleCheck.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Remarks.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_CHOOSESCHEDULEPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Wider vectors would make tiles larger than a schedule can state.
constexpr unsigned kMaxVectorBits = 512;

static remark::RemarkOpts describeRemark(StringRef name, Operation *op) {
  return remark::RemarkOpts::name(name)
      .category(kRemarkCategory)
      .function(op->getParentOfType<func::FuncOp>().getName());
}

/// Plain loops are slow enough to be mentioned even if nobody asks.
static void reportPlainLoops(Operation *op, const std::string &reason) {
  if (auto missed =
          remark::missed(op->getLoc(), describeRemark("PlainLoops", op)))
    missed << remark::reason("{0}", reason);
  else
    emitRemark(op->getLoc(), "this reduction gets plain loops: ") << reason;
}

static void reportSchedule(const Pool &pool, ScheduleAttr schedule) {
  Operation *op = pool.reduction;
  remark::passed(op->getLoc(), describeRemark("Scheduled", op))
      << remark::metric("Schedule", Attribute(schedule))
      << remark::metric("Prologue", static_cast<bool>(pool.prologue))
      << remark::metric("Epilogue", !pool.epilogue.empty());
  if (pool.source.getDefiningOp<tensor::PadOp>())
    remark::missed(op->getLoc(), describeRemark("PaddedCopy", op))
        << remark::reason("only one pad, of pooled dimensions and with one "
                          "value, fuses into sliding windows");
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
    reportPlainLoops(op, reason);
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
  if (failed(checked))
    return failure();
  if (checked->getProcessor() != target)
    return op.emitError("the schedule is for ")
           << stringifyProcessor(checked->getProcessor())
           << ", but the target is " << stringifyProcessor(target);
  reportSchedule(*pool, *checked);
  return success();
}

void ChooseSchedulePass::runOnOperation() {
  func::FuncOp function = getOperation();
  if (!llvm::isPowerOf2_32(vectorBits)) {
    function.emitError("vector-bits must be a power of two, but is ")
        << vectorBits.getValue();
    return signalPassFailure();
  }

  FailureOr<SmallVector<linalg::GenericOp>> reductions =
      prepareReductions(function);
  if (failed(reductions))
    return signalPassFailure();
  for (linalg::GenericOp op : *reductions)
    if (failed(schedule(op)))
      return signalPassFailure();
}
