//===- Interrupts.h - Ending a compilation early ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_SUPPORT_INTERRUPTS_H
#define POOLING_SUPPORT_INTERRUPTS_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <memory>

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace mlir {
class PassInstrumentation;

namespace pooling {

/// While this lives, the calling thread asks `shouldStop` between passes. From
/// the first time that it says yes, compilation fails.
class InterruptScope {
public:
  explicit InterruptScope(llvm::function_ref<bool()> shouldStop);
  InterruptScope(const InterruptScope &) = delete;
  InterruptScope &operator=(const InterruptScope &) = delete;
  ~InterruptScope();

  /// Asks the calling thread's innermost scope, if it has one.
  static bool poll();
  bool hasStopped() const { return isStopped; }

private:
  llvm::function_ref<bool()> shouldStop;
  bool isStopped = false;
  InterruptScope *outer;
};

/// Makes an MLIR pass fail in place of running, once interrupted.
std::unique_ptr<PassInstrumentation> createInterruptInstrumentation();

/// LLVM's passes cannot fail, so these two leave them through a fatal error,
/// and belong inside `catchFatalErrors`.
void abandonIfInterrupted();
/// Has the back end call `abandonIfInterrupted` between its passes.
void makeBackEndInterruptible(llvm::LLVMContext &context);

} // namespace pooling
} // namespace mlir

#endif // POOLING_SUPPORT_INTERRUPTS_H
