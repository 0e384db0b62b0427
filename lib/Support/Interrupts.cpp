//===- Interrupts.cpp - Ending a compilation early ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Support/Interrupts.h"

#include "mlir/Pass/PassInstrumentation.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/Support/ErrorHandling.h"

#include <utility>

using namespace mlir;
using namespace mlir::pooling;

static thread_local InterruptScope *innermost = nullptr;

InterruptScope::InterruptScope(function_ref<bool()> shouldStop)
    : shouldStop(shouldStop), outer(std::exchange(innermost, this)) {}

InterruptScope::~InterruptScope() { innermost = outer; }

bool InterruptScope::poll() {
  if (innermost && !innermost->isStopped)
    innermost->isStopped = innermost->shouldStop();
  return innermost && innermost->isStopped;
}

namespace {
struct FailIfInterrupted : PassInstrumentation {
  void runBeforePass(Pass *pass, Operation *) override {
    if (InterruptScope::poll())
      signalPassFailure(pass);
  }
};

/// The back end's pass manager has no instrumentation, but its passes ask this.
struct InterruptGate : llvm::OptPassGate {
  bool isEnabled() const override { return innermost; }
  bool shouldRunPass(StringRef, StringRef) const override {
    abandonIfInterrupted();
    return true;
  }
};
} // namespace

std::unique_ptr<PassInstrumentation> pooling::createInterruptInstrumentation() {
  return std::make_unique<FailIfInterrupted>();
}

void pooling::abandonIfInterrupted() {
  if (InterruptScope::poll())
    llvm::reportFatalUsageError("interrupted");
}

void pooling::makeBackEndInterruptible(llvm::LLVMContext &context) {
  static InterruptGate gate;
  context.setOptPassGate(gate);
}
