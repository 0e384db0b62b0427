//===- AttachTarget.cpp - Put the target on a module ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "pooling/Codegen/Target/Targets.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_ATTACHTARGETPASS
#define GEN_PASS_DEF_DETACHTARGETPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;
using llvm::createStringError;

namespace {
struct AttachTargetPass
    : pooling::impl::AttachTargetPassBase<AttachTargetPass> {
  using Base::Base;

  void runOnOperation() override {
    if (llvm::Error error = attach()) {
      emitError(getOperation()->getLoc(), toString(std::move(error)));
      signalPassFailure();
    }
  }

  llvm::Error attach();
  llvm::Expected<TargetAttr> describe();
};

struct DetachTargetPass
    : pooling::impl::DetachTargetPassBase<DetachTargetPass> {
  void runOnOperation() override {
    getOperation()->walk(
        [](Operation *op) { op->removeDiscardableAttr(getTargetAttrName()); });
  }
};
} // namespace

llvm::Expected<TargetAttr> AttachTargetPass::describe() {
  if (!target.empty() && target != "cpu")
    return describeGpu(&getContext(), target, chip);
  if (!chip.empty())
    return createStringError("the chip '" + chip + "' needs a GPU's target");
  if (vectorBits != 0 && !llvm::isPowerOf2_32(vectorBits))
    return createStringError("vector-bits must be a power of two, but is %u",
                             vectorBits.getValue());
  llvm::Expected<TargetAttr> named =
      describeCpu(&getContext(), {triple, cpu, features});
  if (!named || (vectorBits == 0 && vectorRegisters == 0))
    return named;
  return describeGenericCpu(
      &getContext(),
      vectorBits ? vectorBits.getValue() : named->getVectorBits(),
      vectorRegisters ? vectorRegisters.getValue() : named->getRegisters(),
      named->getNanMax());
}

llvm::Error AttachTargetPass::attach() {
  llvm::Expected<TargetAttr> wanted = describe();
  if (!wanted)
    return wanted.takeError();
  TargetAttr present = TargetAttr::lookup(getOperation());
  if (!present) {
    getOperation()->setDiscardableAttr(getTargetAttrName(), *wanted);
    return llvm::Error::success();
  }
  if (target.empty())
    return llvm::Error::success();

  // The other facts decide only speed.
  if (present.getKind() != wanted->getKind())
    return createStringError("the source is for a " +
                             stringifyTargetKind(present.getKind()) +
                             ", but the target is " + target);
  if (!present.isGpu())
    return llvm::Error::success();
  if (present.getShuffles() && !wanted->getShuffles())
    return createStringError("the source is for a GPU with shuffles, which " +
                             target + " lacks");
  if ((present.getShuffles() &&
       present.getSubgroup() != wanted->getSubgroup()) ||
      present.getScratchBytes() > wanted->getScratchBytes())
    return createStringError("the source is for subgroups of " +
                             Twine(present.getSubgroup()) + " with " +
                             Twine(present.getScratchBytes()) +
                             " bytes of shared memory, but " + target +
                             " has " + Twine(wanted->getSubgroup()) + " and " +
                             Twine(wanted->getScratchBytes()));
  return llvm::Error::success();
}
