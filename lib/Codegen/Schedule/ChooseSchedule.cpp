//===- ChooseSchedule.cpp - Attach a schedule to each pool ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "Candidate.h"

#include "Remarks.h"
#include "ScheduleCheck.h"
#include "pooling/Codegen/Target/Targets.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_CHOOSESCHEDULEPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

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
                          "value or a border, fuses into sliding windows");
  for (auto [index, dim] : llvm::enumerate(pool.dims))
    if (dim.position && !dim.inverse && !pool.hasConstantTables(index))
      remark::missed(op->getLoc(), describeRemark("UnknownTables", op))
          << remark::reason("the tables of dimension {0} are neither constants "
                            "nor in the form of a sliding window's gradient, "
                            "so each output looks its taps up",
                            index);
}

namespace {
struct ChooseSchedulePass
    : pooling::impl::ChooseSchedulePassBase<ChooseSchedulePass> {
  using Base::Base;

  void runOnOperation() override;
  FailureOr<TargetAttr> describeOptions();
  LogicalResult schedule(linalg::LinalgOp op, TargetAttr target);
};
} // namespace

LogicalResult ChooseSchedulePass::schedule(linalg::LinalgOp reduction,
                                           TargetAttr target) {
  bool isScheduled = reduction->hasAttr(getScheduleAttrName());
  linalg::GenericOp op;
  if (llvm::Error error = generalizePool(reduction).moveInto(op)) {
    std::string reason = toString(std::move(error));
    if (isScheduled)
      return reduction.emitError("has a schedule, but is no pool: ") << reason;
    reportPlainLoops(reduction, reason);
    ++numRefused;
    return success();
  }

  Pool pool = llvm::cantFail(Pool::match(op));
  if (!isScheduled) {
    Candidate chosen = chooseSchedule(pool, target);
    op->setDiscardableAttr(getScheduleAttrName(), chosen.getAttr());
    remark::analysis(op.getLoc(), describeRemark("Choice", op))
        << remark::reason("{0}", chosen.reason);
    ++numChosen;
  }
  FailureOr<ScheduleAttr> checked = getCheckedSchedule(pool, target);
  if (failed(checked))
    return failure();
  reportSchedule(pool, *checked);
  return success();
}

FailureOr<TargetAttr> ChooseSchedulePass::describeOptions() {
  Operation *root = getOperation();
  if (!llvm::isPowerOf2_32(vectorBits))
    return emitError(root->getLoc(),
                     "vector-bits must be a power of two, but is ")
           << vectorBits.getValue();

  return processor == Processor::Cpu
             ? describeGenericCpu(&getContext(), vectorBits, vectorRegisters,
                                  nativeMaximum)
             : getTargetOrDefault(root, TargetKind::Gpu);
}

void ChooseSchedulePass::runOnOperation() {
  FailureOr<TargetAttr> fallback = describeOptions();
  if (failed(fallback))
    return signalPassFailure();
  bool usesFallback = false;
  for (linalg::LinalgOp op : findReductions(getOperation(), allReductions)) {
    TargetAttr own = TargetAttr::lookup(op);
    usesFallback |= !own;
    if (failed(schedule(op, own ? own : *fallback)))
      return signalPassFailure();
  }
  // The passes that carry schedules out need the same facts.
  if (usesFallback &&
      *fallback != getTargetOrDefault(getOperation(), fallback->getKind()))
    getOperation()->setDiscardableAttr(getTargetAttrName(), *fallback);
}
